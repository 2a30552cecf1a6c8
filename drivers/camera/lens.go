package camera

import (
	"fmt"
	"math"
	"slices"
)

// Lens is a pinhole camera with OpenCV's five distortion coefficients. It is for cognet's own use.
type Lens struct {
	Width      int        `yaml:"width" doc:"The width in pixels of the pictures that it was measured on."`
	Height     int        `yaml:"height" doc:"Their height in pixels."`
	FX         float64    `yaml:"fx" doc:"The focal length across the picture, in pixels."`
	FY         float64    `yaml:"fy" doc:"The focal length down the picture, in pixels."`
	CX         float64    `yaml:"cx" doc:"The column of the optical centre, where 0 is the middle of the first pixel."`
	CY         float64    `yaml:"cy" doc:"The row of the optical centre."`
	Distortion [5]float64 `yaml:"distortion" doc:"k1, k2, p1, p2 and k3."`
}

// maxDistortion is far beyond any real lens's coefficients.
const maxDistortion = 1000

// Check reports each value that no lens can have. One that was left out is zero, and so is reported.
func (l *Lens) Check(report func(key, problem string)) {
	const advice = "give it in pixels, or leave lens out and run cognet calibrate camera"
	within := func(key string, value, least, most float64) bool {
		ok := value >= least && value <= most
		if !ok {
			report(key, fmt.Sprintf("%g is outside %g to %g: %s", value, least, most, advice))
		}
		return ok
	}
	width, height := float64(l.Width), float64(l.Height)
	wide, high := within("width", width, 16, maxSide), within("height", height, 16, maxSide)
	if wide && high {
		// These are fields of view of 169° and 0.6°. A length in millimetres falls below them.
		across, down := within("fx", l.FX, width/20, 100*width), within("fy", l.FY, height/20, 100*width)
		if across && down {
			within("fy", l.FY, l.FX/3, 3*l.FX)
		}
		within("cx", l.CX, 1, width-2)
		within("cy", l.CY, 1, height-2)
	}
	if slices.ContainsFunc(l.Distortion[:], func(k float64) bool { return !(math.Abs(k) <= maxDistortion) }) {
		report("distortion", fmt.Sprintf("%v is no lens's: give k1, k2, p1, p2 and k3 as OpenCV does, each within ±%d", l.Distortion, maxDistortion))
	}
}
