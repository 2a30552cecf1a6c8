package camera

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/types/vision"
)

const (
	firstFrameLimit = 10 * time.Second // a CSI pipeline starts slowly, and a stream at its next key frame
	closeLimit      = 300 * time.Millisecond
	maxBlocked      = 4 // per camera; each holds a thread and the source's memory
)

var (
	errBlocked      = errors.New("earlier reads of it are still blocked inside OpenCV: restart the robot if they stay so")
	errNoFirstFrame = errors.New("it gave no frame in its first 10 s: check its cable, its power or its network")
)

// detached runs a source whose calls cannot be cancelled on a goroutine of its
// own, and abandons one that takes too long. The camera can then be
// opened afresh, and the goroutine closes the old source if its call ever returns.
type detached struct {
	patience time.Duration
	interval time.Duration
	mode     string

	requests chan struct{}
	replies  chan reply
	closed   chan struct{}
	timer    *time.Timer
	first    *vision.Frame
	waiting  bool // for a reply that never came
}

type reply struct {
	frame vision.Frame
	err   error
}

// detach opens a source and waits for its first frame. Handles counts this
// camera's goroutines that have not ended yet.
func detach(open func() (Source, error), handles *atomic.Int32, patience time.Duration) (Source, error) {
	if handles.Load() >= maxBlocked {
		return nil, errBlocked
	}
	d := &detached{
		patience: patience, timer: time.NewTimer(0),
		requests: make(chan struct{}), replies: make(chan reply, 1), closed: make(chan struct{}),
	}
	handles.Add(1)
	go func() {
		defer close(d.closed)
		defer handles.Add(-1)
		d.serve(open)
	}()
	frame, err := d.await(firstFrameLimit, errNoFirstFrame)
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	d.first = &frame
	return d, nil
}

func (d *detached) serve(open func() (Source, error)) {
	source, err := open()
	if err != nil {
		d.replies <- reply{err: err}
		return
	}
	defer source.Close()
	d.interval, d.mode = source.Interval(), granted(source)
	for asked := true; asked; _, asked = <-d.requests {
		frame, err := source.Read()
		d.replies <- reply{frame, err}
	}
}

func (d *detached) Read() (vision.Frame, error) {
	if first := d.first; first != nil {
		d.first = nil
		return *first, nil
	}
	if d.waiting {
		return vision.Frame{}, errStalled
	}
	d.requests <- struct{}{}
	return d.await(d.patience, errStalled)
}

func (d *detached) await(patience time.Duration, late error) (vision.Frame, error) {
	d.timer.Reset(patience)
	select {
	case r := <-d.replies:
		return r.frame, r.err
	case <-d.timer.C:
		d.waiting = true
		return vision.Frame{}, late
	}
}

func (d *detached) Interval() time.Duration { return d.interval }
func (d *detached) String() string          { return d.mode }

func (d *detached) Close() error {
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
