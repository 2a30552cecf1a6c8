//go:build !opencv

package checkerboard

import (
	"errors"

	"github.com/cognet-robot/cognet/internal/host/picture"
)

// Unavailable returns nil in a build that can calibrate, and otherwise an error that says how to get one.
func Unavailable() error {
	return errors.New("this build has no OpenCV, which calibrating a camera needs: install the package cognet-opencv, or install " +
		"libopencv-dev and pkg-config and run `go build -tags opencv,gocv_specific_modules,gocv_videoio ./cmd/cognet`")
}

// Find looks for the whole board in a picture. In this build it finds none.
func (Board) Find(picture.Image) (View, bool) { return View{}, false }

func (Board) solve([]View, bool) (fit, error) { return fit{}, Unavailable() }
