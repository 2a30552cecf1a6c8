//go:build opencv

package camera

import (
	"errors"
	"io"
	"time"

	"github.com/cognet-robot/cognet/drivers/camera/internal/ffmpeg"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	// repeatAfter is how soon a frame that a clip shows for long is given again,
	// so that the camera does not seem to have stalled.
	repeatAfter = time.Second
	// maxGap is the longest pause between stamps. A longer one is a break in the recorder's clock.
	maxGap = time.Minute
	// maxRate is the highest stated rate that is believed. Some files state their stamps' unit.
	maxRate = 240
)

// clip plays a recording in a loop, by its own stamps. It reads one frame ahead,
// to learn how long the present one is shown.
type clip struct {
	video   *ffmpeg.Video // nil after its end
	open    func() (*ffmpeg.Video, error)
	explain func(error) error
	fps     float64 // for a video that has no stamps and states no rate

	shown    ffmpeg.Frame
	ahead    *ffmpeg.Frame // nil at the start and at the end
	gap      time.Duration // for how long the frame is shown in all
	left     time.Duration // of that, after the present interval
	interval time.Duration
}

func (c *clip) Read() (vision.Frame, error) {
	if c.left == 0 {
		if err := c.advance(); err != nil {
			return vision.Frame{}, c.explain(err)
		}
		c.left = c.gap
	}
	c.interval = min(c.left, repeatAfter)
	c.left -= c.interval
	return frameOf(c.shown.Photo), nil
}

func (c *clip) advance() (err error) {
	if c.video == nil { // not every file can seek, but each can be opened again
		if c.video, err = c.open(); err != nil {
			return err
		}
	}
	if c.ahead != nil {
		c.shown = *c.ahead
	} else if c.shown, err = c.video.Read(); err != nil {
		return err
	}
	next, err := c.video.Read()
	if errors.Is(err, io.EOF) {
		c.ahead, c.gap = nil, c.lastGap()
		return c.Close()
	}
	c.ahead, c.gap = &next, next.Stamp-c.shown.Stamp
	if !next.Stamped || !c.shown.Stamped || c.gap <= 0 || c.gap > maxGap {
		c.gap = c.usualGap()
	}
	return err
}

// lastGap is how long the last frame is shown: as the file says, or else as long as the one before.
func (c *clip) lastGap() time.Duration {
	if gap := c.video.End() - c.shown.Stamp; c.shown.Stamped && gap >= intervalAt(maxRate) && gap <= maxGap {
		return gap
	} else if c.gap > 0 {
		return c.gap
	}
	return c.usualGap()
}

func (c *clip) usualGap() time.Duration {
	if rate := c.video.Rate(); rate >= 1/maxGap.Seconds() && rate <= maxRate {
		return intervalAt(rate)
	}
	return intervalAt(c.fps)
}

func (c *clip) Interval() time.Duration { return c.interval }
func (*clip) String() string            { return "a recording" }

func (c *clip) Close() error {
	if c.video != nil {
		c.video.Close()
		c.video = nil
	}
	return nil
}
