package clock

import (
	"slices"
	"sync"
	"time"
)

// longestPunctualWait is the longest timeout of a Signal that is kept to better than a millisecond.
const longestPunctualWait = 100 * time.Millisecond

// punctualTimers serves short timeouts from one kernel timer. Go's own timers fire up
// to a millisecond late, and wake a thread when they are set and twice as they run out.
type punctualTimers struct {
	timer *kernelTimer

	mu      sync.Mutex
	pending []timeout // the earliest first; one for each goroutine that waits
}

type timeout struct {
	due     time.Time
	expired chan<- struct{}
}

// punctual returns the process's timers, or nil if the kernel refused to make one.
var punctual = sync.OnceValue(func() *punctualTimers {
	timer, err := newKernelTimer()
	if err != nil {
		return nil
	}
	p := &punctualTimers{timer: timer}
	go timer.onEachExpiry(p.expire)
	return p
})

// start fills a channel once a time has passed.
func (p *punctualTimers) start(after time.Duration, expired chan<- struct{}) {
	due := time.Now().Add(after)
	p.mu.Lock()
	defer p.mu.Unlock()
	i, _ := slices.BinarySearchFunc(p.pending, due, func(t timeout, due time.Time) int { return t.due.Compare(due) })
	if p.pending = slices.Insert(p.pending, i, timeout{due, expired}); i == 0 {
		p.timer.Set(time.Until(due))
	}
}

// cancel undoes start, and leaves the channel empty.
func (p *punctualTimers) cancel(expired chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pending = slices.DeleteFunc(p.pending, func(t timeout) bool { return t.expired == expired })
	take(expired)
	// The kernel timer stays as it is. A driver soon waits again, and an early expiry does no harm.
}

func (p *punctualTimers) expire() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.pending) > 0 {
		if left := time.Until(p.pending[0].due); left > 0 {
			p.timer.Set(left)
			return
		}
		give(p.pending[0].expired)
		p.pending = slices.Delete(p.pending, 0, 1)
	}
}
