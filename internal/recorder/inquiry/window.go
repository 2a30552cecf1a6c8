package inquiry

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// windowTicks is how far back a window keeps every write.
const windowTicks = 32

// window is the world over a few ticks: each value as it stood before them, and
// every write in them.
type window struct {
	*scanner
	first, last uint64 // the ticks at whose end the world is known
	until       uint64
	opened      uint64 // the tick of the snapshot that it goes by
	systems     map[string]*engine.Definition
	history     map[string]map[recording.Entity][]*value
}

// value is a write that outlasts its event.
type value struct {
	Write
	by    *engine.Definition // nil unless a system wrote it
	since uint64             // the first tick of the row of equal writes that it ends
	began uint64             // the first tick of the row of unequal writes that led to it
}

// load reads a file up to the end of a tick, or to its end if the tick is nil.
func load(path string, tick *uint64) (*window, error) {
	s, err := openScanner(path)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if tick == nil {
		for e := range s.Events() {
			tick = &e.Tick.Number
		}
		if tick == nil {
			return nil, fmt.Errorf("%s holds no ticks", path)
		}
		w, err := load(path, tick)
		if damage := s.Damage(); err == nil && damage != nil {
			w.notes.Damage = damage.Error()
		}
		return w, err
	}
	w := &window{scanner: s, until: *tick}
	for e := range s.Events() {
		switch within := e.Kind == recording.Wrote || e.Kind == recording.Landed || e.Kind == recording.Failed; {
		case w.history != nil && w.last == w.until && !within:
			return w, nil
		case e.Kind == recording.Snapped && e.Snapshot.Tick > w.until && w.history == nil:
			return nil, fmt.Errorf("tick %d is before this file, which starts after tick %d: try the file before it", w.until, e.Snapshot.Tick)
		case e.Kind == recording.Skipped && e.Gap.First <= w.until && w.until < e.Gap.Last:
			return nil, fmt.Errorf("ticks %d to %d were not recorded: %s", e.Gap.First, e.Gap.Last, e.Gap.Cause)
		}
		w.follow(e)
	}
	w.finish()
	if w.history != nil && w.last == w.until {
		return w, nil
	}
	return nil, cmp.Or(s.Damage(), fmt.Errorf("tick %d is after this file, which ends with tick %d", w.until, w.last))
}

func definitionsIn(e *recording.Event) (definitions []engine.Definition) {
	if e.Kind == recording.Changed {
		return e.Change.Added
	}
	if e.Kind == recording.Snapped {
		for _, s := range e.Snapshot.Systems {
			definitions = append(definitions, s.Definition)
		}
	}
	return definitions
}

func (w *window) follow(e *recording.Event) {
	w.last = e.Tick.Number
	if e.Kind == recording.Snapped {
		w.systems, w.history = map[string]*engine.Definition{}, map[string]map[recording.Entity][]*value{}
		w.opened = w.last
		w.first = max(w.last, w.until-min(w.until, windowTicks))
	}
	var orphans []string
	if e.Kind == recording.Changed {
		for _, name := range e.Change.Removed {
			if d := w.systems[name]; d != nil {
				orphans = append(orphans, d.Writes...)
			}
			delete(w.systems, name)
		}
	}
	for _, d := range definitionsIn(e) {
		w.systems[d.Name] = &d
		orphans = slices.DeleteFunc(orphans, func(name string) bool { return slices.Contains(d.Writes, name) })
	}
	for _, name := range orphans { // values do not outlive their writer
		for entity := range w.history[name] {
			w.add(&Write{Tick: w.last + 1, Entity: entity, Component: name})
		}
	}
	w.writes(e, w.add)
}

func (w *window) add(write *Write) {
	entities := w.history[write.Component]
	if entities == nil {
		entities = map[recording.Entity][]*value{}
		w.history[write.Component] = entities
	}
	list := entities[write.Entity]
	next := value{Write: *write, by: w.systems[write.Writer], since: write.Tick, began: write.Tick}
	if n := len(list); n > 0 && bytes.Equal(list[n-1].Value, write.Value) {
		next.since, next.began = list[n-1].since, list[n-1].began
	} else if n > 0 && list[n-1].since == list[n-1].Tick {
		next.began = list[n-1].began
	}
	switch {
	case write.Tick <= w.first && len(write.Value) == 0:
		delete(entities, write.Entity)
	case write.Tick <= w.first && len(list) == 1:
		next.Value = append(list[0].Value[:0], write.Value...)
		*list[0] = next
	default:
		kept := next
		kept.Value = bytes.Clone(write.Value)
		entities[write.Entity] = append(list, &kept)
	}
}

func (w *window) covers(tick uint64) bool { return w.first <= tick && tick <= w.last }

// at returns a component's values at the end of a tick, in the order of their entities.
func (w *window) at(component string, tick uint64) (values []*value) {
	for _, entity := range slices.Sorted(maps.Keys(w.history[component])) {
		if v := latest(w.history[component][entity], tick); v != nil && len(v.Value) > 0 {
			values = append(values, v)
		}
	}
	return values
}

func latest(list []*value, tick uint64) *value {
	for _, v := range slices.Backward(list) {
		if v.Tick <= tick {
			return v
		}
	}
	return nil
}

// State is every value at the end of a tick.
type State struct {
	Tick   uint64  `json:"tick"`
	Values []Write `json:"values"` // by entity, then component
	Notes
}

// World returns the state at the end of a tick, or of the last if tick is nil.
func World(path string, tick *uint64) (*State, error) {
	w, err := load(path, tick)
	if err != nil {
		return nil, err
	}
	state := &State{Tick: w.last, Values: []Write{}, Notes: w.notes}
	for component := range w.history {
		for _, v := range w.at(component, w.last) {
			state.Values = append(state.Values, v.Write)
		}
	}
	slices.SortFunc(state.Values, func(a, b Write) int {
		return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Component, b.Component))
	})
	return state, nil
}
