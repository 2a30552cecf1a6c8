package engine

import (
	"fmt"
	"iter"
	"reflect"
	"time"
	"unsafe"
)

// Reads declares that a system reads this tick's values of T: T's writer runs
// first, and a change in T runs the system. With the tag `engine:"optional"`,
// T may have no writer, and is then empty.
//
// Like every handle, it works only inside its own system's Run, on one
// goroutine at a time.
type Reads[T any] struct{ view[T] }

// Recalls declares that a system reads T as it was at the end of the last
// tick. It adds no ordering, so a system may recall what it writes.
type Recalls[T any] struct{ view[T] }

// Streams declares that a system reads every value of T written since it last
// ran. It keeps the newest 256, or as many as the tag `engine:"depth=N"` says.
type Streams[T any] struct{ in *input }

// Writes declares that a system is the one writer of T, on all entities. Its
// writes land together when Run returns nil; until then nobody sees them.
type Writes[T any] struct{ out *output }

// Uses declares that an async system calls a service, which is given when the
// robot is assembled.
type Uses[T any] struct{ service T }

type view[T any] struct{ in *input }

// input is a read, a recall or a stream, bound to its storage.
type input struct {
	table  *table
	hint   int // the row found last
	node   *node
	column *column
	queue  *queue // what the run sees of a stream
	inbox  *queue // where the stream's writer puts values; the same, unless the system runs off the tick
	join   joinCache
}

// output stages one system's writes to one component.
type output struct {
	batch
	node   *node
	column *column
	source *source // nil for writes from outside the tick
	next   *output // of the same system
}

const (
	maxWrites = 1 << 20 // to one component in one run
	unbound   = "engine: this handle is not a field of the running system"
)

// find returns an entity's row. Asking for the same entity again, or for the
// next in order, needs no search.
func (in *input) find(e Entity) (row int, found bool) {
	if in == nil {
		panic(unbound)
	}
	if in.hint < len(in.table.ids) && in.table.ids[in.hint] == e {
		return in.hint, true
	}
	in.hint, found = in.table.find(e, in.hint+1)
	return in.hint, found
}

// Get returns an entity's value, and whether it has one.
func (v view[T]) Get(e Entity) (T, bool) {
	value, ok := v.in.get(e, (*input).lookUp)
	return *(*T)(value), ok
}

// get returns where an entity's value is, or else a zero value. Most of a
// robot's components are on one entity, so it tries the first row.
//
// The general case comes as a parameter here and in set, because only then does
// the compiler inline Get and Set into a system.
func (in *input) get(e Entity, lookUp func(*input, Entity) (unsafe.Pointer, bool)) (unsafe.Pointer, bool) {
	if in != nil && len(in.table.ids) > 0 && in.table.ids[0] == e {
		return in.table.values.data, true
	}
	return lookUp(in, e)
}

func (in *input) lookUp(e Entity) (unsafe.Pointer, bool) {
	if row, found := in.find(e); found {
		return in.table.values.at(row), true
	}
	return in.table.values.layout.zero, false
}

// All visits the entities that hold the component.
func (v view[T]) All() iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		ids := v.in.table.ids
		values := unsafe.Slice((*T)(v.in.table.values.data), len(ids))
		for i, e := range ids {
			if !yield(e, values[i]) {
				return
			}
		}
	}
}

// Len counts the entities that hold the component.
func (v view[T]) Len() int { return len(v.in.table.ids) }

// Stamp says when an entity's value was last written.
func (v view[T]) Stamp(e Entity) (Stamp, bool) {
	if row, found := v.in.find(e); found {
		return v.in.table.info[row].stamp, true
	}
	return Stamp{}, false
}

// Age says how long ago an entity's value was last written. Writing an equal
// value counts, which is how a dead-man timeout works.
func (v view[T]) Age(e Entity) (time.Duration, bool) {
	stamp, ok := v.Stamp(e)
	return v.in.node.when.Time - stamp.Time, ok
}

// Fresh reports whether an entity's value was written in this tick.
func (v view[T]) Fresh(e Entity) bool {
	stamp, ok := v.Stamp(e)
	return ok && stamp.Tick == v.in.node.when.Tick
}

// All visits the values in the order in which they were written.
func (s Streams[T]) All() iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		q := s.in.queue
		for i := range q.count {
			if at := q.slot(i); !yield(q.ids[at], *(*T)(q.values.at(at))) {
				return
			}
		}
	}
}

// Len counts the values that All visits.
func (s Streams[T]) Len() int { return s.in.queue.count }

// Lost counts the older values that did not fit, since the system last ran.
func (s Streams[T]) Lost() uint64 { return s.in.queue.lost }

// Set gives an entity a value, and creates the entity if need be.
func (w Writes[T]) Set(e Entity, value T) { *(*T)(w.out.set(e, (*output).stage)) = value }

// Remove takes the component from an entity, if it has it.
func (w Writes[T]) Remove(e Entity) { w.out.stage(e, true) }

// Get returns the service.
func (u Uses[T]) Get() T { return u.service }

// set returns where to store a new value for an entity. The address is good until the next
// write. If a run's first write is to the same entity as the previous run's, which is
// usual, that op is reused and needs no checks.
func (o *output) set(e Entity, stage func(*output, Entity, bool) unsafe.Pointer) unsafe.Pointer {
	if o != nil && len(o.ops) == 0 && e == o.firstSet && e != "" && o.node.active {
		o.ops = o.ops[:1]
		return o.values.data
	}
	return stage(o, e, false)
}

// stage adds a write to the batch and returns where its value goes.
func (o *output) stage(e Entity, remove bool) unsafe.Pointer {
	if o == nil || len(o.ops) >= o.values.cap || !o.node.active || len(e) == 0 || len(e) > maxEntityLength {
		o.prepare(e)
	}
	return o.add(e, remove)
}

// prepare makes room for a write, or fails the run in a way that recovering
// from the panic does not undo.
func (o *output) prepare(e Entity) {
	switch {
	case o == nil, !o.node.active:
		panic(unbound)
	case len(e) == 0 || len(e) > maxEntityLength:
		panic(o.node.markFailed(fmt.Errorf("an entity's name must be 1 to %d bytes long, not %d", maxEntityLength, len(e))))
	case len(o.ops) >= maxWrites:
		panic(o.node.markFailed(fmt.Errorf("more than %d writes to %s in one run", maxWrites, o.column.Name)))
	}
	o.reserve(len(o.ops) + 1)
}

// handle is a field of a system that the engine fills in.
type handle interface {
	declare(d *declarer, field fieldTag)
}

func (r *Reads[T]) declare(d *declarer, f fieldTag) {
	r.in = d.input(&d.node.reads, &d.node.def.Reads, reflect.TypeFor[T](), f)
}

func (r *Recalls[T]) declare(d *declarer, f fieldTag) {
	r.in = d.input(&d.node.recalls, &d.node.def.Recalls, reflect.TypeFor[T](), f)
}

func (s *Streams[T]) declare(d *declarer, f fieldTag) {
	s.in = d.input(&d.node.streams, &d.node.def.Streams, reflect.TypeFor[T](), f)
}

func (w *Writes[T]) declare(d *declarer, _ fieldTag) {
	w.out = d.output(reflect.TypeFor[T]())
	w.out.move = func(dst, src unsafe.Pointer) { *(*T)(dst) = *(*T)(src) } // quicker than the layout's
}

func (u *Uses[T]) declare(d *declarer, _ fieldTag) {
	u.service, _ = d.service(reflect.TypeFor[T]()).(T)
}
