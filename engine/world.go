package engine

import (
	"errors"
	"reflect"
	"slices"
	"sync/atomic"
	"time"
)

// Options is what a world is given besides its systems.
type Options struct {
	// Components makes components known that no system declares by type,
	// marks them exported, or gives them other names.
	Components []Component
	// Outside lists the components of each writer that is not a system, such
	// as Input. They are written through Mutate and Set.
	Outside map[string][]string
	// Constants lists the components that Seed gives starting values. One with
	// no other writer is written by "config".
	Constants []string
	// Services are handed to the Uses fields that they fit.
	Services []any
	// Beats gives names to periods, for Schedule.On.
	Beats map[string]time.Duration

	// Stopwatch is a steady clock for timing systems, callable from any
	// goroutine. Without it nothing is timed.
	Stopwatch func() time.Duration
	// OnFailure hears of each failed run, on the goroutine that steps.
	OnFailure func(*Failure)
	// BeforeRun is called as the first part of every run, so that a test can
	// make any system panic or hang.
	BeforeRun func(system string)
	// Await makes a run repeatable, for tests and virtual clocks. If set, a tick that could
	// land an async or lagged run first calls it, to wait until done is closed or it chooses
	// to give up. Without it no tick waits.
	Await func(done <-chan struct{})
	// Replay runs no sensor, actuator, async or lagged system: see Supply.
	Replay bool
	// Retune puts a Tuning's values into a shallow copy of a system's first settings, which it
	// is given a pointer to, or refuses them. It first gives the copy lists and maps of its own,
	// and with empty values does no more. It is for cognet's own use.
	Retune func(values string, settings any) error
}

// World is the components and the systems that work on them. Its methods are
// for one goroutine, between ticks, unless they say otherwise.
type World struct {
	now     Stamp // of the tick in progress, or else of the last
	due     []uint64
	nodes   []*node      // in running order
	running atomic.Int32 // the index of the system that the tick is running or waiting for, or noSystem
	journal *Journal

	clock    wakeList
	beats    []beat
	offTick  []*node
	workers  []*node
	started  []*node   // workers that are running
	recalled []*column // recalled columns that were written since the last tick ended
	forced   []*node

	options  Options
	columns  []*column // by name
	byName   map[string]*column
	byType   map[reflect.Type]*column
	names    *names
	systems  *names
	byNode   map[string]*node
	order    atomic.Pointer[[]string]
	versions map[Entity]uint64
	slots    int
}

// column is a component's storage, and the systems that a write to it affects.
type column struct {
	table     table
	wakes     wakeList
	streams   []*input
	past      *table   // as it was at the end of the last tick; nil unless recalled
	pastWakes wakeList // systems that run on what they recall
	pending   bool     // it is in World.recalled

	Component
	writer  string
	outside *output // for Mutate and Seed
	slot    int     // its place in a journal
}

// node is a system in a world.
type node struct {
	system  System
	def     *Definition
	index   int     // in running order
	after   []*node // the systems that it must follow
	next    *node   // in running order
	dueWord *uint64 // its place in World.due
	dueBit  uint64

	reads, recalls, streams []*input
	writes                  []*output
	firstWrite              *output // the same as a linked list, which is quicker to walk

	when        *Stamp // the tick that its run belongs to
	active      bool   // its Run is in progress
	markedError error  // fails the run in progress, whatever it returns
	lastRun     time.Duration
	runs        uint64
	stats       stats
	plainUntil  uint64 // the count of runs from which it needs dispatch; see refresh

	paused, disabled bool
	isForced         bool
	force            []func(Result) // who waits for the forced run
	standIn          bool           // a replay supplies its writes
	supplied         *Outcome
	flight           *flight // nil unless it is async or lagged
	worker           *worker // nil unless it is a worker
	settings         settings
}

const noSystem = -1

const neverRan time.Duration = -1

// wakeList is a set of systems, as bits of World.due.
type wakeList []wakeBits

type wakeBits struct {
	word *uint64
	bits uint64
}

// add takes systems in running order.
func (l *wakeList) add(n *node) {
	if len(*l) == 0 || (*l)[len(*l)-1].word != n.dueWord {
		*l = append(*l, wakeBits{word: n.dueWord})
	}
	(*l)[len(*l)-1].bits |= n.dueBit
}

func (l wakeList) wake() {
	for _, b := range l {
		*b.word |= b.bits
	}
}

func (n *node) isDue() bool { return *n.dueWord&n.dueBit != 0 }

func (n *node) setDue(due bool) {
	if due {
		*n.dueWord |= n.dueBit
	} else {
		*n.dueWord &^= n.dueBit
	}
}

type beat struct {
	period time.Duration
	wakes  wakeList
}

// New checks the systems and returns a world that runs them, or Problems. It
// starts nothing.
func New(options Options, systems ...System) (*World, error) {
	w := &World{options: options, versions: map[Entity]uint64{}}
	w.running.Store(noSystem)
	if err := w.Apply(Change{Add: systems, Components: options.Components}); err != nil {
		return nil, err
	}
	return w, nil
}

// Close cancels the async and lagged runs in flight, without waiting for them.
func (w *World) Close() {
	for _, n := range w.offTick {
		n.flight.abandon(errUnwanted)
	}
}

// Now returns the number and time of the last tick.
func (w *World) Now() Stamp { return w.now }

func (w *World) column(name string) (*column, error) {
	full, p := w.names.resolve(name)
	if p != nil {
		return nil, Problems{*p}
	}
	return w.byName[full], nil
}

func (w *World) node(name string) (*node, error) {
	full, p := w.systems.resolve(name)
	if p != nil {
		return nil, Problems{*p}
	}
	return w.byNode[full], nil
}

// Table returns a component's values, by its full or short name.
func (w *World) Table(name string) (Table, error) {
	c, err := w.column(name)
	if err != nil {
		return Table{}, err
	}
	return Table{c, &c.table}, nil
}

// Tables returns every component's values, in the order of their names.
func (w *World) Tables() []Table {
	tables := make([]Table, len(w.columns))
	for i, c := range w.columns {
		tables[i] = Table{c, &c.table}
	}
	return tables
}

// Query returns the entities that hold all the named components.
func (w *World) Query(components ...string) ([]Entity, error) {
	if len(components) == 0 {
		return nil, errors.New("a query needs at least one component")
	}
	var entities []Entity
	for i, name := range components {
		c, err := w.column(name)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			entities = slices.Clone(c.table.ids)
		}
		entities = slices.DeleteFunc(entities, func(e Entity) bool {
			_, found := c.table.search(e)
			return !found
		})
	}
	return entities, nil
}

// Get returns an entity's value of T, and whether it has one.
func Get[T any](w *World, e Entity) (value T, ok bool) {
	if c := w.byType[reflect.TypeFor[T]()]; c != nil {
		if row, found := c.table.search(e); found {
			return *(*T)(c.table.values.at(row)), true
		}
	}
	return value, false
}

// Row is one entity's value of one component.
type Row struct {
	Component string
	Entity    Entity
	Value     any // of the component's type; in a write, also a pointer to that, or nil to remove it
	Stamp     Stamp
}

// rows copies up to limit rows of t.
func (t *table) rows(component string, limit int, into []Row) []Row {
	for i, e := range t.ids[:min(len(t.ids), limit)] {
		into = append(into, Row{component, e, t.values.value(i).Interface(), t.info[i].stamp})
	}
	return into
}

func (q *queue) rows(component string, limit int, into []Row) []Row {
	for i := range min(q.count, limit) {
		at := q.slot(i)
		into = append(into, Row{Component: component, Entity: q.ids[at], Value: q.values.value(at).Interface()})
	}
	return into
}
