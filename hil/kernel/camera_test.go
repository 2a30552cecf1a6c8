//go:build guest

package kernel

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/kernel/internal/usb"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/vision"
)

// webcam shows an orange square on grey.
type webcam struct {
	*cable
	picture atomic.Pointer[[]byte]
}

func connectWebcam(t *testing.T) *webcam {
	w := &webcam{}
	w.show(t, 0)
	w.cable = connect(t, cameraPort, usb.Camera(320, 240, 100*time.Millisecond, func() []byte { return *w.picture.Load() }), "/dev/video0")
	return w
}

// show puts the square in the upper half, at an x from -1 to 1.
func (w *webcam) show(t *testing.T, x float64) {
	picture, middle := image.NewRGBA(image.Rect(0, 0, 320, 240)), int(160*(x+1))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{Y: 100}), image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(middle-20, 40, middle+20, 80), image.NewUniform(color.RGBA{R: 255, G: 128, A: 255}), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	must(t, jpeg.Encode(&encoded, picture, nil))
	w.picture.Store(new(encoded.Bytes()))
}

func (w *webcam) isTracked(r robot, key string, x float64) {
	w.t.Helper()
	r.becomes(key, device.OK, 5*time.Second)
	w.show(w.t, x)
	within(w.t, time.Second, "the tracker to find the square", func() bool {
		blob := last[vision.Blobs](r, key+"/vision/blobs").Largest
		return math.Hypot(blob.X-x, blob.Y+0.5) < 0.02
	})
}

func runCamera(t *testing.T, settings ...string) robot {
	t.Helper()
	return run(t, config, append(settings, "imus=null", "motors=null", "drive=null", "inputs=null")...)
}

func TestAUSBCameraIsTrackedThroughV4L2(t *testing.T) {
	w := connectWebcam(t)
	r := runCamera(t, "cameras.metadata.source=/dev/video1")
	w.isTracked(r, "front", 0.5)
	if why := r.becomes("metadata", device.Lost, time.Second); !strings.Contains(why, "second node for metadata") {
		t.Errorf("the camera's other node is refused with: %s", why)
	}

	t.Log("the cable is pulled")
	w.unplug()
	r.becomes("front", device.Lost, 2*time.Second)
	w.plug()
	w.isTracked(r, "front", -0.5)
}

// The kernel's vivid driver has no MJPEG, and draws eight bars, of which red is
// the sixth. It stamps frames exactly, and delivers them on a 4 ms timer.
func TestARawCameraHasItsColoursSizeAndTimes(t *testing.T) {
	const period = time.Second / 15
	r := runCamera(t, "cameras.front={source: /dev/video9, width: 320, height: 180, fps: 15}", "tracker.color=red")
	r.becomes("front", device.OK, 5*time.Second)
	r.Await(topics+"front/vision/blobs", `"found":true`)
	bar := last[vision.Blobs](r, "front/vision/blobs").Largest
	near(t, "the red bar's place", bar.X, 0.375, 0.02)
	near(t, "its width", bar.Width, 0.125, 0.02)

	type preview struct { // without its JPEG, of which MQTT carries only the length
		Frame         uint64
		Time          time.Duration
		Width, Height int
	}
	var before preview
	for i := range 8 {
		var p preview
		mqtttest.Until(t, "a preview", func() bool {
			time.Sleep(period)
			p = last[preview](r, "front/vision/preview")
			return p.Frame > before.Frame
		})
		if p.Width != 320 || p.Height != 180 {
			t.Fatalf("the preview is %d×%d", p.Width, p.Height)
		}
		if i > 0 {
			near(t, "the time between previews, in frames", float64(p.Time-before.Time)/float64(period), float64(p.Frame-before.Frame), 0.005)
		}
		before = p
	}
}
