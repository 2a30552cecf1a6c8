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
