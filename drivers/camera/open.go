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

// OpenCV is the Opener for real cameras and files. It waits on the machine's
// time, so it is not for a virtual clock. A file starts again at its end. A
// build without OpenCV opens only pictures, and cameras that serve them over HTTP.
func OpenCV(clock drivers.Clock, key string, config Config) (Source, error) {
	config.SetDefaults()
	target, err := config.target()
	if err != nil {
		return nil, err
	}
	handles, _ := openHandles.LoadOrStore([2]string{key, target.address}, new(atomic.Int32))
	return detach(clock, handles.(*atomic.Int32), func(o *opening) (Source, error) {
		switch {
		case target.kind == kindURL:
			return openURL(o, target.address, config.FPS)
		case target.kind != kindFile:
			return openCapture(clock, config, target)
		case photo.Names(target.address):
			return openPictures(target.address, config.FPS)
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
