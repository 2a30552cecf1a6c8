//go:build opencv

package camera

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"gocv.io/x/gocv"
	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/photo"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/types/vision"
)

// NeedsOpenCV returns nil in a build with OpenCV, and otherwise an error that
// says how to get one.
func NeedsOpenCV() error { return nil }

// capture is a device or a GStreamer pipeline. Its Mats are C memory, reused for every frame.
type capture struct {
	clock  drivers.Clock
	config Config
	target target

	video            *gocv.VideoCapture
	image, converted gocv.Mat
	compressed       bool // the device's JPEGs are handed over as they are
	times            captureTimes
}

// openCapture names the backend, because those that OpenCV would fall back on
// print the address, and drops gocv's error, because that quotes it.
func openCapture(clock drivers.Clock, config Config, target target) (Source, error) {
	backend := gocv.VideoCaptureGstreamer
	advice := "check with gst-launch-1.0 that its plugins are installed (gstreamer1.0-libcamera for csi:pi) and that it runs"
	if target.kind == kindDevice {
		if err := checkDevice(target.address, "/dev"); err != nil {
			return nil, err
		}
		backend = gocv.VideoCaptureV4L2
		advice = "it is in use, or gives no video (USB cameras have a second node for metadata; a CSI camera is csi:pi or csi:jetson)"
	}
	video, err := gocv.VideoCaptureFileWithAPI(target.address, backend)
	if err != nil {
		_ = video.Close() // it cannot fail
		return nil, errors.New("OpenCV cannot open it: " + advice)
	}
	c := &capture{clock: clock, config: config, target: target, video: video, image: gocv.NewMat(), converted: gocv.NewMat()}
	if target.kind == kindDevice {
		c.configure()
	}
	return c, nil
}

// configure sets the format first, since it decides which sizes and rates there are.
func (c *capture) configure() {
	c.video.Set(gocv.VideoCaptureFOURCC, c.video.ToCodec(c.config.fourCC()))
	c.video.Set(gocv.VideoCaptureFrameWidth, float64(c.config.Width))
	c.video.Set(gocv.VideoCaptureFrameHeight, float64(c.config.Height))
	c.video.Set(gocv.VideoCaptureFPS, c.config.FPS)
	c.video.Set(gocv.VideoCaptureBufferSize, 2) // one to fill while the other is read
	if c.video.CodecString() == "MJPG" {
		c.video.Set(gocv.VideoCaptureConvertRGB, 0)
		c.compressed = true
	}
}

func (c *capture) Read() (vision.Frame, error) {
	if !c.video.Read(&c.image) || c.image.Empty() {
		return vision.Frame{}, errors.New("it gave no frame: check its cable, its power or its network, and that no other program uses it")
	}
	frame := vision.Frame{Time: c.capturedAt()}
	if frame.JPEG = c.jpeg(); frame.JPEG != nil {
		if jpeg, err := picture.Open(frame.JPEG); err == nil { // the caller drops a damaged one
			frame.Width, frame.Height = jpeg.Width, jpeg.Height
		}
		return frame, nil
	}
	var err error
	frame.Width, frame.Height = c.image.Cols(), c.image.Rows()
	frame.Pixels, err = c.pixels()
	return frame, err
}

// jpeg returns nil unless the image is a JPEG, which OpenCV hands over as one row of bytes.
func (c *capture) jpeg() []byte {
	if c.image.Rows() != 1 || c.image.Type() != gocv.MatTypeCV8UC1 {
		return nil
	}
	if data := c.image.ToBytes(); c.compressed || bytes.HasPrefix(data, []byte(photo.JPEGStart)) {
		return data
	}
	return nil
}

func (c *capture) capturedAt() time.Duration {
	var kernel unix.Timespec
	if c.target.kind != kindDevice || unix.ClockGettime(unix.CLOCK_MONOTONIC, &kernel) != nil {
		return c.clock.Now()
	}
	stamp := time.Duration(c.video.Get(gocv.VideoCapturePosMsec) * float64(time.Millisecond))
	return c.times.convert(stamp, time.Duration(kernel.Nano()), c.clock.Now())
}

func (c *capture) pixels() ([]byte, error) {
	var err error
	switch c.image.Type() {
	case gocv.MatTypeCV8UC3:
		if c.image.IsContinuous() {
			return c.image.ToBytes(), nil
		}
		err = c.image.CopyTo(&c.converted)
	case gocv.MatTypeCV8UC1:
		err = gocv.CvtColor(c.image, &c.converted, gocv.ColorGrayToBGR)
	case gocv.MatTypeCV8UC4:
		err = gocv.CvtColor(c.image, &c.converted, gocv.ColorBGRAToBGR)
	default:
		err = fmt.Errorf("its pixels are %v: choose another format, or have the pipeline convert to BGR", c.image.Type())
	}
	if err != nil {
		return nil, err
	}
	return c.converted.ToBytes(), nil
}

func (*capture) Interval() time.Duration { return 0 }

func (c *capture) String() string {
	if c.target.kind == kindDevice {
		return fmt.Sprintf("%s at %.4g fps", c.video.CodecString(), c.video.Get(gocv.VideoCaptureFPS))
	}
	return "live" // the rate that a pipeline states is often a guess
}

func (c *capture) Close() error {
	return errors.Join(c.image.Close(), c.converted.Close(), c.video.Close())
}
