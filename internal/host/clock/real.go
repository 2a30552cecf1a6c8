package clock

import (
	"errors"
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

// SleepUntil blocks the calling thread until Now reaches the deadline. Go's own
// timers round short waits up to a millisecond; the kernel's do not.
func (c *Real) SleepUntil(deadline time.Duration) {
	at := unix.NsecToTimespec(c.origin + int64(deadline))
	for errors.Is(unix.ClockNanosleep(unix.CLOCK_MONOTONIC, unix.TIMER_ABSTIME, &at, nil), unix.EINTR) {
	}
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
	s.timer.Reset(timeout)
	select {
	case <-s.notified:
		return true
	case <-s.timer.C:
		return false
	}
}
