package behavior

import (
	"math"
	"reflect"
	"time"
	"unsafe"
)

// fault is a reason for an instance to fail. Each is made at compile time, so failing allocates nothing.
type fault struct {
	message string
	missing bool // a value is absent, so ?? may give a default
}

var tooManySteps = &fault{message: "the rule ran too many nodes in one tick: loop over fewer entities, or nest fewer loops"}

// tick is what all instances share. It does not change while they run.
type tick struct {
	program     *Program
	now         time.Duration
	elapsed, dt float64
	columns     []column
	queries     [][]string
	variables   []value
}

// frame is the state of the running instance. Compiled code can reach nothing else.
type frame struct {
	tick
	self    string
	lets    []value
	locals  []local
	scratch value

	node  int    // the one that is running
	ran   []bool // by node; nil unless tracing
	steps int    // how many more nodes may run

	fault     *fault // the first; nil while all is well
	faultNode int
	about     string // the entity that the fault concerns

	hints      []int // by slot, the row last found
	pools      []pool
	lists      map[*list]*listRoom
	operations []operation
}

// local is one of the running instance's locals. Reads see now, and writes go to next.
type local struct {
	now, next value
	row, hint int
}

type operationKind uint8

const (
	opSetComponent operationKind = iota // index is the slot
	opSetVariable                       // index is the variable's
	opAddVariable
	opSpawn
	opSetOnSpawned // index is the slot, on the entity of the last opSpawn
	opDespawn
	opSave
)

// operation is something that a body asked for. Those of instances that succeed become effects.
type operation struct {
	kind   operationKind
	node   int
	index  int
	entity string
	cell   *cell
}

// cell is room for one value of a component.
type cell struct {
	value   reflect.Value
	pointer unsafe.Pointer
}

// pool keeps one slot's cells from tick to tick.
type pool struct {
	cells []cell
	used  int
}

// take returns a cell that is the caller's until the next tick. It holds an old value.
func (f *frame) take(slot int) *cell {
	p := &f.pools[slot]
	if p.used == len(p.cells) {
		p.grow(f.program.slots[slot].Type)
	}
	p.used++
	return &p.cells[p.used-1]
}

// grow adds cells whose values lie side by side. Cells never change, so earlier pointers to them stay good.
func (p *pool) grow(t reflect.Type) {
	n := min(max(1, len(p.cells)), bucketSize)
	values := reflect.MakeSlice(reflect.SliceOf(t), n, n)
	for i := range n {
		p.cells = append(p.cells, cell{values.Index(i), values.Index(i).Addr().UnsafePointer()})
	}
}

// cellWith returns a cell that contains a value of one of the machine's own components.
func cellWith[T any](f *frame, slot int, v T) *cell {
	c := f.take(slot)
	*(*T)(c.pointer) = v
	return c
}

func (f *frame) emit(op operation) {
	op.node = f.node
	f.steps--
	f.operations = append(f.operations, op)
}

// enter starts a node, and reports whether it may run.
func (f *frame) enter(node int) bool {
	if f.fault != nil {
		return false
	}
	f.node = node
	if f.ran != nil {
		f.ran[node] = true
	}
	f.steps--
	if f.steps < 0 {
		f.fail(tooManySteps)
	}
	return f.fault == nil
}

func (f *frame) fail(why *fault) { f.failAbout(why, "") }

func (f *frame) failAbout(why *fault, entity string) {
	if f.fault == nil {
		f.fault, f.faultNode, f.about = why, f.node, entity
	}
}

// find returns an entity's row in a slot, or -1.
func (f *frame) find(slot int, entity string) int {
	entities, hint := f.columns[slot].entities, &f.hints[slot]
	for i := *hint; i < min(*hint+2, len(entities)); i++ {
		if len(entities[i]) == len(entity) && unsafe.StringData(entities[i]) == unsafe.StringData(entity) {
			*hint = i // the very string that the scope or a query took from this column
			return i
		}
	}
	if i, found := search(entities, "", entity, hint); found {
		return i
	}
	return -1
}

// alive reports whether an entity always exists, was spawned, or holds a component that the program uses.
func (f *frame) alive(entity string) bool {
	for slot := slotSpawned; slot < len(f.columns); slot++ {
		if f.find(slot, entity) >= 0 {
			return true
		}
	}
	return f.program.entities[entity]
}

func (f *frame) inRange(v int64, ok bool) int64 {
	if !ok {
		f.fail(overflow)
	}
	return v
}

// whole converts a float that has no fraction.
func (f *frame) whole(x float64) int64 {
	if x < -(1<<63) || x >= 1<<63 {
		f.fail(overflow)
		return 0
	}
	return int64(x)
}

// finite fails the instance if a float is NaN or infinite. Every computed float goes
// through it, so no other code has to check.
func (f *frame) finite(x float64) float64 {
	if isFinite(x) {
		return x
	}
	return f.notFinite(x)
}

func (f *frame) notFinite(x float64) float64 {
	if math.IsNaN(x) {
		f.fail(undefined)
	}
	f.fail(overflow)
	return 0
}

func (f *frame) finiteVec(v vec3) vec3 { return vec3{f.finite(v.X), f.finite(v.Y), f.finite(v.Z)} }
