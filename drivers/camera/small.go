package camera

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/types/vision"
)

// smallPicture is a frame's JPEG, decoded at a fraction of its size. The camera's goroutine makes it
// while it checks the JPEG, and keeps the newest so that the frame's readers need not make it again.
type smallPicture struct {
	sequence uint64
	image    picture.Image
}

// DecodeSmall is for a reader that needs only so many pixels along a frame's longer side. It returns a function
// that gives a frame with at least those, even while NeedPixels says that none are needed. Any goroutine may call
// that. Call DecodeSmall before the supervisor starts. It is for cognet's own use.
func (s Sense) DecodeSmall(side int) func(engine.Entity, vision.Frame) (vision.Frame, error) {
	byKey := map[engine.Entity]*device{}
	for _, d := range s.devices {
		d.smallSide, byKey[engine.Entity(d.key)] = side, d
	}
	return func(camera engine.Entity, frame vision.Frame) (vision.Frame, error) {
		d := byKey[camera]
		if d == nil || !onlyJPEG(frame) {
			return frame, nil
		}
		image, err := d.imageAtLeast(frame, d.smallWidth(frame))
		frame.Width, frame.Height, frame.Pixels = image.Width, image.Height, image.Pixels
		return frame, err
	}
}

func (d *device) smallWidth(frame vision.Frame) int {
	return d.smallSide * frame.Width / max(frame.Width, frame.Height, 1)
}

// imageAtLeast returns a frame's pixels. If it has none, it decodes no more than the width takes.
// Any goroutine may call it.
func (d *device) imageAtLeast(frame vision.Frame, width int) (picture.Image, error) {
	if !onlyJPEG(frame) {
		return imageOf(frame), nil
	}
	if d.smallSide > 0 { // so that the answer is the same whether or not it was kept
		width = max(width, d.smallWidth(frame))
	}
	if kept := d.small.Load(); kept != nil && kept.sequence == frame.Sequence && kept.image.Width >= width {
		return kept.image, nil
	}
	jpeg, err := picture.Open(frame.JPEG)
	if err != nil {
		return picture.Image{}, err
	}
	image, err := jpeg.DecodeAtLeast(width)
	if err == nil {
		d.noteWhole()
	}
	return image, err
}
