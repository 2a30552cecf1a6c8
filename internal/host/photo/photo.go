// Package photo finds and reads still pictures, and turns them the right way up.
package photo

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"

	"github.com/cognet-robot/cognet/internal/host/picture"
)

// MaxBytes bounds one picture, as it is stored or sent.
const MaxBytes = 64 << 20

// The first bytes of the two formats that every build reads.
const (
	JPEGStart = "\xFF\xD8\xFF"
	PNGStart  = "\x89PNG\r\n\x1A\n"
)

// ErrTooLarge is the error for a picture of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("it is over %d MiB", MaxBytes>>20)

// Photo is an upright picture. It has either a JPEG or pixels.
type Photo struct {
	picture.Image
	JPEG []byte
}

// Decoded returns the pixels, decoding them if need be.
func (p Photo) Decoded() (picture.Image, error) {
	if p.JPEG == nil {
		return p.Image, nil
	}
	jpeg, err := picture.Open(p.JPEG)
	if err != nil {
		return picture.Image{}, err
	}
	return jpeg.Decode()
}

// Read reads a picture's file. Its error does not name the file.
func Read(path string) (Photo, error) {
	file, err := os.Open(path)
	if err != nil {
		return Photo{}, withoutPath(err)
	}
	defer file.Close()
	return readFrom(file)
}

// readFrom reads a picture that is all that is left in r.
func readFrom(r io.Reader) (Photo, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return Photo{}, withoutPath(err)
	} else if len(data) > MaxBytes {
		return Photo{}, ErrTooLarge
	}
	return Parse(data)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Parse goes by the bytes, since a file's name may be wrong about its format.
// A JPEG that is already upright is not decoded.
func Parse(data []byte) (Photo, error) {
	switch {
	case len(data) == 0:
		return Photo{}, errors.New("it is empty")
	case bytes.HasPrefix(data, []byte(JPEGStart)):
		return parseJPEG(data)
	case bytes.HasPrefix(data, []byte(PNGStart)):
		return parsePNG(data)
	}
	decoded, err := decodeOther(data)
	return Photo{Image: decoded}, err
}

func parseJPEG(data []byte) (Photo, error) {
	jpeg, err := picture.Open(data)
	if err != nil {
		return Photo{}, err
	}
	turn := exifTurn(jpegEXIF(data))
	if turn == (Turn{}) {
		return Photo{picture.Image{Width: jpeg.Width, Height: jpeg.Height}, jpeg.Data}, nil
	}
	decoded, err := jpeg.Decode()
	return Photo{Image: turn.Apply(decoded)}, err
}

func parsePNG(data []byte) (Photo, error) {
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err == nil {
		if err := CheckSize(size.Width, size.Height); err != nil {
			return Photo{}, err
		}
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return Photo{}, fmt.Errorf("the PNG is damaged (%w)", err)
	}
	return Photo{Image: exifTurn(pngEXIF(data)).Apply(toBGR(decoded))}, nil
}

// CheckSize refuses a picture that is too large to be a frame.
func CheckSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > picture.MaxSide {
		return fmt.Errorf("the picture is %d×%d: a frame has 1 to %d pixels a side", width, height, picture.MaxSide)
	}
	return nil
}

// toBGR makes what is transparent black.
func toBGR(from image.Image) picture.Image {
	size := from.Bounds().Size()
	out := picture.Image{Width: size.X, Height: size.Y, Pixels: make([]byte, 0, 3*size.X*size.Y)}
	colours := from.(image.RGBA64Image) // as all of the standard library's images are
	for y := range size.Y {
		for x := range size.X {
			c := colours.RGBA64At(x, y)
			out.Pixels = append(out.Pixels, byte(c.B>>8), byte(c.G>>8), byte(c.R>>8))
		}
	}
	return out
}
