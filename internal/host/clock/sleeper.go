package clock

import (
	"time"

	"golang.org/x/sys/unix"
)

// A sleep between these lengths is made in parts of at most a time slice, with a yield before
// each. On a busy machine a yield could outlast a shorter one, and a longer one costs less whole.
const (
	shortestSplitSleep = 3 * time.Millisecond
	longestSplitSleep  = 5 * timeSlice
)

// Sleeper sleeps to deadlines, for one goroutine. The kernel itself wakes it,
// so it is on time whatever other goroutines are doing.
type Sleeper struct {
	clock *Real
	yielder
}

// NewSleeper returns a Sleeper on this clock.
func (c *Real) NewSleeper() *Sleeper { return &Sleeper{clock: c} }

// Until blocks the calling thread until the clock reaches the deadline.
func (s *Sleeper) Until(deadline time.Duration) {
	for left := deadline - s.clock.Now(); left > 0; left = deadline - s.clock.Now() {
		wake := deadline
		if left >= shortestSplitSleep && left <= longestSplitSleep {
			s.yield()
			parts := (left + timeSlice - 1) / timeSlice
			wake -= left - left/parts
		}
		// The kernel may otherwise defer the wake-up by 50 µs to batch it with others.
		// This is a thread's setting, and the goroutine may have moved to another.
		_ = unix.Prctl(unix.PR_SET_TIMERSLACK, 1, 0, 0, 0) // ticks are only less punctual without it
		at := unix.NsecToTimespec(s.clock.origin + int64(wake))
		_ = unix.ClockNanosleep(unix.CLOCK_MONOTONIC, unix.TIMER_ABSTIME, &at, nil) // a signal ends it early
	}
}
