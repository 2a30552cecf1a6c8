package camera

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	firstFrameLimit = 10 * time.Second // a CSI pipeline starts slowly
	keyFrameLimit   = 30 * time.Second // in all, for a stream that is sending
	closeLimit      = 300 * time.Millisecond
	stopCheck       = 50 * time.Millisecond
	maxBlocked      = 4 // per camera; each holds a thread and the source's memory
)

var (
	errBlocked      = errors.New("earlier reads of it are still blocked: restart the robot if they stay so")
	errStopping     = errors.New("the robot stopped before its first frame")
	errNoFirstFrame = errors.New("it gave no frame in its first 10 s: check its cable, its power or its network")
	errNoKeyFrame   = errors.New("it sends data, but no whole picture in 30 s: check that this is its video's port, " +
		"and have it send key frames more often, each with its headers (--inline for rpicam-vid)")
	errSilent = errors.New("it has stopped giving new frames: check its cable, its power or its network, and that it is set to at least one frame a second")
)

// owner is whoever opens a source.
type owner struct {
	clock    drivers.Clock
	log      *slog.Logger // may be nil
	stopping func() bool  // nil if it always waits for the first frame
}

// opening is how a source that is being opened tells of its progress.
type opening struct {
	ctx     context.Context // ends when the source is given up or closed
	late    atomic.Pointer[error]
	sending atomic.Bool
}

// ifLate says what is wrong if the first frame does not come in time.
func (o *opening) ifLate(err error) { o.late.Store(&err) }

// flowing says that video is arriving, so that a key frame is worth waiting for.
func (o *opening) flowing() { o.sending.Store(true) }

// detached runs a source on a goroutine of its own, and abandons a call that
// takes too long, since not every call can be cancelled. The camera can then be
// opened afresh, and the goroutine closes the old source when its call returns.
type detached struct {
	clock  drivers.Clock
	cancel context.CancelFunc

	requests chan struct{}
	replies  chan reply
	closed   chan struct{}
	timer    *time.Timer
	last     reply
	unread   bool // the last reply is the first, and Read has not returned it
	waiting  bool // for a reply that never came
}

type reply struct {
	frame    vision.Frame
	interval time.Duration
	mode     string
	err      error
}

// detach opens a source and waits for its first frame. Handles counts this
// camera's goroutines that have not ended yet.
func detach(by owner, handles *atomic.Int32, open func(*opening) (Source, error)) (Source, error) {
	if handles.Load() >= maxBlocked {
		return nil, errBlocked
	}
	d := &detached{
		clock: by.clock, timer: time.NewTimer(0), unread: true,
		requests: make(chan struct{}), replies: make(chan reply, 1), closed: make(chan struct{}),
	}
	o := new(opening)
	o.ctx, d.cancel = context.WithCancel(context.Background())
	o.ifLate(errNoFirstFrame)
	handles.Add(1)
	go func() {
		defer close(d.closed)
		defer handles.Add(-1)
		d.serve(open, o)
	}()
	if err := d.awaitFirst(o, by.stopping); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *detached) awaitFirst(o *opening, stopping func() bool) error {
	for began := time.Now(); !d.await(stopCheck); {
		switch waited := time.Since(began); {
		case stopping != nil && stopping():
			return errStopping
		case waited >= keyFrameLimit:
			return errNoKeyFrame
		case waited >= firstFrameLimit && !o.sending.Load():
			return *o.late.Load()
		}
	}
	return d.last.err
}

func (d *detached) serve(open func(*opening) (Source, error), o *opening) {
	defer func() { // the supervisor contains only the panics of its own goroutine
		if r := recover(); r != nil {
			select {
			case d.replies <- reply{err: fmt.Errorf("the driver panicked: %v", r)}:
			default: // it was closing
			}
		}
	}()
	source, err := open(o)
	if err != nil {
		d.replies <- reply{err: err}
		return
	}
	defer source.Close()
	mode := granted(source)
	for asked := true; asked; _, asked = <-d.requests {
		frame, err := source.Read()
		d.replies <- reply{frame, source.Interval(), mode, err}
	}
}

func (d *detached) Read() (vision.Frame, error) {
	if d.waiting {
		return vision.Frame{}, errSilent
	}
	if !d.unread {
		select {
		case d.requests <- struct{}{}:
		case <-d.closed: // after a panic
			return vision.Frame{}, d.last.err
		}
		if !d.await(stallLimit) {
			return vision.Frame{}, errSilent
		}
	}
	d.unread = false
	frame := d.last.frame
	if frame.Time == 0 {
		frame.Time = d.clock.Now()
	}
	return frame, d.last.err
}

// await reports whether a reply came in time.
func (d *detached) await(patience time.Duration) bool {
	d.timer.Reset(patience)
	select {
	case d.last = <-d.replies:
		d.waiting = false
	case <-d.timer.C:
		d.waiting = true
	}
	return !d.waiting
}

func (d *detached) Interval() time.Duration { return d.last.interval }
func (d *detached) String() string          { return d.last.mode }

// Close gives a source that works a moment to take its leave of the camera.
func (d *detached) Close() error {
	defer d.cancel()
	close(d.requests)
	if !d.waiting {
		d.timer.Reset(closeLimit)
		select {
		case <-d.closed:
		case <-d.timer.C:
		}
	}
	return nil
}
