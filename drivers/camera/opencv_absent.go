//go:build !opencv

package camera

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera/internal/address"
)

// NeedsOpenCV returns nil in a build with OpenCV, and otherwise an error that
// says how to get one.
func NeedsOpenCV() error {
	return errors.New("this build has no OpenCV, which cameras need unless they give pictures over HTTP or from files: install libopencv-dev and pkg-config, " +
		"then run `go build -tags opencv,gocv_specific_modules,gocv_videoio ./cmd/cognet`")
}

func openCapture(drivers.Clock, Config, target) (Source, error) { return nil, NeedsOpenCV() }

func openVideoFile(_ *opening, path string, _ float64) (Source, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no such file or folder")
	}
	return nil, NeedsOpenCV()
}

func openVideoURL(*opening, address.Address, io.Reader, float64) (Source, error) {
	return nil, NeedsOpenCV()
}
