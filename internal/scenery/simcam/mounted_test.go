package simcam

import (
	"image/color"
	"math"
	"testing"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/types/body"
)

// middleOf returns the mean place of the pixels that have some value of blue, and their number.
func middleOf(pixels []byte, width int, blue byte) (x, y, count float64) {
	for i := range len(pixels) / 3 {
		if pixels[3*i] == blue {
			x, y, count = x+float64(i%width)+0.5, y+float64(i/width)+0.5, count+1
		}
	}
	return x / count, y / count, count
}

func TestAMountedCameraSeesABallFromItsMount(t *testing.T) {
	const width, height = 160, 120
	focal := DefaultLens(width, height).FX
	// The robot faces along y, and the ball is 2 m ahead of it and 0.1 m above the floor.
	pose := body.Pose{X: 1, Heading: math.Pi / 2}
	c := New(nil, func() []Ball { return []Ball{{X: 1, Y: 2, Radius: 0.1, Color: color.RGBA{R: 255}}} })
	for mount, want := range map[camera.Mount][2]float64{ // to the right and down, in focal lengths
		{}:                       {0, 0},
		{X: 1, Y: 0.2}:           {0.2, 0},
		{Z: 0.5}:                 {0, 0.2},
		{Yaw: 0.3}:               {math.Tan(0.3), 0},
		{Pitch: 0.2}:             {0, -math.Tan(0.2)},
		{Y: 0.4, Roll: math.Pi}:  {-0.2, 0},
		{X: 2, Z: 1, Pitch: 1.5}: {0, math.Tan(math.Pi/2 - 1.5)},
	} {
		x, y, _ := middleOf(newMountedView(camera.Config{Width: width, Height: height, Mount: mount}).draw(c, pose), width, 0)
		if !(math.Hypot(x-width/2-focal*want[0], y-height/2-focal*want[1]) < 0.7) {
			t.Errorf("from %+v it is at %.1f, %.1f", mount, x, y)
		}
	}
}

func TestATagHasItsSizeUnlessAWallIsNearer(t *testing.T) {
	const width, height = 320, 240
	c := New(nil, func() []Ball { return nil })
	c.ShowTags([]Tag{{Size: 0.2, X: 0.5, Yaw: math.Pi}})
	side := 0.2 * DefaultLens(width, height).FX / 0.5
	for wall, seen := range map[float64]bool{math.Inf(1): true, 0.5: true, 0.45: false} {
		c.ShowObstacles(func(_ body.Pose, angle, _ float64) float64 { return wall / math.Cos(angle) })
		pixels := newMountedView(camera.Config{Width: width, Height: height}).draw(c, body.Pose{})
		_, _, black := middleOf(pixels, width, ink)
		// Tag 0 has 48 black cells of 64, and the pixels on their edges are grey.
		if share := black / (side * side); seen && !(share > 0.6 && share < 48.0/64) || !seen && black > 0 {
			t.Errorf("with a wall %g m ahead, %.2f of the tag's square is black", wall, share)
		}
	}
}
