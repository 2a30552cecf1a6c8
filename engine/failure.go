package engine

import (
	"fmt"
	"runtime/debug"
)

// maxFailureRows bounds the values that a Failure holds of each component.
const maxFailureRows = 256

// Failure is a run that landed nothing, with the values that it was given: the
// first 256 of each component.
type Failure struct {
	System  string
	Tick    uint64 // in which the run started
	Error   string
	Stack   string // of a panic
	Reads   []Row
	Recalls []Row
	Streams []Row
}

type panicError struct {
	value any
	stack string
}

func (p panicError) Error() string { return fmt.Sprintf("panic: %v", p.value) }

func panicked(value any) error { return panicError{value, string(debug.Stack())} }

// markFailed makes the run in progress fail, whatever it returns.
func (n *node) markFailed(err error) error {
	if n.markedError == nil {
		n.markedError = err
	}
	return err
}

func (w *World) fail(n *node, err error) *Failure {
	f := &Failure{System: n.def.Name, Tick: n.when.Tick, Error: fmt.Sprint(err)} // Sprint survives an Error method that panics
	if p, ok := err.(panicError); ok {                                           //nolint:errorlint // Unwrapping would run the system's own code.
		f.Stack = p.stack
	}
	if f.Error == "" {
		f.Error = "an error without a message"
	}
	for _, in := range n.reads {
		f.Reads = in.table.rows(in.column.Name, maxFailureRows, f.Reads)
	}
	for _, in := range n.recalls {
		f.Recalls = in.table.rows(in.column.Name, maxFailureRows, f.Recalls)
	}
	for _, in := range n.streams {
		f.Streams = in.queue.rows(in.column.Name, maxFailureRows, f.Streams)
	}
	n.countFailure(f.Error)
	if w.journal != nil {
		w.journal.add(Event{Kind: Failed, System: f.System, Failure: f})
	}
	if w.options.OnFailure != nil {
		w.options.OnFailure(f)
	}
	return f
}
