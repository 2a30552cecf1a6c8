package simcam_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/internal/scenery/simcam"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/vision"
)

func shoot(t *testing.T, lens *simcam.Camera) vision.Frame {
	t.Helper()
	source, err := lens.Open(clock.NewVirtual(), "front", camera.Config{Width: 320, Height: 240})
	if err != nil {
		t.Fatal(err)
	}
	frame, err := source.Read()
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

func TestTheCameraSeesBallsInPerspective(t *testing.T) {
	red := simcam.Ball{X: 2, Y: 0, Radius: 0.1, Color: color.RGBA{R: 255}}
	blue := simcam.Ball{X: 1, Y: 0, Radius: 0.1, Color: color.RGBA{B: 255}}
	// 320 pixels across 62° is a focal length of 266 pixels.
	for name, c := range map[string]struct {
		pose         body.Pose
		balls        []simcam.Ball
		area, column float64 // of the red ball
	}{
		"ahead":        {body.Pose{}, []simcam.Ball{red}, 557, 160},
		"nearer":       {body.Pose{X: 1}, []simcam.Ball{red}, 2228, 160},
		"to the left":  {body.Pose{Y: -0.5}, []simcam.Ball{red}, 557, 93.4},
		"turned to it": {body.Pose{X: 2, Y: -2, Heading: math.Pi / 2}, []simcam.Ball{red}, 557, 160},
		"behind":       {body.Pose{X: 3}, []simcam.Ball{red}, 0, 0},
		"hidden":       {body.Pose{}, []simcam.Ball{blue, red}, 0, 0},
	} {
		lens := simcam.New(func() body.Pose { return c.pose }, func() []simcam.Ball { return c.balls })
		frame := shoot(t, lens)
		var area, columns float64
		for i := range 320 * 240 {
			if frame.Pixels[3*i+2] == 255 {
				area, columns = area+1, columns+float64(i%320)+0.5
			}
		}
		if math.Abs(area-c.area) > 0.03*c.area || math.Abs(columns/max(area, 1)-c.column) > 1 {
			t.Errorf("%s: %g red pixels around column %g", name, area, columns/area)
		}
	}
}

func TestTheCameraSeesObstaclesWhichHideWhatIsBehindThem(t *testing.T) {
	// Each hides the left half of the view, or stands behind the ball.
	for name, c := range map[string]struct {
		wall     float64 // m ahead
		red      int     // pixels
		wallRows int
	}{"before": {1, 278, 106}, "behind": {4, 557, 27}} {
		scene := plane.Scene{Walls: []plane.Wall{{From: complex(c.wall, 0.001), To: complex(c.wall, 9)}}}
		lens := simcam.New(func() body.Pose { return body.Pose{} }, func() []simcam.Ball {
			return []simcam.Ball{{X: 2, Radius: 0.1, Color: color.RGBA{R: 255}}}
		})
		lens.ShowObstacles(func(_ body.Pose, angle, spread float64) float64 { return scene.Range(0, angle, spread) })
		frame := shoot(t, lens)
		var red, wallRows int
		for i := range 320 * 240 {
			if frame.Pixels[3*i+2] == 255 {
				red++
			}
			if i%320 == 10 && frame.Pixels[3*i] != frame.Pixels[3*(i+300)] {
				wallRows++
			}
		}
		if math.Abs(float64(red-c.red)) > 15 || math.Abs(float64(wallRows-c.wallRows)) > 2 {
			t.Errorf("%s: %d red pixels, and a wall %d high", name, red, wallRows)
		}
	}
}
