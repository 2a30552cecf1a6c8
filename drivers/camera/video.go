//go:build opencv

package camera

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"github.com/cognet-robot/cognet/drivers/camera/internal/address"
	"github.com/cognet-robot/cognet/drivers/camera/internal/ffmpeg"
	"github.com/cognet-robot/cognet/types/vision"
)

func openVideoFile(o *opening, path string, fps float64) (Source, error) {
	open := func() (*ffmpeg.Video, error) {
		return ffmpeg.Open(o.ctx, ffmpeg.Input{URL: "file:" + path, Flowing: o.flowing})
	}
	return play(open, explainFile, fps)
}

func explainFile(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("there is no such file or folder")
	case errors.Is(err, fs.ErrPermission):
		return errors.New("permission denied: let the robot's user read it")
	case errors.Is(err, io.EOF):
		return errors.New("it has no frame that can be decoded: check that it plays elsewhere")
	case errors.Is(err, ffmpeg.ErrFormat), errors.Is(err, syscall.EINVAL):
		return fmt.Errorf("%w; an MP4 whose recording was cut off cannot be played", ffmpeg.ErrFormat)
	}
	return err
}

// openVideoURL starts with the stream, if a connection is open already.
func openVideoURL(o *opening, at address.Address, stream io.Reader, fps float64) (Source, error) {
	open := func() (video *ffmpeg.Video, err error) {
		for _, url := range at.URLs() {
			video, err = ffmpeg.Open(o.ctx, ffmpeg.Input{URL: url, Stream: stream, Flowing: o.flowing})
			stream = nil
			if !errors.Is(err, ffmpeg.Status(http.StatusUnauthorized)) {
				break
			}
		}
		o.ifLate(errNoPicture)
		return video, err
	}
	return play(open, func(err error) error { return explainURL(o, at, err) }, fps)
}

func explainURL(o *opening, at address.Address, err error) error {
	if at.Scheme == "file" {
		return explainFile(err)
	}
	if status, ok := errors.AsType[ffmpeg.Status](err); ok {
		return at.Refusal(int(status))
	}
	if errors.Is(err, syscall.EIO) { // which is also all that FFmpeg says of an unknown name
		host, _, _ := strings.Cut(at.Host, ":")
		if _, err = net.DefaultResolver.LookupHost(o.ctx, host); err == nil || strings.HasPrefix(host, "[") {
			return address.ErrClosed
		}
	}
	if cause := address.Cause(err); cause != nil {
		return cause
	} else if errors.Is(err, ffmpeg.ErrFormat) {
		return errors.New("what it sends is not a video of a known format: check the scheme, the port and the path")
	}
	return err
}

// play opens a video, and returns the source that suits it.
func play(open func() (*ffmpeg.Video, error), explain func(error) error, fps float64) (Source, error) {
	video, err := open()
	if err != nil {
		return nil, explain(err)
	}
	if !video.Recorded() {
		return liveVideo{video, explain}, nil
	}
	return &clip{video: video, open: open, explain: explain, fps: fps}, nil
}

type liveVideo struct {
	video   *ffmpeg.Video
	explain func(error) error
}

func (v liveVideo) Read() (vision.Frame, error) {
	frame, err := v.video.Read()
	if err != nil {
		return vision.Frame{}, v.explain(err)
	}
	return frameOf(frame.Photo), nil
}

func (liveVideo) Interval() time.Duration { return 0 }
func (liveVideo) String() string          { return "live" }

func (v liveVideo) Close() error {
	v.video.Close()
	return nil
}
