package camera

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	// stallLimit is how long a camera may give no new frame. The slowest rate
	// allowed, one frame a second, stays within it.
	stallLimit = 1300 * time.Millisecond
	retryAfter = 10 * time.Millisecond
)

var errStalled = errors.New("it has stopped giving new frames: check its cable, its power or its network")

// device is one camera as the supervisor sees it. It reads without pause, so
// that no queue of old frames builds up, and keeps only the newest.
type device struct {
	key    string
	config Config
	env    drivers.Env
	open   Opener // nil for the real camera
	unit   *drivers.Unit
	newest *drivers.Mailbox[vision.Frame]
	video  bool        // its frames are recorded as JPEGs
	unread atomic.Bool // nobody needs its pixels

	smallSide int // if not zero, a frame without pixels is decoded small, to at least this on its longer side
	small     atomic.Pointer[smallPicture]
	checkAt   atomic.Int64 // the time from which a JPEG that is not decoded is checked

	source        Source
	sequence      uint64
	captured      time.Duration // of the last frame
	freshAt, due  time.Duration
	working       bool // there has been a frame since it was opened
	width, height int

	// These are the tick's own, about the frame in the world.
	withdrawAt time.Duration // when it is too old
	undecoded  bool
}

// named keeps only an error's text, from which it takes any quote of the source,
// since that may hold a password.
func (d *device) named(err error) error {
	safe := d.config.Redacted()
	text := strings.ReplaceAll(err.Error(), strings.TrimSpace(d.config.Source), safe)
	return fmt.Errorf("cameras.%s: %s: %s", d.key, safe, redactURLs(text)) // a library may quote it in a form of its own
}

// Open implements drivers.Device.
func (d *device) Open() error {
	source, err := d.openSource()
	if err != nil {
		return d.named(err)
	}
	now := d.env.Clock.Now()
	d.source, d.freshAt, d.due, d.working = source, now, now, false
	return nil
}

func (d *device) openSource() (Source, error) {
	if d.open != nil {
		return d.open(d.env.Clock, d.key, d.config)
	}
	return owner{clock: d.env.Clock, log: d.env.Log, stopping: d.unit.Stopping}.open(d.key, d.config)
}

// Poll implements drivers.Device.
func (d *device) Poll() (time.Duration, error) {
	began := d.env.Clock.Now()
	frame, err := d.source.Read()
	if err != nil {
		return 0, d.named(err)
	}
	now := d.env.Clock.Now()
	switch {
	case !onlyJPEG(frame) && (min(frame.Width, frame.Height) < 1 || max(frame.Width, frame.Height) > maxSide || len(frame.Pixels) != 3*frame.Width*frame.Height):
		return 0, d.named(fmt.Errorf("it gave %d bytes as a frame of %d×%d: a frame has 3 bytes a pixel, and at most %d pixels a side",
			len(frame.Pixels), frame.Width, frame.Height, maxSide))
	case frame.Time == 0:
		frame.Time = now
	case frame.Time <= d.captured: // reads can go on succeeding after an unplug
		if !d.working || now-d.freshAt > stallLimit {
			return 0, d.named(errStalled)
		}
		return now - began + retryAfter, nil
	}
	d.captured, d.working = frame.Time, true
	if frame, err = d.develop(frame); err == nil {
		d.freshAt = now
		d.publish(frame)
	} else if now-d.freshAt > stallLimit { // until then, a bad picture is only dropped
		return 0, d.named(fmt.Errorf("it gives no picture that can be used: %w", err))
	}
	// Keeping to a schedule stops late wake-ups from slowing a file down.
	interval := d.source.Interval()
	d.due = max(d.due+interval, now-interval)
	return d.due - began, nil
}

func (d *device) publish(frame vision.Frame) {
	d.sequence++
	frame.Sequence = d.sequence
	d.newest.Put(frame)
	if frame.Width != d.width || frame.Height != d.height { // it may grant another size than was asked
		d.width, d.height = frame.Width, frame.Height
		if d.env.Log != nil {
			d.env.Log.Info("camera gives frames", "device", d.key, "width", d.width, "height", d.height, "mode", granted(d.source))
		}
	}
}

func granted(source Source) string {
	if s, ok := source.(fmt.Stringer); ok {
		return s.String()
	}
	return "as asked"
}

// Close implements drivers.Device.
func (d *device) Close() error {
	source := d.source
	d.source = nil
	if source == nil {
		return nil
	}
	return source.Close()
}
