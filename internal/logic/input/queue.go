package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

// Limits on a Queue.
const (
	Capacity       = 1024 // mutations between two ticks, apart from halts and releases
	MaxEntities    = 1024 // different entities ever set by engine.Input, whose versions the world keeps
	DefaultMaxWait = 500 * time.Millisecond

	// stopCapacity is for halts and releases. It is well within a stream's
	// depth, so the guard sees every one.
	stopCapacity = 64
)

// Why a mutation that was valid is not applied.
var (
	ErrFull       = errors.New("too much input at once: send less often")
	errSuperseded = errors.New("too much input at once, and a newer value took this one's place: send less often")
	ErrStale      = errors.New("the robot was held up, and this waited too long to be applied: send it again")
	ErrClosed     = errors.New("the robot is shutting down")
)

// Options configure a Queue.
type Options struct {
	Inputs []Input
	// Commands names the components that ask for motion, beside the stock ones. A queue Beside another takes that one's.
	Commands []string
	// Requests names the components of safety.requests, and is taken likewise.
	Requests []string
	// Now is the tick's clock. Any goroutine may call it.
	Now func() time.Duration
	// MaxWait is how long anything but a halt may wait for a tick; it should be
	// several ticks. Zero means DefaultMaxWait.
	MaxWait time.Duration
	// Beside, if set, is the robot's main queue, whose stops hold for this one too.
	Beside *Queue
	// Writer is engine.Input unless given.
	Writer string
	// Wake, if set, is called when something has been queued. It must not block.
	Wake func()
	// OnStop, if set, is called when a stop has been queued. It must not block.
	OnStop func()
}

// Result is what became of a mutation.
type Result struct {
	Version uint64 // the entity's, afterwards
	Err     error
}

// Queue holds mutations until the next tick, in their order of arrival. Any
// goroutine may add to it.
type Queue struct {
	options Options
	names   []string // of options.Inputs, in their order
	filled  atomic.Bool
	spare   []*entry // Apply's
	history *history

	requested requestedStops // Apply's

	mu       sync.Mutex
	entries  []*entry
	stops    int         // the entries that halt or release
	values   map[key]int // how many replaceable entries each key has
	entities map[engine.Entity]bool
	closed   bool
	lostHalt bool // one was still queued at Close
}

type key struct {
	entity    engine.Entity
	component string
}

type entry struct {
	engine.Mutation
	Source
	done   func(Result)
	queued time.Duration
	halts  []engine.Row // those of its rows that are obeyed whatever becomes of the others
	key    key          // zero unless a newer value for the same key can replace this one
}

// New returns an empty queue.
func New(o Options) *Queue {
	o.Writer, o.MaxWait = cmp.Or(o.Writer, engine.Input), cmp.Or(o.MaxWait, DefaultMaxWait)
	q := &Queue{options: o, values: map[key]int{}, entities: map[engine.Entity]bool{engine.Self: true}}
	q.history = &history{commands: o.Commands, requests: o.Requests}
	if o.Beside != nil {
		q.history = o.Beside.history
	}
	for _, in := range o.Inputs {
		q.names = append(q.names, in.Name)
		for _, e := range in.Entities {
			q.entities[e] = true
		}
	}
	return q
}

// Put queues a mutation whose rows have been validated, and fills in its writer and, if it
// has none, its time. Unless Put fails, done is called once with the result, perhaps on
// the loop's goroutine: it must not block, and may be nil.
//
// When the queue is full, a new value replaces an old one that has a newer value for the
// same entity and component. A halt always gets in, and keeps its order among the
// releases.
func (q *Queue) Put(m engine.Mutation, from Source, done func(Result)) error {
	now := q.options.Now()
	if from == (Source{}) {
		from.Sent, from.Arrived = now, now
	}
	m.Writer, m.Time = q.options.Writer, cmp.Or(m.Time, now)
	e := &entry{Mutation: m, Source: from, done: done, queued: now}
	for _, row := range m.Rows {
		if IsHalt(row) {
			e.halts = append(e.halts, row)
		}
	}
	if len(m.Rows) == 1 && m.Expected == nil && !e.concernsStop() {
		e.key = key{m.Entity, m.Rows[0].Component}
	}
	replaced, err := q.add(e)
	if replaced != nil {
		replaced.finish(Result{Err: errSuperseded})
	}
	if err == nil && q.options.Wake != nil {
		q.options.Wake()
	}
	if err == nil && q.options.OnStop != nil && slices.Contains(e.halts, stopHalt.row) {
		q.options.OnStop()
	}
	return err
}

func (q *Queue) add(e *entry) (replaced *entry, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.closed:
		return nil, ErrClosed
	case e.Writer == engine.Input && !q.entities[e.Entity] && len(q.entities) >= MaxEntities:
		return nil, fmt.Errorf("%d entities have been set, which is the limit: use one of those", MaxEntities)
	}
	toDrop, ok := q.room(e)
	if !ok {
		return nil, ErrFull
	}
	if toDrop >= 0 {
		replaced = q.entries[toDrop]
		q.entries = slices.Delete(q.entries, toDrop, toDrop+1)
		q.count(replaced, -1)
	}
	q.entries = append(q.entries, e)
	q.count(e, 1)
	if e.Writer == engine.Input {
		q.entities[e.Entity] = true
	}
	q.filled.Store(true)
	return replaced, nil
}

// room reports whether e can be queued, and the index of the entry to drop for it, or -1.
func (q *Queue) room(e *entry) (toDrop int, ok bool) {
	if !e.concernsStop() {
		if len(q.entries)-q.stops < Capacity {
			return -1, true
		}
		toDrop = slices.IndexFunc(q.entries, func(old *entry) bool {
			return old.key != key{} && (old.key == e.key || q.values[old.key] > 1)
		})
		return toDrop, toDrop >= 0
	}
	if q.stops < stopCapacity {
		return -1, true
	}
	if len(e.halts) == 0 {
		return -1, false
	}
	for i, old := range slices.Backward(q.entries) {
		if slices.Equal(old.halts, e.halts) { // no release lies between the two halts, so the newer replaces the older
			if old.Route != e.Route {
				e.Route = ""
			}
			return i, true
		} else if len(old.halts) == 0 && old.concernsStop() {
			break
		}
	}
	return -1, true
}

func (q *Queue) count(e *entry, n int) {
	if e.concernsStop() {
		q.stops += n
	} else if e.key != (key{}) {
		q.values[e.key] += n
	}
}

func (e *entry) concernsStop() bool { return len(e.halts) > 0 || e.sets(stopHalt.row.Component) }

func (e *entry) sets(component string) bool {
	return slices.ContainsFunc(e.Rows, func(row engine.Row) bool { return row.Component == component })
}

func (e *entry) finish(r Result) {
	if e.done != nil {
		e.done(r)
	}
}

// Do submits a request and waits for its result. If the context ends first, the
// request may still be applied.
func (q *Queue) Do(ctx context.Context, r Request) Result {
	results := make(chan Result, 1)
	if err := q.Submit(r, func(r Result) { results <- r }); err != nil {
		return Result{Err: err}
	}
	select {
	case result := <-results:
		return result
	case <-ctx.Done():
		return Result{Err: ctx.Err()}
	}
}

// Apply makes the queued mutations and returns how many succeeded. The loop
// calls it between ticks; with nothing queued it takes no lock and allocates
// nothing. A value's age counts from its arrival, not from now.
func (q *Queue) Apply(w *engine.World) (applied int) {
	entries := q.spare
	if q.filled.Load() {
		entries = q.take(q.spare)
	}
	now := q.options.Now() // after the take, so that a freeze before any of them is noticed
	q.history.beginRound(now)
	q.requested = q.requested[:0]
	for _, e := range entries {
		result := q.apply(w, e, now)
		if result.Err == nil {
			applied++
			q.requested.note(e, q.history.requests)
			q.history.drivers.note(e, now)
		}
		e.finish(result)
	}
	clear(entries)
	q.spare = entries[:0]
	return applied
}

func (q *Queue) apply(w *engine.World, e *entry, now time.Duration) (r Result) {
	r.Err = q.history.whyNotObeyed(e)
	if q.requested.hiddenBy(e) {
		r.Err = ErrBeforeStop
	}
	if now-e.Time > q.options.MaxWait && len(e.halts) < len(e.Rows) {
		r.Err = ErrStale
	}
	if r.Err == nil {
		_, r.Err = w.Mutate(e.Mutation)
	}
	if r.Err != nil && len(e.halts) > 0 {
		onlyHalts := engine.Mutation{Writer: e.Writer, Entity: engine.Self, Rows: e.halts, Time: e.Time, Origin: e.Origin}
		if _, err := w.Mutate(onlyHalts); err == nil {
			r.Err = fmt.Errorf("%w%s", r.Err, obeyedAnyway(e.halts))
		}
	}
	q.history.noteHalts(e)
	r.Version = w.Version(e.Entity)
	return r
}

// SetLimits fits the queue to a tick's period. It sets MaxWait, and the time
// without a tick after which no command that waited is obeyed. Like Apply, it is
// for the loop's goroutine.
func (q *Queue) SetLimits(maxWait, longestGap time.Duration) {
	q.options.MaxWait, q.history.longestGap = maxWait, longestGap
}

func (q *Queue) take(empty []*entry) []*entry {
	q.mu.Lock()
	defer q.mu.Unlock()
	entries := q.entries
	q.entries, q.stops = empty, 0
	clear(q.values)
	q.filled.Store(false)
	return entries
}

// Close fails what is queued, and all that comes later, with ErrClosed.
func (q *Queue) Close() {
	q.mu.Lock()
	q.closed = true
	q.lostHalt = q.lostHalt || slices.ContainsFunc(q.entries, func(e *entry) bool { return len(e.halts) > 0 })
	q.mu.Unlock()
	for _, e := range q.take(nil) {
		e.finish(Result{Err: ErrClosed})
	}
}

// LostHalt reports whether Close failed a halt, which the world has therefore never seen.
func (q *Queue) LostHalt() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.lostHalt
}
