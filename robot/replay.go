package robot

import (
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
	// Overrides change keys of the recorded config, each as "key=value".
	Overrides []string
	// AfterTick sees the world after each tick. A replay goes on past a
	// difference, so this can show what a fix would have done.
	AfterTick func(*engine.World)
}

// ReplayReport says how many Ticks were run, whether they were Identical, and
// otherwise the first Difference. StandIns names the systems that were not run.
type ReplayReport = replay.Report

// Replay runs a recording's ticks again and compares every write. It opens no
// device and no broker, and needs no file but the recording. Of a file that was
// cut or damaged it replays the good part, and says so in the report.
func Replay(path string, options ReplayOptions) (*ReplayReport, error) {
	file, err := recording.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	recorded, warnings, err := recordedConfig(path, file.Header.Config, options.Extensions, nil)
	if err != nil {
		return nil, err
	}
	recorded.takeRecordedSensors(&file.Header)
	recorded.takeRecordedNames(path)
	program := replayRobot(recorded, false).assemble(true).program()

	switch {
	case options.Config != nil:
		r := replayRobot(options.Config, true)
		r.options.Sim = file.Header.Simulated
		if err := r.calibrate(); err != nil { // as a run of that config would
			return nil, err
		}
		if section := options.Config.Behaviors; section != nil && section.Kind != yamlfile.Null {
			partOf[*behaviorPart](r).recorded = recordedBehaviors(path)
		}
		program, err = r.reconfigure(program, true)
		warnings = nil
	case len(options.Overrides) > 0:
		var changed *Config
		if changed, err = overridden(path, file.Header.Config, options, warnings); err == nil {
			changed.takeRecordedSensors(&file.Header)
			changed.recordedOwn = recorded.recordedOwn
			program, err = replayRobot(changed, false).reconfigure(program, false)
		}
	}
	if err != nil {
		return nil, err
	}
	program.AfterTick = options.AfterTick
	report, err := replay.Run(file, program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, warning := range warnings {
		if warning.Key == "avoid" && len(recorded.rangeSensors()) > 0 {
			continue // it took a kind of the recording program's for ours
		}
		report.Warnings = append(report.Warnings, warning.Key+": "+warning.Message)
	}
	return report, nil
}

// edgeSections configure nothing that a replay runs, and may have lost secrets
// or refer to files.
var edgeSections = []string{"mqtt", "api", "record", "sim", "realtime", "cameras", "sensors"}

// fileSections depend on files, or on types that files declare.
var fileSections = []string{"behaviors", "workers", "world"}

// recordedConfig decodes the config in a recording. It was accepted when it was
// recorded, so what this build finds wrong with it is only a warning.
func recordedConfig(path, text string, extensions Extensions, overrides []string) (c *Config, warnings yamlfile.Problems, err error) {
	root, problems := yamlfile.Parse(path, []byte(text))
	if root == nil || root.Kind != yamlfile.Map {
		root = &yamlfile.Node{Kind: yamlfile.Map, File: path} // recorded by a program that steps a world of its own
	}
	for _, override := range overrides {
		key, value, _ := strings.Cut(override, "=")
		if section, _, _ := strings.Cut(strings.TrimSpace(key), "."); slices.Contains(edgeSections, section) || slices.Contains(fileSections, section) {
			return nil, nil, fmt.Errorf("a replay takes no override of %s, since it uses what was recorded: give it a whole config instead", section)
		}
		if err := root.Set(strings.TrimSpace(key), value).Err(); err != nil {
			return nil, nil, err
		}
	}
	c, warnings = decodeConfig(path, root, extensions)
	return c, slices.DeleteFunc(append(problems, warnings...), func(p yamlfile.Problem) bool {
		section, _, _ := strings.Cut(p.Key, ".")
		return slices.Contains(edgeSections, section)
	}), nil
}

// overridden is the recorded config with the overrides. Only a problem that is not
// among the known ones is an error.
func overridden(path, text string, options ReplayOptions, known yamlfile.Problems) (*Config, error) {
	c, problems, err := recordedConfig(path, text, options.Extensions, options.Overrides)
	if err != nil {
		return nil, err
	}
	return c, slices.DeleteFunc(problems, func(p yamlfile.Problem) bool {
		return slices.ContainsFunc(known, func(k yamlfile.Problem) bool { return k.Key == p.Key && k.Message == p.Message })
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

// recordedBehaviors returns the definition that a file opens with, which holds
// the state that the rules had saved, or nil.
func recordedBehaviors(path string) *engine.Definition {
	file, err := recording.Open(path)
	if err != nil {
		return nil // the replay reports it
	}
	defer file.Close()
	for e := range file.Events() {
		if e.Kind == recording.Snapped {
			systems := e.Snapshot.Systems
			if i := slices.IndexFunc(systems, func(s recording.System) bool { return s.Definition.Name == behaviorsystem.Name }); i >= 0 {
				return &systems[i].Definition
			}
			break
		}
	}
	return nil
}

// program leaves out the inputs and constants, which the recording knows even
// where their types come from files.
func (a *assembly) program() replay.Program {
	options := engine.Options{Components: a.engine.Components, Beats: a.engine.Beats}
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
	// A loaded config has been checked; in a recorded one, only settings can have been changed.
	return program, slices.DeleteFunc(r.problems, func(p yamlfile.Problem) bool { return !strings.HasPrefix(p.Key, "systems") }).Err()
}
