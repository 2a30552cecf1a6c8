package camera_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/vision"
)

type smallDecoder = func(engine.Entity, vision.Frame) (vision.Frame, error)

func startSmall(t *testing.T, open camera.Opener, more ...engine.System) (r *rig, decode smallDecoder) {
	r = startPrepared(t, open, func(s camera.Sense) {
		decode = s.DecodeSmall(16)
		s.NeedPixels(false)
	}, more...)
	return r, decode
}

func TestEachFrameHasItsOwnSmallPictureAndDamagedOnesAreDropped(t *testing.T) {
	var seen []vision.Frame
	open := sending(stripes(t, 64, 48, 50), withHole(stripes(t, 64, 48, 120)), stripes(t, 64, 48, 200))
	r, decode := startSmall(t, open, everyFrame{seen: &seen})
	r.run(time.Second)
	if len(seen) < 16 {
		t.Fatalf("%d frames", len(seen))
	}
	var smalls []vision.Frame
	for i, frame := range seen { // the camera has kept the picture of only the last
		small, err := decode("a", frame)
		if err != nil || frame.Pixels != nil || small.Sequence != uint64(i+1) || small.Width != 16 || small.Height != 12 || !near(small.Pixels[0], []byte{50, 200}[i%2]) {
			t.Fatalf("frame %d is number %d, %d×%d: %v", i, small.Sequence, small.Width, small.Height, err)
		}
		if smalls = append(smalls, small); !bytes.Equal(small.Pixels, smalls[i%2].Pixels) {
			t.Errorf("frame %d has other pixels than an earlier one of the same JPEG", i)
		}
	}
}

func TestOnlyDamagedJPEGsLoseACameraAsSoonWhenItIsDecodedSmall(t *testing.T) {
	damaged := slices.Repeat([][]byte{withHole(stripes(t, 64, 48, 200))}, 200)
	r, _ := startSmall(t, sending(append([][]byte{stripes(t, 64, 48, 50)}, damaged...)...))
	r.await(device.Lost, "the JPEG is damaged", 1400*time.Millisecond)
}

func TestAGoodPreviewExcusesTheCheckOnlyForAWhile(t *testing.T) {
	good, damaged := stripes(t, 64, 48, 50), withHole(stripes(t, 64, 48, 200))
	for _, ahead := range []time.Duration{0, time.Hour} { // a source may stamp its frames by a clock of its own
		open := script{interval: 40 * time.Millisecond, read: func(c drivers.Clock) (vision.Frame, error) {
			frame := vision.Frame{Time: c.Now() + ahead, JPEG: good}
			if c.Now() > time.Second {
				frame.JPEG = damaged
			}
			return frame, nil
		}}.open
		r := startPrepared(t, open, func(s camera.Sense) { s.NeedPixels(false) })
		r.run(time.Second)
		r.await(device.Lost, "the JPEG is damaged", 2*time.Second)
	}
}
