package engine

import (
	"fmt"
	"slices"
	"time"
)

// Change alters the set of systems. To replace one, remove and add it at once.
type Change struct {
	Remove     []string
	Add        []System
	Components []Component
}

// Applied is a Change as the journal tells it, with full names.
type Applied struct {
	Removed    []string
	Added      []Definition
	Components []Component // those that are new or have a new type
}

// Apply checks the world as it would be after a change, exactly as New does,
// and then makes the change. If it returns Problems, nothing has changed. The
// values of a component that is left without a writer are removed.
func (w *World) Apply(change Change) error {
	c := newChecker(&w.options)
	for _, col := range w.columns {
		c.components[col.Name] = &declared{Component: col.Component, layout: col.table.values.layout}
		c.typeNames[col.Type] = col.Name
	}
	for _, component := range change.Components {
		c.register(component)
	}
	var removed, added []*node
	for _, name := range change.Remove {
		if full, p := w.systems.resolve(name); p != nil {
			c.problems.add(p.Code, "cannot remove %s: %s", name, p.Message)
		} else if !slices.Contains(removed, w.byNode[full]) {
			removed = append(removed, w.byNode[full])
		}
	}
	for _, s := range change.Add {
		if n := c.declare(s); n != nil {
			added = append(added, n)
		}
	}
	kept := slices.DeleteFunc(slices.Clone(w.nodes), func(n *node) bool { return slices.Contains(removed, n) })
	w.checkRetyped(c, kept)
	order := c.check(slices.Concat(kept, added))
	if len(c.problems) > 0 {
		return c.problems
	}

	before := w.byName
	for _, n := range removed {
		w.retire(n, added)
	}
	w.install(c, order)
	if w.journal != nil {
		w.journal.add(Event{Kind: Changed, Change: w.describe(removed, added, before)})
	}
	return nil
}

// checkRetyped refuses to change a component's type under a system that stays.
func (w *World) checkRetyped(c *checker, kept []*node) {
	for _, n := range kept {
		for _, name := range append(n.def.inputs(), n.def.Writes...) {
			if c.components[name].Type != w.byName[name].Type {
				c.problems.add("bad_component", "%s would change its fields while %s uses it: replace that system in the same change, or restart", name, n.def.Name)
			}
		}
	}
}

// retire ends a system. A new system of the same name stays paused or disabled if this one was.
func (w *World) retire(n *node, added []*node) {
	if n.flight != nil {
		n.flight.abandon(errUnwanted)
		n.flight.report(Result{Error: errUnwanted.Error()})
	}
	for _, done := range n.force {
		done(Result{Error: errUnwanted.Error()})
	}
	w.forced = slices.DeleteFunc(w.forced, func(f *node) bool { return f == n })
	for _, successor := range added {
		if successor.def.Name == n.def.Name {
			successor.paused, successor.disabled = n.paused, n.disabled
		}
	}
}

func (w *World) describe(removed, added []*node, before map[string]*column) *Applied {
	a := &Applied{}
	for _, n := range removed {
		a.Removed = append(a.Removed, n.def.Name)
	}
	for _, n := range added {
		a.Added = append(a.Added, *n.def)
	}
	for _, c := range w.columns {
		if before[c.Name] != c {
			a.Components = append(a.Components, c.Component)
		}
	}
	return a
}

// SetPaused pauses or resumes a system. A paused system stays the writer of its
// components. If it became due while paused, it runs once when it resumes.
func (w *World) SetPaused(system string, paused bool) error {
	return w.setSwitch(system, func(n *node) { n.paused = paused })
}

// SetDisabled is a second switch like SetPaused, independent of it. A system
// runs only while both are off.
func (w *World) SetDisabled(system string, disabled bool) error {
	return w.setSwitch(system, func(n *node) { n.disabled = disabled })
}

func (w *World) setSwitch(system string, set func(*node)) error {
	n, err := w.node(system)
	if err != nil {
		return err
	}
	set(n)
	n.refresh()
	if f := n.flight; f != nil && n.off() && f.flying() && !f.abandoned {
		f.abandon(errUnwanted)
		f.report(Result{Error: errUnwanted.Error()})
		n.setDue(true)
	}
	if w.journal != nil {
		w.journal.add(Event{Kind: Switched, System: n.def.Name, Paused: n.paused, Disabled: n.disabled})
	}
	return nil
}

func (n *node) off() bool { return n.paused || n.disabled }

// Result is how one run went.
type Result struct {
	Tick     uint64
	Entities int
	Writes   int
	Duration time.Duration
	Error    string // empty if it worked
}

const maxForced = 64

// Force runs a system once in the next Step or Idle, even if it is switched off
// or has no work; one that is in flight runs again after it lands. Done, which
// may be nil, is called from inside the step in which the run ends.
func (w *World) Force(system string, done func(Result)) error {
	n, err := w.node(system)
	if err != nil {
		return err
	}
	if len(n.force) >= maxForced {
		return fmt.Errorf("%d runs of %s are already waiting: try again when it has answered", maxForced, n.def.Name)
	}
	if done != nil {
		n.force = append(n.force, done)
	}
	w.setForced(n)
	if w.journal != nil {
		w.journal.add(Event{Kind: Forced, System: n.def.Name})
	}
	return nil
}

func (w *World) setForced(n *node) {
	if !n.isForced {
		n.isForced = true
		n.refresh()
		w.forced = append(w.forced, n)
	}
}

// takeForce clears a system's forced run, and returns the callbacks that wait for its result.
func (n *node) takeForce() (waiting []func(Result)) {
	waiting, n.force, n.isForced = n.force, nil, false
	n.refresh()
	return waiting
}

// Enabled reports whether there is a system of that full name, and it is neither
// paused nor disabled.
func (w *World) Enabled(system string) bool {
	n := w.byNode[system]
	return n != nil && !n.off()
}
