//go:build integration

package detector

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/vision"
)

const python = "/usr/bin/python3" // the one for which Debian installs OpenCV

func runPython(t *testing.T, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), python, args...)
	command.Env = append(os.Environ(), "PYTHONPATH=src/vision:tests", "PYTHONDONTWRITEBYTECODE=1")
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// still is a camera that sends one JPEG until it is unplugged.
type still struct {
	jpeg      []byte
	unplugged atomic.Bool
}

func (s *still) Read() (vision.Frame, error) {
	if s.unplugged.Load() {
		return vision.Frame{}, os.ErrClosed
	}
	return vision.Frame{JPEG: s.jpeg}, nil
}
func (*still) Interval() time.Duration { return 100 * time.Millisecond }
func (*still) Close() error            { return nil }

// lookout is the example, with a real worker on a virtual clock.
type lookout struct {
	*testing.T
	*robot.Robot
	clock *clock.Virtual
}

func start(t *testing.T, view *still, overrides ...string) lookout {
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	config, err := robot.Load("robot.yaml", robot.Extensions{}, append(overrides, "workers.python="+python, "record.min_free=0")...)
	if err != nil {
		t.Fatal(err)
	}
	l := lookout{T: t, clock: clock.NewVirtual()}
	t.Cleanup(l.clock.Close)
	open := func(drivers.Clock, string, camera.Config) (camera.Source, error) { return view, nil }
	if l.Robot, err = robot.New(config, robot.Options{Cameras: open, Clock: l.clock, Sim: true, StateDir: t.TempDir()}); err != nil {
		t.Fatal(err)
	}
	if err := l.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Stop() })
	return l
}

// after lets time pass, and returns what the world then has of the detector.
func (l lookout) after(d time.Duration) (found vision.Detections, has bool, lastError string) {
	l.clock.Sleep(d)
	_ = l.Do(l.Context(), func(w *engine.World) { // a virtual clock's calls cannot be refused
		found, has = engine.Get[vision.Detections](w, "front")
		info, _ := w.System("vision/detect")
		lastError = info.Stats.LastError
	})
	return found, has, lastError
}

func TestTheDetectorOnTinyModels(t *testing.T) {
	runPython(t, "-m", "unittest", "discover", "-s", "tests")
}

func TestTheWorkerSaysWhatIsMissingThenFindsBoxesUntilTheCameraDies(t *testing.T) {
	image := picture.Image{Width: 128, Height: 64}
	for i := range image.Width * image.Height {
		pixel := []byte{255, 0, 0}
		if x, y := i%image.Width, i/image.Width; x >= 96 && y/16 == 1 {
			pixel = []byte{0, 0, 255}
		}
		image.Pixels = append(image.Pixels, pixel...)
	}
	jpeg, err := picture.Encode(image, 95)
	if err != nil {
		t.Fatal(err)
	}
	view, model := &still{jpeg: jpeg}, filepath.Join(t.TempDir(), "red.onnx")
	l := start(t, view, "systems.detect.model="+model)
	if _, has, problem := l.after(80 * time.Millisecond); has || !strings.Contains(problem, "there is no file "+model) {
		t.Fatalf("without a model it has boxes: %v, and says %q", has, problem)
	}

	runPython(t, "tests/tiny_models.py", model)
	found, _, _ := l.after(300 * time.Millisecond)
	if len(found.Boxes) != 1 || found.Frame < 3 {
		t.Fatalf("%+v", found)
	}
	box := found.Boxes[0]
	if off := math.Abs(box.X-0.75) + math.Abs(box.Y+0.25) + math.Abs(box.Width-0.25) + math.Abs(box.Height-0.25); off > 0.001 || box.Label != "<red's>" || box.Score < 0.9 {
		t.Errorf("%+v", box)
	}

	view.unplugged.Store(true)
	if found, has, _ := l.after(2 * time.Second); has {
		t.Errorf("a dead camera has %+v", found)
	}
}
