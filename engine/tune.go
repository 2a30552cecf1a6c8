package engine

import (
	"errors"
	"fmt"
	"reflect"
)

// Tuning is all that has been changed in one system's settings since the world
// was made. It is for cognet's own use.
type Tuning struct {
	System string `json:"system"`
	// Values is text for Options.Retune. It is empty if the system has its first settings.
	Values string `json:"values"`
	Origin string `json:"origin"` // of the latest change, for whoever asks why
	Stamp  Stamp  `json:"stamp"`  // the first tick that had them
}

// settings is the struct that holds a system's settings, in the states that tuning needs.
// Each is a pointer, or invalid if the system has no such struct.
type settings struct {
	first  reflect.Value // as the system was declared; never run, and never changed
	live   reflect.Value // what its runs see
	taken  reflect.Value // first, with the tuning that live has
	wanted reflect.Value // first, with the latest tuning
	tuning Tuning
}

// keepSettings is called once, before a system's first run.
func (w *World) keepSettings(n *node) {
	s := &n.settings
	if v := reflect.ValueOf(n.system); v.Kind() == reflect.Pointer {
		s.live = v
	}
	if s.live.IsValid() {
		s.first = w.ownCopy(s.live)
		s.taken, s.wanted = s.first, s.first
	}
}

// copyOf returns a pointer to a shallow copy of a struct, or of the one that a pointer leads to.
func copyOf(v reflect.Value) reflect.Value {
	v = reflect.Indirect(v)
	private := reflect.New(v.Type())
	private.Elem().Set(v)
	return private
}

// ownCopy is copyOf, with lists and maps of its own. A run in flight may write into those that it has.
func (w *World) ownCopy(settings reflect.Value) reflect.Value {
	own := copyOf(settings)
	if w.options.Retune != nil && own.Elem().Kind() == reflect.Struct {
		_ = w.options.Retune("", own.Interface()) // without values there is nothing to refuse
	}
	return own
}

// FirstSettings returns a pointer to a shallow copy of the struct that a system was
// declared with, or nil. The name is a full one. It is for cognet's own use.
func (w *World) FirstSettings(system string) any {
	if n := w.byNode[system]; n != nil && n.settings.first.IsValid() {
		return copyOf(n.settings.first).Interface()
	}
	return nil
}

// Tune changes the settings of all the given systems, or of none. A run in flight
// keeps those that it started with. No system becomes due by it, since one that
// commands motion would then act on inputs that have ceased. It is for cognet's own use.
func (w *World) Tune(tunings ...Tuning) error {
	nodes, wanted := make([]*node, len(tunings)), make([]reflect.Value, len(tunings))
	for i, t := range tunings {
		var err error
		if nodes[i], err = w.node(t.System); err != nil {
			return err
		}
		if wanted[i], err = w.tunedCopy(nodes[i], t.Values); err != nil {
			return err
		}
	}
	for i, t := range tunings {
		t.System, t.Stamp = nodes[i].def.Name, Stamp{Tick: w.now.Tick + 1, Time: w.now.Time}
		nodes[i].setTuning(t, wanted[i])
		if w.journal != nil {
			w.journal.add(Event{Kind: Tuned, System: t.System, Tuning: &t})
		}
	}
	return nil
}

func (w *World) restoreTuning(n *node, t Tuning) error {
	if t == n.settings.tuning {
		return nil
	}
	wanted, err := w.tunedCopy(n, t.Values)
	if err == nil {
		n.setTuning(t, wanted)
	}
	return err
}

// tunedCopy returns a system's first settings with a tuning's values in them.
func (w *World) tunedCopy(n *node, values string) (tuned reflect.Value, err error) {
	first := n.settings.first
	switch {
	case !first.IsValid():
		return tuned, errors.New(n.def.Name + " has no settings")
	case values == "":
		return w.ownCopy(first), nil
	case w.options.Retune == nil:
		return tuned, errors.New("this world cannot be tuned")
	}
	defer func() { // the system's own methods are called
		if r := recover(); r != nil {
			err = fmt.Errorf("%s panics with these settings: %v", n.def.Name, r)
		}
	}()
	tuned = copyOf(first)
	if err := w.options.Retune(values, tuned.Interface()); err != nil {
		return tuned, err
	}
	if !reflect.DeepEqual(w.declarationOf(first), w.declarationOf(tuned)) {
		return tuned, errors.New("this would change when " + n.def.Name + " runs or what it touches, which is fixed while the robot runs: change the config and restart")
	}
	return tuned, nil
}

// declarationOf is nil for a Dynamic's settings, which have no say in its declaration.
func (w *World) declarationOf(settings reflect.Value) *Definition {
	if s, isSystem := reflect.TypeAssert[System](settings); isSystem {
		return newChecker(&w.options).declare(s).def
	}
	return nil
}

func (n *node) setTuning(t Tuning, wanted reflect.Value) {
	n.settings.tuning, n.settings.wanted = t, wanted
	if n.flight == nil {
		n.takeTuning()
	}
}

// takeTuning gives the latest tuning to the runs from now on. None may be in progress.
func (n *node) takeTuning() {
	if s := &n.settings; s.first.IsValid() && s.taken.Pointer() != s.wanted.Pointer() {
		copyChanges(s.live.Elem(), s.taken.Elem(), s.wanted.Elem())
		s.taken = s.wanted
	}
}

// copyChanges sets the fields of live in which two other structs differ. So what a
// system's Check derives from a setting follows it, and what its runs keep, such as a
// model that the first one loaded, stays.
func copyChanges(live, before, after reflect.Value) {
	if live.Kind() == reflect.Struct {
		for i := range live.NumField() {
			copyChanges(live.Field(i), before.Field(i), after.Field(i))
		}
		return
	}
	unlocked := func(v reflect.Value) reflect.Value { return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() }
	if !reflect.DeepEqual(unlocked(before).Interface(), unlocked(after).Interface()) {
		unlocked(live).Set(unlocked(after))
	}
}

// Settings returns a pointer to the system's copy of Dynamic.Settings as this run
// has it, or nil. Do not change it. It is for cognet's own use.
func (a Access) Settings() any {
	if live := a.node.settings.live; live.IsValid() {
		return live.Interface()
	}
	return nil
}
