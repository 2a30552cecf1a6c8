package calibration

import (
	"fmt"

	"github.com/cognet-robot/cognet/drivers/camera"
)

// Camera is the intrinsics of one lens, under the names that a config gives them.
type Camera struct {
	Width      int       `json:"width"`
	Height     int       `json:"height"`
	FX         float64   `json:"fx"`
	FY         float64   `json:"fy"`
	CX         float64   `json:"cx"`
	CY         float64   `json:"cy"`
	Distortion []float64 `json:"distortion"`

	// How it was measured, for people to read.
	Views int     `json:"views,omitempty"`
	Error float64 `json:"error,omitempty"` // pixels, root mean square
}

func (c Camera) check() (first error) {
	lens := camera.Lens{Width: c.Width, Height: c.Height, FX: c.FX, FY: c.FY, CX: c.CX, CY: c.CY}
	if copy(lens.Distortion[:], c.Distortion); len(c.Distortion) != len(lens.Distortion) {
		return fmt.Errorf("distortion: it has %d numbers, and needs k1, k2, p1, p2 and k3", len(c.Distortion))
	}
	lens.Check(func(field, problem string) {
		if first == nil {
			first = fmt.Errorf("%s: %s", field, problem)
		}
	})
	return first
}
