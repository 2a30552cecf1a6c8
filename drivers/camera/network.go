package camera

import (
	"errors"
	"time"

	"github.com/cognet-robot/cognet/drivers/camera/internal/address"
	"github.com/cognet-robot/cognet/drivers/camera/internal/httpcam"
	"github.com/cognet-robot/cognet/types/vision"
)

var (
	errNoAnswer  = errors.New("it did not answer in 10 s: it is off, out of reach, hung or busy with another viewer")
	errNoPicture = errors.New("it answered, but sent no picture in 10 s: restart it, and check that no other viewer holds it")
)

// openURL reads pictures over HTTP itself, and leaves any video to FFmpeg.
func openURL(o *opening, source string, fps float64) (Source, error) {
	at, err := address.Parse(source)
	if err != nil {
		return nil, err
	}
	o.ifLate(errNoAnswer)
	if !at.IsHTTP() {
		return openVideoURL(o, at, nil, fps)
	}
	camera, err := httpcam.Open(o.ctx, at)
	if errors.Is(err, httpcam.ErrMalformed) { // FFmpeg's client is less strict
		if source, also := openVideoURL(o, at, nil, fps); also == nil {
			return source, nil
		}
	}
	if err != nil {
		return nil, err
	}
	o.ifLate(errNoPicture)
	if camera.HasPictures() {
		return httpSource{camera, intervalAt(fps)}, nil
	}
	stream := camera.Stream() // it ends with the context; some servers take no second request
	if stream == nil {
		_ = camera.Close() // it cannot fail
	}
	return openVideoURL(o, at, stream, fps)
}

// httpSource is an MJPEG stream, or a snapshot that is fetched at an interval.
type httpSource struct {
	*httpcam.Camera
	interval time.Duration
}

func (s httpSource) Read() (vision.Frame, error) {
	p, err := s.Camera.Read()
	return frameOf(p), err
}

func (s httpSource) Interval() time.Duration {
	if s.Streaming() {
		return 0
	}
	return s.interval
}

func (s httpSource) String() string {
	if s.Multipart() {
		return "live"
	}
	return "snapshots"
}
