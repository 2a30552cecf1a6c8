package simcam

import (
	"math"

	"github.com/cognet-robot/cognet/drivers/camera"
)

// triple is a place or a direction: ahead, to the left and up.
type triple [3]float64

func (a triple) dot(b triple) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a triple) length() float64      { return math.Sqrt(a.dot(a)) }

// turnedAxes returns the axes of a thing that has rolled, then pitched, then yawed.
func turnedAxes(roll, pitch, yaw float64) (ahead, left, up triple) {
	sr, cr := math.Sincos(roll)
	sp, cp := math.Sincos(pitch)
	sy, cy := math.Sincos(yaw)
	return triple{cy * cp, sy * cp, -sp},
		triple{cy*sp*sr - sy*cr, sy*sp*sr + cy*cr, cp * sr},
		triple{cy*sp*cr + sy*sr, sy*sp*cr - cy*sr, cp * cr}
}

// ray is the way that one pixel looks, in the body's axes.
type ray struct {
	ahead, left, up float32 // of length 1
	level           float32 // the length of its shadow on the floor
	beam            int32   // which of the view's beams it lies above or below
}

func (r *ray) direction() triple { return triple{float64(r.ahead), float64(r.left), float64(r.up)} }

func (r *ray) along(axis *triple) float64 {
	return float64(r.ahead)*axis[0] + float64(r.left)*axis[1] + float64(r.up)*axis[2]
}

// DefaultLens is the lens of an emulated camera whose config gives none.
func DefaultLens(width, height int) camera.Lens {
	focal := float64(width) / 2 / math.Tan(fieldOfView/2)
	return camera.Lens{Width: width, Height: height, FX: focal, FY: focal, CX: float64(width-1) / 2, CY: float64(height-1) / 2}
}

// castRays returns the ray of every pixel, row by row, for a view with some beams in a whole turn.
func castRays(config camera.Config, lens camera.Lens, beams int) []ray {
	ahead, left, up := turnedAxes(config.Mount.Roll, config.Mount.Pitch, config.Mount.Yaw)
	rays := make([]ray, 0, config.Width*config.Height)
	for row := range config.Height {
		for column := range config.Width {
			// This is the pixel's middle in a picture of the size at which the lens was measured.
			u := (float64(column)+0.5)*float64(lens.Width)/float64(config.Width) - 0.5
			v := (float64(row)+0.5)*float64(lens.Height)/float64(config.Height) - 0.5
			right, down := straighten((u-lens.CX)/lens.FX, (v-lens.CY)/lens.FY, lens.Distortion)
			length := triple{1, right, down}.length()
			var d triple
			for i := range d {
				d[i] = (ahead[i] - right*left[i] - down*up[i]) / length
			}
			beam := int(math.Round((math.Atan2(d[1], d[0])/(2*math.Pi)+1)*float64(beams))) % beams
			rays = append(rays, ray{float32(d[0]), float32(d[1]), float32(d[2]), float32(math.Sqrt(d[0]*d[0] + d[1]*d[1])), int32(max(0, beam))})
		}
	}
	return rays
}

// straighten finds the place that a lens with OpenCV's coefficients k1, k2, p1, p2 and k3 shows at another.
func straighten(shownX, shownY float64, k [5]float64) (x, y float64) {
	x, y = shownX, shownY
	for range 40 {
		rr := x*x + y*y
		gain := 1 + k[0]*rr + k[1]*rr*rr + k[4]*rr*rr*rr
		missX := x*gain + 2*k[2]*x*y + k[3]*(rr+2*x*x) - shownX
		missY := y*gain + 2*k[3]*x*y + k[2]*(rr+2*y*y) - shownY
		if math.Abs(missX)+math.Abs(missY) < 1e-7 || rr > 100 {
			break
		}
		x, y = x-missX, y-missY
	}
	return x, y
}
