package camera

import (
	"sync"
	"sync/atomic"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera/internal/address"
	"github.com/cognet-robot/cognet/internal/host/photo"
	"github.com/cognet-robot/cognet/types/vision"
)

// openHandles holds an *atomic.Int32 for each camera. Blocked calls belong to
// the process, and outlive any one robot.
var openHandles sync.Map

// Undecoded is like OpenCV, but a frame that has the camera's own JPEG has no pixels
// yet, so that a robot decodes only what is read. It is for cognet's own use.
func Undecoded(clock drivers.Clock, key string, config Config) (Source, error) {
	return owner{clock: clock}.open(key, config)
}

func (by owner) open(key string, config Config) (Source, error) {
	config.SetDefaults()
	target, err := config.target()
	if err != nil {
		return nil, err
	}
	handles, _ := openHandles.LoadOrStore([2]string{key, target.address}, new(atomic.Int32))
	return detach(by, handles.(*atomic.Int32), func(o *opening) (Source, error) {
		switch {
		case target.kind == kindURL:
			return openURL(o, target.address, config.FPS)
		case target.kind != kindFile:
			return openCapture(by.clock, config, target)
		case photo.Names(target.address):
			return openPictures(target.address, config.FPS, func(file string, err error) {
				if by.log != nil {
					by.log.Warn("camera passes over a picture", "device", key, "file", file, "error", err)
				}
			})
		}
		return openVideoFile(o, target.address, config.FPS)
	})
}

// NeedsOpenCV reports whether the source is sure to need the build with OpenCV.
// An HTTP address needs it only if it turns out to serve a video. It is for cognet's own use.
func (c Config) NeedsOpenCV() bool {
	t, _ := c.target()
	if t.kind == kindURL {
		at, _ := address.Parse(t.address)
		return !at.IsHTTP()
	}
	return t.kind != kindFile || !photo.Names(t.address)
}

func frameOf(p photo.Photo) vision.Frame {
	return vision.Frame{Width: p.Width, Height: p.Height, Pixels: p.Pixels, JPEG: p.JPEG}
}
