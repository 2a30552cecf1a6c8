package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// Rerun makes one recorded run of an async or lagged stand-in again. It lands
// nothing: the replay supplies its outcome in the tick in which the recorded one
// landed. It is for cognet's own use.
type Rerun struct {
	world *World
	node  *node
}

// Rerun is called before the tick in which the run started, and takes what it
// recalled. It is for cognet's own use.
func (w *World) Rerun(system string) (Rerun, bool) {
	n := w.byNode[system]
	if n == nil || !n.standIn || n.flight == nil || n.system == nil {
		return Rerun{}, false
	}
	for _, in := range n.recalls {
		in.table.copyFrom(in.column.past)
	}
	return Rerun{w, n}, true
}

// Begin is called after that tick, and takes what the run read and streamed. All
// of that was written before the system's turn, and so has not changed since.
// LastRun is when its last finished run started, or negative. It is for cognet's own use.
func (r Rerun) Begin(lastRun time.Duration) {
	n := r.node
	for _, in := range n.reads {
		in.table.copyFrom(&in.column.table)
	}
	n.takeTuning()
	n.emptyStreams()
	for _, in := range n.streams {
		in.queue, in.inbox = in.inbox, in.queue
	}
	n.flight.start, n.lastRun = r.world.now, max(lastRun, neverRan)
}

// Run runs the system on those inputs, and may be repeated until the outcome is
// supplied. If ctx ends first, so does Run, with false. The run may then still own
// the system, so the world must not be stepped again. It is for cognet's own use.
func (r Rerun) Run(ctx context.Context) (outcome Outcome, ended bool) {
	n := r.node
	outcome = Outcome{System: n.def.Name, Answers: n.flight.start.Tick}
	n.flight.context = ctx
	done, err := make(chan struct{}), errExited
	go func() {
		defer close(done)
		_, err = n.call(nil)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return outcome, false
	}
	defer n.discardWrites()
	if n.markedError != nil {
		err, n.markedError = n.markedError, nil
	}
	if err != nil {
		outcome.Error = cmp.Or(fmt.Sprint(err), "an error without a message")
		return outcome, true
	}
	for _, out := range n.writes {
		for i, o := range out.ops {
			row := Row{Component: out.column.Name, Entity: o.entity}
			if !o.remove {
				row.Value = out.values.value(i).Interface()
			}
			outcome.Rows = append(outcome.Rows, row)
		}
	}
	return outcome, true
}

// Timeout is what the system's schedule allows a run. It is for cognet's own use.
func (r Rerun) Timeout() time.Duration { return r.node.flight.timeout }
