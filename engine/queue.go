package engine

const (
	defaultDepth = 256
	maxDepth     = 1 << 16
)

// queue holds the values that one reader has not yet seen. When it is full, the oldest is
// dropped and counted as lost.
type queue struct {
	ids    []Entity
	values vec
	first  int
	count  int
	lost   uint64
}

func newQueue(l *layout, depth int) *queue {
	q := &queue{ids: make([]Entity, depth), values: newVec(l)}
	q.values.reserve(depth)
	return q
}

// slot is where the i-th oldest value is.
func (q *queue) slot(i int) int {
	i += q.first
	if i >= len(q.ids) {
		return i - len(q.ids)
	}
	return i
}

func (q *queue) push(b *batch) {
	for i, o := range b.ops {
		if o.remove {
			continue
		}
		at := q.slot(q.count)
		if q.count == len(q.ids) {
			q.first = q.slot(1)
			q.lost++
		} else {
			q.count++
		}
		q.ids[at] = o.entity
		q.values.layout.move(q.values.at(at), b.values.at(i))
	}
}

func (q *queue) reset() {
	q.values.release(0, q.count) // first is zero unless the queue is full
	q.first, q.count, q.lost = 0, 0, 0
}
