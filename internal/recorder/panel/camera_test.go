package panel

import (
	"math"
	"testing"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/vision"
)

func TestALensIsScaledToItsPreviewUnlessThatHasAnotherShape(t *testing.T) {
	lens := &camera.Lens{Width: 640, Height: 480, FX: 500, FY: 520, CX: 319.5, CY: 99.5}
	c, ok := calibrationOf("eye", lens, vision.Preview{Width: 320, Height: 240}, Moment{})
	if !ok || c.Intrinsics != [9]float64{250, 0, 159.5, 0, 260, 49.5, 0, 0, 1} || c.Projection != [12]float64{250, 0, 159.5, 0, 0, 260, 49.5, 0, 0, 0, 1, 0} {
		t.Errorf("%v: %+v", ok, c)
	}
	if _, ok := calibrationOf("eye", lens, vision.Preview{Width: 320, Height: 180}, Moment{}); ok {
		t.Error("a lens of 4:3 was given to a picture of 16:9")
	}
}

func TestTheOpticalFrameLooksAlongZWithYDown(t *testing.T) {
	const quarter = math.Pi / 2
	for name, c := range map[string]struct {
		mount       camera.Mount
		sight, down body.Vec3
	}{
		"ahead":                {camera.Mount{}, body.Vec3{X: 1}, body.Vec3{Z: -1}},
		"to the left":          {camera.Mount{Yaw: quarter}, body.Vec3{Y: 1}, body.Vec3{Z: -1}},
		"left, then down":      {camera.Mount{Yaw: quarter, Pitch: quarter}, body.Vec3{Z: -1}, body.Vec3{Y: -1}},
		"down, then clockwise": {camera.Mount{Pitch: quarter, Roll: quarter}, body.Vec3{Z: -1}, body.Vec3{Y: 1}},
	} {
		q := opticalFrame(c.mount).Orientation
		// These are the third and the second column of the rotation's matrix.
		sight := body.Vec3{X: 2 * (q.X*q.Z + q.W*q.Y), Y: 2 * (q.Y*q.Z - q.W*q.X), Z: 1 - 2*(q.X*q.X+q.Y*q.Y)}
		down := body.Vec3{X: 2 * (q.X*q.Y - q.W*q.Z), Y: 1 - 2*(q.X*q.X+q.Z*q.Z), Z: 2 * (q.Y*q.Z + q.W*q.X)}
		near := func(a, b body.Vec3) bool { return math.Abs(a.X-b.X)+math.Abs(a.Y-b.Y)+math.Abs(a.Z-b.Z) < 1e-9 }
		if !near(sight, c.sight) || !near(down, c.down) {
			t.Errorf("%s: it looks along %+v, and down is %+v", name, sight, down)
		}
	}
}
