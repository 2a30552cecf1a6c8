package robot

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/behaviorsystem"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// ReplayOptions says what to run a recording through. The zero value is the
// stock robot with the recorded config.
type ReplayOptions struct {
	// Extensions are your own systems. A recorded system that is not among them
	// is stood in for by its recorded writes.
	Extensions Extensions
	// Config, if not nil, takes the place of the recorded config, and brings
	// the extensions that it was loaded with.
	Config *Config
	// Overrides change keys of the recorded config, each as "key=value". One that
	// nothing in the replay reads is an error. Beside a Config, they are those that
	// it was loaded with, and are only checked.
	Overrides []string
	// AfterTick sees the world after each tick. A replay goes on past a
	// difference, so this can show what a fix would have done.
	AfterTick func(*engine.World)
	// Rerun also runs async and lagged systems, which call their services, and
	// starts the Python, TypeScript and Rust files that the config lists under workers.start.
	Rerun bool
	// Strict implies Rerun, and makes a replay that is not Complete fail with ErrPartial.
	Strict bool
	// Project is the folder in which Rerun finds the recorded workers' files. By default it
	// tries the working folder, the recording's and the two above that, and then where they were.
	Project string
}

// ReplayReport says how many Ticks were run, whether they were Identical, and
// otherwise the first Difference. StandIns names the systems that were not run.
// Unless it is Complete, Partial says what was left out and how to include it.
type ReplayReport = replay.Report

// ErrPartial is the error of a strict replay that was not complete.
var ErrPartial = errors.New("the replay is partial")

// Replay runs a recording's ticks again and compares every write. It opens no
// device and no broker, and without Rerun needs no file but the recording. Of a file
// that was cut or damaged it replays the good part, and says so in the report.
// With ErrPartial, and with no other error, the report is returned too.
func Replay(path string, options ReplayOptions) (*ReplayReport, error) {
	file, err := recording.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	options.Rerun = options.Rerun || options.Strict
	s := &replaySetup{ReplayOptions: options, path: path, header: &file.Header, opening: firstSnapshot(path)}
	defer s.close()
	program, err := s.program()
	if err != nil {
		return nil, err
	}
	program.AfterTick = options.AfterTick
	report, err := replay.Run(file, program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, warning := range s.warnings {
		if warning.Key == "avoid" && len(s.recorded.rangeSensors()) > 0 {
			continue // it took a kind of the recording program's for ours
		}
		report.Warnings = append(report.Warnings, warning.Key+": "+warning.Message)
	}
	if err := s.checkEffects(report); err != nil {
		return nil, err
	}
	if options.Strict && !report.Complete {
		return report, fmt.Errorf("%w: %v", ErrPartial, report.Partial[0])
	}
	return report, nil
}

// replaySetup is one call of Replay.
type replaySetup struct {
	ReplayOptions
	path    string
	header  *recording.Header
	opening recording.Snapshot

	recorded *Config
	warnings yamlfile.Problems // about the recorded config
	project  recording.Project // where the recorded workers are now
	effects  []overrideEffect
	closers  []func()
}

func (s *replaySetup) close() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

// program returns what to run the recording through.
func (s *replaySetup) program() (program replay.Program, err error) {
	if s.recorded, s.warnings, err = s.recordedConfig(nil); err != nil {
		return program, err
	}
	r := replayRobot(s.recorded, false)
	program = r.assemble(true).program()
	if s.Config == nil && s.Rerun {
		s.project = s.findProject()
	}
	switch {
	case s.Config != nil:
		r = replayRobot(s.Config, true)
		r.options.Sim, r.options.Lenses = s.header.Simulated, s.emulatedLenses()
		if err := r.calibrate(); err != nil { // as a run of that config would
			return program, err
		}
		if err := r.takeEmulatedLenses(); err != nil {
			return program, err
		}
		if section := s.Config.Behaviors; section != nil && section.Kind != yamlfile.Null {
			partOf[*behaviorPart](r).recorded = recordedBehaviors(s.opening.Systems)
		}
		program, err = r.reconfigure(program, true)
		s.warnings = nil
	case len(s.Overrides) > 0 || s.project.Present() > 0:
		var changed *Config
		if changed, err = s.overridden(s.Overrides); err == nil {
			r = s.withWorkers(changed)
			program, err = r.reconfigure(program, false)
			program.Reconfigured = len(s.Overrides) > 0
		}
	}
	if err == nil {
		err = s.findEffects(program)
	}
	if err != nil {
		return program, err
	}
	s.adviseOnWorkers(&program)
	s.adviseOnTags(&program)
	if s.Rerun {
		err = s.addRerun(&program, r)
	}
	return program, err
}

// edgeSections configure nothing that a replay runs, and may have lost secrets
// or refer to files.
var edgeSections = []string{"mqtt", "api", "record", "sim", "realtime", "cameras", "sensors"}

// fileSections depend on files, or on types that files declare.
var fileSections = []string{"behaviors", "workers", "world"}

// rerunKeys say how this machine runs a worker, which is not for the recording to know.
var rerunKeys = []string{"workers.python", "workers.node", "workers.hang_limit"}

// recordedConfig decodes the config in a recording. It was accepted when it was
// recorded, so what this build finds wrong with it is only a warning.
func (s *replaySetup) recordedConfig(overrides []string) (c *Config, warnings yamlfile.Problems, err error) {
	root, problems := yamlfile.Parse(s.path, []byte(s.header.Config))
	if root == nil || root.Kind != yamlfile.Map {
		root = &yamlfile.Node{Kind: yamlfile.Map, File: s.path} // recorded by a program that steps a world of its own
	}
	for _, override := range overrides {
		section, _, _ := strings.Cut(keyOf(override), ".")
		if slices.Contains(edgeSections, section) || slices.Contains(fileSections, section) && !slices.Contains(rerunKeys, keyOf(override)) {
			return nil, nil, fmt.Errorf("a replay takes no override of %s, since it uses what was recorded: give it a whole config instead", section)
		}
	}
	if err := applyOverrides(root, overrides).Err(); err != nil {
		return nil, nil, err
	}
	c, warnings = decodeConfig(s.path, root, s.Extensions)
	c.takeRecordedSensors(s.header)
	c.takeRecordedNames(s.header, s.opening.Components)
	return c, slices.DeleteFunc(append(problems, warnings...), func(p yamlfile.Problem) bool {
		section, _, _ := strings.Cut(p.Key, ".")
		return slices.Contains(edgeSections, section)
	}), nil
}

// overridden is the recorded config with overrides. Only a problem that it did not have without them is an error.
func (s *replaySetup) overridden(overrides []string) (*Config, error) {
	c, problems, err := s.recordedConfig(overrides)
	if err != nil {
		return nil, err
	}
	return c, slices.DeleteFunc(problems, func(p yamlfile.Problem) bool {
		return slices.ContainsFunc(s.warnings, func(k yamlfile.Problem) bool { return k.Key == p.Key && k.Message == p.Message })
	}).Err()
}

// readsFiles picks the parts that a replay leaves out, because the recording holds
// the text of the behaviours, and the declarations and writes of the workers.
func readsFiles(p part) bool {
	switch p.(type) {
	case *workersPart, *behaviorPart:
		return true
	}
	return false
}

func replayRobot(config *Config, withFiles bool) *Robot {
	r := newRobot(config, Options{})
	if !withFiles {
		r.parts = slices.DeleteFunc(r.parts, readsFiles)
	}
	return r
}

// firstSnapshot returns the snapshot that a file opens with, or an empty one.
func firstSnapshot(path string) recording.Snapshot {
	file, err := recording.Open(path)
	if err != nil {
		return recording.Snapshot{} // the replay reports it
	}
	defer file.Close()
	for e := range file.Events() {
		if e.Kind == recording.Snapped {
			return *e.Snapshot
		}
	}
	return recording.Snapshot{}
}

// recordedBehaviors returns the definition that holds the state that the rules had saved, or nil.
func recordedBehaviors(systems []recording.System) *engine.Definition {
	if i := slices.IndexFunc(systems, func(s recording.System) bool { return s.Definition.Name == behaviorsystem.Name }); i >= 0 {
		return &systems[i].Definition
	}
	return nil
}

// program leaves out the inputs and constants, which the recording knows even
// where their types come from files.
func (a *assembly) program() replay.Program {
	options := engine.Options{Components: a.engine.Components, Beats: a.engine.Beats, Retune: a.engine.Retune, Services: a.engine.Services}
	return replay.Program{Options: options, Systems: a.systems, Rebuild: rebuild}
}

func rebuild(d engine.Definition, components []engine.Component) (engine.System, error) {
	if d.Name != behaviorsystem.Name {
		return nil, nil
	}
	return behaviorsystem.Rebuild(d, components)
}

// reconfigure returns the program of another config than the recorded one.
func (r *Robot) reconfigure(recorded replay.Program, withFiles bool) (replay.Program, error) {
	a := r.assemble(true)
	program := a.program()
	definitions, components := a.describe()
	program.Reconfigured = true
	before, _ := engine.Describe(recorded.Options, recorded.Systems...)
	if withFiles {
		program.Options.Outside = a.engine.Outside
		program.Seeds, program.Options.Constants = r.startingValues(components)
		before = append(before, engine.Definition{Name: behaviorsystem.Name})
	}
	for _, d := range before {
		if !slices.ContainsFunc(definitions, func(kept engine.Definition) bool { return kept.Name == d.Name }) {
			program.Removed = append(program.Removed, d.Name)
		}
	}
	// A loaded config has been checked; with a recorded one, only settings and the workers' files can have changed.
	return program, slices.DeleteFunc(r.problems, func(p yamlfile.Problem) bool {
		section, _, _ := strings.Cut(p.Key, ".")
		inSource := p.Key == "" && p.Line > 0
		return !inSource && !slices.Contains([]string{"systems", "workers", "types"}, section)
	}).Err()
}
