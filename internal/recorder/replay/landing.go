package replay

import (
	"reflect"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/types/vision"
)

// landReruns supplies the outcomes of the runs that land in the tick that is about to be stepped.
func (p *replayer) landReruns() error {
	for name := range p.counts {
		if s := p.systems[name]; s != nil {
			s.landing = nil
		}
	}
	for _, l := range p.tick.landings {
		if err := p.land(l.System, l.Answers); err != nil {
			return err
		}
	}
	for _, f := range p.tick.failures {
		if err := p.land(f.System, f.Tick); err != nil {
			return err
		}
	}
	return nil
}

func (p *replayer) land(name string, started uint64) error {
	s := p.offTick[name]
	if s == nil {
		return nil
	}
	r := s.flying
	s.flying = nil
	finished := p.program.Rerun.Runs.started[runKey{name, started}] != timedOut
	switch {
	case r == nil || r.start.Tick != started:
		r = &run{}
		if finished {
			at, known := p.timeBeforeOpening(started)
			s.lastRun, s.unsure = at, s.unsure || !known
		}
	case finished:
		s.lastRun = r.start.Time
	}
	if r.outcome == nil {
		p.counts[name].AsRecorded++
		return nil
	}
	p.counts[name].Compared++
	p.systems[name].landing = r
	if p.report.Difference == nil && !p.sameAsRecorded(r.outcome) {
		second, err := p.attempt(r)
		if err != nil {
			p.giveUp(r, err)
			return nil
		}
		r.unsteady = !slices.Equal(p.spell(r.outcome), p.spell(second))
	}
	return p.world.Supply(*r.outcome)
}

// timeBeforeOpening returns the time of a tick that the snapshot comes after, if one of its values tells.
func (p *replayer) timeBeforeOpening(tick uint64) (at time.Duration, known bool) {
	if tick == p.opening.Tick {
		return p.opening.Time, true
	}
	for _, row := range p.opening.Rows {
		if c := p.components[row.Component]; row.Stamp.Tick == tick && c != nil && c.writer != nil {
			return row.Stamp.Time, true
		}
	}
	return 0, false
}

// recordedForm is one write of an outcome, as it would be recorded.
type recordedForm struct{ component, entity, value string }

// spell gives a failure as one empty write, since messages are not compared.
func (p *replayer) spell(o *engine.Outcome) (writes []recordedForm) {
	if o.Error != "" {
		return []recordedForm{{}}
	}
	for _, row := range o.Rows {
		value := p.encode(p.components[row.Component], &engine.Event{Value: reflect.ValueOf(row.Value)})
		writes = append(writes, recordedForm{row.Component, string(row.Entity), string(value)})
	}
	return writes
}

// sameAsRecorded foresees whether the comparison of the tick will find fault with an outcome.
func (p *replayer) sameAsRecorded(o *engine.Outcome) bool {
	t := &p.tick
	if failed := slices.ContainsFunc(t.failures, func(f *recording.Failure) bool { return f.System == o.System }); failed || o.Error != "" {
		return failed == (o.Error != "")
	}
	replayed := slices.DeleteFunc(p.spell(o), func(w recordedForm) bool { return !p.recorded[w.component] })
	for i := range t.writes {
		w := &t.writes[i]
		if w.writer != o.System {
			continue
		}
		at := slices.IndexFunc(replayed, func(r recordedForm) bool { return r.component == w.component.Name && r.entity == string(w.entity) })
		if at < 0 {
			return false
		}
		if _, _, _, differs := diff(t.value(w), []byte(replayed[at].value)); differs {
			return false
		}
		replayed = slices.Delete(replayed, at, at+1)
	}
	return len(replayed) == 0
}

// frame names a picture that a run was given.
type frame struct {
	camera   string
	sequence uint64
	tick     uint64 // in which it came
}

// framesFor returns the pictures that a system would be given now.
func (p *replayer) framesFor(d engine.Definition) (frames []frame) {
	for _, name := range slices.Concat(d.Reads, d.Streams) {
		table, err := p.world.Table(name)
		if err != nil || table.Component().Type != reflect.TypeFor[vision.Frame]() {
			continue
		}
		for row := range table.Len() {
			picture, _ := reflect.TypeAssert[vision.Frame](table.Value(row))
			frames = append(frames, frame{string(table.Entity(row)), picture.Sequence, table.Stamp(row).Tick})
		}
	}
	return frames
}

// nameInputs adds to a difference of this tick what its run was given.
func (p *replayer) nameInputs(d *Difference) {
	if s := p.systems[d.System]; s != nil && s.landing != nil {
		s.landing.describe(d)
	} else if info, err := p.world.System(d.System); err == nil {
		nameFrame(d, p.framesFor(info.Definition))
	}
}

func (r *run) describe(d *Difference) {
	d.Answers, d.Unsteady = r.start.Tick, r.unsteady
	nameFrame(d, r.frames)
}

// nameFrame chooses the camera on whose entity the difference is, or else the one with the newest picture.
func nameFrame(d *Difference, frames []frame) {
	var newest uint64
	for _, f := range frames {
		if f.camera == d.Entity {
			d.Camera, d.Frame = f.camera, f.sequence
			return
		}
		if f.tick >= newest {
			d.Camera, d.Frame, newest = f.camera, f.sequence, f.tick
		}
	}
}
