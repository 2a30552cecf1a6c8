// Command camera measures the CPU that the whole cognet process takes for a 720p MJPEG camera,
// beside a bare OpenCV read loop on the same source. docs/performance.md has the method.
package main

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/cognet-robot/cognet/bench/process"
	"github.com/cognet-robot/cognet/bench/report"
)

const (
	fps    = 30
	warmUp = 30 // frames, which neither side is charged for
	frames = 300
	rounds = 3
)

func main() { report.Main(measure) }

func measure() ([]report.Row, error) {
	dir, err := os.MkdirTemp("", "cognet-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "film.mjpeg")
	loop, err1 := buildLoop(dir)
	full, err2 := buildWithOpenCV(dir)
	static, err3 := process.Build(dir, "../cmd/cognet")
	pictures, err4 := shoot()
	if err := errors.Join(err1, err2, err3, err4, pictures.save(file)); err != nil {
		return nil, err
	}
	camera := httptest.NewServer(pictures)
	defer camera.Close()
	stream := camera.URL + "/stream"

	keep := func(seconds float64, failure error) float64 {
		err = errors.Join(err, failure)
		return seconds
	}
	bare := func(source, decoder string) func() float64 {
		return func() float64 { return keep(runLoop(loop, source, decoder)) }
	}
	cognet := func(program, source string, tracks bool) func() float64 {
		return func() float64 { return keep(runRobot(program, source, tracks)) }
	}
	cpu := report.Medians(rounds,
		bare(stream, "capture"), bare(stream, "imdecode"), cognet(full, stream, true), cognet(full, stream, false),
		cognet(static, stream, true), cognet(static, stream, false),
		bare(file, "capture"), cognet(full, file, true), cognet(full, file, false))
	if err != nil {
		return nil, err
	}
	const capture, usb = "`VideoCapture.read`", "`imdecode`, as for a USB camera"
	tracked := fmt.Sprintf("720p MJPEG over HTTP, %d kB a frame, with tracker and preview: CPU for %d frames", len(pictures[0])/1000, frames)
	return []report.Row{
		row(tracked, cpu[2], capture, cpu[0], 1.3),
		row("The same", cpu[2], usb, cpu[1], 1.3),
		row("The same in the static build", cpu[4], capture, cpu[0], 1.3),
		row("The same from a file", cpu[7], capture, cpu[6], 1.3),
		row("That camera over HTTP when only its preview is read", cpu[3], capture, cpu[0], 0.3),
		row("The same", cpu[3], usb, cpu[1], 0.3),
		row("The same in the static build", cpu[5], capture, cpu[0], 0.3),
		row("The same from a file", cpu[8], capture, cpu[6], 0.3),
	}, nil
}

func row(work string, ours float64, baseline string, theirs, limit float64) report.Row {
	return report.Row{
		Work: work, Ours: fmt.Sprintf("%.2f s", ours), Baseline: fmt.Sprintf("OpenCV's %s: %.2f s", baseline, theirs),
		Result: fmt.Sprintf("%.2f×", ours/theirs), Target: fmt.Sprintf("at most %g×", limit), Met: ours <= limit*theirs,
	}
}
