package clock

import (
	"time"

	"golang.org/x/sys/unix"
)

// Real is the machine's clock.
type Real struct {
	start  time.Time
	origin int64 // the kernel's monotonic clock, read just after start
}

// NewReal returns a clock that reads zero now.
func NewReal() *Real {
	c := &Real{start: time.Now()}
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // fails only for an unknown clock
	c.origin = now.Nano()
	return c
}

// Now implements Clock.
func (c *Real) Now() time.Duration { return time.Since(c.start) }

// Wall implements Clock.
func (*Real) Wall() time.Time { return time.Now() }

// Sleep implements Clock.
func (*Real) Sleep(d time.Duration) { time.Sleep(d) }

// Go implements Clock.
func (*Real) Go(task func()) { go task() }

// NewSignal implements Clock.
func (*Real) NewSignal() Signal {
	return &realSignal{notified: make(chan struct{}, 1), timer: time.NewTimer(0)}
}

type realSignal struct {
	notified chan struct{}
	timer    *time.Timer
	waiter   yielder
}

func (s *realSignal) Notify() {
	select {
	case s.notified <- struct{}{}:
	default:
	}
}

func (s *realSignal) Wait(timeout time.Duration) bool {
	select {
	case <-s.notified:
		return true
	default:
	}
	if timeout > 0 && s.await(timeout) {
		return true
	}
	s.waiter.yield() // for a driver, which now blocks on its bus; never after a notification, which may be a stop
	return false
}

func (s *realSignal) await(timeout time.Duration) bool {
	s.timer.Reset(timeout)
	if timeout <= longestPunctualWait {
		due := time.Now().Add(timeout) // not before the timer's own time
		nudges().add(due)
		defer nudges().remove(due)
	}
	select {
	case <-s.notified:
		return true
	case <-s.timer.C:
		return false
	}
}
