package engine

import (
	"slices"
	"time"
)

// worker runs a system on another goroutine inside the tick. That is safe
// without locks: all that it reads was written by systems before it, and all
// that depends on it waits for it.
type worker struct {
	run     func()
	done    chan struct{}
	running bool
	tick    uint64 // in which it last started
	took    time.Duration
	err     error
	waiting []func(Result)
}

func newWorker(w *World, n *node) *worker {
	k := &worker{done: make(chan struct{}, 1)}
	k.run = func() {
		defer func() { k.done <- struct{}{} }()
		k.err = errExited
		k.took, k.err = n.call(w.options.Stopwatch)
	}
	return k
}

func (w *World) startWorker(n *node) {
	k := n.worker
	if k.tick == w.now.Tick {
		return // it was started ahead of its place, and has woken itself for the next tick
	}
	n.setDue(false)
	k.running, k.tick, k.waiting = true, w.now.Tick, n.takeForce()
	w.started = append(w.started, n)
	go k.run()
}

func (n *node) isRunningWorker() bool { return n.worker != nil && n.worker.running }

func (n *node) awaitsWorker() bool { return slices.ContainsFunc(n.after, (*node).isRunningWorker) }

// startReadyWorkers is called when the system at index must wait. It starts the later
// workers that depend on no system from index on, so that they run during the wait.
func (w *World) startReadyWorkers(index int) {
	for _, n := range w.workers {
		blocked := func(before *node) bool { return before.index >= index || before.isRunningWorker() }
		if n.index > index && !n.standIn && n.isDue() && !slices.ContainsFunc(n.after, blocked) {
			w.dispatch(n)
		}
	}
}

func (w *World) joinWorkers() {
	for _, n := range w.started {
		k := n.worker
		w.running.Store(int32(n.index))
		<-k.done
		k.running = false
		w.conclude(n, k.took, k.err, k.waiting)
	}
	w.started = w.started[:0]
}

// runBesideWorkers runs the systems after an index for as long as a worker is
// running, and returns the index of the last that had its turn.
func (w *World) runBesideWorkers(index int) int {
	for len(w.started) > 0 && index+1 < len(w.nodes) {
		index++
		n := w.nodes[index]
		if n.awaitsWorker() {
			w.startReadyWorkers(index)
			w.joinWorkers()
		}
		if n.isDue() {
			w.dispatch(n)
		}
	}
	w.joinWorkers()
	return index
}
