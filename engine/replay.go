package engine

import (
	"errors"
	"fmt"
	"slices"
)

// Outcome is what a recorded run did.
type Outcome struct {
	System  string
	Answers uint64 // of an async or lagged run, the tick in which it started
	Rows    []Row  // its writes, in order
	Error   string // not empty if it failed
}

// StandIn has a replay use a system's recorded writes instead of running it,
// or, from the next tick, run it again.
func (w *World) StandIn(system string, standIn bool) error {
	n, err := w.node(system)
	if err != nil {
		return err
	}
	if !w.options.Replay {
		return errors.New("only a replay has stand-ins")
	}
	n.standIn = standIn || n.neverReplays()
	n.refresh()
	return nil
}

func (n *node) neverReplays() bool { return n.system == nil || n.def.Edge != "" || n.def.offTick() }

// Supply gives a stand-in its outcome for the next tick. The writes land where
// the system's own would have.
func (w *World) Supply(o Outcome) error {
	n, err := w.node(o.System)
	if err != nil {
		return err
	}
	if !n.standIn {
		return fmt.Errorf("%s is run, so it takes no recorded outcome", n.def.Name)
	}
	for _, row := range o.Rows {
		i := slices.Index(n.def.Writes, row.Component)
		if i < 0 {
			err = fmt.Errorf("%s does not write %s", n.def.Name, row.Component)
		} else {
			err = n.writes[i].addRow(n.writes[i].column, row.Entity, row.Value)
		}
		if err != nil {
			n.discardWrites()
			return err
		}
	}
	n.supplied = &Outcome{Answers: o.Answers, Error: o.Error}
	if n.flight == nil {
		n.setDue(true)
	}
	return nil
}

func (w *World) runStandIn(n *node) {
	n.setDue(false)
	n.takeForce()
	if n.flight == nil {
		w.settleSupplied(n)
	}
}

func (w *World) landSupplied(n *node) {
	if n.supplied != nil {
		n.flight.start = Stamp{Tick: n.supplied.Answers, Time: w.now.Time}
		w.settleSupplied(n)
	}
}

func (w *World) settleSupplied(n *node) {
	var err error
	if n.supplied != nil && n.supplied.Error != "" {
		err = errors.New(n.supplied.Error)
	}
	n.supplied = nil
	w.settle(n, err)
}
