package tags

import (
	"errors"
	"fmt"
	"math"

	"github.com/cognet-robot/cognet/drivers/camera"
)

// aspectTolerance allows for sizes that were rounded, such as 848×480 for 16:9.
const aspectTolerance = 0.01

// A place in a picture is a complex number, with the real part to the right and the imaginary
// part down. A pixel counts from the picture's corner. An ideal place is where a perfect lens
// with a focal length of 1 would show the same thing, counted from its optical centre.

// lens is a camera.Lens at the size of a frame.
type lens struct {
	fx, fy     float64
	centre     complex128
	distortion [5]float64
}

// LensProblem returns why a lens cannot give poses in frames of some size, or nil.
func LensProblem(measured *camera.Lens, width, height int) error {
	_, err := scaleLens(measured, width, height)
	return err
}

func scaleLens(measured *camera.Lens, width, height int) (lens, error) {
	if measured == nil {
		return lens{}, errors.New("its lens is not known, so its tags have no pose: run cognet calibrate camera")
	}
	if !(measured.Width > 0 && measured.Height > 0 && measured.FX > 0 && measured.FY > 0) {
		return lens{}, errors.New("its lens needs a width, height, fx and fy above zero: run cognet calibrate camera")
	}
	across, down := float64(width)/float64(measured.Width), float64(height)/float64(measured.Height)
	if math.Abs(across/down-1) > aspectTolerance {
		// A camera crops its sensor to give another shape, and does not say how.
		return lens{}, fmt.Errorf("its lens was measured at %d×%d, which is another shape than its frames of %d×%d: "+
			"give the camera a size of that shape, or run cognet calibrate camera again", measured.Width, measured.Height, width, height)
	}
	return lens{
		fx: measured.FX * across, fy: measured.FY * down, distortion: measured.Distortion,
		centre: complex((measured.CX+0.5)*across, (measured.CY+0.5)*down), // CX counts from the middle of the first pixel
	}, nil
}

// bend returns the two parts of OpenCV's distortion at an ideal place.
func (l lens) bend(ideal complex128) (radial, tangential complex128) {
	k1, k2, p1, p2, k3 := l.distortion[0], l.distortion[1], l.distortion[2], l.distortion[3], l.distortion[4]
	x, y := real(ideal), imag(ideal)
	r2 := x*x + y*y
	return complex(1+r2*(k1+r2*(k2+r2*k3)), 0), complex(2*p1*x*y+p2*(r2+2*x*x), p1*(r2+2*y*y)+2*p2*x*y)
}

func (l lens) pixel(ideal complex128) complex128 {
	radial, tangential := l.bend(ideal)
	bent := ideal*radial + tangential
	return l.centre + complex(l.fx*real(bent), l.fy*imag(bent))
}

// ideal undoes pixel. It fails where the distortion has no inverse, which a
// calibration may leave in the corners that its board never reached.
func (l lens) ideal(pixel complex128) (ideal complex128, ok bool) {
	const mostSteps, closeEnough = 100, 1e-4 // pixels
	bent := complex(real(pixel-l.centre)/l.fx, imag(pixel-l.centre)/l.fy)
	ideal = bent
	for range mostSteps {
		radial, tangential := l.bend(ideal)
		if miss := l.pixel(ideal) - pixel; dot(miss, miss) < closeEnough*closeEnough {
			return ideal, real(radial) > 0
		}
		ideal = (bent - tangential) / radial
	}
	return 0, false
}

func dot(a, b complex128) float64   { return real(a)*real(b) + imag(a)*imag(b) }
func cross(a, b complex128) float64 { return real(a)*imag(b) - imag(a)*real(b) }
