package engine

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// Snapshot is all of a world's state between two ticks. Together with what the
// edges bring in afterwards, it determines every later tick.
type Snapshot struct {
	Tick       uint64
	Time       time.Duration
	Components []Component
	Rows       []Row
	// Past holds the recalled values of those components that have been
	// written since the last tick ended, and is usually empty.
	Past     map[string][]Row
	Versions map[Entity]uint64
	Systems  []SystemState // in running order
}

// SystemState is what the scheduler knows of a system.
type SystemState struct {
	Definition       Definition
	Paused, Disabled bool
	Due, Forced      bool
	LastRun          time.Duration     // negative if it has not run
	Unread           []Row             // of its streams, oldest first
	Lost             map[string]uint64 // by stream
	Tuning           Tuning            // Zero if it was never tuned. It is for cognet's own use.
}

// Snapshot copies the world. Slices inside values are shared, as they never change.
func (w *World) Snapshot() *Snapshot {
	s := &Snapshot{Tick: w.now.Tick, Time: w.now.Time, Versions: maps.Clone(w.versions), Past: map[string][]Row{}}
	for _, c := range w.columns {
		s.Components = append(s.Components, c.Component)
		s.Rows = c.table.rows(c.Name, math.MaxInt, s.Rows)
		if c.pending {
			s.Past[c.Name] = c.past.rows(c.Name, math.MaxInt, nil)
		}
	}
	for _, n := range w.nodes {
		state := SystemState{
			Definition: *n.def, Paused: n.paused, Disabled: n.disabled,
			Due: n.isDue(), Forced: n.isForced, LastRun: n.lastRun, Lost: map[string]uint64{}, Tuning: n.settings.tuning,
		}
		for i, in := range n.streams {
			if slices.Index(n.def.Streams, in.column.Name) == i {
				state.Unread = in.inbox.rows(in.column.Name, math.MaxInt, state.Unread)
			}
			if in.inbox.lost > 0 {
				state.Lost[in.column.Name] = in.inbox.lost
			}
		}
		s.Systems = append(s.Systems, state)
	}
	return s
}

// Restore puts the world in a snapshot's state, matching by name. Components
// and systems that the world lacks are passed over, and those that the snapshot
// lacks start empty. After an error the world is only good for another Restore.
func (w *World) Restore(s *Snapshot) error {
	w.Close()
	w.now = Stamp{Tick: s.Tick, Time: s.Time}
	clear(w.versions)
	maps.Copy(w.versions, s.Versions)
	rows := map[string][]Row{}
	for _, row := range s.Rows {
		rows[row.Component] = append(rows[row.Component], row)
	}
	w.recalled, w.forced = w.recalled[:0], w.forced[:0]
	for _, c := range w.columns {
		if err := w.restoreColumn(c, rows[c.Name], s.Past); err != nil {
			return err
		}
	}
	states := map[string]SystemState{}
	for _, state := range s.Systems {
		states[state.Definition.Name] = state
	}
	for _, n := range w.nodes {
		state, ok := states[n.def.Name]
		if !ok {
			state = SystemState{Due: true, LastRun: neverRan}
		}
		if err := w.restoreNode(n, state); err != nil {
			return err
		}
	}
	return nil
}

func (w *World) restoreColumn(c *column, rows []Row, past map[string][]Row) error {
	c.pending = false
	old, differs := past[c.Name]
	if c.past != nil && differs {
		if err := c.load(old); err != nil {
			return err
		}
		c.past.catchUp(&c.table)
		w.touch(c)
	}
	if err := c.load(rows); err != nil {
		return err
	}
	if c.past != nil && !differs {
		c.past.catchUp(&c.table)
	} else if c.past != nil && c.past.holdsSame(&c.table) {
		c.past.revision = c.table.revision // written but not changed, so it wakes nobody
	}
	return nil
}

func (t *table) holdsSame(other *table) bool {
	same := slices.Equal(t.ids, other.ids)
	for i := 0; same && i < len(t.ids); i++ {
		same = t.values.layout.equal(t.values.at(i), other.values.at(i))
	}
	return same
}

// load replaces a column's values and their stamps.
func (c *column) load(rows []Row) error {
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b Row) int { return cmp.Compare(a.Entity, b.Entity) })
	b, err := c.batchOf(rows)
	if err != nil {
		return err
	}
	c.table.clear()
	c.table.reshape(b, 0, &Stamp{})
	for _, row := range rows {
		if i, found := c.table.search(row.Entity); found {
			c.table.info[i].stamp = row.Stamp
		}
	}
	return nil
}

// batchOf collects those of the rows that are c's.
func (c *column) batchOf(rows []Row) (*batch, error) {
	b := newBatch(c.table.values.layout)
	for _, row := range rows {
		if row.Component != c.Name {
			continue
		}
		if err := b.addRow(c, row.Entity, row.Value); err != nil {
			return nil, fmt.Errorf("%s of %q: %w", c.Name, row.Entity, err)
		}
	}
	return b, nil
}

func (w *World) restoreNode(n *node, state SystemState) error {
	n.paused, n.disabled, n.lastRun, n.supplied = state.Paused, state.Disabled, max(state.LastRun, neverRan), nil
	n.takeForce()
	if state.Forced {
		w.setForced(n)
	}
	n.setDue(state.Due)
	for _, in := range n.streams {
		b, err := in.column.batchOf(state.Unread)
		if err != nil {
			return err
		}
		in.inbox.reset()
		in.inbox.push(b)
		in.inbox.lost += state.Lost[in.column.Name]
	}
	return w.restoreTuning(n, state.Tuning)
}
