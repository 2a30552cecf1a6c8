//go:build integration && publicdata

package detector

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/vision"
)

var (
	model  = flag.String("model", "", "the folder of FastestDet.onnx and coco.names")
	photos = flag.String("photos", "", "the folder of OpenCV's sample photos")
)

func TestFastestDetOnPhotos(t *testing.T) {
	for photo, want := range map[string]vision.Box{ // the places are model-labelled, and rough
		"messi5.jpg": {Label: "sports ball", X: 0.32, Y: 0.82},
		"apple.jpg":  {Label: "apple"},
		"orange.jpg": {Label: "orange"},
	} {
		t.Run(photo, func(t *testing.T) {
			jpeg, err := os.ReadFile(filepath.Join(*photos, photo))
			if err != nil {
				t.Fatal(err)
			}
			l := start(t, &still{jpeg: jpeg}, "record.video=[front]",
				"systems.detect.model="+filepath.Join(*model, "FastestDet.onnx"), "systems.detect.labels="+filepath.Join(*model, "coco.names"))
			found, _, problem := l.after(500 * time.Millisecond)
			t.Logf("%+v", found)
			if !slices.ContainsFunc(found.Boxes, func(b vision.Box) bool { return b.Label == want.Label && math.Hypot(b.X-want.X, b.Y-want.Y) < 0.12 }) {
				t.Errorf("no %s is found there %s", want.Label, problem)
			}
			if err := l.Stop(); err != nil {
				t.Fatal(err)
			}
			report, err := robot.Replay(l.Recordings()[0], robot.ReplayOptions{Strict: true, Project: "."})
			if err != nil || !report.Identical || !slices.Contains(report.Rerun, "vision/detect") {
				t.Errorf("the replay: %v, %+v", err, report)
			}
		})
	}
}
