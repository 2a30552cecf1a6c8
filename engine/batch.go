package engine

import (
	"fmt"
	"unsafe"
)

// batch is the writes of one run to one component, in order.
type batch struct {
	ops    []op
	values vec                           // one for each op; that of a removal is unused
	move   func(dst, src unsafe.Pointer) // copies one value

	// firstSet is the entity that the first op sets, or "" if that op is a
	// removal. Like the ops themselves, it is still there after a reset.
	firstSet Entity
}

type op struct {
	entity Entity
	remove bool
	row    int // the row that it was written to; before the commit, that of the previous run's op at this index
}

func newBatch(l *layout) *batch { return &batch{values: newVec(l), move: l.move} }

// add appends an op, for which there must be room, and returns where its value goes.
func (b *batch) add(e Entity, remove bool) unsafe.Pointer {
	n := len(b.ops)
	b.ops = b.ops[:n+1]
	b.ops[n].entity, b.ops[n].remove = e, remove
	if n == 0 {
		b.firstSet = e
		if remove {
			b.firstSet = ""
		}
	}
	return b.values.at(n)
}

func (b *batch) reserve(n int) {
	if n > b.values.cap {
		b.values.grow(n)
		b.ops = append(make([]op, 0, b.values.cap), b.ops...)
	}
}

func (b *batch) reset() {
	b.values.release(0, len(b.ops))
	b.ops = b.ops[:0]
}

// addRow appends a write to a batch of column c.
func (b *batch) addRow(c *column, e Entity, value any) error {
	if len(e) == 0 || len(e) > maxEntityLength {
		return fmt.Errorf("an entity's name must be 1 to %d bytes long, not %d", maxEntityLength, len(e))
	}
	n := len(b.ops)
	b.reserve(n + 1)
	if value != nil {
		v, err := c.accept(value)
		if err != nil {
			return err
		}
		b.values.value(n).Set(v)
	}
	b.add(e, value == nil)
	return nil
}
