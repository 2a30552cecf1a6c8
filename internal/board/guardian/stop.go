package guardian

import (
	"fmt"
	"sync/atomic"
	"time"
)

const (
	// keepTrying is how long a stop that fails is repeated, once cognet has gone.
	keepTrying = 2 * time.Second
	// abandonAfter ends the wait for a Stop that never returns.
	abandonAfter = 10 * time.Second

	// The pause between tries is short while a dying cognet may still hold the
	// bus, and then long enough for a new one to take it.
	shortPause = 5 * time.Millisecond
	longPause  = 250 * time.Millisecond
	eagerFor   = 500 * time.Millisecond
)

// stopAll stops every controller at once, so that a dead one delays no other.
func (w *watcher) stopAll(cause string, orderly bool) {
	// A killed process can linger in the kernel with the bus in its hands, so time counts from its end.
	var lastSeen atomic.Int64
	lastSeen.Store(int64(w.clock.Now()))
	sinceGone := func() time.Duration {
		if !orderly && !w.cognet.gone() {
			lastSeen.Store(int64(w.clock.Now()))
		}
		return w.clock.Now() - time.Duration(lastSeen.Load())
	}
	finished, news := make([]atomic.Bool, len(w.Controllers)), w.clock.NewSignal()
	for i, key := range w.Controllers {
		w.clock.Go(func() {
			w.report(key, cause, w.insist(key, sinceGone))
			finished[i].Store(true)
			news.Notify()
		})
	}
	for i, key := range w.Controllers {
		for !finished[i].Load() && sinceGone() < abandonAfter {
			news.Wait(longPause)
		}
		if !finished[i].Load() {
			w.report(key, cause, fmt.Errorf("its protocol's Stop has not returned in %v", abandonAfter))
		}
	}
}

// insist repeats a stop until it is confirmed or the time is up.
func (w *watcher) insist(key string, sinceGone func() time.Duration) error {
	for {
		err := w.try(key)
		switch passed := sinceGone(); {
		case err == nil || passed >= keepTrying:
			return err
		case passed < eagerFor:
			w.clock.Sleep(shortPause)
		default:
			w.clock.Sleep(longPause)
		}
	}
}

// try keeps a panic in one protocol from leaving the other controllers running.
func (w *watcher) try(key string) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("its protocol panicked: %v", r)
		}
	}()
	return w.Stop(key)
}

func (w *watcher) report(key, cause string, err error) {
	if err == nil {
		w.say("the guardian stopped the motors", "device", key, "cause", cause)
		return
	}
	w.say("the guardian could not confirm a stop: check that the robot stands still, and run cognet stop", "device", key, "cause", cause, "error", err)
}
