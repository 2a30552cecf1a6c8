// Package behaviorsystem runs behaviours as one system of the engine. Its declaration is derived from
// what the rules mention, and carries their text, so that a recording can build the system again.
package behaviorsystem

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/engine"
)

const (
	// Name is the system's name.
	Name = "behavior/rules"
	// Failures is the component that says why an instance of a rule failed.
	Failures = "behavior/failure"
)

const specVersion = 1

// Spec is all that decides what the system does. It is stored in the Definition's Source.
type Spec struct {
	Version  int               `json:"version"` // New fills it in
	Sources  []behavior.Source `json:"sources"`
	Entities []string          `json:"entities"`
	Trace    bool              `json:"trace"`
	Saved    []byte            `json:"saved,omitempty"` // the state file as it was at start-up
}

// New compiles the rules for their place in a graph, and returns their warnings too. Save, which may
// be nil, is called on the tick with state to keep.
func New(spec Spec, graph Graph, save func([]byte)) (system engine.Dynamic, warnings, err error) {
	program, err := behavior.Compile(graph.schema(spec.Entities), spec.Sources...)
	if err != nil {
		return system, nil, err
	}
	spec.Version = specVersion
	source, err := json.Marshal(spec)
	if err != nil {
		return system, nil, err
	}
	definition := graph.declare(program.Slots())
	definition.Source = string(source)
	system, err = bind(program, definition, spec, save)
	return system, program.Warnings(), err
}

// SpecOf returns the spec that a recorded definition carries.
func SpecOf(definition engine.Definition) (spec Spec, err error) {
	if err := json.Unmarshal([]byte(definition.Source), &spec); err != nil {
		return spec, fmt.Errorf("the recorded behaviours are damaged: %w", err)
	}
	if spec.Version != specVersion {
		return spec, fmt.Errorf("the recorded behaviours have version %d, not %d: replay with the cognet that recorded them", spec.Version, specVersion)
	}
	return spec, nil
}

// Rebuild makes the system of a recorded definition again. It saves nothing.
func Rebuild(definition engine.Definition, components []engine.Component) (engine.Dynamic, error) {
	spec, err := SpecOf(definition)
	if err != nil {
		return engine.Dynamic{}, err
	}
	// The graph was checked when it was recorded, so who writes what is not asked again.
	schema := behavior.Schema{Entities: spec.Entities}
	for _, c := range components {
		schema.Components = append(schema.Components, describe(c))
	}
	program, err := behavior.Compile(schema, spec.Sources...)
	if err != nil {
		return engine.Dynamic{}, err
	}
	return bind(program, definition, spec, nil)
}

type store struct {
	loaded []byte
	save   func([]byte)
}

func (s store) Load() []byte { return s.loaded }

func (s store) Save(data []byte) {
	if s.save != nil {
		s.save(data)
	}
}

// runner carries the world into a view, and effects back.
type runner struct {
	machine  *behavior.Machine
	slots    []behavior.Slot
	recalled []bool
	shapes   []uint64 // of the tables, when their entities were last copied
	view     *behavior.View
	writers  []engine.Writer
	effects  []behavior.Effect

	failure struct{ path, cause, text string } // the last one, so that repeating it allocates nothing
}

func bind(program *behavior.Program, definition engine.Definition, spec Spec, save func([]byte)) (engine.Dynamic, error) {
	machine, err := behavior.NewMachine(program, behavior.Host{Store: store{spec.Saved, save}, Trace: spec.Trace})
	if err != nil {
		return engine.Dynamic{}, err
	}
	r := &runner{machine: machine, slots: program.Slots(), view: program.NewView()}
	r.writers, r.shapes = make([]engine.Writer, len(r.slots)), make([]uint64, len(r.slots))
	system := engine.Dynamic{Definition: definition, Func: r.run}
	for _, slot := range r.slots {
		r.recalled = append(r.recalled, slices.Contains(definition.Recalls, slot.Name))
		if isOwn(slot.Type) {
			system.Components = append(system.Components, engine.Component{Name: slot.Name, Type: slot.Type, Exported: slot.Name == Failures})
		}
	}
	return system, nil
}

func isOwn(t reflect.Type) bool { return t.PkgPath() == reflect.TypeFor[behavior.Position]().PkgPath() }

func (r *runner) run(t engine.Tick, a engine.Access) (err error) {
	r.view.Now, r.view.Dt = t.Now(), t.Elapsed()
	for i := range r.slots {
		if err := r.open(i, a); err != nil {
			return err
		}
	}
	if r.effects, err = r.machine.Exec(r.view, r.effects[:0]); err != nil {
		return err
	}
	for _, e := range r.effects {
		if writer := r.writers[e.Slot]; e.Value.IsValid() {
			writer.Stage(engine.Entity(e.Entity)).Set(e.Value)
		} else {
			writer.Remove(engine.Entity(e.Entity))
		}
	}
	r.countFailure(a)
	return nil
}

// countFailure puts a rule's failure in the system's statistics. The run itself must not fail, or the
// other rules' writes would be lost.
func (r *runner) countFailure(a engine.Access) {
	path, cause := r.machine.Failure()
	if path == "" {
		return
	}
	if f := &r.failure; f.path != path || f.cause != cause {
		f.path, f.cause, f.text = path, cause, path+": "+cause
	}
	a.NotePartFailure(r.failure.text)
}

// open fills a slot's column and finds its writer.
func (r *runner) open(i int, a engine.Access) (err error) {
	slot := &r.slots[i]
	if slot.Written {
		if r.writers[i], err = a.Writes(slot.Name); err != nil {
			return err
		}
	}
	var table engine.Table
	switch {
	case r.recalled[i]:
		table, err = a.Recalls(slot.Name)
	case slot.Read:
		table, err = a.Reads(slot.Name)
	default:
		return nil
	}
	if err == nil {
		r.fill(i, table)
	}
	return err
}

// fill points a column at a table. Copying would cost more than the rules do once the tables outgrow the cache.
func (r *runner) fill(i int, table engine.Table) {
	c, n := &r.view.Columns[i], table.Len()
	if r.shapes[i] != table.Shape() || len(c.Entities) != n {
		r.shapes[i], c.Entities = table.Shape(), c.Entities[:0]
		for row := range n {
			c.Entities = append(c.Entities, string(table.Entity(row)))
		}
	}
	if r.slots[i].Aged {
		c.Written = c.Written[:0]
		for row := range n {
			c.Written = append(c.Written, table.Stamp(row).Time)
		}
	}
	if n == 0 {
		c.Values.SetLen(0)
		return
	}
	// A table's values lie side by side, and move only when it grows.
	if first := table.Value(0).Addr().UnsafePointer(); first != c.Values.UnsafePointer() || n > c.Values.Cap() {
		c.Values.Set(reflect.SliceAt(r.slots[i].Type, first, n))
	}
	c.Values.SetLen(n)
}
