//go:build !opencv

package photo

import (
	"errors"

	"github.com/cognet-robot/cognet/internal/host/picture"
)

func decodeOther([]byte) (picture.Image, error) {
	return picture.Image{}, errors.New("it is not a JPEG or a PNG, and other formats need the build with OpenCV")
}
