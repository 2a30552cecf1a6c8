// Package optics describes a camera's lens and optical frame as Foxglove and ROS both take it.
package optics

import (
	"math"

	"github.com/cognet-robot/cognet/drivers/camera"
)

// Model names the distortion that a camera.Lens describes.
const Model = "plumb_bob"

// Roll and Yaw turn a camera's frame into its optical one, which has z along the line of sight,
// x to the picture's right and y down.
const (
	Roll = -math.Pi / 2
	Yaw  = -math.Pi / 2
)

// shapeTolerance is how much a picture's shape may differ from that on which its lens was measured.
const shapeTolerance = 0.01

// Calibration is a lens at the size of one picture. Its matrices are row by row.
type Calibration struct {
	Distortion    []float64
	Intrinsics    [9]float64
	Rectification [9]float64
	Projection    [12]float64
}

// ForPreview scales a lens to a preview. It fails for a preview of another shape than the
// lens was measured at, since a camera does not say how it crops.
func ForPreview(lens *camera.Lens, width, height int) (c Calibration, ok bool) {
	across, down := float64(width)/float64(lens.Width), float64(height)/float64(lens.Height)
	rounding := 1 / float64(height) // a preview's height is rounded down to whole pixels
	if width <= 0 || height <= 0 || math.Abs(across/down-1) > shapeTolerance+rounding {
		return Calibration{}, false
	}
	fx, fy := lens.FX*across, lens.FY*down
	cx, cy := (lens.CX+0.5)*across-0.5, (lens.CY+0.5)*down-0.5 // both count from the middle of the first pixel
	return Calibration{
		Distortion:    lens.Distortion[:],
		Intrinsics:    [9]float64{fx, 0, cx, 0, fy, cy, 0, 0, 1},
		Rectification: [9]float64{1, 0, 0, 0, 1, 0, 0, 0, 1},
		Projection:    [12]float64{fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0},
	}, true
}
