package camera

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cognet-robot/cognet/internal/host/picture"
)

// maxSide bounds a frame, at 200 MB.
const maxSide = picture.MaxSide

// Config is one entry under `cameras:`. A zero number means its default.
type Config struct {
	Source       string  `yaml:"source" doc:"A device such as /dev/video0, a video file, a picture or a folder of them, an rtsp:// or http:// URL, csi:pi, csi:jetson, or a GStreamer pipeline."`
	Width        int     `yaml:"width" doc:"The width in pixels to ask a device or CSI camera for, 16 to 8192."`
	Height       int     `yaml:"height" doc:"The height in pixels to ask for, 16 to 8192."`
	FPS          float64 `yaml:"fps" doc:"The frames a second to ask for, 1 to 240; also the pace of pictures, of snapshots and of a file that states none."`
	Format       string  `yaml:"format" doc:"The four-letter pixel format to ask a device for, such as YUYV."`
	PreviewWidth int     `yaml:"preview_width" doc:"The greatest width of the JPEG preview in pixels, 16 to 1920."`
	PreviewFPS   float64 `yaml:"preview_fps" doc:"The most previews a second, 0.1 to 30."`
	Mount        Mount   `yaml:"mount" doc:"Where the camera is on the body, and which way it looks."`                // It is for cognet's own use.
	Lens         *Lens   `yaml:"lens" doc:"The lens's intrinsics, which cognet calibrate camera measures and saves."` // It is for cognet's own use.
}

// SetDefaults fills in what a config file may leave out.
func (c *Config) SetDefaults() {
	c.Width = cmp.Or(c.Width, 640)
	c.Height = cmp.Or(c.Height, 480)
	c.FPS = cmp.Or(c.FPS, 30)
	c.Format = cmp.Or(c.Format, "MJPG")
	c.PreviewWidth = cmp.Or(c.PreviewWidth, 320)
	c.PreviewFPS = cmp.Or(c.PreviewFPS, 5)
}

// Check reports each bad value.
func (c *Config) Check(report func(key, problem string)) {
	f := *c
	f.SetDefaults()
	if _, err := f.target(); err != nil {
		report("source", err.Error())
	}
	within := func(key string, value, least, most float64) {
		if !(value >= least && value <= most) {
			report(key, fmt.Sprintf("%g is out of range: use %g to %g", value, least, most))
		}
	}
	within("width", float64(f.Width), 16, maxSide)
	within("height", float64(f.Height), 16, maxSide)
	within("fps", f.FPS, 1, 240)
	within("preview_width", float64(f.PreviewWidth), 16, 1920)
	within("preview_fps", f.PreviewFPS, 0.1, 30)
	if len(f.fourCC()) != 4 {
		report("format", fmt.Sprintf("%q is not a four-letter pixel format: use MJPG or YUYV, or another that `v4l2-ctl --list-formats` shows", f.Format))
	}
}

func (c Config) fourCC() string {
	format := strings.ToUpper(c.Format)
	if format == "MJPEG" {
		return "MJPG"
	}
	return format
}
