package drivers

import (
	"fmt"
	"sync/atomic"
	"time"
)

// firstValueWithin is the least that a sensor is given for its first value,
// since many spin up or settle after they are opened.
const firstValueWithin = 3 * time.Second

// silenceWatch knows when a sensor last gave a value. One that is nil or has no
// limit finds no fault with any silence.
type silenceWatch struct {
	clock   Clock
	limit   time.Duration
	heardAt atomic.Int64 // plus one, so that zero is never
}

func (w *silenceWatch) watching() bool { return w != nil && w.limit > 0 }

func (w *silenceWatch) heard() { w.heardAt.Store(int64(w.clock.Now()) + 1) }

// stale reports whether the last value is too old to be believed.
func (w *silenceWatch) stale() bool {
	return w.watching() && w.clock.Now()-time.Duration(w.heardAt.Load()-1) > w.limit
}

// check says whether a device that was opened at the given time has delivered
// since, and returns an error if it has been silent for too long.
func (w *silenceWatch) check(key string, opened time.Duration) (delivered bool, err error) {
	if !w.watching() {
		return true, nil
	}
	if w.heardAt.Load() > int64(opened) {
		if w.stale() {
			return true, w.fellSilent(key)
		}
		return true, nil
	}
	if patience := max(w.limit, firstValueWithin); w.clock.Now()-opened > patience {
		return false, fmt.Errorf("%s: the device gave no reading in the %v after it was opened: check its cable, its power and its settings", key, patience)
	}
	return false, nil
}

func (w *silenceWatch) fellSilent(key string) error {
	return fmt.Errorf("%s: the device has given no reading for %v: check its cable and power", key, w.limit)
}
