package robot

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

const (
	shortestSample = 2 * time.Millisecond
	logInterval    = 5 * time.Second // between two lines about the same trouble
	maxNotes       = 64
)

// watchdog looks at the tick from outside, to name the system that overran or
// hangs. It also logs for the tick, which must not wait on a stalled terminal.
// It stops nothing: the motors' goroutines do that by themselves.
type watchdog struct {
	loop   *loop
	wake   clock.Signal
	period atomic.Int64

	mu       sync.Mutex // the loop only ever tries it
	round    int64      // the tickStart that samples is about
	samples  map[string]int
	overruns int
	longest  time.Duration
	by       string
	failures []*engine.Failure

	lastRound int64 // the loop's own copy of the round that it last began
}

func (w *watchdog) hungAfter() time.Duration {
	return max(time.Second, 5*time.Duration(w.period.Load()))
}

func (w *watchdog) run() {
	l := w.loop
	logged := map[string]time.Duration{}
	due := func(topic string) bool {
		last, ever := logged[topic]
		if ever && l.clock.Now()-last < logInterval {
			return false
		}
		logged[topic] = l.clock.Now()
		return true
	}
	for !l.quit.Load() {
		w.wake.Wait(max(time.Duration(w.period.Load())/2, shortestSample))
		w.sample()
		if busy := l.busyFor(); busy > w.hungAfter() && due(" hung") {
			l.log.Error("a system is hung, so the motors are stopped", "system", l.culprit(), "for", busy.Round(time.Millisecond))
		}
		w.mu.Lock()
		failures, overruns, longest, by := w.failures, w.overruns, w.longest, w.by
		w.failures = nil
		tell := overruns > 0 && due(" overrun")
		if tell {
			w.overruns, w.longest = 0, 0
		}
		w.mu.Unlock()
		if tell {
			l.log.Warn("the tick overran: make the slow system async, or lengthen tick", "times", overruns, "longest", longest, "system", by)
		}
		for _, f := range failures {
			if due(f.System) {
				l.log.Error("a run failed", "system", f.System, "tick", f.Tick, "error", f.Error)
			}
		}
	}
}

func (w *watchdog) sample() {
	round := w.loop.tickStart.Load()
	if round == 0 {
		return
	}
	name := w.loop.robot.world.Running()
	w.mu.Lock()
	defer w.mu.Unlock()
	if round != w.round {
		w.round, w.samples = round, map[string]int{}
	}
	w.samples[name]++
}

// overrun notes that the round just ended overran, and returns the system that
// was most often seen running during it.
func (w *watchdog) overrun(took time.Duration) (system string) {
	if !w.mu.TryLock() {
		return ""
	}
	defer w.mu.Unlock()
	most := 0
	for name, count := range w.samples {
		if w.round == w.lastRound && (count > most || count == most && name < system) {
			system, most = name, count
		}
	}
	if w.overruns++; took > w.longest {
		w.longest, w.by = took, system
	}
	return system
}

// failed queues a failure for the log. The recording and the statistics have
// every one, so the log may miss some.
func (w *watchdog) failed(f *engine.Failure) {
	if w.mu.TryLock() {
		if len(w.failures) < maxNotes {
			w.failures = append(w.failures, f)
		}
		w.mu.Unlock()
	}
}
