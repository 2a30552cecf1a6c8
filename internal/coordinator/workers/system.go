package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

// System returns the async system that sends a definition's runs to its worker.
// The error is an engine.Problems. It changes nothing: call Add once the engine
// has taken the system.
func (h *Hub) System(d Definition) (engine.Dynamic, error) {
	system, err := d.declare()
	if err != nil {
		return system, err
	}
	system.Func = func(t engine.Tick, a engine.Access) error {
		// The engine counts the timeout in ticks' time, which stands still when they do.
		ctx, cancel := context.WithTimeoutCause(t.Context(), d.timeout(), fmt.Errorf("no answer within its timeout of %v", d.timeout()))
		defer cancel()
		c, err := h.acquire(ctx, d)
		if err != nil {
			return err
		}
		request, err := encodeRun(d, t, a)
		if err != nil {
			c.release()
			return err
		}
		answer, err := c.exchange(ctx, request, d.timeout())
		if err != nil {
			return err
		}
		if answer.Error != "" {
			return fmt.Errorf("%.2000s", answer.Error)
		}
		if err = applyResult(answer, a); err != nil {
			c.sendRefusal(refused("bad_result", true, err))
		}
		return err
	}
	return system, nil
}

// request is a run message whose closing keys are still to be added.
type request struct {
	json   []byte
	arrays packer
}

func (r *request) raw(text string) { r.json = append(r.json, text...) }

// comma separates the next item from the one before, if there is one.
func (r *request) comma() {
	if last := r.json[len(r.json)-1]; last != '{' && last != '[' {
		r.raw(",")
	}
}

func (r *request) key(name string) {
	r.comma()
	r.json = append(schema.AppendString(r.json, name), ':')
}

func (r *request) entity(e engine.Entity) {
	r.comma()
	r.raw(`{"entity_id":`)
	r.json = schema.AppendString(r.json, string(e))
}

func (r *request) seconds(d time.Duration) {
	r.json = strconv.AppendFloat(r.json, d.Seconds(), 'f', -1, 64)
}

func (r *request) value(key string, v reflect.Value) {
	r.key(key)
	r.json = schema.Of(v.Type()).AppendWith(r.json, v, schema.Exact, r.arrays.add)
}

// tables writes an object of components, each an object of entities.
func (r *request) tables(key string, tables []engine.Table, cell func(t engine.Table, row int)) {
	r.key(key)
	r.raw("{")
	for _, t := range tables {
		r.key(t.Component().Name)
		r.raw("{")
		for row := range t.Len() {
			cell(t, row)
		}
		r.raw("}")
	}
	r.raw("}")
}

func encodeRun(d Definition, t engine.Tick, a engine.Access) (*request, error) {
	var failure error
	resolved, declared := a.Definition(), d.allReads()
	reads := func(names []string) (tables []engine.Table) {
		for _, name := range names {
			table, err := a.Reads(resolved.Reads[slices.Index(declared, name)])
			tables, failure = append(tables, table), cmp.Or(failure, err)
		}
		return tables
	}
	hasAll, resources, others, all := reads(d.HasAll), reads(d.IncludeResources), reads(d.Reads), reads(declared)
	var recalls []engine.Table
	for _, name := range resolved.Recalls {
		table, err := a.Recalls(name)
		recalls, failure = append(recalls, table), cmp.Or(failure, err)
	}
	if failure != nil {
		return nil, failure
	}

	r := &request{json: fmt.Appendf(make([]byte, 0, 1024), `{"type":"run","tick":%d,"timeout_ms":%d,"now":`, t.Number(), d.timeout().Milliseconds())}
	r.seconds(t.Now())
	r.settings(a.Settings())
	r.raw(`,"entities":[`)
	for row := 0; len(hasAll) > 0 && row < hasAll[0].Len(); row++ {
		r.match(hasAll[0].Entity(row), hasAll)
	}
	r.raw(`],"resources":{`)
	for _, table := range resources {
		if row, ok := table.Find(engine.Resources); ok {
			r.value(table.Component().Name, table.Value(row))
		}
	}
	r.raw("}")
	value := func(table engine.Table, row int) { r.value(string(table.Entity(row)), table.Value(row)) }
	r.tables("reads", others, value)
	r.tables("recalls", recalls, value)
	r.tables("ages", all, func(table engine.Table, row int) {
		r.key(string(table.Entity(row)))
		r.seconds(t.Now() - table.Stamp(row).Time)
	})
	r.raw(`,"streams":{`)
	for _, name := range resolved.Streams {
		stream, err := a.Streams(name)
		if err != nil {
			return nil, err
		}
		r.stream(name, stream)
	}
	r.raw("}")
	if r.arrays.full || len(r.json) > maxArrays {
		return nil, fmt.Errorf("what it reads is over the limit of %d MiB for one run: read less, or smaller values", maxArrays>>20)
	}
	return r, nil
}

// match writes an entity if it is in all the tables.
func (r *request) match(e engine.Entity, tables []engine.Table) {
	if slices.ContainsFunc(tables, func(t engine.Table) bool { _, ok := t.Find(e); return !ok }) {
		return
	}
	r.entity(e)
	r.raw(`,"components":{`)
	for _, t := range tables {
		row, _ := t.Find(e)
		r.value(t.Component().Name, t.Value(row))
	}
	r.raw("}}")
}

func (r *request) stream(name string, s engine.Stream) {
	r.key(name)
	r.json = fmt.Appendf(r.json, `{"lost":%d,"values":[`, s.Lost())
	for i := range s.Len() {
		e, v := s.At(i)
		r.entity(e)
		r.value("value", v)
		r.raw("}")
	}
	r.raw("]}")
}

// applyResult stages an answer's writes. After an error the engine lands none.
func applyResult(answer *result, a engine.Access) error {
	if len(answer.Mutations) > maxMutations {
		return fmt.Errorf("an answer may hold %d mutations, not %d", maxMutations, len(answer.Mutations))
	}
	arrays := unpacker{data: answer.arrays}
	options := schema.Options{MaxBytes: maxMessage, Array: arrays.fill}
	staged := 0
	for _, m := range answer.Mutations {
		e := engine.Entity(m.EntityID)
		if e == "" {
			return errors.New("a mutation needs an entity_id")
		}
		for _, name := range slices.Concat(slices.Sorted(maps.Keys(m.SetComponents)), m.RemoveComponents) {
			writer, err := a.Writes(name)
			if err != nil {
				return err
			}
			component := writer.Component()
			staged += int(component.Type.Size())
			if staged > maxArrays {
				return fmt.Errorf("the values of one answer may add up to %d MiB", maxArrays>>20)
			}
			value, set := m.SetComponents[name]
			switch {
			case set && slices.Contains(m.RemoveComponents, name):
				return fmt.Errorf("%s on %.130q is both set and removed: do one", component.Name, e)
			case !set:
				writer.Remove(e)
			default:
				if err := schema.Of(component.Type).Decode(value, writer.Stage(e), options); err != nil {
					return fmt.Errorf("%s on %.130q: %w", component.Name, e, err)
				}
			}
		}
	}
	return nil
}
