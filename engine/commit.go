package engine

import "time"

// settle lands a finished run's writes, or none of them if it failed.
func (w *World) settle(n *node, err error) (failure *Failure) {
	if n.markedError != nil {
		err, n.markedError = n.markedError, nil
	}
	stamp := w.now
	if n.flight != nil {
		stamp.Answers = n.flight.start.Tick
	}
	if err != nil {
		failure = w.fail(n, err)
		n.discardWrites()
	} else if stamp.Answers != 0 && w.journal != nil {
		w.journal.add(Event{Kind: Landed, System: n.def.Name, Answers: stamp.Answers})
	}
	n.countRun(n.when.Time)
	n.emptyStreams()
	for _, out := range n.writes {
		if len(out.ops) > 0 {
			w.commit(out, &stamp)
		}
	}
	return failure
}

func (n *node) countRun(at time.Duration) {
	n.lastRun = at
	n.runs++
}

func (n *node) emptyStreams() {
	for _, in := range n.streams {
		in.queue.reset()
	}
}

func (n *node) discardWrites() {
	for _, out := range n.writes {
		out.reset()
	}
}

// commit lands the staged writes to one component, and wakes the systems that
// a change concerns. Every write to the world comes through here.
func (w *World) commit(out *output, stamp *Stamp) {
	if w.journal != nil && out.source != nil { // a mutation is in the journal as a whole
		w.journal.write(out)
	}
	c := out.column
	t := &c.table
	for i := 0; i < len(out.ops); i++ {
		if o := &out.ops[i]; o.remove || !t.isAt(o.row, o.entity) {
			found := t.locate(out.ops, i)
			remove := out.ops[i].remove
			if remove && !found {
				continue
			}
			if remove || !found {
				if t.reshape(&out.batch, i, stamp) {
					c.wakes.wake()
				}
				break
			}
		}
		row := out.ops[i].row
		info := &t.info[row]
		info.stamp = *stamp
		dst, src := t.values.at(row), out.values.at(i)
		if l := t.values.layout; l.firstWordDiffers(dst, src) || !l.equal(dst, src) {
			t.revision++
			info.revision = t.revision
			c.wakes.wake()
			out.move(dst, src)
		}
	}
	if c.past != nil || len(c.streams) > 0 {
		w.forward(c, &out.batch)
	}
	out.reset()
}

// forward passes a committed batch on to a column's streams and its recalled copy.
func (w *World) forward(c *column, b *batch) {
	for _, in := range c.streams {
		in.inbox.push(b)
	}
	if c.past != nil {
		c.table.noteWritten(b.ops)
		w.touch(c)
	}
}

// touch marks a column as written, so that its recalled copy is updated when the tick ends.
func (w *World) touch(c *column) {
	if c.past != nil && !c.pending {
		c.pending = true
		w.recalled = append(w.recalled, c)
	}
}
