package engine

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const defaultTimeout = 5 * time.Second

var errUnwanted = errors.New("the system was switched off or removed during the run")

// flight is the one run that an async or lagged system may have in progress.
// Until done is closed, the run owns its node's inputs and staged writes.
type flight struct {
	timeout   time.Duration
	start     Stamp
	context   context.Context
	cancel    context.CancelCauseFunc
	done      chan struct{} // nil when there is no run
	took      time.Duration
	err       error
	abandoned bool // its result is to be thrown away
	awaited   bool
	late      bool
	waiting   []func(Result)
}

func (f *flight) flying() bool { return f.done != nil }

func (f *flight) abandon(cause error) {
	if f.flying() {
		f.abandoned = true
		f.cancel(cause)
	}
}

func (f *flight) report(result Result) {
	for _, done := range f.waiting {
		done(result)
	}
	f.waiting = nil
}

// launch starts a run on copies of its inputs. A system that is still in
// flight stays due.
func (w *World) launch(n *node) {
	f := n.flight
	if f.flying() {
		return
	}
	n.setDue(false)
	n.takeTuning()
	for _, in := range n.reads {
		in.table.copyFrom(&in.column.table)
	}
	for _, in := range n.recalls {
		in.table.copyFrom(in.column.past)
	}
	for _, in := range n.streams {
		in.queue, in.inbox = in.inbox, in.queue
	}
	done, stopwatch := make(chan struct{}), w.options.Stopwatch
	*f = flight{timeout: f.timeout, start: w.now, done: done, err: errExited, waiting: n.takeForce()}
	f.context, f.cancel = context.WithCancelCause(context.Background())
	go func() {
		defer close(done)
		f.took, f.err = n.call(stopwatch)
	}()
}

// land takes in a run's result if it is ready and due, or times the run out.
func (w *World) land(n *node) {
	f := n.flight
	if n.standIn {
		w.landSupplied(n)
		return
	}
	if !f.flying() {
		return
	}
	due := w.now.Tick >= f.start.Tick+uint64(n.def.Lag)
	if due && !f.awaited && w.options.Await != nil {
		f.awaited = true
		w.options.Await(f.done)
	}
	select {
	case <-f.done:
		if due || f.abandoned {
			w.arrive(n)
		}
	default:
		if due && n.def.Lag > 0 && !f.late {
			f.late = true
			n.stats.late++
		}
		if !f.abandoned && w.now.Time-f.start.Time > f.timeout {
			f.abandon(context.DeadlineExceeded)
			n.runs++
			failure := w.fail(n, fmt.Errorf("no answer within its timeout of %v", f.timeout))
			f.report(Result{Tick: f.start.Tick, Duration: w.now.Time - f.start.Time, Error: failure.Error})
		}
	}
}

func (w *World) arrive(n *node) {
	f := n.flight
	f.cancel(nil)
	f.done = nil
	if !f.abandoned {
		w.conclude(n, f.took, f.err, f.waiting)
		f.waiting = nil
		return
	}
	n.markedError = nil
	n.discardWrites()
	n.emptyStreams()
}
