package engine

import (
	"cmp"
	"reflect"
	"slices"
)

// install switches the world to a plan that passed the check. Systems and
// components that it already had keep their state.
func (w *World) install(c *checker, order []*member) {
	wasDue := make([]bool, len(order))
	for i, m := range order {
		wasDue[i] = m.node.when != nil && m.node.isDue()
	}
	w.installColumns(c)

	w.names, w.systems = c.names, c.systems
	w.options.Outside, w.options.Constants = c.outside, c.constants
	w.nodes, w.byNode = make([]*node, len(order)), make(map[string]*node, len(order))
	w.due = make([]uint64, (len(order)+63)/64)
	w.clock, w.beats, w.offTick, w.workers = nil, nil, nil, nil
	names := make([]string, len(order))
	for i, m := range order {
		n, isNew := m.node, m.node.when == nil
		names[i], w.byNode[m.def.Name] = m.def.Name, n
		w.enter(n, i)
		if isNew {
			*n.def = m.def
			w.place(n)
		}
		w.bind(n)
		n.setDue(w.subscribe(m) && isNew || wasDue[i])
		n.after = n.after[:0]
		for _, e := range m.edges {
			n.after = append(n.after, e.from.node)
		}
		if n.def.offTick() {
			w.offTick = append(w.offTick, n)
		} else if n.worker != nil {
			w.workers = append(w.workers, n)
		}
	}
	w.order.Store(&names)
}

// enter puts a system in the running order, after those with lower indices.
func (w *World) enter(n *node, index int) {
	w.nodes[index] = n
	n.index, n.next = index, nil
	n.dueWord, n.dueBit = &w.due[index/64], 1<<(index%64)
	if index > 0 {
		w.nodes[index-1].next = n
	}
}

func (w *World) installColumns(c *checker) {
	old := w.byName
	w.columns = make([]*column, 0, len(c.components))
	w.byName = make(map[string]*column, len(c.components))
	w.byType = make(map[reflect.Type]*column, len(c.components))
	for _, name := range c.componentNames() {
		d, col := c.components[name], old[name]
		if col == nil || col.Type != d.Type {
			fresh := &column{Component: d.Component, table: *newTable(d.layout), slot: w.slots}
			w.slots++
			if col != nil { // so that whoever watches the old one sees a change
				fresh.table.revision, fresh.table.shape = col.table.revision+1, col.table.shape+1
			}
			col = fresh
		}
		if d.writer == "" && len(col.table.ids) > 0 { // values do not outlive their writer
			col.table.clear()
			w.touch(col)
		}
		col.writer, col.wakes, col.pastWakes, col.streams = d.writer, nil, nil, nil
		w.columns = append(w.columns, col)
		w.byName[name], w.byType[col.Type] = col, col
	}
}

// place decides where a new system runs.
func (w *World) place(n *node) {
	n.when = &w.now
	w.keepSettings(n)
	n.standIn = w.options.Replay && n.neverReplays()
	if before := w.options.BeforeRun; before != nil && n.system != nil {
		n.system = preceded{n.system, n.def.Name, before}
	}
	if n.def.offTick() {
		n.flight = &flight{timeout: cmp.Or(n.def.Timeout, defaultTimeout)}
		n.when = &n.flight.start
	} else if n.def.Worker {
		n.worker = newWorker(w, n)
	}
	n.refresh()
}

type preceded struct {
	system System
	name   string
	before func(system string)
}

func (p preceded) Run(t Tick) error {
	p.before(p.name)
	return p.system.Run(t)
}

// bind points a system's handles at their storage. A system that runs off the
// tick gets copies of its own, which are filled as each run starts.
func (w *World) bind(n *node) {
	view := func(in *input, shared *table) {
		in.table = shared
		if n.flight != nil {
			in.table = newTable(shared.values.layout)
		}
	}
	for i, in := range n.reads {
		if in.column == nil {
			in.column = w.byName[n.def.Reads[i]]
			view(in, &in.column.table)
		}
	}
	for i, in := range n.recalls {
		if in.column == nil {
			in.column = w.byName[n.def.Recalls[i]]
			view(in, in.column.keepPast())
		}
	}
	for i, in := range n.streams {
		if in.column == nil {
			in.column = w.byName[n.def.Streams[i]]
			l, depth := in.column.table.values.layout, cmp.Or(n.def.Depths[in.column.Name], defaultDepth)
			in.inbox = newQueue(l, depth)
			in.queue = in.inbox
			if n.flight != nil {
				in.queue = newQueue(l, depth)
			}
		}
		in.column.streams = append(in.column.streams, in)
	}
	for i, out := range n.writes {
		if out.column != nil {
			continue
		}
		out.column = w.byName[n.def.Writes[i]]
		out.source = &source{n.def.Name, out.column.Component, out.column.slot}
		out.values = newVec(out.column.table.values.layout)
		if out.move == nil {
			out.move = out.values.layout.move
		}
		if i == 0 {
			n.firstWrite = out
		} else {
			n.writes[i-1].next = out
		}
	}
}

func (c *column) keepPast() *table {
	if c.past == nil {
		c.past = newTable(c.table.values.layout)
		c.past.copyFrom(&c.table)
	}
	return c.past
}

// subscribe adds a system to whatever runs it, and reports whether one of
// those components already has values.
func (w *World) subscribe(m *member) (hasWork bool) {
	if m.clock {
		w.clock.add(m.node)
	}
	for _, period := range m.beats {
		i := slices.IndexFunc(w.beats, func(b beat) bool { return b.period == period })
		if i < 0 {
			i, w.beats = len(w.beats), append(w.beats, beat{period: period})
		}
		w.beats[i].wakes.add(m.node)
	}
	for _, name := range m.triggers {
		c := w.byName[name]
		if m.def.recallsOnly(name) {
			c.pastWakes.add(m.node)
		} else {
			c.wakes.add(m.node)
		}
		hasWork = hasWork || len(c.table.ids) > 0
	}
	return hasWork
}
