package behavior

import (
	"fmt"
	"slices"
)

// Scheduler calls run once for each bucket from 0 to buckets-1, in any order and on any threads,
// and returns when all are done. The effects do not depend on how it does so.
type Scheduler func(buckets int, run func(bucket int))

// Host is what a machine may be given. With its zero value, behaviours run serially and nothing persists.
type Host struct {
	Store     Store
	Scheduler Scheduler
	Trace     bool // write behavior/trace, the paths of the nodes that each instance ran
}

// Machine runs a program. It holds buffers, which it keeps from tick to tick, and no state that
// matters: a new machine given the same view makes the same effects.
type Machine struct {
	tick
	host      Host
	saved     savedState
	lastSaved savedState

	buckets      []*bucket
	runBucket    func(int)
	queryBuffers [][]string
	allowance    int                 // steps for each instance on this tick
	claimed      [slotSpawned][]bool // by slot and row

	restoredFlags []string // in order; empty after the first tick
	commit
}

var unscoped = []string{robot}

// NewMachine returns a machine for the program. It fails if the store's state cannot be read.
func NewMachine(p *Program, host Host) (*Machine, error) {
	m := &Machine{host: host, queryBuffers: make([][]string, len(p.queries))}
	m.tick = tick{
		program: p, columns: make([]column, len(p.slots)),
		queries: make([][]string, len(p.queries)), variables: make([]value, len(p.variables)),
	}
	m.runBucket = func(i int) { m.buckets[i].run() }
	m.own, m.next, m.variableRows = newBucket(m), make([]value, len(p.variables)), make([]int, len(p.variables))
	if host.Store != nil {
		if err := m.saved.decode(host.Store.Load()); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Exec runs one tick and appends its effects, which the caller applies in order before the next.
// No body sees what another wrote on the same tick.
//
// An instance that fails lands none of its own effects, and sets behavior/failure instead.
// The error is only for a view that does not fit the program.
func (m *Machine) Exec(view *View, effects []Effect) ([]Effect, error) {
	if err := m.load(view); err != nil {
		return effects, err
	}
	n := m.fillBuckets()
	m.beginCommit(effects)
	if m.host.Scheduler != nil && n > 1 {
		m.host.Scheduler(n, m.runBucket)
		for _, b := range m.buckets[:n] {
			m.land(b)
		}
	} else {
		for _, b := range m.buckets[:n] {
			m.runAndLand(b)
		}
	}
	return m.endCommit(), nil
}

// Failure returns the node's path and the cause for the first instance that failed in the last Exec.
// Both are empty if none did. The effects cannot tell, since a failure that repeats is written only once.
func (m *Machine) Failure() (path, cause string) { return m.firstFailure.Path, m.firstFailure.Message }

// runAndLand runs a bucket and lands its outcomes. All buckets reuse the same two lists,
// which therefore stay in the processor's cache.
func (m *Machine) runAndLand(b *bucket) {
	swap := func() {
		b.operations, m.own.operations = m.own.operations[:0], b.operations[:0]
		b.outcomes, m.own.outcomes = m.own.outcomes[:0], b.outcomes[:0]
	}
	swap()
	b.run()
	m.land(b)
	swap()
}

func (m *Machine) load(view *View) error {
	p := m.program
	if len(view.Columns) != len(p.slots) {
		return fmt.Errorf("the view has %d columns and the program %d slots: make it with NewView", len(view.Columns), len(p.slots))
	}
	for i := range p.slots {
		if err := m.columns[i].bind(&view.Columns[i], &p.slots[i]); err != nil {
			return err
		}
	}
	m.now, m.elapsed, m.dt = view.Now, view.Now.Seconds(), view.Dt.Seconds()
	for slot := range m.claimed {
		n := len(m.columns[slot].entities)
		m.claimed[slot] = slices.Grow(m.claimed[slot][:0], n)[:n]
		clear(m.claimed[slot])
	}
	for i := range p.queries {
		m.queries[i] = p.queries[i].evaluate(m.columns, &m.queryBuffers[i])
	}
	m.loadVariables()
	return nil
}

// loadVariables takes each variable from the world, or else from the saved state or its declaration.
func (m *Machine) loadVariables() {
	values := rowsOf[value](&m.columns[slotVariable])
	m.countRow, m.restoredFlags = m.claimVariable(spawnCountKey), nil
	isFirstTick := m.countRow < 0
	if isFirstTick {
		m.spawnCount, m.restoredFlags = m.saved.Spawned, m.saved.Once
	} else {
		m.spawnCount = values[m.countRow].Int
	}
	for i := range m.variables {
		v := &m.program.variables[i]
		row := m.claimVariable(v.key)
		m.variableRows[i], m.variables[i] = row, v.start
		if row >= 0 {
			m.variables[i] = carriedOver(&values[row], &v.start)
		} else if saved, ok := m.saved.Variables[v.name]; ok && isFirstTick {
			m.variables[i] = carriedOver(&saved, &v.start)
		}
	}
}

func (m *Machine) claimVariable(key string) int {
	row, found := slices.BinarySearch(m.columns[slotVariable].entities, key)
	if !found {
		return -1
	}
	m.claimed[slotVariable][row] = true
	return row
}

// fillBuckets divides the tick's jobs among buckets, in order of rule and entity, and
// returns how many buckets it used.
func (m *Machine) fillBuckets() (n int) {
	room, total := 0, 0
	for _, r := range m.program.rules {
		entities := unscoped
		if r.scope >= 0 {
			entities = m.queries[r.scope]
		}
		total += len(entities)
		for len(entities) > 0 {
			if room == 0 {
				if n == len(m.buckets) {
					m.buckets = append(m.buckets, newBucket(m))
				}
				m.buckets[n].reset()
				n, room = n+1, bucketSize
			}
			b, some := m.buckets[n-1], min(room, len(entities))
			b.jobs, entities, room = append(b.jobs, jobs{r, entities[:some]}), entities[some:], room-some
		}
	}
	m.allowance = min(maxSteps, maxStepsPerTick/max(1, total))
	return n
}
