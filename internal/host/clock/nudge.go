package clock

import (
	"slices"
	"sync"
	"time"
)

// longestPunctualWait is the longest timeout of a Signal that is kept to better than a millisecond.
const longestPunctualWait = 100 * time.Millisecond

// nudger makes Go timers punctual. An idle runtime sleeps in its poller for whole
// milliseconds, so a timer fires up to one late. A kernel timer that expires at the
// same moment ends that sleep, and the runtime then finds its own timer due.
// Nothing depends on it but that millisecond.
type nudger struct {
	timer *kernelTimer // nil if the kernel gave none

	mu    sync.Mutex
	times []time.Time // in order; one for each goroutine that waits
}

// nudges is the process's one nudger, as it has one poller.
var nudges = sync.OnceValue(func() *nudger {
	timer, _ := newKernelTimer()
	return &nudger{timer: timer}
})

func (n *nudger) add(at time.Time) {
	n.mu.Lock()
	defer n.mu.Unlock()
	i, _ := slices.BinarySearchFunc(n.times, at, time.Time.Compare)
	if n.times = slices.Insert(n.times, i, at); i == 0 {
		n.setTimer()
	}
}

// remove must follow each add, as soon as the wait is over.
func (n *nudger) remove(at time.Time) {
	n.mu.Lock()
	defer n.mu.Unlock()
	i, _ := slices.BinarySearchFunc(n.times, at, time.Time.Compare)
	if n.times = slices.Delete(n.times, i, i+1); i == 0 {
		n.setTimer()
	}
}

func (n *nudger) setTimer() {
	switch {
	case n.timer == nil:
	case len(n.times) == 0:
		n.timer.Clear()
	default:
		n.timer.Set(time.Until(n.times[0]))
	}
}
