package clock

import (
	"runtime"
	"time"
)

const (
	// timeSlice is how long the Go runtime lets a goroutine keep a processor.
	timeSlice = 10 * time.Millisecond
	// A goroutine that waits crowdedDelay for a processor takes them all to be in use, for crowdedFor.
	crowdedDelay = timeSlice / 2
	crowdedFor   = time.Second
)

// yielder keeps the Go runtime calm about a goroutine that waits in system calls.
//
// Such a goroutine keeps its processor. Once it has had it for a time slice, the
// runtime's monitor takes it away, and then looks again every 20 µs for a while: some
// sixty wake-ups, which cost far more than a tick. A yield starts a new slice for one.
type yielder struct{ next time.Time }

// yield lets any goroutine that waits for a processor go first, unless it has just done so.
func (y *yielder) yield() {
	began := time.Now()
	if began.Before(y.next) {
		return
	}
	runtime.Gosched()
	y.next = began.Add(timeSlice / 2)
	if time.Since(began) > crowdedDelay { // being on time matters more
		y.next = began.Add(crowdedFor)
	}
}
