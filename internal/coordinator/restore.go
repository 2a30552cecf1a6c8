package coordinator

import (
	"errors"
	"log/slog"
	"path/filepath"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
	"github.com/cognet-robot/cognet/internal/text/shortname"
)

// Restore puts the definitions and disables stored in dir into a world that has
// not ticked yet. What does not fit is logged, left out and kept.
func Restore(w *engine.World, loop Loop, hub *workers.Hub, dir string, log *slog.Logger) *Registry {
	r := &Registry{loop: loop, hub: hub, store: store{path: filepath.Join(dir, storeFile)}}
	state, err := r.store.load()
	if err != nil {
		log.Error("the registered systems and the disables were not restored: correct the file and restart", "file", r.store.path, "error", err)
	}
	fit(w, hub, state.Systems)
	for _, e := range state.Systems {
		if e.problems == nil {
			hub.Add(e.definition)
		} else {
			log.Error("a registered system does not fit, and is left out: update or delete it with cognet system", "system", e.definition.Name, "problems", e.problems)
		}
	}
	for _, name := range state.Disabled {
		if w.Enabled(name) && w.SetDisabled(name, true) == nil {
			log.Warn("a system is still disabled: switch it on with cognet system enable", "system", name)
		}
	}
	r.state.Store(&state)
	hub.OnUnknown(r.register)
	return r
}

type candidate struct {
	*entry
	system engine.Dynamic
}

// fit adds as many entries as it can, and gives the others their problems.
// Systems may need each other, so where one alone is refused it is tried again
// with all that it needs.
func fit(w *engine.World, hub *workers.Hub, entries []entry) {
	var waiting []candidate
	for i := range entries {
		if e := &entries[i]; e.problems == nil {
			system, err := hub.System(e.definition)
			e.problems, _ = errors.AsType[engine.Problems](err)
			if err == nil {
				waiting = append(waiting, candidate{e, system})
			}
		}
	}
	try := func(group []candidate) engine.Problems {
		var change engine.Change
		for _, c := range group {
			change.Add = append(change.Add, c.system)
		}
		problems, _ := errors.AsType[engine.Problems](w.Apply(change))
		for i := 0; problems == nil && i < len(group); i++ {
			group[i].problems = nil
			waiting = slices.DeleteFunc(slices.Clone(waiting), func(c candidate) bool { return c.entry == group[i].entry })
		}
		return problems
	}
	if len(waiting) == 0 || try(waiting) == nil {
		return
	}
	for before := 0; len(waiting) != before; {
		before = len(waiting)
		for _, c := range waiting {
			if !slices.ContainsFunc(waiting, c.is) {
				continue // it went in with another
			}
			c.problems = try([]candidate{c})
			if c.problems != nil {
				_ = try(c.withNeeds(waiting)) // if this fails too, its own problems are the ones to show
			}
		}
	}
}

func (c candidate) is(other candidate) bool { return c.entry == other.entry }

// withNeeds returns c and those of the others that it names, directly or not.
func (c candidate) withNeeds(others []candidate) []candidate {
	group := []candidate{c}
	for i := 0; i < len(group); i++ {
		d := group[i].system.Definition
		named := slices.Concat(d.Reads, d.Recalls, d.Streams, d.On, d.After, d.Before)
		isNamed := func(name string) bool {
			return slices.ContainsFunc(named, func(n string) bool { return shortname.Of(n) == shortname.Of(name) })
		}
		for _, other := range others {
			offered := append([]string{other.definition.Name}, other.definition.Writes...)
			if slices.ContainsFunc(offered, isNamed) && !slices.ContainsFunc(group, other.is) {
				group = append(group, other)
			}
		}
	}
	return group
}
