package camera_test

import (
	"bytes"
	"image/jpeg"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/vision"
)

// stripes is a JPEG whose first pixel is about as bright as the shade.
func stripes(t testing.TB, width, height int, shade byte) []byte {
	pixels := bytes.Repeat([]byte{shade}, 3*width*height)
	for i := len(pixels) / 2; i < len(pixels); i++ {
		pixels[i] = byte(i * 37)
	}
	data, err := picture.Encode(picture.Image{Width: width, Height: height, Pixels: pixels}, 90)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func withHole(data []byte) []byte {
	return slices.Concat(data[:len(data)-700], data[len(data)-200:])
}

// sending is a camera that sends these JPEGs round and round, and says that each is 64×48.
func sending(pictures ...[]byte) camera.Opener {
	sent := 0
	return script{interval: 40 * time.Millisecond, read: func(drivers.Clock) (vision.Frame, error) {
		sent++
		return vision.Frame{Width: 64, Height: 48, JPEG: pictures[(sent-1)%len(pictures)]}, nil
	}}.open
}

// startPrepared is start with one camera, whose system is first given to prepare.
func startPrepared(t *testing.T, open camera.Opener, prepare func(camera.Sense), more ...engine.System) *rig {
	r := &rig{t: t, clock: clock.NewVirtual()}
	t.Cleanup(r.clock.Close)
	supervisor := drivers.NewSupervisor(r.clock, slog.New(slog.DiscardHandler))
	config := camera.Config{Source: "/dev/video0", Width: 64, Height: 48, PreviewWidth: 16}
	sense, encode, err := camera.New(drivers.Env{Clock: r.clock}, supervisor, map[string]camera.Config{"a": config}, open)
	if err != nil {
		t.Fatal(err)
	}
	prepare(sense)
	options := engine.Options{Await: func(done <-chan struct{}) { <-done }, OnFailure: func(f *engine.Failure) { t.Error(f.Error) }}
	if r.world, err = engine.New(options, append(more, sense, encode, drivers.Watch{Supervisor: supervisor})...); err != nil {
		t.Fatal(err)
	}
	supervisor.Start()
	return r
}

// everyFrame collects each frame that is written.
type everyFrame struct {
	Frames engine.Streams[vision.Frame]
	seen   *[]vision.Frame
}

func (s everyFrame) Run(engine.Tick) error {
	for _, frame := range s.Frames.All() {
		*s.seen = append(*s.seen, frame)
	}
	return nil
}

func near(a, b byte) bool { return max(a, b)-min(a, b) < 4 }

func TestDamagedJPEGsGetNoSequenceNumber(t *testing.T) {
	dark, bright, other := stripes(t, 64, 48, 50), stripes(t, 96, 64, 200), stripes(t, 64, 48, 120)
	var seen []vision.Frame
	open := sending(dark, other[:len(other)-300], withHole(other), bright, []byte("<html>"), slices.Concat(other[:900], other))
	r := startPrepared(t, open, func(camera.Sense) {}, everyFrame{seen: &seen})
	r.run(2 * time.Second)
	if len(seen) < 16 {
		t.Fatalf("%d frames", len(seen))
	}
	for i, frame := range seen {
		want := []struct {
			width, height int
			shade         byte
		}{{64, 48, 50}, {96, 64, 200}}[i%2]
		if frame.Sequence != uint64(i+1) || frame.Width != want.width || len(frame.Pixels) != 3*want.width*want.height || !near(frame.Pixels[0], want.shade) {
			t.Fatalf("frame %d is number %d, %d wide, of shade %d", i, frame.Sequence, frame.Width, frame.Pixels[0])
		}
	}
	r.await(device.OK, "", tick)
}

func TestOnlyDamagedJPEGsLoseTheCameraEvenIfNobodyDecodes(t *testing.T) {
	for _, needed := range []bool{true, false} {
		good := stripes(t, 64, 48, 50)
		open := sending(append([][]byte{good}, slices.Repeat([][]byte{withHole(stripes(t, 64, 48, 200))}, 200)...)...)
		r := startPrepared(t, open, func(s camera.Sense) { s.NeedPixels(needed) })
		r.run(time.Second)
		if preview, ok := engine.Get[vision.Preview](r.world, "a"); ok && preview.Frame != 1 {
			t.Errorf("needed %v: the damaged frame %d has a preview", needed, preview.Frame)
		}
		r.await(device.Lost, "the JPEG is damaged", 2*time.Second)
	}
}

func TestThePreviewAloneNeedsNoPixels(t *testing.T) {
	r := startPrepared(t, sending(stripes(t, 64, 48, 200)), func(s camera.Sense) { s.NeedPixels(false) })
	r.run(time.Second)
	if frame := r.frame(); frame.Sequence < 24 || frame.Pixels != nil || frame.Width != 64 {
		t.Errorf("frame %d has %d bytes of pixels", frame.Sequence, len(frame.Pixels))
	}
	preview, _ := engine.Get[vision.Preview](r.world, "a")
	shown, err := jpeg.Decode(bytes.NewReader(preview.JPEG))
	if err != nil {
		t.Fatal(err)
	}
	if red, _, _, _ := shown.At(0, 0).RGBA(); preview.Frame < 18 || shown.Bounds().Dx() != 16 || shown.Bounds().Dy() != 12 || red>>8 < 180 {
		t.Errorf("the preview of frame %d is %v, with red at %d", preview.Frame, shown.Bounds(), red>>8)
	}
}

func TestVideoKeepsEveryFrameAsItsJPEGDecodes(t *testing.T) {
	var seen []vision.Frame
	r := startPrepared(t, redBallAhead().Open, func(s camera.Sense) { s.KeepVideo("a") }, everyFrame{seen: &seen})
	for range 4 { // ticks that are far slower than the camera
		r.clock.Sleep(251 * time.Millisecond)
		r.world.Step(r.clock.Now())
	}
	if len(seen) != 30 {
		t.Fatalf("%d frames in a second", len(seen))
	}
	for _, frame := range seen {
		kept, err := picture.Open(frame.JPEG)
		if err != nil {
			t.Fatal(err)
		}
		if image, err := kept.Decode(); err != nil || !bytes.Equal(image.Pixels, frame.Pixels) {
			t.Fatalf("frame %d has other pixels than its JPEG: %v", frame.Sequence, err)
		}
	}
}
