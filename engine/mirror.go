package engine

import "sync"

// Mirror is a copy of some components for another goroutine, such as a bridge
// to a network. However slow that goroutine is, the tick does not wait for it;
// it only skips values.
type Mirror struct {
	want    func(Component) bool
	changed chan struct{}

	mu     sync.Mutex
	plan   *[]string // identifies the set of components that tables was made for
	tables []Table
	muted  [][]bool // for each table, by row
	now    Stamp
}

// NewMirror returns an empty mirror of the components for which want is true.
func NewMirror(want func(Component) bool) *Mirror {
	return &Mirror{want: want, changed: make(chan struct{}, 1)}
}

// Publish brings a mirror up to date, unless it is being viewed. A row's stamp
// is as of the last change to its component. A mirror serves one world only.
func (w *World) Publish(m *Mirror) {
	if !m.mu.TryLock() {
		return
	}
	changed := false
	if plan := w.order.Load(); plan != m.plan {
		m.plan, m.tables, changed = plan, nil, true
		for _, c := range w.columns {
			if m.want(c.Component) {
				m.tables = append(m.tables, Table{c, newTable(c.table.values.layout)})
			}
		}
		m.muted = make([][]bool, len(m.tables))
	}
	for i, t := range m.tables {
		if t.table.revision != t.column.table.revision {
			changed = changed || hasNews(t.table, &t.column.table, m.muted[i])
			t.table.copyFrom(&t.column.table)
		}
	}
	m.now = w.now
	m.mu.Unlock()
	if changed {
		select {
		case m.changed <- struct{}{}:
		default:
		}
	}
}

// hasNews reports whether a table differs from its copy in anything but the values of muted rows.
func hasNews(copied, source *table, muted []bool) bool {
	if copied.shape != source.shape || len(muted) != len(source.info) {
		return true
	}
	for row, isMuted := range muted {
		if !isMuted && source.info[row].revision != copied.info[row].revision {
			return true
		}
	}
	return false
}

// Mute spares the viewer from being woken for a value that it is going to look at later anyway. Until the next View,
// changes to that row of that table are copied, but Changed does not tell of them. Call it only from View's look,
// whose tables it counts. It is for cognet's own use.
func (m *Mirror) Mute(table, row int) {
	if rows := m.tables[table].Len(); len(m.muted[table]) != rows {
		m.muted[table] = make([]bool, rows)
	}
	m.muted[table][row] = true
}

// Changed receives after a Publish that changed something.
func (m *Mirror) Changed() <-chan struct{} { return m.changed }

// View calls look with the last published tick and the components, in the order
// of their names. Any goroutine may call it. Look should copy what it needs and
// return, since nothing is published meanwhile.
func (m *Mirror) View(look func(now Stamp, tables []Table)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, rows := range m.muted {
		clear(rows)
	}
	look(m.now, m.tables)
}
