package engine_test

import (
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
)

// This file adds systems with typed handles to the property test's graphs. A
// handle finds its component by type, so these systems are a fixed chain.

type (
	typedInput  textFields
	typedNumber numberFields
	typedPadded paddedFields
	typedText   textFields
	typedList   listFields
)

var typedComponents = map[string]reflect.Type{
	inputName:      reflect.TypeFor[typedInput](),
	"number/typed": reflect.TypeFor[typedNumber](),
	"padded/typed": reflect.TypeFor[typedPadded](),
	"text/typed":   reflect.TypeFor[typedText](),
	"list/typed":   reflect.TypeFor[typedList](),
}

var typedSystems = map[string]func(engine.Definition) engine.System{
	"typed0": newTyped[typedInput, typedInput, typedList, typedNumber],
	"typed1": newTyped[typedNumber, typedInput, typedText, typedText],
	"typed2": newTyped[typedText, typedNumber, typedPadded, typedList],
	"typed3": newTyped[typedList, typedText, typedNumber, typedPadded],
}

const typedDepth = 3

// withTypedSystems adds the chain, with random schedules, and a system that reads its end.
func withTypedSystems(r *rand.Rand, definitions []engine.Definition, components []string) ([]engine.Definition, []string) {
	for _, link := range [][5]string{
		{"typed0", inputName, inputName, "list/typed", "number/typed"},
		{"typed1", "number/typed", inputName, "text/typed", "text/typed"},
		{"typed2", "text/typed", "number/typed", "padded/typed", "list/typed"},
		{"typed3", "list/typed", "text/typed", "number/typed", "padded/typed"},
	} {
		d := engine.Definition{
			Name: link[0], Reads: link[1:2], Streams: link[2:3], Recalls: link[3:4], Writes: link[4:5],
			Depths: map[string]int{link[2]: typedDepth},
		}
		d.Priority, d.Async = r.IntN(3), r.IntN(8) == 0
		if r.IntN(2) == 0 {
			d.On = []string{engine.Clock}
		}
		definitions, components = append(definitions, d), append(components, d.Writes...)
	}
	end := engine.Definition{Name: "end", Reads: []string{"padded/typed"}, Writes: []string{"number/end"}}
	return append(definitions, end), append(components, end.Writes...)
}

type typed[Read, Streamed, Recalled, Written any] struct {
	Reads      engine.Reads[Read]
	Streams    engine.Streams[Streamed] `engine:"depth=3"`
	Recalls    engine.Recalls[Recalled]
	Writes     engine.Writes[Written]
	definition *engine.Definition
}

func newTyped[Read, Streamed, Recalled, Written any](d engine.Definition) engine.System {
	return &typed[Read, Streamed, Recalled, Written]{definition: &d}
}

func (s *typed[_, _, _, _]) Schedule() engine.Schedule { return s.definition.Schedule }

func (s *typed[Read, _, Recalled, Written]) Run(t engine.Tick) error {
	d := s.definition
	in := seen{
		tick: t.Number(), elapsed: t.Elapsed(), lost: s.Streams.Lost(),
		reads:   values{d.Reads[0]: cellsOf[Read](s.Reads)},
		recalls: values{d.Recalls[0]: cellsOf[Recalled](s.Recalls)},
	}
	for e, v := range s.Streams.All() {
		in.streams = append(in.streams, write{component: d.Streams[0], entity: e, value: textOf(v)})
	}
	writes, fate := compute(*d, in)
	for _, w := range writes {
		if w.remove {
			s.Writes.Remove(w.entity)
		} else {
			s.Writes.Set(w.entity, valueFor(w).(Written))
		}
	}
	return meet(fate)
}

type readHandle[T any] interface {
	Get(engine.Entity) (T, bool)
	Stamp(engine.Entity) (engine.Stamp, bool)
	All() iter.Seq2[engine.Entity, T]
	Len() int
}

// cellsOf reads a handle in every way. If they disagree it panics, and so loses
// writes that the reference makes.
func cellsOf[T any](h readHandle[T]) map[engine.Entity]cell {
	cells := map[engine.Entity]cell{}
	for e, v := range h.All() {
		stamp, _ := h.Stamp(e)
		cells[e] = cell{textOf(v), stamp.Tick}
	}
	for _, e := range slices.Concat(someEntities, []engine.Entity{"", "self", "a"}) {
		want, present := cells[e]
		if !present {
			want.value = textOf(*new(T))
		}
		if v, ok := h.Get(e); ok != present || textOf(v) != want.value || h.Len() != len(cells) {
			panic("Get and All disagree")
		}
	}
	return cells
}
