package replay

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

const (
	noWrite   = "no write"
	noFailure = "no failure"

	otherChecksum = "a value with another checksum, which this build's attitude filter cannot restore"
)

// matches reports whether the tick wrote the recorded bytes in the recorded order, and
// nothing failed. It is quick, and false proves nothing: call noteDifference then.
func (p *replayer) matches() bool {
	t := &p.tick
	same, rest := len(t.failures) == 0, t.writes
	p.report.RecordedFailures += uint64(len(t.failures))
	skipSupplied := func() {
		for len(rest) > 0 && rest[0].supplied {
			rest = rest[1:]
		}
	}
	for e := range p.journal.All() {
		if e.Kind == engine.Failed {
			p.report.ReplayedFailures++
			same = false
		}
		if c := p.compared(e); same && c != nil {
			skipSupplied()
			same = len(rest) > 0
			if same {
				w := &rest[0]
				same = w.component == c && string(w.entity) == string(e.Entity) && p.sameValue(w, e)
				rest = rest[1:]
			}
		}
	}
	skipSupplied()
	return same && len(rest) == 0
}

func (p *replayer) sameValue(w *recordedWrite, e *engine.Event) bool {
	if w.computed.IsValid() && e.Value.IsValid() && w.computed.Type() == e.Value.Type() {
		_, differ := w.component.codec.Diff(w.computed, e.Value)
		return !differ
	}
	return bytes.Equal(p.tick.value(w), p.encode(w.component, e))
}

// compared returns the component of an event that is a write to be compared, or nil.
func (p *replayer) compared(e *engine.Event) *component {
	if e.Kind != engine.Wrote {
		return nil
	}
	c := p.components[e.Component.Name]
	if c.writer.asRecorded() {
		return nil
	}
	delete(c.digests, e.Entity)
	if !p.recorded[c.Name] {
		if !slices.Contains(p.report.Unrecorded, c.Name) {
			p.report.Unrecorded = append(p.report.Unrecorded, c.Name)
		}
		return nil
	}
	if c.mode&schema.Full == 0 && e.Value.IsValid() && c.codec.Large(e.Value) && !slices.Contains(p.report.ByLength, c.Name) {
		p.report.ByLength = append(p.report.ByLength, c.Name)
	}
	return c
}

// encode returns a write as it would be recorded, until the next call.
func (p *replayer) encode(c *component, e *engine.Event) []byte {
	p.data = p.data[:0]
	if e.Value.IsValid() {
		p.data = c.codec.Append(p.data, e.Value, c.mode)
	}
	return p.data
}

// noteDifference compares the tick's writes and failures with the recorded ones, in
// whatever order the systems finished. Of several differences it reports that of the
// system which ran first, since the others probably follow from it.
func (p *replayer) noteDifference() {
	found := append(p.failureDifferences(), p.writeDifferences()...)
	if len(found) == 0 {
		return
	}
	p.report.DifferingTicks++
	if p.report.Difference != nil {
		return
	}
	order := func(d Difference) int {
		switch s := p.systems[d.System]; {
		case s == nil:
			return -1
		case s.landing != nil: // before any system ran
			return s.order - len(p.systems) - 1
		default:
			return s.order
		}
	}
	vagueness := func(d Difference) int { // a checksum names no field, and another write of that run may
		if d.Recorded == otherChecksum {
			return 1
		}
		return 0
	}
	first := slices.MinFunc(found, func(a, b Difference) int { return cmp.Or(order(a)-order(b), vagueness(a)-vagueness(b)) })
	first.Tick = p.tick.Number
	p.nameInputs(&first)
	p.report.Difference = &first
}

// failureDifferences does not compare messages, which may hold addresses and times.
func (p *replayer) failureDifferences() (found []Difference) {
	recorded := slices.Clone(p.tick.failures)
	for e := range p.journal.All() {
		if e.Kind != engine.Failed {
			continue
		}
		if i := slices.IndexFunc(recorded, func(f *recording.Failure) bool { return f.System == e.System }); i >= 0 {
			recorded = slices.Delete(recorded, i, i+1)
		} else {
			found = append(found, Difference{System: e.System, Recorded: noFailure, Replayed: "the failure " + strconv.Quote(e.Failure.Error)})
		}
	}
	for _, f := range recorded {
		found = append(found, Difference{System: f.System, Recorded: "the failure " + strconv.Quote(f.Error), Replayed: noFailure})
	}
	return found
}

func (p *replayer) writeDifferences() (found []Difference) {
	type slot struct {
		component *component
		entity    string
	}
	t := &p.tick
	waiting := map[slot][]*recordedWrite{}
	for i := range t.writes {
		if w := &t.writes[i]; !w.supplied {
			key := slot{w.component, string(w.entity)}
			waiting[key] = append(waiting[key], w)
		}
	}
	for e := range p.journal.All() {
		c := p.compared(e)
		if c == nil {
			continue
		}
		key, replayed := slot{c, string(e.Entity)}, p.encode(c, e)
		d := Difference{System: e.System, Entity: key.entity, Component: c.Name, Recorded: noWrite, Replayed: show(replayed)}
		differs := true
		if queue := waiting[key]; len(queue) > 0 {
			waiting[key] = queue[1:]
			if checksum, only := recording.AsNotRestored(t.value(queue[0])); only {
				d.Recorded, differs = otherChecksum, !checksum.Matches(e.Value)
			} else {
				d.Field, d.Recorded, d.Replayed, differs = diff(t.value(queue[0]), replayed)
			}
		}
		if differs {
			found = append(found, d)
			if p.report.Difference != nil {
				return found // enough to count the tick
			}
		}
	}
	for i := range t.writes {
		w := &t.writes[i]
		if queue := waiting[slot{w.component, string(w.entity)}]; len(queue) > 0 && queue[0] == w {
			found = append(found, Difference{System: w.writer, Entity: string(w.entity), Component: w.component.Name, Recorded: show(t.value(w)), Replayed: noWrite})
		}
	}
	return found
}
