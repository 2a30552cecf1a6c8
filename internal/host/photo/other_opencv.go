//go:build opencv

package photo

import (
	"errors"

	"gocv.io/x/gocv"

	"github.com/cognet-robot/cognet/internal/host/picture"
)

func decodeOther(data []byte) (picture.Image, error) {
	mat := gocv.NewMat()
	defer mat.Close()
	if err := gocv.IMDecodeIntoMat(data, gocv.IMReadColor, &mat); err != nil || mat.Empty() {
		return picture.Image{}, errors.New("it is not a picture, or is damaged")
	}
	if err := CheckSize(mat.Cols(), mat.Rows()); err != nil {
		return picture.Image{}, err
	}
	return picture.Image{Width: mat.Cols(), Height: mat.Rows(), Pixels: mat.ToBytes()}, nil
}
