package clock

import "time"

// realSignal is the Signal of the machine's clock.
type realSignal struct {
	notified chan struct{}

	// These belong to the task that waits.
	expired chan struct{}
	timer   *time.Timer
	yielder
	crowdedUntil time.Time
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
	began := time.Now()
	isPunctual := timeout <= longestPunctualWait && punctual() != nil
	if isPunctual {
		punctual().start(timeout, s.expired)
		defer punctual().cancel(s.expired)
	}
	// While every processor is in use, the runtime attends to its own timers sooner than to the kernel's.
	var goTimer <-chan time.Time
	if !isPunctual || began.Before(s.crowdedUntil) {
		s.timer.Reset(timeout)
		goTimer = s.timer.C
	}
	select {
	case <-s.notified:
		return true
	case <-s.expired:
	case <-goTimer:
	}
	if time.Since(began)-timeout > crowdedDelay {
		s.crowdedUntil = time.Now().Add(crowdedFor)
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
