package replay

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

// replayWorld is the world that replays a recording from one snapshot to the next. For
// each recorded system it has either code to run or a stand-in, which supplies the
// recorded writes.
type replayWorld struct {
	world   *engine.World
	journal engine.Journal

	own      map[string]ownSystem        // the program's systems
	catalog  map[string]engine.Component // every component that a system might need
	recorded map[string]bool             // the components that the recording knows
	missing  map[string]string           // what is known of why a system cannot be run

	systems    map[string]*system
	components map[string]*component
	offTick    map[string]*offTickSystem // the async and lagged systems that are run again
	opening    *recording.Snapshot
}

type ownSystem struct {
	engine.System
	definition engine.Definition
}

type system struct {
	name    string
	order   int
	standIn bool
	outcome engine.Outcome // for the tick that is being gathered
	landing *run           // what lands in that tick in place of the recorded outcome, or nil
}

type component struct {
	engine.ComponentInfo
	codec     *schema.Type
	mode      schema.Mode
	writer    *system // nil if no system writes it
	hasDigest bool    // one of its values was recorded only as a digest
	// digests are the entities whose present value is one.
	digests map[engine.Entity]bool
}

// build makes a world with the systems of a snapshot, and those that the
// program has gained since.
func (p *replayer) build(s *recording.Snapshot) error {
	p.replayWorld = &replayWorld{own: map[string]ownSystem{}, catalog: map[string]engine.Component{}, recorded: map[string]bool{}, missing: map[string]string{}}
	p.offTick, p.opening = map[string]*offTickSystem{}, s
	p.addRecorded(s.Components)
	options := p.program.Options
	options.Replay, options.Components = true, slices.Clone(options.Components)
	p.describeProgram(options)

	var recorded []engine.Definition
	for _, state := range s.Systems {
		recorded = append(recorded, state.Definition)
	}
	var gained []engine.System
	for _, name := range slices.Sorted(maps.Keys(p.own)) {
		isRecorded := slices.ContainsFunc(recorded, func(d engine.Definition) bool { return d.Name == name })
		if !isRecorded && !slices.Contains(p.header.Started, name) { // or else it was removed while the robot ran
			gained = append(gained, p.own[name].System)
		}
	}
	systems, written := p.choose(recorded, gained, p.program.Reconfigured)
	options.Components = slices.Collect(maps.Values(p.catalog))
	p.addOutside(&options, written)

	var err error
	if p.world, err = engine.New(options, systems...); err != nil {
		return fmt.Errorf("these systems do not fit the recording: %w", err)
	}
	p.world.SwapJournal(&p.journal)
	p.index()
	return nil
}

// addRecorded adds recorded components to the catalog. One that has a Go type there keeps it.
func (c *replayWorld) addRecorded(components []recording.Component) {
	for _, stored := range components {
		c.recorded[stored.Name] = true
		if known, ok := c.catalog[stored.Name]; ok && known.Type.Name() != "" {
			continue
		}
		built, err := engine.ComponentFromSchema(stored.Name, stored.Schema)
		if err != nil { // only Go code, which brings the real type, could have read it
			built = engine.Component{Name: stored.Name, Type: reflect.TypeFor[struct{}]()}
		}
		c.catalog[stored.Name] = built
	}
}

func (p *replayer) describeProgram(options engine.Options) {
	_, components := engine.Describe(options, p.program.Systems...)
	for _, c := range components {
		p.catalog[c.Name] = c
	}
	options.Components = slices.Collect(maps.Values(p.catalog))
	definitions, _ := engine.Describe(options, p.program.Systems...)
	for _, s := range p.program.Systems {
		alone, _ := engine.Describe(engine.Options{}, s)
		for _, d := range definitions {
			if len(alone) == 1 && d.Name == alone[0].Name {
				p.own[d.Name] = ownSystem{s, d}
			}
		}
	}
}

// choose finds code or makes a stand-in for each recorded system. It returns them after
// the given systems, with the components that they all write.
func (p *replayer) choose(recorded []engine.Definition, systems []engine.System, preferOwn bool) ([]engine.System, map[string]bool) {
	var absent []engine.Definition
	for _, d := range recorded {
		p.definitions[d.Name] = d
		if slices.Contains(p.program.Removed, d.Name) && d.Edge != engine.Sensor {
			continue
		}
		if s := p.codeFor(d, preferOwn); s != nil {
			systems = append(systems, s)
		} else {
			absent = append(absent, d)
		}
	}
	// A component that a system brings along replaces the one built from its schema.
	_, brought := engine.Describe(engine.Options{Components: p.goComponents()}, systems...)
	for _, c := range brought {
		p.catalog[c.Name] = c
	}
	written := map[string]bool{}
	definitions, _ := engine.Describe(engine.Options{Components: slices.Collect(maps.Values(p.catalog))}, systems...)
	for _, d := range definitions {
		for _, name := range d.Writes {
			written[name] = true
		}
	}
	for _, d := range absent {
		writes := slices.DeleteFunc(slices.Clone(d.Writes), func(name string) bool { return written[name] })
		if len(writes) == 0 && len(d.Writes) > 0 {
			continue // it was renamed, or other systems have taken over its work
		}
		for _, name := range writes {
			written[name] = true
		}
		// A stand-in reads nothing: only where its writes land matters.
		schedule := engine.Schedule{On: []string{engine.Clock}, Async: d.Async, Lag: d.Lag, Edge: d.Edge, Priority: d.Priority}
		systems = append(systems, engine.Dynamic{Definition: engine.Definition{Name: d.Name, Writes: writes, Schedule: schedule}})
	}
	return systems, written
}

func (c *replayWorld) goComponents() []engine.Component {
	return slices.DeleteFunc(slices.Collect(maps.Values(c.catalog)), func(c engine.Component) bool { return c.Type.Name() == "" })
}

// codeFor returns the code for a recorded system, or nil if it needs a stand-in.
func (p *replayer) codeFor(d engine.Definition, preferOwn bool) engine.System {
	delete(p.missing, d.Name)
	own, isOwn := p.own[d.Name]
	switch {
	case p.canRerun(d.Name):
		return own.System
	case !recording.Reruns(&d) && (!isOwn || !recording.Reruns(&own.definition)):
		return nil
	case isOwn && (preferOwn || own.definition.Source == d.Source):
		return own.System
	case d.Source == "" || p.program.Rebuild == nil:
		return nil
	}
	rebuilt, err := p.program.Rebuild(d, slices.Collect(maps.Values(p.catalog)))
	if err != nil {
		p.missing[d.Name] = err.Error()
		return nil
	}
	return rebuilt
}

// addOutside lets the recorded inputs in, unless a system now writes them.
func (p *replayer) addOutside(options *engine.Options, written map[string]bool) {
	outside := map[string][]string{}
	maps.Copy(outside, options.Outside)
	options.Outside, options.Constants = outside, slices.Clone(options.Constants)
	for name, writer := range p.header.Outside {
		switch {
		case written[name] || !p.recorded[name]:
		case writer == constantWriter:
			options.Constants = append(options.Constants, name)
		default:
			outside[writer] = append(slices.Clip(outside[writer]), name)
		}
	}
}

// constantWriter is what the engine calls the writer of a constant.
const constantWriter = "config"

func (p *replayer) change(stored *recording.Change) error {
	p.noteRuns()
	p.addRecorded(stored.Components)
	change := engine.Change{Remove: slices.DeleteFunc(stored.Removed, func(name string) bool { return p.systems[name] == nil })}
	for _, d := range stored.Added {
		if p.systems[d.Name] != nil && !slices.Contains(change.Remove, d.Name) {
			change.Remove = append(change.Remove, d.Name) // the program has from the start what the robot was given later
		}
	}
	for _, name := range change.Remove {
		delete(p.offTick, name)
	}
	change.Add, _ = p.choose(stored.Added, nil, false)
	for _, c := range stored.Components {
		change.Components = append(change.Components, p.catalog[c.Name])
	}
	if err := p.world.Apply(change); err != nil {
		return fmt.Errorf("a live change does not fit these systems: %w", err)
	}
	p.index()
	return nil
}

// index lists the world's systems and components by name, and notes which systems will not be run.
func (p *replayer) index() {
	before := p.components
	p.systems, p.components = map[string]*system{}, map[string]*component{}
	for i, info := range p.world.Systems() {
		s := &system{name: info.Name, order: i}
		p.systems[s.name] = s
		if _, seen := p.rerun[s.name]; !seen {
			p.rerun[s.name] = true
		}
		switch {
		case info.StandIn && p.canRerun(s.name):
			s.standIn = true // to the engine, which is supplied with the outcomes of its reruns
			p.follow(info.Definition)
		case info.StandIn:
			p.standIn(s, p.reasonFor(info.Definition), p.missing[s.name])
		}
	}
	for _, info := range p.world.Components() {
		c := &component{ComponentInfo: info, codec: schema.Of(info.Type), mode: p.header.Mode(info.Name), writer: p.systems[info.WrittenBy]}
		c.digests = map[engine.Entity]bool{}
		p.components[c.Name] = c
		if old := before[c.Name]; old != nil && old.hasDigest {
			c.digests = old.digests
			p.noteDigest(c)
		}
	}
}

func (p *replayer) reasonFor(d engine.Definition) Reason {
	if d.Edge == "" && p.program.Rerun != nil && p.lacks(d.Name) {
		return Missing
	}
	return scheduleReason(d.Schedule)
}

func scheduleReason(s engine.Schedule) Reason {
	switch {
	case s.Edge == engine.Sensor:
		return Sensor
	case s.Edge == engine.Actuator:
		return Actuator
	case s.Async:
		return Async
	case s.Lag > 0:
		return Lagged
	}
	return Missing
}

// noteDigest makes stand-ins of a component's readers, which would get a digest in place of its value.
func (p *replayer) noteDigest(c *component) {
	c.hasDigest, p.digested[c.Name] = true, true
	for _, name := range c.ReadBy {
		if s := p.systems[name]; !s.standIn {
			p.standIn(s, Digest, c.Name)
		}
	}
}
