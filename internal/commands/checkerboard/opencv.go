//go:build opencv

package checkerboard

/*
#cgo !customenv pkg-config: opencv4
#include "opencv.h"
*/
import "C"

import (
	"errors"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/host/picture"
)

// Unavailable returns nil in a build that can calibrate, and otherwise an error that says how to get one.
func Unavailable() error { return nil }

// Find looks for the whole board in a picture.
func (b Board) Find(image picture.Image) (View, bool) {
	v := View{Width: image.Width, Height: image.Height, corners: make([][2]float32, b.Columns*b.Rows)}
	found := C.checkerboard_find((*C.uchar)(&image.Pixels[0]), C.int(v.Width), C.int(v.Height), C.int(b.Columns), C.int(b.Rows), (*C.float)(&v.corners[0][0]))
	return v, found != 0
}

func (b Board) solve(views []View, withK3 bool) (fit, error) {
	var corners [][2]float32
	for _, v := range views {
		corners = append(corners, v.corners...)
	}
	var k3 C.int
	if withK3 {
		k3 = 1
	}
	var lens C.checkerboard_lens
	width, height := views[0].Width, views[0].Height
	f := fit{errors: make([]float64, len(views)), normals: make([][3]float64, len(views))}
	if C.checkerboard_solve((*C.float)(&corners[0][0]), C.int(len(views)), C.int(width), C.int(height), C.int(b.Columns), C.int(b.Rows), k3,
		&lens, (*C.double)(&f.errors[0]), (*C.double)(&f.normals[0][0])) == 0 {
		return fit{}, errors.New("the views are too alike for any lens to fit: tilt the board by 30° to the left, to the right, up and down")
	}
	f.Lens = camera.Lens{Width: width, Height: height, FX: float64(lens.fx), FY: float64(lens.fy), CX: float64(lens.cx), CY: float64(lens.cy)}
	for i, k := range lens.distortion {
		f.Lens.Distortion[i] = float64(k)
	}
	f.Views, f.Error, f.doubt = len(views), float64(lens.error), float64(lens.doubt)
	return f, nil
}
