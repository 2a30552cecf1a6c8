package emulate

import (
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

// lookEvery is how often a waiting reader looks for what a device sends unasked.
// It has to look, because a drivers.Clock cannot wake a sleeper early.
const lookEvery = time.Millisecond

// waitFor calls done until it reports true or the timeout passes, and at least once.
func waitFor(clock drivers.Clock, timeout time.Duration, done func() bool) {
	for began := clock.Now(); !done(); {
		left := timeout - (clock.Now() - began)
		if left <= 0 {
			return
		}
		clock.Sleep(min(left, lookEvery))
	}
}
