package engine

import (
	"errors"
	"math/bits"
	"slices"
	"time"
)

// Step runs one tick: async and lagged results land, then each system that has
// work runs, in order. Now is the time since the robot's start, and never goes
// back.
func (w *World) Step(now time.Duration) {
	w.begin(now, false)
	for from := 0; from < len(w.nodes); {
		from = w.runFrom(from)
	}
	w.end()
}

// Idle is a tick for a robot that is stopped: results land and forced systems
// run, but no others, and no actuator.
func (w *World) Idle(now time.Duration) {
	w.begin(now, true)
	for _, n := range w.nodes {
		if n.isForced && n.def.Edge == Actuator {
			for _, done := range n.takeForce() {
				done(Result{Tick: w.now.Tick, Error: "an actuator does not run while the robot is stopped"})
			}
		} else if n.isForced {
			w.dispatch(n)
			w.joinWorkers()
		}
	}
	w.end()
}

// Busy reports whether an Idle tick would do anything, now or soon.
func (w *World) Busy() bool {
	return len(w.forced) > 0 || slices.ContainsFunc(w.offTick, func(n *node) bool { return n.flight.flying() && !n.flight.abandoned })
}

func (w *World) begin(now time.Duration, idle bool) {
	before := w.now
	w.now = Stamp{Tick: before.Tick + 1, Time: max(now, before.Time)}
	if w.journal != nil {
		w.journal.step(w.now, idle)
	}
	w.clock.wake()
	for i := range w.beats {
		// A beat's phase is the time itself, so it has no state and cannot drift.
		if b := &w.beats[i]; before.Tick == 0 || w.now.Time/b.period != before.Time/b.period {
			b.wakes.wake()
		}
	}
	for _, n := range w.offTick {
		w.land(n)
	}
	for _, n := range w.forced {
		n.setDue(true)
	}
}

func (w *World) end() {
	w.running.Store(noSystem)
	for _, c := range w.recalled {
		if c.past.revision != c.table.revision {
			c.pastWakes.wake()
		}
		c.past.catchUp(&c.table)
		c.pending = false
	}
	w.recalled = w.recalled[:0]
	if len(w.forced) > 0 {
		w.forced = slices.DeleteFunc(w.forced, func(n *node) bool { return !n.isForced })
	}
}

// runFrom runs the due systems from an index on, and returns the index to go on
// from. One deferred call serves all plain runs, so it returns early after a panic.
func (w *World) runFrom(index int) (next int) {
	defer func() {
		if r := recover(); r != nil {
			next = w.failPanicked(r) + 1
		}
	}()
	n := w.runPlain(w.firstDue(index))
	if n == nil {
		return len(w.nodes)
	}
	w.dispatch(n)
	return w.runBesideWorkers(n.index) + 1
}

// runPlain runs the due systems from n on for as long as a call is all that they
// need. It returns the first that needs dispatch, or nil.
func (w *World) runPlain(n *node) *node {
	for ; n != nil && n.runs < n.plainUntil; n = w.nextDue(n) {
		n.setDue(false)
		w.running.Store(int32(n.index))
		n.active = true
		err := n.system.Run(Tick{n})
		n.active = false
		if err != nil || n.markedError != nil {
			w.settle(n, err)
			continue
		}
		n.countRun(w.now.Time)
		n.emptyStreams()
		for out := n.firstWrite; out != nil; out = out.next {
			if len(out.ops) > 0 {
				w.commit(out, &w.now)
			}
		}
	}
	return n
}

// refresh sets plainUntil, which says for how long runPlain may run a system: until its
// next timed run, or not at all. Call it after changing any field that it reads.
func (n *node) refresh() {
	n.plainUntil = n.stats.nextSample
	if n.off() || n.standIn || n.isForced || n.flight != nil || n.worker != nil {
		n.plainUntil = 0
	}
}

// nextDue returns the first due system after n, or nil.
func (w *World) nextDue(n *node) *node {
	if *n.dueWord&(n.dueBit<<1) != 0 {
		return n.next
	}
	return w.firstDue(n.index + 1)
}

// firstDue returns the first due system from an index on, or nil.
func (w *World) firstDue(index int) *node {
	for i := uint(index); i/64 < uint(len(w.due)); i += 64 - i%64 {
		if ahead := w.due[i/64] >> (i % 64); ahead != 0 {
			return w.nodes[int(i)+bits.TrailingZeros64(ahead)]
		}
	}
	return nil
}

// failPanicked fails the run that panicked, and returns its system's index. A panic from
// outside a run is a bug in the engine or its host, and is raised again.
func (w *World) failPanicked(r any) (index int) {
	index = int(w.running.Load())
	if index == noSystem || !w.nodes[index].active {
		panic(r)
	}
	n := w.nodes[index]
	n.active = false
	w.settle(n, panicked(r))
	return index
}

// dispatch runs or starts a system that is due, if it may run.
func (w *World) dispatch(n *node) {
	switch {
	case n.standIn:
		w.runStandIn(n)
	case n.off() && !n.isForced:
	case n.flight != nil:
		w.launch(n)
	case n.worker != nil:
		w.startWorker(n)
	default:
		n.setDue(false)
		w.running.Store(int32(n.index))
		took, err := n.call(w.options.Stopwatch)
		w.conclude(n, took, err, n.takeForce())
	}
}

var errExited = errors.New("the run ended its goroutine")

// call runs a system on the calling goroutine, and times it.
func (n *node) call(stopwatch func() time.Duration) (took time.Duration, err error) {
	if stopwatch != nil {
		took = -stopwatch()
	}
	defer func() {
		if r := recover(); r != nil {
			err = panicked(r)
		}
		n.active = false
		if stopwatch != nil {
			took += stopwatch()
		}
	}()
	n.active = true
	return took, n.system.Run(Tick{n})
}

// conclude settles a run that was timed.
func (w *World) conclude(n *node, took time.Duration, err error, waiting []func(Result)) {
	result := Result{Tick: n.when.Tick, Entities: n.entities(), Duration: took}
	for _, out := range n.writes {
		result.Writes += len(out.ops)
	}
	n.sample(result)
	if failure := w.settle(n, err); failure != nil {
		result.Writes, result.Error = 0, failure.Error
	}
	for _, done := range waiting {
		done(result)
	}
}

// Running names the system that the tick is running or waiting for, or is
// empty. Any goroutine may call it, which is how a watchdog finds a hung system.
func (w *World) Running() string {
	index, names := int(w.running.Load()), *w.order.Load()
	if index == noSystem || index >= len(names) { // the systems may have changed between the two loads
		return ""
	}
	return names[index]
}
