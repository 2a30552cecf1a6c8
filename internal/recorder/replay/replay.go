// Package replay runs a recording's ticks again and compares every write.
package replay

import (
	"fmt"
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

	// AfterTick, if set, sees the world after each tick.
	AfterTick func(*engine.World)
}

// Report is the outcome of a replay.
type Report struct {
	Ticks     uint64 `json:"ticks"`
	Identical bool   `json:"identical"`
	// Difference is the first, or nil. The replay goes on after it, on the recorded inputs.
	Difference     *Difference `json:"difference,omitempty"`
	DifferingTicks uint64      `json:"differingTicks"`
	// RecordedFailures and ReplayedFailures count the failed runs on each side.
	RecordedFailures uint64 `json:"recordedFailures"`
	ReplayedFailures uint64 `json:"replayedFailures"`

	Rerun    []string  `json:"rerun"` // the systems that were run again throughout
	StandIns []StandIn `json:"standIns"`
	// Unrecorded lists the components that were written but are unknown to the
	// recording, so that there was nothing to compare them with.
	Unrecorded []string `json:"unrecorded,omitempty"`

	Gaps   []recording.Gap `json:"gaps,omitempty"`
	Damage string          `json:"damage,omitempty"` // why the file ended early
	// Warnings are parts of the recorded config that this build did not understand.
	Warnings []string `json:"warnings,omitempty"`

	Robot     string `json:"robot"`
	Simulated bool   `json:"simulated"`
	Version   string `json:"version"`  // of the build that made the recording
	Platform  string `json:"platform"` // on which it ran
}

// StandIn is a system whose recorded writes were used instead of running it.
type StandIn struct {
	System string `json:"system"`
	Reason Reason `json:"reason"`
	Detail string `json:"detail,omitempty"`
	From   uint64 `json:"fromTick"`
}

// Reason is why a system was stood in for.
type Reason string

// The reasons.
const (
	Sensor   Reason = "sensor"
	Actuator Reason = "actuator"
	Async    Reason = "async" // remote systems too
	Lagged   Reason = "lagged"
	Digest   Reason = "digest"  // it read a value that was recorded only as a digest
	Missing  Reason = "missing" // the program does not have it
)

type replayer struct {
	program Program
	header  *recording.Header
	report  Report

	*replayWorld
	tick  recordedTick
	next  uint64          // the tick that will be run next
	rerun map[string]bool // false once a system has been stood in for
	data  []byte
}

// Run replays the rest of a recording. A file that ends early is no error: the
// report covers its good part.
func Run(r *recording.Reader, program Program) (*Report, error) {
	h := &r.Header
	p := &replayer{program: program, header: h, rerun: map[string]bool{}}
	p.report = Report{Robot: h.Robot, Simulated: h.Simulated, Version: h.Version, Platform: h.Platform, Rerun: []string{}, StandIns: []StandIn{}}
	for e := range readAhead(r.Events()) {
		if err := p.take(e); err != nil {
			return nil, fmt.Errorf("at tick %d: %w", e.Tick.Number, err)
		}
	}
	if err := p.step(); err != nil {
		return nil, fmt.Errorf("at tick %d: %w", p.tick.Number, err)
	}
	if damage := r.Damage(); damage != nil {
		p.report.Damage = damage.Error()
	}
	for name, throughout := range p.rerun {
		if throughout {
			p.report.Rerun = append(p.report.Rerun, name)
		}
	}
	slices.Sort(p.report.Rerun)
	p.report.Identical = p.report.Difference == nil
	return &p.report, nil
}

// take gathers the events of a tick, and runs it once they are all there.
func (p *replayer) take(e *recording.Event) error {
	switch e.Kind {
	case recording.Wrote, recording.Landed, recording.Failed:
		return p.gather(e)
	}
	if err := p.step(); err != nil {
		return err
	}
	switch e.Kind {
	case recording.Ticked:
		p.tick.begin(e.Tick)
	case recording.Snapped:
		return p.restore(e.Snapshot)
	case recording.Skipped:
		p.report.Gaps = append(p.report.Gaps, *e.Gap)
	case recording.Mutated:
		return p.mutate(e.Mutation)
	case recording.Changed:
		return p.change(e.Change)
	case recording.Switched:
		if s := e.Switch; p.systems[s.System] != nil {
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
	_ = p.world.StandIn(s.name, true) // the world is a replay, and has the system
	if !slices.ContainsFunc(p.report.StandIns, func(known StandIn) bool { return known.System == s.name }) {
		p.report.StandIns = append(p.report.StandIns, StandIn{s.name, reason, detail, p.next})
	}
}
