package camera_test

import (
	"bytes"
	"errors"
	"image/color"
	"image/jpeg"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/vision"
)

const tick = 10 * time.Millisecond

var small = camera.Config{Source: "/dev/video0", Width: 64, Height: 48}

// rig is the driver and an engine on a virtual clock. Its cameras are "a", "b" and so on.
type rig struct {
	t     *testing.T
	clock *clock.Virtual
	world *engine.World
	log   bytes.Buffer
}

func start(t *testing.T, open camera.Opener, cameras ...camera.Config) *rig {
	r := &rig{t: t, clock: clock.NewVirtual()}
	t.Cleanup(r.clock.Close)
	configs := map[string]camera.Config{}
	for i, config := range cameras {
		configs[string(rune('a'+i))] = config
	}
	env := drivers.Env{Clock: r.clock, Log: slog.New(slog.NewTextHandler(&r.log, nil))}
	supervisor := drivers.NewSupervisor(r.clock, env.Log)
	sense, encode, err := camera.New(env, supervisor, configs, open)
	if err != nil {
		t.Fatal(err)
	}
	options := engine.Options{Await: func(done <-chan struct{}) { <-done }, OnFailure: func(f *engine.Failure) { t.Error(f.Error) }}
	if r.world, err = engine.New(options, sense, encode, drivers.Watch{Supervisor: supervisor}); err != nil {
		t.Fatal(err)
	}
	supervisor.Start()
	return r
}

func (r *rig) run(d time.Duration) {
	for range d / tick {
		r.clock.Sleep(tick)
		r.world.Step(r.clock.Now())
	}
}

func (r *rig) await(state device.State, words string, within time.Duration) {
	r.t.Helper()
	var h device.Health
	for range within / tick {
		r.run(tick)
		if h, _ = engine.Get[device.Health](r.world, "a"); h.State == state && strings.Contains(h.Error, words) {
			return
		}
	}
	r.t.Fatalf("not %s with %q within %v, but %v", state, words, within, h)
}

func (r *rig) frame() vision.Frame {
	frame, _ := engine.Get[vision.Frame](r.world, "a")
	return frame
}

func redBallAhead() *emulate.Camera {
	return emulate.NewCamera(func() body.Pose { return body.Pose{} },
		func() []emulate.Ball { return []emulate.Ball{{X: 0.5, Radius: 0.1, Color: color.RGBA{R: 255}}} })
}

// script is a source made of a function.
type script struct {
	read     func(drivers.Clock) (vision.Frame, error)
	interval time.Duration
	clock    drivers.Clock
}

func (s script) Read() (vision.Frame, error) { return s.read(s.clock) }
func (s script) Interval() time.Duration     { return s.interval }
func (script) Close() error                  { return nil }

func (s script) open(clock drivers.Clock, _ string, _ camera.Config) (camera.Source, error) {
	s.clock = clock
	return s, nil
}

func dot(at time.Duration) vision.Frame {
	return vision.Frame{Time: at, Width: 1, Height: 1, Pixels: make([]byte, 3)}
}

func TestASlowTickGetsTheNewestFrameWithItsCaptureTime(t *testing.T) {
	config := small
	config.FPS = 25
	r := start(t, redBallAhead().Open, config)
	r.clock.Sleep(time.Second)
	r.run(tick)
	if frame := r.frame(); frame.Sequence != 25 || frame.Time != time.Second || len(frame.Pixels) != 64*48*3 {
		t.Errorf("got frame %d from %v", frame.Sequence, frame.Time)
	}
}

func TestAStalledOrUnpluggedCameraIsLostInTwoSecondsAndComesBack(t *testing.T) {
	c := redBallAhead()
	for _, fault := range [][2]func(){{func() { c.Stall(true) }, func() { c.Stall(false) }}, {c.Unplug, c.Replug}} {
		r := start(t, c.Open, small)
		r.await(device.OK, "", time.Second)
		r.run(time.Second)
		before := r.frame().Sequence
		fault[0]()
		r.run(2*time.Second - tick)
		r.await(device.Lost, "", tick)
		if _, shown := engine.Get[vision.Preview](r.world, "a"); shown || r.frame().Pixels != nil {
			t.Error("an old picture is still there")
		}
		r.run(15 * time.Second)
		fault[1]()
		r.await(device.OK, "", 2*time.Second)
		if r.frame().Sequence <= before {
			t.Errorf("the sequence went from %d to %d", before, r.frame().Sequence)
		}
	}
}

func TestReadsThatSucceedWithAnOldFrameLoseTheCamera(t *testing.T) {
	r := start(t, script{read: func(c drivers.Clock) (vision.Frame, error) {
		c.Sleep(time.Millisecond)
		return dot(min(c.Now(), time.Second)), nil
	}}.open, small)
	r.run(time.Second)
	r.await(device.Lost, "stopped giving new frames", 2*time.Second)
	for range 300 {
		r.await(device.Lost, "", tick)
	}
}

func TestAFileIsPacedAtItsFrameRate(t *testing.T) {
	r := start(t, script{interval: 40 * time.Millisecond, read: func(c drivers.Clock) (vision.Frame, error) {
		c.Sleep(7 * time.Millisecond) // decoding
		return dot(0), nil
	}}.open, small)
	r.run(4 * time.Second)
	if frame := r.frame(); frame.Sequence != 100 || frame.Time != 3967*time.Millisecond {
		t.Errorf("got frame %d from %v", frame.Sequence, frame.Time)
	}
}

func TestAFrameOfTheWrongSizeNeverReachesTheWorld(t *testing.T) {
	r := start(t, script{read: func(drivers.Clock) (vision.Frame, error) {
		return vision.Frame{Width: 2, Height: 2, Pixels: make([]byte, 4)}, nil
	}}.open, small)
	r.await(device.Lost, "4 bytes as a frame of 2×2", time.Second)
	if r.frame().Pixels != nil {
		t.Error("it did")
	}
}

func TestErrorsAndLogsHoldNoPassword(t *testing.T) {
	r := start(t, func(_ drivers.Clock, _ string, config camera.Config) (camera.Source, error) {
		return nil, errors.New("cannot open " + config.Source)
	}, camera.Config{Source: "rtsp://admin:hunter2@camera/live"})
	r.await(device.Lost, "cameras.a: rtsp://camera/...: cannot open rtsp://camera/...", time.Second)
	if log := r.log.String(); !strings.Contains(log, "lost") || strings.Contains(log, "hunter2") {
		t.Error(log)
	}
}

func TestAnAddressThatALibraryHasRewrittenHoldsNoToken(t *testing.T) {
	r := start(t, func(drivers.Clock, string, camera.Config) (camera.Source, error) {
		return nil, errors.New(`Get "http://admin:***@camera/video?token=hunter2": EOF`)
	}, camera.Config{Source: "http://admin:pw@camera/video?token=hunter2"})
	r.await(device.Lost, "Get http://camera/...: EOF", time.Second)
}

func TestEachCameraHasPreviewsAtItsOwnRateAndSize(t *testing.T) {
	fast, slow := small, small
	fast.PreviewWidth, slow.PreviewFPS = 32, 1
	r := start(t, redBallAhead().Open, fast, slow)
	seen := map[engine.Entity]map[uint64]bool{"a": {}, "b": {}}
	for range 400 {
		r.run(tick)
		for key := range seen {
			if preview, ok := engine.Get[vision.Preview](r.world, key); ok {
				seen[key][preview.Frame] = true
			}
		}
	}
	if a, b := len(seen["a"]), len(seen["b"]); a < 19 || a > 20 || b != 4 {
		t.Errorf("%d and %d previews in 4 s", a, b)
	}
	for key, width := range map[engine.Entity]int{"a": 32, "b": 64} {
		preview, _ := engine.Get[vision.Preview](r.world, key)
		picture, err := jpeg.Decode(bytes.NewReader(preview.JPEG))
		if err != nil {
			t.Fatal(err)
		}
		red, _, blue, _ := picture.At(width/2, width*3/8).RGBA()
		if size := picture.Bounds().Size(); size.X != width || size.Y != width*3/4 || preview.Width != width || red>>8 < 200 || blue>>8 > 60 {
			t.Errorf("%s: %v, with red %d and blue %d in the middle", key, size, red>>8, blue>>8)
		}
	}
}
