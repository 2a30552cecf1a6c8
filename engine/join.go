package engine

import (
	"iter"
	"slices"
	"unsafe"
)

// Pair is one entity's values of two components, during a Join.
type Pair[A, B any] struct {
	a *A
	b *B
}

// Values returns them both.
func (p Pair[A, B]) Values() (A, B) { return *p.a, *p.b }

// Join visits the entities that hold both components. For a third, call its Get
// inside the loop, which is quick for entities asked for in order.
func Join[A, B any](a Reads[A], b Reads[B]) iter.Seq2[Entity, Pair[A, B]] {
	return func(yield func(Entity, Pair[A, B]) bool) {
		ta, tb := a.in.table, b.in.table
		as, bs := unsafe.Slice((*A)(ta.values.data), len(ta.ids)), unsafe.Slice((*B)(tb.values.data), len(tb.ids))
		ids := ta.ids[:len(as)]
		for _, r := range a.in.join.rows(ta, tb) {
			if !yield(ids[r.a], Pair[A, B]{&as[r.a], &bs[r.b]}) {
				return
			}
		}
	}
}

// joinCache remembers which rows match, for each table that a read has been
// joined with, until entities come or go.
type joinCache []joined

type joined struct {
	with           *table
	shapeA, shapeB uint64
	rows           []rowPair
}

type rowPair struct{ a, b uint32 }

func (c *joinCache) rows(a, b *table) []rowPair {
	var j *joined
	for i := range *c {
		if (*c)[i].with == b {
			j = &(*c)[i]
		}
	}
	if j == nil {
		*c = append(*c, joined{with: b})
		j = &(*c)[len(*c)-1]
	}
	if j.shapeA == a.shape && j.shapeB == b.shape {
		return j.rows
	}
	j.shapeA, j.shapeB, j.rows = a.shape, b.shape, slices.Grow(j.rows[:0], min(len(a.ids), len(b.ids)))
	for x, y := 0, 0; x < len(a.ids) && y < len(b.ids); {
		switch {
		case a.ids[x] == b.ids[y]:
			j.rows = append(j.rows, rowPair{uint32(x), uint32(y)})
			x, y = x+1, y+1
		case a.ids[x] < b.ids[y]:
			x++
		default:
			y++
		}
	}
	return j.rows
}
