package emulate

import (
	"image/color"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/scenery/simcam"
	"github.com/cognet-robot/cognet/types/body"
)

// Ball lies on the floor, in the frame of the robot's pose. Lengths are in metres.
type Ball struct {
	X, Y, Radius float64
	Color        color.RGBA
}

// Camera is a camera that looks from its mount on the robot at balls on a plain floor.
// Any goroutine may throw its fault switches.
type Camera struct{ camera *simcam.Camera }

// NewCamera returns a camera that asks for the robot's pose and the balls once
// for each frame.
func NewCamera(pose func() body.Pose, balls func() []Ball) *Camera {
	return &Camera{simcam.New(pose, func() (seen []simcam.Ball) {
		for _, b := range balls() {
			seen = append(seen, simcam.Ball(b))
		}
		return seen
	})}
}

// Stall makes reads block, as OpenCV's do, or lets them go on.
func (c *Camera) Stall(on bool) { c.camera.Stall(on) }

// Unplug makes reading and opening fail.
func (c *Camera) Unplug() { c.camera.Unplug() }

// Replug lets the camera be opened again.
func (c *Camera) Replug() { c.camera.Replug() }

// Open is a camera.Opener. It grants the size and rate that the config asks for, and
// has the config's mount and lens.
func (c *Camera) Open(clock drivers.Clock, key string, config camera.Config) (camera.Source, error) {
	return c.camera.Open(clock, key, config)
}
