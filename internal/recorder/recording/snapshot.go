package recording

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

func (h *Header) storeSnapshot(s *engine.Snapshot) *Snapshot {
	needed := neededInFull(s.Systems, h.Outside)
	mode := func(component string) schema.Mode {
		if needed[component] {
			return schema.Exact | schema.Full
		}
		return h.Mode(component)
	}
	stored := &Snapshot{
		Tick: s.Tick, Time: s.Time, Components: storeComponents(s.Components),
		Rows: storeRows(s.Rows, mode), Past: map[string][]Row{},
	}
	for component, rows := range s.Past {
		stored.Past[component] = storeRows(rows, mode)
	}
	for _, entity := range slices.Sorted(maps.Keys(s.Versions)) {
		stored.Versions = append(stored.Versions, Version{Entity(entity), s.Versions[entity]})
	}
	for _, state := range s.Systems {
		stored.Systems = append(stored.Systems, System{
			Definition: state.Definition, Paused: state.Paused, Disabled: state.Disabled, Due: state.Due, Forced: state.Forced,
			LastRun: state.LastRun, Unread: storeRows(state.Unread, mode), Lost: state.Lost, Tuning: storeTuning(state.Tuning),
		})
	}
	return stored
}

// neededInFull names the components whose large values a snapshot keeps: those
// that are recalled, and those that a replay will give to a system and can keep
// up to date. What a sensor or an async system writes turns into digests with
// its next write, so keeping that would gain nothing.
func neededInFull(systems []engine.SystemState, outside map[string]string) map[string]bool {
	needed, computed := map[string]bool{}, map[string]bool{}
	for _, s := range systems {
		for _, name := range s.Definition.Recalls {
			needed[name] = true
		}
		for _, name := range s.Definition.Writes {
			computed[name] = Reruns(&s.Definition)
		}
	}
	for _, s := range systems {
		for _, name := range slices.Concat(s.Definition.Reads, s.Definition.Streams) {
			if Reruns(&s.Definition) && (computed[name] || outside[name] != "") {
				needed[name] = true
			}
		}
	}
	return needed
}

// Reruns reports whether a system is of a kind that a replay runs again.
func Reruns(d *engine.Definition) bool { return d.Edge == "" && !d.Async && d.Lag == 0 }

// injected is in the error of every run that a scenario makes fail.
const injected = "injected fault"

func (h *Header) storeFailure(f *engine.Failure) *Failure {
	return &Failure{
		System: f.System, Tick: f.Tick, Error: f.Error, Stack: f.Stack, Injected: strings.Contains(f.Error, injected),
		Reads: storeRows(f.Reads, h.Mode), Recalls: storeRows(f.Recalls, h.Mode), Streams: storeRows(f.Streams, h.Mode),
	}
}

func storeRows(rows []engine.Row, mode func(component string) schema.Mode) []Row {
	stored := make([]Row, len(rows))
	for i, row := range rows {
		value := reflect.ValueOf(row.Value)
		stored[i] = Row{
			Component: row.Component, Entity: Entity(row.Entity), Stamp: row.Stamp,
			Value: schema.Of(value.Type()).Append(nil, value, mode(row.Component)),
		}
	}
	return stored
}

func storeComponents(components []engine.Component) []Component {
	stored := make([]Component, len(components))
	for i, c := range components {
		stored[i] = Component{c.Name, schema.Of(c.Type).Schema(c.Name)}
	}
	return stored
}
