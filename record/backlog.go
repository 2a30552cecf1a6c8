package record

import (
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

// This file is the tick's side of the recorder. It fills one batch while the
// encoder has the others, and drops ticks when they hold too much.

const (
	batches = 3

	// The tick hands its batch over when it is this old, long or large.
	handOverAge    = 100 * time.Millisecond
	handOverEvents = 4096
	handOverBytes  = 2 << 20

	// jitter is how early a thing may be done, so that a tick or a wake-up
	// that comes a little early does not put it off for a whole period.
	jitter = 5 * time.Millisecond

	// With nowhere to hand it, a batch grows to this age or length at most.
	dropAge    = 2 * time.Second
	dropEvents = 1 << 17

	// maxWaitingBytes bounds the bytes that all batches keep alive: 1.7 s of the stock
	// camera's frames. A tick is never split, so the last may go over it.
	maxWaitingBytes = 48 << 20
	// maxSnapshotShare is the most of that which a snapshot counts for, or a
	// larger world could never be recorded. Only one snapshot waits at a time.
	maxSnapshotShare = maxWaitingBytes / 2
	// maxKept bounds the memory that an empty batch keeps for its next use.
	maxKept = 8 << 20
)

// The encoder asks for a snapshot, the tick takes it, and the encoder uses it.
const (
	noSnapshot = iota
	snapshotWanted
	snapshotTaken
)

// batch is a journal on its way to the encoder.
type batch struct {
	snapshot     *engine.Snapshot // the world before the journal, or nil
	snapshotSize int
	journal      engine.Journal
	began, age   time.Duration // its age is as of the last Collect
	last         uint64        // the tick at which it was handed over
	beforeGap    bool          // the ticks after it are dropped
	flush        bool          // it is to reach the disk at once
}

func (b *batch) size() int64 { return int64(b.snapshotSize + b.journal.Size()) }

// handoff is what the tick and the encoder share. Batches go to the encoder
// through full, and come back through free.
type handoff struct {
	free, full   chan *batch
	waitingBytes atomic.Int64                  // the size of all batches but the current one
	snapshot     atomic.Int32                  // noSnapshot, snapshotWanted or snapshotTaken
	reached      atomic.Uint64                 // a tick that has run, though it may not have been handed over
	stopAt       atomic.Pointer[time.Duration] // once Close is called, when the encoder must give up
	wake         clock.Signal                  // wakes the encoder
	progress     clock.Signal                  // wakes whoever waits in Flush or Close
}

// newHandoff has all the batches free but one, which the tick starts with.
func newHandoff(c clock.Clock) *handoff {
	h := &handoff{free: make(chan *batch, batches), full: make(chan *batch, batches), wake: c.NewSignal(), progress: c.NewSignal()}
	for range batches - 1 {
		h.free <- &batch{}
	}
	return h
}

// Collect takes what has happened, if it is time to. The goroutine that steps
// the world calls it after every tick, and now and then while the world stands
// still, with the time on the tick's clock. It never waits.
func (r *Recorder) Collect(now time.Duration) {
	if r.current == nil {
		r.reached.Store(r.world.Now().Tick)
		if r.encoderIsIdle() {
			r.resume(now)
		}
		return
	}
	age, events, size := now-r.current.began, r.current.journal.Len(), r.current.size()
	r.current.age = age
	switch {
	case r.waitingBytes.Load()+size > maxWaitingBytes && !r.encoderIsIdle():
		r.drop()
	case age < handOverAge-jitter && events < handOverEvents && size < handOverBytes:
	case len(r.free) > 0:
		r.handOver(now)
	case age >= dropAge || events >= dropEvents:
		r.drop()
	}
}

// encoderIsIdle reports whether the encoder has given back every batch.
func (r *Recorder) encoderIsIdle() bool {
	if r.current == nil {
		return len(r.free) == batches
	}
	return len(r.free) == batches-1
}

// handOver swaps the current batch for a free one, which there must be.
func (r *Recorder) handOver(now time.Duration) {
	r.send()
	r.open(r.takeFree(), now)
}

// drop hands the current batch over, and starts a gap.
func (r *Recorder) drop() {
	r.health.firstDropped.Store(r.world.Now().Tick + 1)
	r.current.beforeGap = true
	r.send()
	r.clock.Go(r.health.showDrop) // the encoder is too busy to report it, and the tick must not wait for Options.Health
}

// resume ends a gap with a snapshot, once the gap holds a tick.
func (r *Recorder) resume(now time.Duration) {
	if r.world.Now().Tick < r.health.firstDropped.Load() {
		return
	}
	r.health.firstDropped.Store(0)
	r.snapshot.Store(snapshotWanted)
	r.open(r.takeFree(), now)
}

// send gives the current batch to the encoder, whose queue has room for all.
func (r *Recorder) send() {
	r.world.SwapJournal(nil)
	r.current.last = r.world.Now().Tick
	r.waitingBytes.Add(r.current.size())
	r.full <- r.current
	r.current = nil
	r.wake.Notify()
}

func (r *Recorder) takeFree() *batch {
	b := <-r.free
	r.waitingBytes.Add(-b.size())
	return b
}

// open makes a batch the current one.
func (r *Recorder) open(b *batch, now time.Duration) {
	if r.snapshot.CompareAndSwap(snapshotWanted, snapshotTaken) {
		b.snapshot = r.world.Snapshot()
		b.snapshotSize = min(b.snapshot.Size(), maxSnapshotShare)
	}
	r.world.SwapJournal(&b.journal)
	r.current, b.began = b, now
}

// giveBack is how the encoder returns a batch that it is done with.
func (h *handoff) giveBack(b *batch) {
	if b.snapshot != nil {
		h.snapshot.Store(noSnapshot)
	}
	before := b.size()
	b.journal.Reset()
	if b.journal.Size() > maxKept {
		b.journal = engine.Journal{}
	}
	*b = batch{journal: b.journal}
	h.waitingBytes.Add(b.size() - before)
	h.free <- b
}
