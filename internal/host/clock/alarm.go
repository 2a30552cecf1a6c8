package clock

import (
	"sync/atomic"
	"time"
)

// Alarm wakes one task at a time that another task sets. It is for a time that
// seldom comes: on the machine's clock, an alarm that is put off in time wakes nothing.
type Alarm interface {
	// Set has it ring once, after this long, in place of any earlier setting. It never blocks.
	Set(after time.Duration)
	// Wait returns true when it rings, and false once it is closed.
	Wait() bool
	// Close may be called twice, and before Set.
	Close()
}

// NewAlarm returns an alarm that is not set. It must be closed.
func NewAlarm(c Clock) Alarm {
	if _, isReal := c.(Machine); isReal {
		if timer, err := newKernelTimer(); err == nil {
			return timer
		}
	}
	return &signalAlarm{clock: c, changed: c.NewSignal()}
}

// signalAlarm works on any clock, and wakes its task whenever it is set.
type signalAlarm struct {
	clock   Clock
	changed Signal
	due     atomic.Int64 // plus one; zero when it is not set
	closed  atomic.Bool
}

func (a *signalAlarm) Set(after time.Duration) {
	a.due.Store(int64(a.clock.Now()+max(after, 0)) + 1)
	a.changed.Notify()
}

func (a *signalAlarm) Wait() bool {
	for !a.closed.Load() {
		due := a.due.Load()
		left := time.Duration(due-1) - a.clock.Now()
		switch {
		case due == 0:
			a.changed.Wait(time.Hour)
		case left > 0:
			a.changed.Wait(left)
		case a.due.CompareAndSwap(due, 0):
			return true
		}
	}
	return false
}

func (a *signalAlarm) Close() {
	a.closed.Store(true)
	a.changed.Notify()
}
