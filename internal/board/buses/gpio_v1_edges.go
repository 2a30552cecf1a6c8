package buses

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
)

const (
	v1EventSize   = 16 // a 64-bit stamp, a 32-bit direction and padding
	v1RisingEvent = 1
	v1KernelQueue = 16 // edges for each line; the kernel drops those that come after
	// mostRounds bounds one collection, for lines that never fall quiet.
	mostRounds = 8
	// dateStep is the least change of the date that is told from the noise of reading two clocks.
	dateStep = 100 * time.Microsecond
)

// v1EdgeQueue gives version 1 what the kernel does for version 2: one long queue
// in order of time, word of lost edges, and stamps that setting the date leaves alone.
type v1EdgeQueue struct {
	calls     gpioCalls
	alternate bool          // both directions are watched, so two alike have lost one between them
	arrived   chan struct{} // there may be something new to read

	mu         sync.Mutex
	lines      []v1WatchedLine
	queue      []drivers.Edge
	dateOffset time.Duration // the date, less the monotonic clock
	buffer     [v1KernelQueue * v1EventSize]byte
	err        error
}

type v1WatchedLine struct {
	descriptor
	lastDirection uint32
	overflowed    bool
}

// watchV1Edges has a goroutine for each line empty the kernel's short queues, until the lines are closed.
func watchV1Edges(calls gpioCalls, lines []descriptor, alternate bool) *v1EdgeQueue {
	q := &v1EdgeQueue{calls: calls, alternate: alternate, arrived: make(chan struct{}, 1)}
	q.followDate()
	for _, d := range lines {
		q.lines = append(q.lines, v1WatchedLine{descriptor: d})
	}
	for _, d := range lines {
		go func() {
			defer q.notify()
			d.whenReadable(func() (done bool) {
				defer q.notify()
				q.mu.Lock()
				defer q.mu.Unlock()
				q.collect()
				return q.err != nil
			})
		}()
	}
	return q
}

func (q *v1EdgeQueue) notify() {
	select {
	case q.arrived <- struct{}{}:
	default:
	}
}

func (q *v1EdgeQueue) Read(into []drivers.Edge, timeout time.Duration) (int, error) {
	for began := time.Now(); len(into) > 0; {
		left := timeout - time.Since(began)
		if n, err := q.take(into); n > 0 || err != nil || left <= 0 {
			return n, err
		}
		select {
		case <-q.arrived:
		case <-time.After(left):
		}
	}
	return 0, nil
}

func (q *v1EdgeQueue) take(into []drivers.Edge) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.collect(); q.err != nil {
		return 0, q.err
	}
	n := copy(into, q.queue)
	q.queue = slices.Delete(q.queue, 0, n)
	return n, nil
}

// collect goes round the lines until all are empty, or an edge on one could be
// handed out before an earlier edge on another. It needs the lock.
func (q *v1EdgeQueue) collect() {
	start := len(q.queue)
	dateWasSet := q.followDate()
	for round, before := 0, -1; round < mostRounds && len(q.queue) != before && q.err == nil; round++ {
		before = len(q.queue)
		for pin := range q.lines {
			q.err = cmp.Or(q.err, q.collectLine(pin, dateWasSet))
		}
	}
	if !dateWasSet {
		slices.SortStableFunc(q.queue[start:], func(a, b drivers.Edge) int { return cmp.Compare(a.At, b.At) })
	}
	if excess := len(q.queue) - drivers.EdgeQueue; excess > 0 {
		q.queue = slices.Delete(q.queue, 0, excess)
		q.queue[0].Lost = true
	}
}

func (q *v1EdgeQueue) collectLine(pin int, dateWasSet bool) error {
	l := &q.lines[pin]
	size, err := l.read(q.buffer[:], 0)
	if size == 0 {
		return err
	}
	now := q.calls.clock(unix.CLOCK_MONOTONIC)
	for event := range slices.Chunk(q.buffer[:size-size%v1EventSize], v1EventSize) {
		at, direction := time.Duration(binary.NativeEndian.Uint64(event)), binary.NativeEndian.Uint32(event[8:])
		lost := l.overflowed || q.alternate && direction == l.lastDirection
		// Before Linux 5.7 a stamp is the date. If that has just been set, there is no knowing which date.
		if undated := at - q.dateOffset; (undated - now).Abs() < (at - now).Abs() {
			at = undated
		}
		if dateWasSet {
			at, lost = now, true
		}
		q.queue = append(q.queue, drivers.Edge{Pin: pin, Rising: direction == v1RisingEvent, At: at, Lost: lost})
		l.lastDirection, l.overflowed = direction, false
	}
	l.overflowed = size == len(q.buffer)
	return err
}

// followDate keeps dateOffset, and reports whether the date has been set since the last call.
func (q *v1EdgeQueue) followDate() (wasSet bool) {
	for range mostRounds {
		before := q.calls.clock(unix.CLOCK_MONOTONIC)
		offset := q.calls.clock(unix.CLOCK_REALTIME) - before
		if q.calls.clock(unix.CLOCK_MONOTONIC)-before > dateStep/2 {
			continue // this thread was held up between the two clocks
		}
		if wasSet = (offset - q.dateOffset).Abs() > dateStep; wasSet {
			q.dateOffset = offset
		}
		break
	}
	return wasSet
}
