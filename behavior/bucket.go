package behavior

import (
	"fmt"
	"slices"
	"time"
)

const (
	bucketSize  = 256  // jobs; a job is one instance of a rule on one tick
	maxInterned = 4096 // strings in one bucket
)

var nameTooLong = &fault{message: "the entity's name is too long to key its state by: keep it under 62 bytes"}

var tooManyPending = &fault{message: fmt.Sprintf("more than %d delayed runs are waiting: shorten the delay, or add a cooldown", maxPending)}

// bucket runs consecutive jobs on one thread. It shares nothing that is written with other buckets,
// except the marks on rows of state, of which each belongs to one job.
type bucket struct {
	frame
	machine *Machine
	jobs    []jobs

	state    triggerState
	effects  []Effect // bookkeeping, which lands even if the body fails
	outcomes []outcome
	text     []byte
	interned map[string]string
}

// jobs is some instances of one rule.
type jobs struct {
	rule     *rule
	entities []string
}

// outcome is a job that failed or has operations.
type outcome struct {
	rule      *rule
	entity    string
	end       int // of its operations, which start where the last outcome's ended
	fault     *fault
	faultNode int
	about     string
}

func newBucket(m *Machine) *bucket {
	p := m.program
	b := &bucket{machine: m, interned: map[string]string{}}
	b.lets, b.locals = make([]value, p.lets), make([]local, p.locals)
	b.hints, b.pools = make([]int, len(p.slots)), make([]pool, len(p.slots))
	if m.host.Trace {
		b.ran = make([]bool, len(p.paths))
	}
	return b
}

func (b *bucket) reset() {
	b.tick = b.machine.tick
	b.jobs, b.effects, b.outcomes, b.operations = b.jobs[:0], b.effects[:0], b.outcomes[:0], b.operations[:0]
	for i := range b.pools {
		b.pools[i].used = 0
	}
}

func (b *bucket) run() {
	for _, j := range b.jobs {
		for _, entity := range j.entities {
			b.runInstance(j.rule, entity)
		}
	}
}

func (b *bucket) runInstance(r *rule, entity string) {
	b.self, b.node, b.fault = entity, r.first, nil
	if r.keyLength+len(entity) > maxEntityLength {
		b.outcomes = append(b.outcomes, outcome{r, entity[:maxEntityLength-r.keyLength], len(b.operations), nameTooLong, r.first, entity})
		return
	}
	if r.onceKey != "" && b.hasRun(r) {
		return
	}
	if len(r.locals) > 0 {
		b.loadLocals(r)
	}
	start, runs := len(b.operations), 1
	if r.trigger != nil || r.delay > 0 || r.cooldown > 0 {
		runs = b.due(r)
	}
	b.steps = max(b.machine.allowance, 4*(r.end-r.first))
	for range runs {
		r.body(&b.frame)
	}
	switch {
	case b.fault != nil:
		b.operations = b.operations[:start]
	case runs == 0:
		b.keepFailure(r)
	case len(r.locals) > 0 || r.onceKey != "":
		b.finish(r)
	}
	if runs > 0 && b.ran != nil {
		b.writeTrace(r)
	}
	if b.fault != nil || len(b.operations) > start {
		b.outcomes = append(b.outcomes, outcome{r, entity, len(b.operations), b.fault, b.faultNode, b.about})
	}
}

// stateRow returns the running instance's row in one of the machine's own slots, or -1.
func (b *bucket) stateRow(slot int, prefix string, hint *int) int {
	if entities := b.columns[slot].entities; len(entities) > 0 {
		if i, found := search(entities, prefix, b.self, hint); found {
			*hint++ // each instance looks up one row, so the next lookup is probably for the next row
			return i
		}
	}
	return -1
}

// claim is stateRow, and also marks the row as in use. Unmarked rows are removed at the
// end of the tick.
func (b *bucket) claim(slot int, prefix string, hint *int) int {
	i := b.stateRow(slot, prefix, hint)
	if i >= 0 {
		b.machine.claimed[slot][i] = true
	}
	return i
}

// key returns the name of the entity that a row of state is on, whether or not stateRow found the row.
func (b *bucket) key(slot, row int, prefix string) string {
	if row >= 0 {
		return b.columns[slot].entities[row]
	}
	b.text = append(append(b.text[:0], prefix...), b.self...)
	return b.intern(b.text)
}

func (b *bucket) intern(text []byte) string {
	s, ok := b.interned[string(text)]
	if !ok {
		if len(b.interned) == maxInterned {
			clear(b.interned)
		}
		s = string(text)
		b.interned[s] = s
	}
	return s
}

func (b *bucket) hasRun(r *rule) bool {
	if b.stateRow(slotOnce, r.onceKey, &b.hints[slotOnce]) >= 0 {
		return true
	}
	_, restored := search(b.machine.restoredFlags, r.onceKey, b.self, new(int))
	return restored
}

func (b *bucket) loadLocals(r *rule) {
	for i := range r.locals {
		declared, l := &r.locals[i], &b.locals[i]
		l.now = declared.start
		l.row = b.claim(slotVariable, declared.key, &l.hint)
		if l.row >= 0 {
			l.now = carriedOver(&rowsOf[value](&b.columns[slotVariable])[l.row], &declared.start)
		}
		l.next = l.now
	}
}

// finish adds the effects that follow a body which ran without a fault: its locals and its once flag.
func (b *bucket) finish(r *rule) {
	for i := range r.locals {
		if l := &b.locals[i]; l.next != l.now {
			b.emit(operation{index: slotVariable, entity: b.key(slotVariable, l.row, r.locals[i].key), cell: cellWith(&b.frame, slotVariable, l.next)})
		}
	}
	if r.onceKey != "" {
		flag := onceFlag{Spawned: b.find(slotSpawned, b.self) >= 0}
		b.emit(operation{index: slotOnce, entity: b.key(slotOnce, -1, r.onceKey), cell: cellWith(&b.frame, slotOnce, flag)})
	}
}

// keepFailure keeps a body's last failure in the world on the ticks when the body does not run.
func (b *bucket) keepFailure(r *rule) {
	if row := b.stateRow(slotFailure, r.key, &b.hints[slotFailure]); row >= 0 {
		old := &rowsOf[failure](&b.columns[slotFailure])[row]
		b.machine.claimed[slotFailure][row] = old.Version == r.version && old.Path != b.program.paths[r.first]
	}
}

// due evaluates the trigger and its modifiers, and returns how many times the body runs on this tick.
func (b *bucket) due(r *rule) (runs int) {
	row := b.claim(slotTrigger, r.key, &b.hints[slotTrigger])
	var old triggerState
	if row >= 0 {
		old = rowsOf[triggerState](&b.columns[slotTrigger])[row]
	}
	s, isNew := &b.state, old.Version != r.version
	*s = old
	if isNew {
		*s = triggerState{Version: r.version}
	}
	fired := r.trigger == nil || r.trigger(&b.frame, s, isNew)
	if b.fault != nil {
		return 0
	}
	waiting := len(s.Pending)
	for len(s.Pending) > 0 && s.Pending[0] <= b.now {
		s.Pending, runs = s.Pending[1:], runs+1
	}
	if fired && b.now >= s.Ready && (r.onceKey == "" || waiting == 0) {
		runs += b.fire(r, s)
	}
	if len(s.Pending) == 0 {
		s.Pending = nil
	}
	if isNew || s.Last != old.Last || s.Due != old.Due || s.Ready != old.Ready || !slices.Equal(s.Pending, old.Pending) {
		b.effects = append(b.effects, Effect{slotTrigger, b.key(slotTrigger, row, r.key), cellWith(&b.frame, slotTrigger, *s).value})
	}
	return runs
}

// fire takes a firing that no modifier dropped, and returns 1 if the body runs at once.
func (b *bucket) fire(r *rule, s *triggerState) int {
	if r.cooldown > 0 {
		s.Ready = b.now + r.cooldown
	}
	switch {
	case r.delay == 0:
		return 1
	case len(s.Pending) == maxPending:
		b.fail(tooManyPending)
	default: // a new slice, because the old one is in the world
		s.Pending = slices.Concat(s.Pending, []time.Duration{b.now + r.delay})
	}
	return 0
}

func (b *bucket) writeTrace(r *rule) {
	row := b.claim(slotTrace, r.key, &b.hints[slotTrace])
	b.text = append(b.text[:0], b.program.paths[r.first]...)
	for node := r.first + 1; node < r.end; node++ {
		if b.ran[node] {
			b.text, b.ran[node] = append(append(b.text, ' '), b.program.paths[node]...), false
		}
	}
	if row < 0 || rowsOf[trace](&b.columns[slotTrace])[row].Nodes != string(b.text) {
		cell := cellWith(&b.frame, slotTrace, trace{b.intern(b.text)})
		b.effects = append(b.effects, Effect{slotTrace, b.key(slotTrace, row, r.key), cell.value})
	}
}
