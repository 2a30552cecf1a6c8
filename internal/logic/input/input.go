// Package input is the one way in for everything that people and other machines
// set, whether by MQTT, HTTP or the dashboard. A value is validated on its
// sender's goroutine, waits in a bounded queue, and is applied between ticks.
//
// A stop is easy and a release is hard: halt.go has the first half of that rule,
// and order.go the second. operator.go holds it for a pad on the robot itself.
package input

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// Input is a component that may be set.
type Input struct {
	engine.Component
	// Entities are those that it may be set on. Nil allows any with a proper name.
	Entities []engine.Entity
	// Joints are those that a trajectory may move.
	Joints []string
}

// Request is a change to one entity, which applies whole or not at all. Only a
// halt in it is obeyed whatever becomes of the rest.
type Request struct {
	Entity   engine.Entity
	Set      map[string]json.RawMessage // by full or short name
	Remove   []string
	Expected *uint64 // the version that the entity must have, if not nil
	Origin   string  // where it came from, for the recording
	Source   Source
	Lenient  bool // as in schema.Options
}

// properEntity reports whether a name from outside can be an entity's: it must
// be fit for one level of a topic, and not be a level that has another meaning.
func properEntity(e engine.Entity) bool {
	return entityName.MatchString(string(e)) && e != "status" && e != "errors" && e != "info"
}

var entityName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,128}$`)

// Inputs lists what may be set. The caller must not change it.
func (q *Queue) Inputs() []Input { return q.options.Inputs }

// Submit validates a request and queues it, as Put does.
func (q *Queue) Submit(r Request, done func(Result)) error {
	m := engine.Mutation{Entity: r.Entity, Expected: r.Expected, Origin: r.Origin}
	var err error
	if m.Rows, err = q.validate(r); err == nil {
		return q.Put(m, r.Source, done)
	}
	m.Entity, m.Expected = engine.Self, nil
	for _, name := range slices.Sorted(maps.Keys(r.Set)) {
		if row, ok := q.readHalt(name, r.Set[name]); ok && !slices.Contains(m.Rows, row) {
			m.Rows = append(m.Rows, row)
		}
	}
	switch {
	case len(m.Rows) == 0:
		return err
	case len(m.Rows) == len(r.Set)+len(r.Remove): // nothing else was asked for
		return q.Put(m, r.Source, done)
	}
	return cmp.Or(q.Put(m, r.Source, nil), fmt.Errorf("%w%s", err, obeyedAnyway(m.Rows)))
}

func (q *Queue) validate(r Request) (rows []engine.Row, err error) {
	for _, name := range slices.Sorted(maps.Keys(r.Set)) {
		row, err := q.decode(r.Entity, name, "", r.Set[name], r.Lenient)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	for _, name := range r.Remove {
		in, err := q.find(r.Entity, name)
		if err != nil {
			return nil, err
		}
		row := engine.Row{Component: in.Name}
		switch halts[in.Name] {
		case &stopHalt:
			return nil, fmt.Errorf(`%s cannot be removed: to clear a stop, set it to {"engaged":false}`, in.Name)
		case &autoOffHalt: // the guard would take no notice of its absence
			row = autoOffHalt.row
		}
		rows = append(rows, row)
		if len(rows) > len(q.options.Inputs) {
			break // one is there twice
		}
	}
	for i, row := range rows {
		if slices.ContainsFunc(rows[:i], func(r engine.Row) bool { return r.Component == row.Component }) {
			return nil, fmt.Errorf("%s is named twice: set or remove it once", row.Component)
		}
	}
	if len(rows) == 0 {
		return nil, errors.New("nothing to do: name a component to set or remove")
	}
	return rows, nil
}

// Parse validates what a dashboard sent, for Put: a JSON object, or with a
// field's dotted path the bare value of that field. The mutation has one row.
func (q *Queue) Parse(e engine.Entity, component, field string, payload []byte) (engine.Mutation, error) {
	row, err := q.decode(e, component, field, payload, true)
	if err != nil {
		var asked bool
		row, asked = q.readHalt(component, payload)
		if !asked {
			return engine.Mutation{}, err
		}
		e = engine.Self
	}
	return engine.Mutation{Entity: e, Rows: []engine.Row{row}}, nil
}

func (q *Queue) decode(e engine.Entity, name, field string, text []byte, lenient bool) (engine.Row, error) {
	in, err := q.find(e, name)
	if err != nil {
		return engine.Row{}, err
	}
	if handsBack(in, field, text) {
		return engine.Row{Component: in.Name}, nil
	}
	options := schema.Options{Lenient: lenient, MaxBytes: largest(in)}
	if h := halts[in.Name]; h != nil { // whoever copies the example must not release the robot
		options.Example = h.example
	}
	v := reflect.New(in.Type).Elem()
	if field != "" {
		err = schema.Of(in.Type).DecodeField(field, text, v)
	} else {
		err = schema.Of(in.Type).Decode(text, v, options)
	}
	if err == nil {
		err = checkForArm(in, field, text, v.Interface())
	}
	if err != nil {
		return engine.Row{}, fmt.Errorf("%s: %w", in.Name, err)
	}
	return engine.Row{Component: in.Name, Value: v.Interface()}, nil
}

func (q *Queue) find(e engine.Entity, name string) (Input, error) {
	i, err := shortname.Set{Kind: "input", Names: q.names}.Find(name)
	if errors.Is(err, shortname.ErrAmbiguous) {
		return Input{}, err
	}
	if err != nil { // the component may well exist, so the error says how to make it an input
		return Input{}, fmt.Errorf("%.130q is not an input: the inputs are %s, and more can be listed under inputs in the config%s",
			name, strings.Join(q.names, ", "), suggest.Hint(name, q.names))
	}
	in := q.options.Inputs[i]
	if in.Entities == nil && !properEntity(e) {
		return in, fmt.Errorf("%.130q is no name for an entity: use up to 128 letters, digits, - and _, other than status, errors and info", e)
	}
	if in.Entities != nil && !slices.Contains(in.Entities, e) {
		var known []string
		for _, entity := range in.Entities {
			known = append(known, string(entity))
		}
		return in, fmt.Errorf("%s cannot be set on the entity %.130q: %s", in.Name, e, suggest.ClosestOrList(string(e), known))
	}
	return in, nil
}
