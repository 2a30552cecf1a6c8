package robot_test

import (
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/vision"
)

// The left camera is just wide enough for the tracker to do with half of it. The right one is not.
const leftPixels, rightPixels = 3 * 640 * 16, 3 * 80 * 48

func startTracking(t *testing.T, spare bool, extensions robot.Extensions, overrides ...string) (recordedRun, *clock.Virtual) {
	t.Helper()
	run, c := recordedRun{t: t}, clock.NewVirtual()
	t.Cleanup(c.Close)
	config, err := loadTwoCameras(t, extensions, append(overrides, "tracker={color: red, enabled: true}", "cameras.left.width=640", "cameras.left.height=16")...)
	run.must(err)
	run.Robot, err = robot.New(config, robot.Options{Cameras: filmForEach, Clock: c, Sim: true, StateDir: t.TempDir()})
	run.must(err)
	if spare {
		run.SparePixels()
	}
	run.must(run.Start())
	t.Cleanup(func() { run.finish() })
	c.Sleep(260 * time.Millisecond)
	return run, c
}

func filmForEach(c drivers.Clock, key string, config camera.Config) (camera.Source, error) {
	return filmOf(true)(c, key, config)
}

func TestTheTrackerAloneNeedsNoFullPicture(t *testing.T) {
	run, c := startTracking(t, true, robot.Extensions{})
	full, _ := startTracking(t, false, robot.Extensions{})
	if left, right := latest[vision.Frame](run, "left"), latest[vision.Frame](run, "right"); left.Width != 640 || len(left.Pixels) > 0 || len(right.Pixels) != rightPixels {
		t.Errorf("the frames have %d and %d bytes of pixels", len(left.Pixels), len(right.Pixels))
	}
	for _, key := range []engine.Entity{"left", "right"} {
		got, want := latest[vision.Blobs](run, key), latest[vision.Blobs](full, key)
		if !got.Found || got.Frame != want.Frame || got.Largest != want.Largest {
			t.Errorf("%s: got %+v, but full pictures give %+v", key, got, want)
		}
	}
	if preview := latest[vision.Preview](run, "left"); preview.Width != 320 {
		t.Errorf("the preview is %d wide", preview.Width)
	}

	run.must(run.Do(t.Context(), func(w *engine.World) { run.must(w.Apply(engine.Change{Add: glancing.Systems})) }))
	c.Sleep(100 * time.Millisecond)
	if glance := latest[Glance](run, "left"); glance.Bytes != leftPixels {
		t.Errorf("an added system saw %+v", glance)
	}
}

func TestBesideTheTrackerEveryOtherReaderGetsFullPictures(t *testing.T) {
	for name, c := range map[string]struct {
		spare      bool
		extensions robot.Extensions
		overrides  []string
	}{
		"a program that may call Do": {},
		"a system":                   {spare: true, extensions: glancing},
		"the API":                    {spare: true, overrides: []string{"api.full=[frame]"}},
		"an export":                  {spare: true, overrides: []string{"mqtt.export={vision/frame: {full: true}}"}},
		"a recording in full":        {spare: true, overrides: []string{"record.full=[vision/frame]"}},
		"a recording of the video":   {spare: true, overrides: []string{"record.video=[left]"}},
	} {
		run, _ := startTracking(t, c.spare, c.extensions, c.overrides...)
		if frame := latest[vision.Frame](run, "left"); len(frame.Pixels) != leftPixels {
			t.Errorf("%s: frame %d has %d bytes of pixels", name, frame.Sequence, len(frame.Pixels))
		}
	}
}

func TestAReplayFindsTheSameBlobsAsATrackerThatMayUseSmallPictures(t *testing.T) {
	run, _ := startTracking(t, true, robot.Extensions{}, "record.video=[left, right]")
	report, err := robot.Replay(run.finish(), robot.ReplayOptions{Strict: true})
	if err != nil || !report.Identical || len(report.Runs) != 1 || report.Runs[0].Compared < 5 {
		t.Fatalf("%v, %+v", err, report)
	}
}
