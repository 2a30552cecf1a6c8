// Command camera measures the CPU that the whole cognet process takes for a 720p MJPEG camera,
// beside a bare OpenCV read loop on the same source. docs/performance.md has the method.
//
// With CAMERA_ROW set to a row's name, it measures only that row.
package main

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"slices"

	"github.com/cognet-robot/cognet/bench/process"
	"github.com/cognet-robot/cognet/bench/report"
)

const (
	fps    = 30
	warmUp = 30 // frames, which neither side is charged for
	frames = 300
	rounds = 3
)

type row struct {
	name, work string
	static     bool // the build without OpenCV
	tracks     bool
	limit      float64 // times the baseline
}

var allRows = []row{
	{name: "tracker", work: "720p MJPEG at 30 fps, with tracker and preview", tracks: true, limit: 1.3},
	{name: "preview", work: "That camera when only its preview is read", limit: 0.3},
	{name: "static", work: "That camera when only its preview is read, in the static build", static: true, limit: 0.3},
}

func main() { report.Main(measure) }

func chooseRows(name string) ([]row, error) {
	if name == "" {
		return allRows, nil
	}
	if i := slices.IndexFunc(allRows, func(r row) bool { return r.name == name }); i >= 0 {
		return allRows[i : i+1], nil
	}
	return nil, fmt.Errorf("CAMERA_ROW is %q: give tracker, preview or static", name)
}

func measure() ([]report.Row, error) {
	rows, err := chooseRows(os.Getenv("CAMERA_ROW"))
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "cognet-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	loop, err1 := buildLoop(dir)
	withOpenCV, err2 := buildWithOpenCV(dir)
	static, err3 := process.Build(dir, "../cmd/cognet")
	pictures, err4 := shoot()
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return nil, err
	}
	camera := httptest.NewServer(pictures)
	defer camera.Close()
	stream := camera.URL + "/stream"

	keep := func(seconds float64, failure error) float64 {
		err = errors.Join(err, failure)
		return seconds
	}
	trials := []func() float64{func() float64 { return keep(runLoop(loop, stream)) }}
	for _, r := range rows {
		program := withOpenCV
		if r.static {
			program = static
		}
		trials = append(trials, func() float64 { return keep(runRobot(program, stream, r.tracks)) })
	}
	cpu := report.Medians(rounds, trials...)
	if err != nil {
		return nil, err
	}
	var results []report.Row
	for i, r := range rows {
		results = append(results, r.result(cpu[1+i], cpu[0]))
	}
	return results, nil
}

func (r row) result(ours, theirs float64) report.Row {
	return report.Row{
		Work: fmt.Sprintf("%s: CPU for %d frames", r.work, frames), Ours: fmt.Sprintf("%.2f s", ours),
		Baseline: fmt.Sprintf("a bare OpenCV read loop, %.2f s", theirs),
		Result:   fmt.Sprintf("%.2f×", ours/theirs), Target: fmt.Sprintf("at most %g×", r.limit), Met: ours <= r.limit*theirs,
	}
}
