package clock

import "time"

// realSignal is the Signal of the machine's clock.
type realSignal struct {
	notified chan struct{}

	// These belong to the task that waits.
	expired chan struct{}
	timer   *time.Timer
	yielder
}

// NewSignal implements Clock.
func (*Real) NewSignal() Signal {
	return &realSignal{notified: make(chan struct{}, 1), expired: make(chan struct{}, 1), timer: time.NewTimer(0)}
}

func (s *realSignal) Notify() { give(s.notified) }

func (s *realSignal) Wait(timeout time.Duration) bool {
	if take(s.notified) {
		return true
	}
	if timeout <= 0 {
		s.yield() // a driver that only ever waits on its bus
		return false
	}
	if timeout <= longestPunctualWait && punctual() != nil {
		punctual().start(timeout, s.expired)
		defer punctual().cancel(s.expired)
		// Go's timer stands behind it. While every processor is in use, the runtime runs what its
		// own timers wake first, and queues what the kernel's wake behind all the busy goroutines.
		timeout += time.Millisecond
	}
	s.timer.Reset(timeout)
	select {
	case <-s.notified:
		return true
	case <-s.expired:
	case <-s.timer.C:
	}
	return false
}

// give fills a channel, unless it is full. It never blocks.
func give(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// take empties a channel, and reports whether it held anything.
func take(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
