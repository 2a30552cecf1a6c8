// Package picture checks, decodes and encodes the JPEGs of cameras. A build with
// OpenCV uses its codec, and the static build uses Go's. The two give slightly
// different pixels, and both are given only pictures that have passed the same check.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image/jpeg"
)

// MaxSide bounds a picture, at 200 MB of pixels.
const MaxSide = 8192

// Image is a decoded picture.
type Image struct {
	Width, Height int
	Pixels        []byte // blue, green, red; rows from the top, without padding
}

// JPEG is a picture whose outline is sound. Its coded pixels are checked only when it is decoded.
type JPEG struct {
	Width, Height int
	// Data is a file that any viewer opens. It is the camera's bytes, with the Huffman tables
	// that USB cameras leave out, and without what followed the end of the picture.
	Data []byte

	layout layout
}

// Open checks that the bytes hold one whole JPEG, which takes a few microseconds.
// It does not change them, and the result may share them.
func Open(data []byte) (*JPEG, error) {
	l, err := parse(data)
	if err != nil {
		return nil, err
	}
	j := &JPEG{Width: l.width, Height: l.height, Data: data[:l.end:l.end], layout: l}
	if len(l.tables) == 0 {
		j.layout.tables = [][]byte{standardTables()[4:]}
		j.Data = bytes.Join([][]byte{j.Data[:l.scanAt], standardTables(), j.Data[l.scanAt:]}, nil)
	}
	if !l.ended { // a few cameras leave out only the last marker
		j.Data = append(j.Data[:len(j.Data):len(j.Data)], 0xFF, endOfImage)
		if !l.simple || j.layout.walk() != nil {
			return nil, errCut
		}
	}
	return j, nil
}

// Check reports whether the coded pixels fill the picture exactly. Decoders do not:
// they paint what is missing grey, and shift or drop the rest.
func (j *JPEG) Check() error {
	if j.layout.simple {
		return j.layout.walk()
	}
	if _, err := jpeg.Decode(bytes.NewReader(j.Data)); err != nil {
		return fmt.Errorf("the JPEG is damaged: %w", err)
	}
	return nil
}

// Decode checks the picture and returns newly allocated pixels. An EXIF orientation is not applied.
func (j *JPEG) Decode() (Image, error) {
	if err := j.Check(); err != nil {
		return Image{}, err
	}
	return decode(j)
}

// DecodeAtLeast is Decode, but returns a half or a quarter of the size if that is at least so wide,
// and the picture is of a kind that cameras send. That takes little longer than the check, and
// gives the same pixels in both builds.
func (j *JPEG) DecodeAtLeast(width int) (Image, error) {
	for _, by := range [...]int{4, 2} {
		if j.Width/by >= width && j.layout.reducible(by) {
			return j.layout.reduce(by)
		}
	}
	return j.Decode()
}

// Encode compresses a picture, with a quality from 1 to 100.
func Encode(image Image, quality int) ([]byte, error) {
	if min(image.Width, image.Height) < 1 || max(image.Width, image.Height) > MaxSide || len(image.Pixels) != 3*image.Width*image.Height {
		return nil, errors.New("the pixels do not fit the picture's size")
	}
	return encode(image, quality)
}
