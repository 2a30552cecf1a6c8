// Package replay runs a recording's ticks again and compares every write.
package replay

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// Program is the code to run a recording through. A recorded system that it
// lacks is stood in for by its recorded writes, so even the zero value works.
type Program struct {
	Options engine.Options
	Systems []engine.System
	// Rebuild, if set, makes a system from its definition's Source. It returns
	// nil for one that it does not know.
	Rebuild func(engine.Definition, []engine.Component) (engine.System, error)

	// Reconfigured says that Systems come from another config than the recorded
	// one, and so take the place of systems that could be rebuilt.
	Reconfigured bool
	// Removed lists recorded systems that the other config leaves out.
	Removed []string
	// Seeds are the other config's starting values.
	Seeds []engine.Row

	// Rerun, if set, has async and lagged systems run again too.
	Rerun *Rerun
	// Advice says why some systems are not run, where the program knows better than
	// the recording. They are stood in for even if they are among Systems.
	Advice map[string]Omission

	// AfterTick, if set, sees the world after each tick.
	AfterTick func(*engine.World)
}

type replayer struct {
	program Program
	header  *recording.Header
	report  Report

	*replayWorld
	tick  recordedTick
	next  uint64          // the tick that is being run, or else the next
	rerun map[string]bool // false once a system has been stood in for
	ran   map[string]bool // the systems that have had a run in the tick, as of noteRuns
	data  []byte

	lostVideo *lostVideo // nil while the recorded video gives the pixels that were seen

	counts      map[string]*RunCount
	definitions map[string]engine.Definition // as they were recorded
	advice      map[string]Omission          // the program's, and what the replay has found out
	digested    map[string]bool              // the components of which the file holds a digest
	halted      string                       // why the replay ended before the file did
}

// Run replays the rest of a recording. A file that ends early is no error: the
// report covers its good part.
func Run(r *recording.Reader, program Program) (*Report, error) {
	h := &r.Header
	r.WithVideo()
	r.WithComputed()
	p := &replayer{program: program, header: h, rerun: map[string]bool{}, ran: map[string]bool{}}
	p.counts, p.definitions = map[string]*RunCount{}, map[string]engine.Definition{}
	p.advice, p.digested = maps.Collect(maps.All(program.Advice)), map[string]bool{}
	p.report = Report{Robot: h.Robot, Simulated: h.Simulated, Version: h.Version, Platform: h.Platform, Rerun: []string{}, StandIns: []StandIn{}}
	for e := range readAhead(r.Events()) {
		if err := p.take(e); err != nil {
			return nil, fmt.Errorf("at tick %d: %w", e.Tick.Number, err)
		}
		if p.halted != "" {
			break
		}
	}
	if err := p.step(); err != nil {
		return nil, fmt.Errorf("at tick %d: %w", p.tick.Number, err)
	}
	if damage := r.Damage(); damage != nil {
		p.report.Damage = damage.Error()
	}
	p.conclude()
	return &p.report, nil
}

// take gathers the events of a tick, and runs it once they are all there.
func (p *replayer) take(e *recording.Event) error {
	switch e.Kind {
	case recording.Wrote, recording.Landed, recording.Failed:
		return p.gather(e)
	}
	if err := p.step(); err != nil || p.halted != "" {
		return err
	}
	switch e.Kind {
	case recording.Ticked:
		p.tick.begin(e.Tick)
	case recording.Snapped:
		if err := p.restore(e.Snapshot); err != nil {
			return err
		}
		p.tune(e)
	case recording.Tuned:
		p.tune(e)
	case recording.Skipped:
		p.report.Gaps = append(p.report.Gaps, *e.Gap)
	case recording.Mutated:
		return p.mutate(e.Mutation)
	case recording.Changed:
		return p.change(e.Change)
	case recording.Switched:
		if s := e.Switch; p.systems[s.System] != nil {
			p.noteSwitch(s)
			_ = p.world.SetPaused(s.System, s.Paused) // fails only for an unknown name
			return p.world.SetDisabled(s.System, s.Disabled)
		}
	case recording.Forced:
		if p.systems[e.Force.System] != nil {
			return p.world.Force(e.Force.System, nil)
		}
	}
	return nil
}

// mutate passes over values that are no longer written from outside.
func (p *replayer) mutate(m *recording.Mutation) error {
	rows, err := p.decodeRows(slices.DeleteFunc(m.Rows, func(row recording.Row) bool {
		c := p.components[row.Component]
		return c == nil || c.WrittenBy != m.Writer
	}))
	if err != nil || len(rows) == 0 && m.Count > 0 {
		return err
	}
	_, err = p.world.Mutate(engine.Mutation{Writer: m.Writer, Entity: engine.Entity(m.Entity), Rows: rows, Time: m.Time, Origin: m.Origin})
	return err
}

// standIn stops running a system, until the next snapshot.
func (p *replayer) standIn(s *system, reason Reason, detail string) {
	s.standIn, p.rerun[s.name] = true, false
	delete(p.offTick, s.name)
	_ = p.world.StandIn(s.name, true) // the world is a replay, and has the system
	if !slices.ContainsFunc(p.report.StandIns, func(known StandIn) bool { return known.System == s.name }) {
		p.report.StandIns = append(p.report.StandIns, StandIn{s.name, reason, detail, p.next})
	}
}
