// Package camera reads cameras and writes their newest frame as vision/frame,
// with a small JPEG of it as vision/preview. Frames come from a Source: OpenCV
// in a full build, an emulator in simulation, or the user's own.
package camera

import (
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/types/vision"
)

// Source is an open camera or recording. One goroutine at a time uses it. If it
// is a fmt.Stringer, that is logged as the mode which the camera granted.
type Source interface {
	// Read waits for the next frame. Its pixels must be newly allocated, because
	// the robot keeps them. Its Time is when it was captured, on the opener's
	// clock, or zero for "just now". Sequence is set by the caller.
	//
	// A source that has the camera's own JPEG returns that, newly allocated, in
	// place of the pixels. The caller checks it, and decodes it if they are needed.
	Read() (vision.Frame, error)
	// Interval is the time between frames of a source that would otherwise give
	// them as fast as it is read, such as a file. For a live camera it is zero.
	Interval() time.Duration
	Close() error
}

// Opener opens the camera with this key. It is called again after each loss.
type Opener func(clock drivers.Clock, key string, config Config) (Source, error)
