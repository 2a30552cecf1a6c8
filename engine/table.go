package engine

import (
	"cmp"
	"slices"
	"time"
	"unsafe"
)

// Stamp says when a value was last written, whether or not that changed it.
type Stamp struct {
	Tick    uint64        `json:"tick"`
	Time    time.Duration `json:"time"`
	Answers uint64        `json:"answers,omitempty"` // for an async or lagged write, the tick whose inputs it was made from
}

type rowInfo struct {
	stamp    Stamp
	revision uint64 // the table's revision when the value last changed
}

// table holds one component for all entities, sorted by entity. Sorting makes
// the order independent of history, and needs no map.
type table struct {
	ids      []Entity
	info     []rowInfo
	values   vec
	revision uint64 // grows whenever something changes
	shape    uint64 // counts batches that added or removed entities

	written []int32 // rows written since the recalled copy was made; complete while shorter than ids
	order   []int32 // scratch for reshape
}

func newTable(l *layout) *table { return &table{values: newVec(l)} }

// identical reports whether two names are the very same string. That is the
// usual way in which they are equal, and needs no call to tell.
func identical(a, b Entity) bool {
	return unsafe.StringData(string(a)) == unsafe.StringData(string(b)) && len(a) == len(b)
}

// isAt is a quick test of whether a row is e's. False proves nothing: call find then.
func (t *table) isAt(row int, e Entity) bool {
	return uint(row) < uint(len(t.ids)) && identical(t.ids[row], e)
}

// find returns e's row, or where it would go. It tries the hint first.
func (t *table) find(e Entity, hint int) (int, bool) {
	if hint < len(t.ids) && t.ids[hint] == e {
		return hint, true
	}
	return t.search(e)
}

func (t *table) search(e Entity) (int, bool) { return slices.BinarySearch(t.ids, e) }

// locate finds the row of the i-th op, and notes it in the op. It tries the row
// after the last op's first, since most systems write their entities in order.
func (t *table) locate(ops []op, i int) (found bool) {
	hint := 0
	if i > 0 {
		hint = ops[i-1].row + 1
	}
	ops[i].row, found = t.find(ops[i].entity, hint)
	return found
}

// noteWritten adds committed ops to the rows that the recalled copy lacks. If
// they changed the shape their rows are wrong, but then catchUp copies all.
func (t *table) noteWritten(ops []op) {
	for _, o := range ops {
		if !o.remove && len(t.written) < len(t.ids) {
			t.written = append(t.written, int32(o.row))
		}
	}
}

// reshape applies the rest of a batch once entities come or go, moving each
// row at most twice however many do.
func (t *table) reshape(b *batch, from int, stamp *Stamp) (changed bool) {
	t.shape++
	order := slices.Grow(t.order[:0], len(b.ops)-from)
	for i := from; i < len(b.ops); i++ {
		order = append(order, int32(i))
	}
	t.order = order
	slices.SortFunc(order, func(i, j int32) int {
		return cmp.Or(cmp.Compare(b.ops[i].entity, b.ops[j].entity), cmp.Compare(i, j))
	})

	// Update rows in place, mark those to remove, and keep the ops that insert.
	l, inserts, firstRemoved := t.values.layout, order[:0], len(t.ids)
	for k, row := 0, -1; k < len(order); {
		entity := b.ops[order[k]].entity
		var found, differs bool
		row, found = t.find(entity, row+1)
		present, value, last := found, unsafe.Pointer(nil), order[k]
		if found {
			value = t.values.at(row)
		}
		for ; k < len(order) && b.ops[order[k]].entity == entity; k++ {
			last = order[k]
			next, remove := b.values.at(int(last)), b.ops[last].remove
			if present == remove || present && !l.equal(value, next) {
				differs, present, value = true, !remove, next
			}
		}
		changed = changed || differs
		switch {
		case found && present:
			t.info[row].stamp = *stamp
			if differs {
				l.move(t.values.at(row), value)
				t.info[row].revision = t.revision + 1
			}
		case found:
			t.info[row].revision, firstRemoved = 0, min(firstRemoved, row)
		case present:
			inserts = append(inserts, last)
		}
	}
	t.compact(firstRemoved)
	t.insert(b, inserts, rowInfo{*stamp, t.revision + 1})
	if changed {
		t.revision++
	}
	return changed
}

// compact drops the rows marked with revision zero.
func (t *table) compact(from int) {
	kept := from
	for row := from; row < len(t.ids); row++ {
		if t.info[row].revision != 0 {
			t.moveRows(kept, row, 1)
			kept++
		}
	}
	t.resize(kept)
}

// insert merges new rows, given in order, from the back.
func (t *table) insert(b *batch, ops []int32, info rowInfo) {
	end := len(t.ids)
	t.resize(end + len(ops))
	for k := len(ops) - 1; k >= 0; k-- {
		entity := b.ops[ops[k]].entity
		at, _ := slices.BinarySearch(t.ids[:end], entity)
		t.moveRows(at+k+1, at, end-at)
		t.ids[at+k], t.info[at+k] = entity, info
		t.values.copyFrom(at+k, &b.values, int(ops[k]), 1)
		end = at
	}
}

func (t *table) moveRows(to, from, n int) {
	copy(t.ids[to:to+n], t.ids[from:])
	copy(t.info[to:to+n], t.info[from:])
	t.values.copyFrom(to, &t.values, from, n)
}

func (t *table) resize(n int) {
	t.values.release(n, len(t.ids))
	t.values.reserve(n)
	more := max(n-len(t.ids), 0)
	t.ids, t.info = slices.Grow(t.ids, more)[:n], slices.Grow(t.info, more)[:n]
}

func (t *table) clear() {
	t.resize(0)
	t.shape++
	t.revision++
}

// copyFrom makes t equal to src, of which it is empty or an earlier copy.
func (t *table) copyFrom(src *table) {
	if t.shape != src.shape {
		t.resize(len(src.ids))
		copy(t.ids, src.ids)
	}
	copy(t.info, src.info)
	t.values.copyFrom(0, &src.values, 0, len(src.ids))
	t.shape, t.revision = src.shape, src.revision
}

// catchUp is copyFrom for a source that notes its written rows.
func (t *table) catchUp(src *table) {
	if t.shape != src.shape || len(src.written) >= len(src.ids) {
		t.copyFrom(src)
	} else {
		for _, row := range src.written {
			t.info[row] = src.info[row]
			t.values.copyFrom(int(row), &src.values, int(row), 1)
		}
		t.revision = src.revision
	}
	src.written = src.written[:0]
}
