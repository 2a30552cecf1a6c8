// Package telemetry is the WebSocket between a robot and cognet-ros2, with both its ends.
// It carries the stock sensors' new values one way, and auto motion the other.
//
// The robot sends a hello, and then one frame for each request, so that nothing piles up
// for a slow client. Those are gobs, which keep NaN and let either end gain fields. The
// client's messages are JSON.
package telemetry

import (
	"time"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/gnss"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/power"
	ranging "github.com/cognet-robot/cognet/types/range"
	"github.com/cognet-robot/cognet/types/vision"
)

// Freshness is the greatest age at which a command is obeyed.
const Freshness = 250 * time.Millisecond

const (
	protocol = "cognet.telemetry.1" // count up when an older end would misread a message

	maxClients  = 4
	maxEntities = 256 // of one component, in a frame
	maxRequest  = 1 << 10
	maxFrame    = 32 << 20
	framesAhead = 3 // that a client may have asked for, so that a round trip does not set the rate

	frameInterval = 20 * time.Millisecond
	silenceLimit  = 10 * time.Second // after which either end hangs up
)

// Robot is what a client needs to know of the config. Each list of devices begins with the main one.
type Robot struct {
	Name      string
	Simulated bool
	Wheeled   bool

	Lidars, Receivers, RangeSensors []Sensor
	IMUs                            []string
	Cameras                         []Camera
	Joints                          []string // those whose position is measured

	HasBattery bool
	Chemistry  string // empty if the config does not say
	Meter      string // the power monitor on the battery, if there is one

	// Sources are the components that a client may drive by: those of the drive's sources that are inputs.
	Sources []string
}

// Sensor is a sensor's key, and its place in the body's frame.
type Sensor struct {
	Key   string
	Mount body.Pose
}

// Camera is a camera's key, place and lens. The lens is nil if it is not known.
type Camera struct {
	Key   string
	Mount camera.Mount
	Lens  *camera.Lens
}

// Sample is a value, and the time on the tick's clock at which it was written.
type Sample[T any] struct {
	Written time.Duration
	Value   T
}

// Samples holds the values of one component, by entity.
type Samples[T any] map[string]Sample[T]

// Frame holds the newest of the values that were written since the frame before. So the
// first frame of a connection holds none.
type Frame struct {
	Now     time.Duration // on the tick's clock
	Refusal string        // why a command since the frame before was not obeyed

	Poses     Samples[body.Pose]
	Attitudes Samples[body.Attitude]
	IMUs      Samples[body.IMU]
	Joints    Samples[joint.State]
	Scans     Samples[ranging.Scan]
	Fixes     Samples[gnss.Fix]
	Batteries Samples[power.Battery]
	Meters    Samples[power.Meter]
	Previews  Samples[vision.Preview]
}

type hello struct {
	Now   time.Duration
	Robot Robot
}

// request is a command, or else asks for a frame.
type request struct {
	Command *command `json:"command,omitempty"`
}

type command struct {
	Source string        `json:"source"`
	Motion drive.Auto    `json:"motion"`
	Made   time.Duration `json:"made"` // the earliest that it can have been made, on the tick's clock
}
