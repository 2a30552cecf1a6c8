package camera

import (
	"time"

	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	// videoQuality is for a recorded camera that has no JPEG of its own.
	videoQuality = 90
	// checkEvery is the longest that frames go unchecked while only the preview reads them,
	// so that health still tells of a camera whose pictures are all damaged.
	checkEvery = 500 * time.Millisecond
)

func onlyJPEG(frame vision.Frame) bool { return len(frame.Pixels) == 0 && len(frame.JPEG) > 0 }

// develop turns what a source gave into the frame that systems see. It runs on the camera's goroutine.
func (d *device) develop(frame vision.Frame) (vision.Frame, error) {
	if !onlyJPEG(frame) && !d.video {
		return frame, nil
	}
	var err error
	if len(frame.JPEG) == 0 {
		if frame.JPEG, err = picture.Encode(imageOf(frame), videoQuality); err != nil {
			return frame, err
		}
	}
	jpeg, err := picture.Open(frame.JPEG)
	if err != nil {
		return frame, err
	}
	// The picture's own size counts, since a stream may change it without a word.
	frame.Width, frame.Height, frame.JPEG, frame.Pixels = jpeg.Width, jpeg.Height, jpeg.Data, nil
	switch {
	case !d.unread.Load(), d.video && d.smallSide > 0: // a replay gives its systems full pixels
		image, err := jpeg.Decode()
		frame.Pixels = image.Pixels
		return frame, err
	case d.smallSide > 0:
		image, err := jpeg.DecodeAtLeast(d.smallWidth(frame))
		if image.Width == frame.Width { // it could not be made smaller
			frame.Pixels = image.Pixels
		} else if err == nil {
			d.small.Store(&smallPicture{d.sequence + 1, image})
		}
		return frame, err
	case d.video || d.env.Clock.Now() >= time.Duration(d.checkAt.Load()):
		if err = jpeg.Check(); err == nil {
			d.noteWhole()
		}
	}
	return frame, err
}

// noteWhole puts off the next check, because a JPEG has just passed one. Any goroutine may call it.
func (d *device) noteWhole() { d.checkAt.Store(int64(d.env.Clock.Now() + checkEvery)) }

func imageOf(frame vision.Frame) picture.Image {
	return picture.Image{Width: frame.Width, Height: frame.Height, Pixels: frame.Pixels}
}
