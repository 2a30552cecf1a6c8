package robot

import (
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

// latchCheck is how often a failed save is tried again, and a saved stop is looked for.
const latchCheck = time.Second

// latchKeeper keeps the stop's file current, off the tick. A stop counts from
// the moment that it is queued, because the tick that should apply it may be
// hung, or never come.
type latchKeeper struct {
	file   *latchFile
	log    *slog.Logger
	queued atomic.Uint64 // stops, ever

	told     latchNews // the loop's own copy of what it last put in
	news     *drivers.Mailbox[latchNews]
	wake     chan struct{}
	quitting atomic.Bool
	done     chan struct{}
}

// latchNews is the latch once so many stops have been applied.
type latchNews struct {
	latch
	applied uint64
}

func newLatchKeeper(file *latchFile, log *slog.Logger) *latchKeeper {
	return &latchKeeper{file: file, log: log, news: drivers.NewMailbox[latchNews](1), wake: make(chan struct{}, 1), done: make(chan struct{})}
}

// start returns the latch that the robot starts with.
func (k *latchKeeper) start() latch {
	k.told.latch = k.file.open()
	go k.run(k.told)
	return k.told.latch
}

// stopQueued may be called from any goroutine.
func (k *latchKeeper) stopQueued() {
	k.queued.Add(1)
	k.notify()
}

// update is for the loop's goroutine.
func (k *latchKeeper) update(l latch, applied uint64) {
	if l.Latched != k.told.Latched || applied != k.told.applied {
		k.told = latchNews{l, applied}
		k.news.Put(k.told)
		k.notify()
	}
}

func (k *latchKeeper) notify() {
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

func (k *latchKeeper) run(known latchNews) {
	defer close(k.done)
	check := time.NewTicker(latchCheck)
	defer check.Stop()
	// A robot that starts latched makes sure of its own file, whatever latched it.
	saved, unsure, failing := known.Latched, known.Latched, false
	for last := false; !last; {
		select {
		case <-k.wake:
		case <-check.C:
		}
		last = k.quitting.Load()
		if news, ok := k.news.Take(); ok {
			known = news
		}
		want := known.latch
		if !want.Latched && k.queued.Load() != known.applied {
			want = engaged
		}
		if want.Latched && saved && !unsure && !readLatch(k.file.path).Latched {
			k.log.Warn("the saved stop was lost, and is written again", "file", k.file.path)
			saved = false
		}
		if want.Latched == saved && !unsure {
			continue
		}
		err := k.file.write(want)
		if err != nil && !failing {
			k.log.Error("the stop's state was not saved: free some room in state_dir, or make it writable", "error", err)
		}
		saved, unsure, failing = want.Latched, err != nil, err != nil
	}
}

func (k *latchKeeper) stop() {
	k.quitting.Store(true)
	k.notify()
	select {
	case <-k.done:
	case <-time.After(devicePatience):
		k.log.Error("the stop's state was not saved: the disk does not answer")
	}
}
