package engine

import (
	"iter"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// Journal collects everything that happens to a world, at the cost of a copy
// for each write, so that another goroutine can encode it later. It grows until
// the host swaps it for another, and allocates nothing once it has been reused.
// The zero value is empty.
type Journal struct {
	// log has one entry for each event: a head word, and then the words that
	// its kind says. Filling one array is much quicker than filling several.
	log     []uint64
	count   int
	targets []target
	events  []Event         // those that are neither steps nor writes
	columns []journalColumn // by the column's slot

	valueRoom int // bytes that the columns have for values
	referred  int // bytes that the events refer to
}

// A head word has the entry's kind in its low bits, and a number above them.
const (
	plainEntry   = iota // an index into targets; then a value that holds no pointer
	pointerEntry        // an index into targets; then the value's row in its journalColumn
	removalEntry        // an index into targets
	stepEntry           // 1 if the tick is idle; then the tick and the time
	eventEntry          // an index into events

	kindBits = 3
)

func head(kind uint64, number int) uint64 { return uint64(number)<<kindBits | kind }

// source is the system and component of a write. It never changes.
type source struct {
	system    string
	component Component
	slot      int
}

// target is what a write went to.
type target struct {
	source *source
	entity Entity
}

// journalColumn is what a journal keeps for one component.
type journalColumn struct {
	last      target // of the latest write, which the next often shares
	lastIndex int    // its place in targets

	// Values with strings or slices are kept here and not in the log, where the
	// garbage collector would not see them.
	values vec
	used   int
}

// SwapJournal makes the world write to next, which may be nil, and returns the
// journal that it wrote to until now. A journal serves one world only.
func (w *World) SwapJournal(next *Journal) *Journal {
	full := w.journal
	w.journal = next
	return full
}

// Len counts the events.
func (j *Journal) Len() int { return j.count }

// Reset empties the journal. It keeps its own memory, and lets go of all that
// the events referred to.
func (j *Journal) Reset() {
	for i := range j.columns {
		c := &j.columns[i]
		for row := range c.used {
			c.values.value(row).SetZero()
		}
		c.last, c.used = target{}, 0
	}
	clear(j.targets)
	clear(j.events)
	j.log, j.targets, j.events = j.log[:0], j.targets[:0], j.events[:0]
	j.count, j.referred = 0, 0
}

// All visits the events in order. The Event is reused from one to the next.
func (j *Journal) All() iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		var event Event
		for rest := j.log; len(rest) > 0; {
			rest = j.decode(rest, &event)
			if !yield(&event) {
				return
			}
		}
	}
}

// decode reads the first entry of a log, and returns the entries after it.
func (j *Journal) decode(log []uint64, event *Event) (rest []uint64) {
	kind, number := log[0]&(1<<kindBits-1), log[0]>>kindBits
	switch kind {
	case stepEntry:
		*event = Event{Kind: Stepped, Idle: number == 1, Tick: log[1], Time: time.Duration(log[2])}
		return log[3:]
	case eventEntry:
		*event = j.events[number]
		return log[1:]
	}
	t := j.targets[number]
	values := &j.columns[t.source.slot].values
	*event = Event{Kind: Wrote, System: t.source.system, Component: t.source.component, Entity: t.entity}
	switch kind {
	case pointerEntry:
		event.Value = values.value(int(log[1]))
		return log[2:]
	case plainEntry:
		event.Value = reflect.NewAt(values.layout.typ, unsafe.Pointer(&log[1])).Elem()
		return log[1+values.layout.words:]
	}
	return log[1:]
}

func (j *Journal) step(now Stamp, idle bool) {
	number := 0
	if idle {
		number = 1
	}
	j.log = append(j.log, head(stepEntry, number), now.Tick, uint64(now.Time))
	j.count++
}

func (j *Journal) add(e Event) {
	j.log = append(j.log, head(eventEntry, len(j.events)))
	j.events = append(j.events, e)
	j.referred += referredSize(reflect.ValueOf(&j.events[len(j.events)-1]).Elem())
	j.count++
}

// write copies a run's writes to one component, before they are committed.
func (j *Journal) write(out *output) {
	for out.source.slot >= len(j.columns) {
		j.columns = append(j.columns, journalColumn{})
	}
	c := &j.columns[out.source.slot]
	j.count += len(out.ops)
	for i := range out.ops {
		o := &out.ops[i]
		if c.last.source != out.source || !identical(c.last.entity, o.entity) {
			j.addTarget(c, out, o.entity)
		}
		switch l := out.values.layout; {
		case o.remove:
			j.log = append(j.log, head(removalEntry, c.lastIndex))
		case l.hasPointers():
			j.writeWithPointers(c, out, i)
		default:
			at := len(j.log)
			j.log = slices.Grow(j.log, 1+l.words)[:at+1+l.words]
			j.log[at] = head(plainEntry, c.lastIndex)
			out.move(unsafe.Pointer(&j.log[at+1]), out.values.at(i))
		}
	}
}

func (j *Journal) addTarget(c *journalColumn, out *output, e Entity) {
	if c.values.layout == nil {
		c.values = newVec(out.values.layout)
	}
	c.last, c.lastIndex = target{out.source, e}, len(j.targets)
	j.targets = append(j.targets, c.last)
	j.referred += len(e)
}

func (j *Journal) writeWithPointers(c *journalColumn, out *output, i int) {
	before := c.values.cap
	c.values.reserve(c.used + 1)
	j.valueRoom += (c.values.cap - before) * int(c.values.size)

	if t := &out.column.table; t.locate(out.ops, i) {
		j.referred += newlyReferredSize(out.values.value(i), t.values.value(out.ops[i].row))
	} else {
		j.referred += referredSize(out.values.value(i))
	}

	out.move(c.values.at(c.used), out.values.at(i))
	j.log = append(j.log, head(pointerEntry, c.lastIndex), uint64(c.used))
	c.used++
}
