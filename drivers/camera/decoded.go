package camera

import (
	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/photo"
	"github.com/cognet-robot/cognet/types/vision"
)

// maxDamaged is how many damaged pictures in a row one Read passes over.
const maxDamaged = 10

// OpenCV is the Opener for real cameras and files. It waits on the machine's
// time, so it is not for a virtual clock. A file starts again at its end. A
// build without OpenCV opens only pictures, and cameras that serve them over HTTP.
func OpenCV(clock drivers.Clock, key string, config Config) (Source, error) {
	source, err := Undecoded(clock, key, config)
	if err != nil {
		return nil, err
	}
	return decodingSource{source}, nil
}

// decodingSource gives every frame of a source its pixels.
type decodingSource struct{ Source }

func (d decodingSource) String() string { return granted(d.Source) }

func (d decodingSource) Read() (vision.Frame, error) {
	for damaged := 0; ; damaged++ {
		frame, err := d.Source.Read()
		if err != nil || !onlyJPEG(frame) {
			return frame, err
		}
		if frame, err = withPixels(frame); err == nil || damaged == maxDamaged {
			return frame, err
		}
	}
}

func withPixels(frame vision.Frame) (vision.Frame, error) {
	image, err := photo.Photo{JPEG: frame.JPEG}.Decoded()
	if err != nil {
		return vision.Frame{}, err
	}
	frame.Width, frame.Height, frame.Pixels = image.Width, image.Height, image.Pixels
	return frame, nil
}
