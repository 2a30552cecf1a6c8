// Package watchdog looks at the tick from outside, to name the system that overran
// or hangs. It also logs for the tick, which must not wait on a stalled terminal.
// It stops nothing: the motors' goroutines do that by themselves.
package watchdog

import (
	"cmp"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

const (
	shortestSample = 2 * time.Millisecond
	logInterval    = 5 * time.Second // between two lines about the same trouble
	maxFailures    = 64              // waiting for the log
)

// Watchdog watches the rounds of one loop. A round is a tick and the work around
// it. Only the loop may call Begin, End and Overran, and none of them blocks.
type Watchdog struct {
	clock   clock.Clock
	log     *slog.Logger
	running func() string
	long    clock.Alarm  // rings when a round has taken about half a period; nil before Start
	news    clock.Signal // there may be something to log
	quit    atomic.Bool
	period  atomic.Int64

	// A round is known by the time at which it began, plus one so that it is never zero.
	current   atomic.Int64  // zero between rounds
	lastBegun int64         // belongs to the loop
	ringsAt   time.Duration // likewise

	mu       sync.Mutex     // the loop uses only TryLock
	sampled  int64          // the round that samples is about
	samples  map[string]int // how often each system was seen running
	overruns overruns
	failures []*engine.Failure

	logged map[string]time.Duration // when each topic was last logged; belongs to the task that logs
}

// overruns sums up those that are not in the log yet.
type overruns struct {
	count   int
	longest time.Duration
	system  string // of the longest
}

// New returns a Watchdog. Running names the system that runs now, or returns "",
// and must be safe to call from any goroutine.
func New(c clock.Clock, log *slog.Logger, running func() string) *Watchdog {
	return &Watchdog{clock: c, log: log, running: running, news: c.NewSignal(), logged: map[string]time.Duration{}}
}

// SetPeriod gives the time from one tick to the next.
func (w *Watchdog) SetPeriod(period time.Duration) { w.period.Store(int64(period)) }

// Period returns what SetPeriod was last given.
func (w *Watchdog) Period() time.Duration { return time.Duration(w.period.Load()) }

// Start starts the tasks that sample and log. They sleep for as long as rounds
// are short and nothing fails. It must come before the first round.
func (w *Watchdog) Start() {
	w.long = clock.NewAlarm(w.clock)
	w.clock.Go(func() {
		for w.long.Wait() {
			for !w.quit.Load() && w.sample() {
				w.clock.Sleep(max(w.Period()/2, shortestSample))
			}
		}
	})
	w.clock.Go(func() {
		for wait := time.Hour; !w.quit.Load(); wait = w.writeLog() {
			w.news.Wait(wait)
		}
	})
}

// Close ends the tasks, without waiting for them.
func (w *Watchdog) Close() {
	w.quit.Store(true)
	w.news.Notify()
	if w.long != nil {
		w.long.Close()
	}
}

// Begin marks the start of a round.
func (w *Watchdog) Begin(now time.Duration) {
	w.lastBegun = int64(now) + 1
	w.current.Store(w.lastBegun)
	// The alarm is right already if this round began about when End expected it to.
	now, period := w.clock.Now(), w.Period()
	if left := w.ringsAt - now; left <= 0 || left > period*3/4 {
		w.ringAt(now + period/2)
	}
}

// End marks the end of the round.
func (w *Watchdog) End() {
	w.current.Store(0)
	w.ringAt(time.Duration(w.lastBegun-1) + w.Period()*3/2)
}

func (w *Watchdog) ringAt(t time.Duration) {
	w.ringsAt = t
	w.long.Set(t - w.clock.Now())
}

// Busy names what the round in progress is running, or returns "" between rounds.
func (w *Watchdog) Busy() string {
	if w.current.Load() == 0 {
		return ""
	}
	return cmp.Or(w.running(), "the loop itself")
}

// Hung is Busy for a round that has lasted over a second and over five periods.
// It returns "" otherwise.
func (w *Watchdog) Hung() string {
	if w.busyFor() <= max(time.Second, 5*w.Period()) {
		return ""
	}
	return w.Busy()
}

// busyFor is how long the round in progress has taken so far.
func (w *Watchdog) busyFor() time.Duration {
	if round := w.current.Load(); round != 0 {
		return w.clock.Now() - time.Duration(round-1)
	}
	return 0
}

// sample notes which system is running, and reports whether a round is in progress.
func (w *Watchdog) sample() bool {
	round := w.current.Load()
	if round == 0 {
		return false
	}
	if w.Hung() != "" {
		w.news.Notify()
	}
	name := w.running()
	w.mu.Lock()
	defer w.mu.Unlock()
	if round != w.sampled {
		w.sampled, w.samples = round, map[string]int{}
	}
	w.samples[name]++
	return true
}

// writeLog logs what is due, and returns how long the rest can wait.
func (w *Watchdog) writeLog() (wait time.Duration) {
	// A space keeps these two topics apart from the names of systems.
	const hungTopic, overrunTopic = " hung", " overrun"
	if system := w.Hung(); system != "" && w.due(hungTopic) {
		w.log.Error("a system is hung, so the motors are stopped", "system", system, "for", w.busyFor().Round(time.Millisecond))
	}
	w.mu.Lock()
	failures := w.failures
	w.failures = nil
	var late overruns
	if w.overruns.count > 0 && w.due(overrunTopic) {
		late, w.overruns = w.overruns, overruns{}
	}
	wait = time.Hour
	if w.overruns.count > 0 {
		wait = w.logged[overrunTopic] + logInterval - w.clock.Now()
	}
	w.mu.Unlock()
	if late.count > 0 {
		w.log.Warn("the tick overran: make the slow system async, or lengthen tick", "times", late.count, "longest", late.longest, "system", late.system)
	}
	for _, f := range failures {
		if w.due(f.System) {
			w.log.Error("a run failed", "system", f.System, "tick", f.Tick, "error", f.Error)
		}
	}
	return wait
}

// due reports whether a topic may be logged now, and if so notes that it was.
func (w *Watchdog) due(topic string) bool {
	now := w.clock.Now()
	if last, ever := w.logged[topic]; ever && now-last < logInterval {
		return false
	}
	w.logged[topic] = now
	return true
}

// Overran notes that the round just ended overran, and returns the system that
// was most often seen running during it.
func (w *Watchdog) Overran(took time.Duration) (system string) {
	if !w.mu.TryLock() {
		return ""
	}
	defer w.mu.Unlock()
	most := 0
	for name, count := range w.samples {
		if w.sampled == w.lastBegun && (count > most || count == most && name < system) {
			system, most = name, count
		}
	}
	if w.overruns.count++; w.overruns.count == 1 {
		w.news.Notify()
	}
	if took > w.overruns.longest {
		w.overruns.longest, w.overruns.system = took, system
	}
	return system
}

// Failed queues a failure for the log. The recording and the statistics have
// every one, so the log may miss some.
func (w *Watchdog) Failed(f *engine.Failure) {
	if w.mu.TryLock() {
		if len(w.failures) < maxFailures {
			w.failures = append(w.failures, f)
		}
		w.mu.Unlock()
		w.news.Notify()
	}
}
