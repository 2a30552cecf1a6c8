//go:build opencv

package picture

import (
	"bytes"
	"errors"
	"runtime"

	"gocv.io/x/gocv"
)

// Decoder names this build's decoder.
func Decoder() string { return "OpenCV " + gocv.OpenCVVersion() }

// untouched marks pixels before they are decoded. OpenCV leaves them alone,
// and reports nothing, when it refuses a picture's header.
const untouched = "\x01\xfe\x03\xfc\x05\xfa\xf9\x08\xf7\x0a\xf5\x0c"

func decode(j *JPEG) (Image, error) {
	out := Image{j.Width, j.Height, make([]byte, 3*j.Width*j.Height)}
	marked := copy(out.Pixels, untouched)
	err := withMat(out, func(mat *gocv.Mat) error {
		if err := gocv.IMDecodeIntoMat(j.Data, gocv.IMReadColor|gocv.IMReadIgnoreOrientation, mat); err != nil {
			return err
		}
		// OpenCV gives the Mat other memory if it disagrees on the size, and none if it fails.
		if got, err := mat.DataPtrUint8(); err != nil || len(got) != len(out.Pixels) || &got[0] != &out.Pixels[0] {
			return errDamaged
		}
		return nil
	})
	if err != nil || string(out.Pixels[:marked]) == untouched[:marked] {
		return Image{}, errors.New("OpenCV cannot decode the JPEG")
	}
	return out, nil
}

func encode(from Image, quality int) (data []byte, err error) {
	err = withMat(from, func(mat *gocv.Mat) error {
		buffer, err := gocv.IMEncodeWithParams(gocv.JPEGFileExt, *mat, []int{gocv.IMWriteJpegQuality, quality})
		if err == nil {
			data = bytes.Clone(buffer.GetBytes())
			buffer.Close()
		}
		return err
	})
	return data, err
}

// withMat lends an image's own memory to OpenCV, which saves a copy.
func withMat(image Image, use func(*gocv.Mat) error) error {
	var pinner runtime.Pinner
	pinner.Pin(&image.Pixels[0])
	defer pinner.Unpin()
	mat, err := gocv.NewMatFromBytes(image.Height, image.Width, gocv.MatTypeCV8UC3, image.Pixels)
	if err != nil {
		return err
	}
	defer mat.Close()
	return use(&mat)
}
