package behavior

import (
	"fmt"
	"slices"
	"strings"
)

var tooManySpawned = &fault{message: fmt.Sprintf("%d spawned entities are alive already: give them a lifetime, or despawn some", maxSpawned)}

// commit is the last part of a tick, which runs on one thread. It decides, in job order,
// what depends on several jobs: the sums of variables, the names of spawned entities and
// whether there is room for them.
type commit struct {
	own *bucket // for cells and keys; it runs no jobs
	out []Effect

	next         []value // the variables as the next tick will see them
	variableRows []int
	undo         []undoneWrite
	countRow     int
	spawnCount   int64
	population   int
	despawned    []string
	flags        []string // the once flags to save
	saveWanted   bool
	firstFailure failure // of this tick; zero if no instance failed
}

type undoneWrite struct {
	variable int
	was      value
}

func (m *Machine) beginCommit(effects []Effect) {
	m.own.reset()
	copy(m.next, m.variables)
	m.out, m.despawned, m.flags, m.saveWanted = effects, m.despawned[:0], m.flags[:0], false
	m.population = len(m.columns[slotSpawned].entities)
	m.firstFailure = failure{}
}

// land turns a bucket's outcomes into effects. Buckets must come in order.
func (m *Machine) land(b *bucket) {
	m.out = append(m.out, b.effects...)
	start := 0
	for i := range b.outcomes {
		o := &b.outcomes[i]
		operations := b.operations[start:o.end]
		start = o.end
		if o.fault == nil && m.admit(o, operations) {
			m.perform(operations)
		} else {
			m.recordFailure(o)
		}
	}
}

func (m *Machine) endCommit() (effects []Effect) {
	m.writeVariables()
	m.despawn()
	m.keepFlags()
	m.sweep()
	if m.saveWanted && m.host.Store != nil {
		m.save()
	}
	effects, m.out = m.out, nil
	return effects
}

// admit applies a job's writes to variables. It reports false if the job must fail instead.
func (m *Machine) admit(o *outcome, operations []operation) bool {
	m.undo = m.undo[:0]
	population := m.population
	for i := range operations {
		switch op := &operations[i]; op.kind {
		case opSetVariable, opAddVariable:
			v, given := &m.next[op.index], (*value)(op.cell.pointer)
			m.undo = append(m.undo, undoneWrite{op.index, *v})
			if op.kind == opSetVariable {
				*v = *given
			} else if !v.add(given) {
				o.fault = overflow
			}
		case opSpawn:
			population++
			if population > maxSpawned {
				o.fault = tooManySpawned
			}
		}
		if o.fault != nil {
			o.faultNode, o.about = operations[i].node, ""
			for _, u := range slices.Backward(m.undo) {
				m.next[u.variable] = u.was
			}
			return false
		}
	}
	m.population = population
	return true
}

func (m *Machine) perform(operations []operation) {
	var newest string
	for i := range operations {
		switch op := &operations[i]; op.kind {
		case opSetComponent:
			m.out = append(m.out, Effect{op.index, op.entity, op.cell.value})
			if op.index == slotOnce && !(*onceFlag)(op.cell.pointer).Spawned {
				m.flags = append(m.flags, op.entity)
			}
		case opSpawn:
			// The padding makes the order of names the order of age, so first() is the oldest.
			m.spawnCount++
			newest = fmt.Sprintf("%s-%08d", (*spawned)(op.cell.pointer).Template, m.spawnCount)
			m.out = append(m.out, Effect{slotSpawned, newest, op.cell.value})
		case opSetOnSpawned:
			m.out = append(m.out, Effect{op.index, newest, op.cell.value})
		case opDespawn:
			m.despawned = append(m.despawned, op.entity)
		case opSave:
			m.saveWanted = true
		}
	}
}

func (m *Machine) recordFailure(o *outcome) {
	b := m.own
	b.self = o.entity
	now := failure{m.program.paths[o.faultNode], o.fault.message, o.about, o.rule.version}
	if m.firstFailure.Path == "" {
		m.firstFailure = now
	}
	row := b.claim(slotFailure, o.rule.key, &b.hints[slotFailure])
	if row < 0 || rowsOf[failure](&m.columns[slotFailure])[row] != now {
		m.out = append(m.out, Effect{slotFailure, b.key(slotFailure, row, o.rule.key), cellWith(&b.frame, slotFailure, now).value})
	}
}

func (m *Machine) writeVariables() {
	for i := range m.next {
		m.writeVariable(m.program.variables[i].key, m.variableRows[i], m.next[i])
	}
	m.writeVariable(spawnCountKey, m.countRow, value{Type: kindInt, Int: m.spawnCount})
}

func (m *Machine) writeVariable(key string, row int, v value) {
	if row < 0 || rowsOf[value](&m.columns[slotVariable])[row] != v {
		m.out = append(m.out, Effect{slotVariable, key, cellWith(&m.own.frame, slotVariable, v).value})
	}
}

// despawn runs after all of the tick's sets, so that no set gives a removed entity a component again.
func (m *Machine) despawn() {
	marks := &m.columns[slotSpawned]
	for i, s := range rowsOf[spawned](marks) {
		if s.Expires != 0 && s.Expires <= m.now {
			m.despawned = append(m.despawned, marks.entities[i])
		}
	}
	for _, entity := range m.despawned {
		for slot := slotSpawned; slot < len(m.columns); slot++ {
			if m.program.slots[slot].Written && entity != "" {
				m.out = append(m.out, Effect{Slot: slot, Entity: entity})
			}
		}
	}
}

// keepFlags claims the once flags of rules that still exist, and brings in the saved ones.
// A flag outlasts its instance, so a device that drops out and returns does not run the rule again.
func (m *Machine) keepFlags() {
	flags := &m.columns[slotOnce]
	for i, flag := range rowsOf[onceFlag](flags) {
		version, entity, _ := strings.Cut(flags.entities[i], ":")
		keep := m.program.versions[version] && (!flag.Spawned || m.own.find(slotSpawned, entity) >= 0)
		m.claimed[slotOnce][i] = keep
		if keep && !flag.Spawned {
			m.flags = append(m.flags, flags.entities[i])
		}
	}
	for _, key := range m.restoredFlags {
		if version, _, _ := strings.Cut(key, ":"); m.program.versions[version] {
			m.out = append(m.out, Effect{slotOnce, key, cellWith(&m.own.frame, slotOnce, onceFlag{}).value})
			m.flags = append(m.flags, key)
		}
	}
}

// sweep removes the state of instances, rules and variables that are gone.
func (m *Machine) sweep() {
	for slot, claimed := range m.claimed {
		for row, keep := range claimed {
			if !keep {
				m.out = append(m.out, Effect{Slot: slot, Entity: m.columns[slot].entities[row]})
			}
		}
	}
}
