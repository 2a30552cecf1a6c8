package replay

import (
	"errors"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

// recordedTick is all that the recording says of one tick.
type recordedTick struct {
	recording.Tick
	open     bool
	writes   []recordedWrite
	values   []byte // of the writes, end to end
	landings []*recording.Landing
	failures []*recording.Failure
	events   int
}

type recordedWrite struct {
	writer    string
	component *component
	entity    recording.Entity
	from, to  int           // in values
	computed  reflect.Value // in their place, if it is valid
	supplied  bool          // to a stand-in
}

func (t *recordedTick) begin(tick recording.Tick) {
	*t = recordedTick{Tick: tick, open: true, writes: t.writes[:0], values: t.values[:0]}
}

// value returns a write's JSON.
func (t *recordedTick) value(w *recordedWrite) []byte {
	if w.computed.IsValid() {
		return schema.Of(w.computed.Type()).Append(nil, w.computed, schema.Exact)
	}
	return t.values[w.from:w.to]
}

// A tick is written within one chunk, so these only stop a forged file.
const (
	maxTickBytes  = mcap.MaxChunk
	maxTickEvents = mcap.MaxChunk / 32
)

func (p *replayer) gather(e *recording.Event) error {
	t := &p.tick
	t.events++
	if !t.open || len(t.values) > maxTickBytes || t.events > maxTickEvents {
		return errors.New("the recording has a write that belongs to no tick")
	}
	switch e.Kind {
	case recording.Landed:
		t.landings = append(t.landings, e.Landing)
	case recording.Failed:
		t.failures = append(t.failures, &recording.Failure{System: e.Failure.System, Tick: e.Failure.Tick, Error: e.Failure.Error, Injected: e.Failure.Injected})
	default:
		c := p.components[e.Row.Component]
		if c == nil {
			return errors.New("the recording has a write to " + e.Row.Component + ", which it never described")
		}
		from := len(t.values)
		t.values = append(t.values, e.Row.Value...)
		t.writes = append(t.writes, recordedWrite{writer: e.Row.Writer, component: c, entity: e.Row.Entity, from: from, to: len(t.values), computed: e.Row.Computed})
	}
	return nil
}

// step runs the tick that has been gathered, if there is one.
func (p *replayer) step() error {
	t := &p.tick
	if !t.open {
		return nil
	}
	t.open = false
	injected := p.standInForInjected()
	if err := p.landReruns(); err != nil || p.halted != "" {
		return err
	}
	starting := p.prepareReruns()
	if err := p.supply(); err != nil {
		return err
	}
	p.journal.Reset()
	if t.Idle {
		p.world.Idle(t.Time)
	} else {
		p.world.Step(t.Time)
	}
	p.report.Ticks++
	if !p.matches() {
		p.noteDifference()
	}
	for _, s := range injected {
		s.standIn = false
		_ = p.world.StandIn(s.name, false) // it was allowed a moment ago
	}
	if p.program.AfterTick != nil {
		p.program.AfterTick(p.world)
	}
	p.startReruns(starting)
	p.next++
	return nil
}

// standInForInjected makes stand-ins, for this tick only, of the systems that a test made
// fail, and returns them. Such a failure came from outside, like a sensor's sample.
func (p *replayer) standInForInjected() (injected []*system) {
	for _, f := range p.tick.failures {
		if s := p.systems[f.System]; f.Injected && s != nil && !s.standIn {
			s.standIn = true
			_ = p.world.StandIn(s.name, true) // the world is a replay, and has the system
			injected = append(injected, s)
		}
	}
	return injected
}

// asRecorded reports whether the system's recorded outcome is used in this tick.
func (s *system) asRecorded() bool { return s.standIn && s.landing == nil }

// supply gives the stand-ins their outcomes. A digest among them makes
// stand-ins of its readers, whose outcomes are then needed too.
func (p *replayer) supply() error {
	t := &p.tick
	var busy []*system
	outcomeOf := func(s *system) *engine.Outcome {
		if !slices.Contains(busy, s) {
			busy, s.outcome = append(busy, s), engine.Outcome{System: s.name, Rows: s.outcome.Rows[:0]}
		}
		return &s.outcome
	}
	for again := true; again; {
		again = false
		for i := range t.writes {
			w := &t.writes[i]
			c := w.component
			if w.supplied || c.writer == nil || !c.writer.asRecorded() {
				continue
			}
			delete(c.digests, engine.Entity(w.entity))
			hadDigest := c.hasDigest
			row, err := p.decode(c, w.entity, t.value(w))
			if err != nil {
				return err
			}
			outcome := outcomeOf(c.writer)
			outcome.Rows, w.supplied = append(outcome.Rows, row), true
			again = c.hasDigest != hadDigest
			if again {
				break // from the top, so that each system's writes stay in order
			}
		}
	}
	for _, landing := range t.landings {
		if s := p.systems[landing.System]; s != nil && s.asRecorded() {
			outcomeOf(s).Answers = landing.Answers
		}
	}
	for _, f := range t.failures {
		if s := p.systems[f.System]; s != nil && s.asRecorded() {
			outcome := outcomeOf(s)
			outcome.Answers, outcome.Error = f.Tick, f.Error
		}
	}
	for _, s := range busy {
		if err := p.world.Supply(s.outcome); err != nil {
			return err
		}
	}
	return nil
}
