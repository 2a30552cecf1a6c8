// Package simcam is the simulator's camera. It draws balls, obstacles and tags.
package simcam

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/vision"
)

var errCameraGone = errors.New("no such device")

// Camera is a camera that looks from its mount on the robot at balls on a plain floor.
// Any goroutine may throw its fault switches.
type Camera struct {
	pose  func() body.Pose
	balls func() []Ball
	// obstacles is nil on an empty floor.
	obstacles func(from body.Pose, angle, spread float64) float64
	tags      []Tag

	stalled, unplugged atomic.Bool
	plugs              atomic.Int64 // a handle from before an unplug stays dead
}

// New returns a camera that asks for the robot's pose and the balls once
// for each frame.
func New(pose func() body.Pose, balls func() []Ball) *Camera {
	return &Camera{pose: pose, balls: balls}
}

// ShowObstacles gives the camera the distance to the nearest obstacle within a beam,
// as BusWiring.Range has it. Call it before Open.
func (c *Camera) ShowObstacles(distance func(from body.Pose, angle, spread float64) float64) {
	c.obstacles = distance
}

// ShowTags puts tags in the camera's world. Call it before Open.
func (c *Camera) ShowTags(tags []Tag) { c.tags = tags }

// Stall makes reads block, as OpenCV's do, or lets them go on.
func (c *Camera) Stall(on bool) { c.stalled.Store(on) }

// Unplug makes reading and opening fail.
func (c *Camera) Unplug() {
	c.unplugged.Store(true)
	c.plugs.Add(1)
}

// Replug lets the camera be opened again.
func (c *Camera) Replug() { c.unplugged.Store(false) }

// Open is a camera.Opener. It grants the size and rate that the config asks for, and
// has the config's mount and lens.
func (c *Camera) Open(clock drivers.Clock, _ string, config camera.Config) (camera.Source, error) {
	if c.unplugged.Load() {
		return nil, errCameraGone
	}
	config.SetDefaults()
	h := &cameraHandle{
		camera: c, clock: clock, plug: c.plugs.Load(),
		period: time.Duration(float64(time.Second) / config.FPS), width: config.Width, height: config.Height,
	}
	if config.Mount == (camera.Mount{}) && config.Lens == nil && len(c.tags) == 0 {
		h.draw = new(newLevelView(config.Width, config.Height)).draw
	} else {
		h.draw = newMountedView(config).draw
	}
	return h, nil
}

type cameraHandle struct {
	camera        *Camera
	clock         drivers.Clock
	plug          int64
	period        time.Duration
	width, height int
	draw          func(*Camera, body.Pose) []byte
}

func (h *cameraHandle) Read() (vision.Frame, error) {
	const kernelTimeout = 10 * time.Second // OpenCV's wait for a V4L2 frame
	for began := h.clock.Now(); h.clock.Now()-began < kernelTimeout; {
		h.clock.Sleep(h.period - h.clock.Now()%h.period)
		if h.plug != h.camera.plugs.Load() {
			return vision.Frame{}, errCameraGone
		}
		if !h.camera.stalled.Load() {
			return vision.Frame{Time: h.clock.Now(), Width: h.width, Height: h.height, Pixels: h.draw(h.camera, h.camera.pose())}, nil
		}
	}
	return vision.Frame{}, errors.New("select() timeout")
}

func (*cameraHandle) Interval() time.Duration { return 0 }
func (*cameraHandle) Close() error            { return nil }
