package engine

import (
	"errors"
	"fmt"
	"reflect"
)

// Dynamic is a system declared at run time, by names.
type Dynamic struct {
	Definition Definition
	// Components are those that it brings with it, such as ones built from a schema.
	Components []Component
	// Func is its work. It may be nil in a replay, where recorded writes stand in for it.
	Func func(t Tick, a Access) error
	// Settings, if not nil, points to a struct that stands for a Go system's own
	// fields: see Access.Settings. It is for cognet's own use.
	Settings any
}

// Run implements System.
func (d Dynamic) Run(t Tick) error { return d.Func(t, Access(t)) }

// dynamicFunc is what a world keeps of a Dynamic, so that a run does not copy the declaration.
type dynamicFunc func(Tick, Access) error

func (f dynamicFunc) Run(t Tick) error { return f(t, Access(t)) }

// Access gives a Dynamic system its components, by their full or short names.
// Asking for one that was not declared returns an error and fails the run,
// whatever Func then returns.
type Access struct{ node *node }

// Definition returns the system's declaration with full names. Do not change it.
func (a Access) Definition() *Definition { return a.node.def }

// Reads returns this tick's values of a component.
func (a Access) Reads(name string) (Table, error) {
	return a.table("reads", a.node.def.Reads, a.node.reads, name)
}

// Recalls returns a component's values at the end of the last tick.
func (a Access) Recalls(name string) (Table, error) {
	return a.table("recalls", a.node.def.Recalls, a.node.recalls, name)
}

// Streams returns the values written since the system last ran.
func (a Access) Streams(name string) (Stream, error) {
	i, err := a.find("streams", a.node.def.Streams, name)
	if err != nil {
		return Stream{}, err
	}
	return Stream{a.node.streams[i].queue}, nil
}

// Writes returns the writer of a component.
func (a Access) Writes(name string) (Writer, error) {
	i, err := a.find("writes", a.node.def.Writes, name)
	if err != nil {
		return Writer{}, err
	}
	return Writer{a.node.writes[i]}, nil
}

func (a Access) table(verb string, names []string, inputs []*input, name string) (Table, error) {
	i, err := a.find(verb, names, name)
	if err != nil {
		return Table{}, err
	}
	return Table{inputs[i].column, inputs[i].table}, nil
}

func (a Access) find(verb string, names []string, name string) (int, error) {
	if i := IndexOfName(names, name); i >= 0 {
		return i, nil
	}
	return 0, a.node.markFailed(fmt.Errorf("%s did not declare that it %s %q: add the full name to its %s", a.node.def.Name, verb, name, verb))
}

// Table is one component's values, as rows in the order of their entities. It
// is good until the run, the view or the time between ticks in which it was
// obtained ends, and its values must not be changed.
type Table struct {
	column *column
	table  *table
}

// Component describes the values.
func (t Table) Component() Component { return t.column.Component }

// Len counts the rows.
func (t Table) Len() int { return len(t.table.ids) }

// Find returns an entity's row.
func (t Table) Find(e Entity) (row int, ok bool) { return t.table.search(e) }

// Entity returns a row's entity.
func (t Table) Entity(row int) Entity { return t.table.ids[row] }

// Value returns a row's value, addressable and not copied.
func (t Table) Value(row int) reflect.Value {
	_ = t.table.ids[row]
	return t.table.values.value(row)
}

// Stamp says when a row was last written.
func (t Table) Stamp(row int) Stamp { return t.table.info[row].stamp }

// Revision is a number that grows whenever a row's value changes.
func (t Table) Revision(row int) uint64 { return t.table.info[row].revision }

// Shape is a number that grows whenever entities come or go.
func (t Table) Shape() uint64 { return t.table.shape }

// Stream is the values of a component that a run has not seen before.
type Stream struct{ queue *queue }

// Len counts the values.
func (s Stream) Len() int { return s.queue.count }

// Lost counts the older values that did not fit.
func (s Stream) Lost() uint64 { return s.queue.lost }

// At returns the i-th oldest value.
func (s Stream) At(i int) (Entity, reflect.Value) {
	_ = s.queue.ids[:s.queue.count][i]
	at := s.queue.slot(i)
	return s.queue.ids[at], s.queue.values.value(at)
}

// Writer stages a run's writes to one component.
type Writer struct{ out *output }

// Component describes the values.
func (w Writer) Component() Component { return w.out.column.Component }

// Stage adds a write and returns its value, zeroed, to be filled in before the
// next call. It does not allocate once the system has warmed up.
func (w Writer) Stage(e Entity) reflect.Value {
	w.out.stage(e, false)
	v := w.out.values.value(len(w.out.ops) - 1)
	v.SetZero()
	return v
}

// Set writes a value of the component's type, or what a pointer to one points
// at. Any other fails the run.
func (w Writer) Set(e Entity, value any) error {
	v, err := w.out.column.accept(value)
	if err != nil {
		return w.out.node.markFailed(err)
	}
	w.Stage(e).Set(v)
	return nil
}

// Remove takes the component from an entity.
func (w Writer) Remove(e Entity) { w.out.stage(e, true) }

// accept checks a value's type, looking through a pointer.
func (c *column) accept(value any) (reflect.Value, error) {
	v := reflect.Indirect(reflect.ValueOf(value))
	if !v.IsValid() {
		return v, errors.New(c.Name + " cannot be set to nil")
	}
	if v.Type() != c.Type {
		if !v.CanConvert(c.Type) || v.Type().Name() != "" && !c.builtAtRunTime() {
			return v, fmt.Errorf("%s holds a %v, not a %v", c.Name, c.Type, v.Type())
		}
		v = v.Convert(c.Type)
	}
	return v, nil
}
