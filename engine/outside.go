package engine

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
)

// Input is the outside writer of all that people and other machines may set.
// An entity's version counts its mutations.
const Input = "input"

const configWriter = "config"

// Mutation is a change to one entity from outside the tick. It applies whole
// or not at all, and counts as written in the next tick.
type Mutation struct {
	Writer string // a key of Options.Outside
	Entity Entity
	Rows   []Row // only Component and Value are used
	// Expected, if not nil, is the version that the entity must have.
	Expected *uint64
	// Time is when it arrived, on the tick's clock; its age counts from then.
	Time time.Duration
	// Origin says where it came from, for whoever asks why.
	Origin string
}

// VersionConflict is the error for a mutation that expected another version.
type VersionConflict struct{ Expected, Found uint64 }

func (c VersionConflict) Error() string {
	return fmt.Sprintf("Version conflict: expected %d, found %d", c.Expected, c.Found)
}

// Version counts the mutations that Input has made to an entity.
func (w *World) Version(e Entity) uint64 { return w.versions[e] }

// Mutate applies a mutation and returns the entity's version afterwards.
func (w *World) Mutate(m Mutation) (version uint64, err error) {
	version = w.versions[m.Entity]
	if m.Expected != nil && *m.Expected != version {
		return version, VersionConflict{*m.Expected, version}
	}
	m.Rows, m.Expected = slices.Clone(m.Rows), nil
	for i := range m.Rows {
		m.Rows[i].Entity = m.Entity
	}
	columns, err := w.stageOutside(m.Rows, func(c *column) error {
		if _, outside := w.options.Outside[m.Writer]; !outside || c.writer != m.Writer {
			return fmt.Errorf("%s is not one of the components that %s writes", c.Name, m.Writer)
		}
		return nil
	})
	if err != nil {
		return version, err
	}
	w.applyOutside(columns, Stamp{Tick: w.now.Tick + 1, Time: m.Time})
	if m.Writer == Input {
		version++
		w.versions[m.Entity] = version
	}
	if w.journal != nil {
		w.journal.add(Event{Kind: Mutated, System: m.Writer, Entity: m.Entity, Mutation: &m})
	}
	return version, nil
}

// Set is Mutate for one value of a Go type, at the time of the last tick.
func (w *World) Set(e Entity, value any) error {
	c := w.byType[reflect.TypeOf(value)]
	if c == nil {
		return fmt.Errorf("no system declares a %T: add it to the world's components", value)
	}
	_, err := w.Mutate(Mutation{Writer: c.writer, Entity: e, Rows: []Row{{Component: c.Name, Value: value}}, Time: w.now.Time})
	return err
}

// Seed gives components their starting values, before the first tick. They are
// stamped with tick zero, and can be recalled from the start.
func (w *World) Seed(rows ...Row) error {
	if w.now.Tick > 0 {
		return errors.New("starting values come before the first tick")
	}
	columns, err := w.stageOutside(slices.Clone(rows), func(c *column) error {
		if c.writer == "" {
			return fmt.Errorf("%s has no writer: list it among the constants", c.Name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	w.applyOutside(columns, Stamp{})
	w.end()
	return nil
}

// stageOutside stages all of the rows or none. It gives them full names and
// values of their own.
func (w *World) stageOutside(rows []Row, allowed func(*column) error) (columns []*column, err error) {
	defer func() {
		for i := 0; err != nil && i < len(columns); i++ {
			columns[i].outside.reset()
		}
	}()
	for i, row := range rows {
		c, err := w.column(row.Component)
		if err == nil {
			err = allowed(c)
		}
		if err != nil {
			return columns, err
		}
		if c.outside == nil {
			c.outside = &output{batch: *newBatch(c.table.values.layout), column: c}
		}
		if len(c.outside.ops) == 0 {
			columns = append(columns, c)
		}
		if err := c.outside.addRow(c, row.Entity, row.Value); err != nil {
			return columns, err
		}
		rows[i].Component = c.Name
		if row.Value != nil && reflect.TypeOf(row.Value) != c.Type {
			rows[i].Value = c.outside.values.value(len(c.outside.ops) - 1).Interface()
		}
	}
	return columns, nil
}

func (w *World) applyOutside(columns []*column, stamp Stamp) {
	for _, c := range columns {
		w.commit(c.outside, &stamp)
	}
}
