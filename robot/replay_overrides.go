package robot

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// A replay that is identical in spite of an override seems to prove that the value
// does not matter. So an override must reach a system that was run.

// overrideEffect is the systems that one override makes different.
type overrideEffect struct {
	key     string
	systems []string
}

func keyOf(override string) string {
	key, _, _ := strings.Cut(override, "=")
	return strings.TrimSpace(key)
}

func noEffect(key, format string, args ...any) error {
	return fmt.Errorf("--set %s can have no effect: %s", key, fmt.Sprintf(format, args...))
}

// findEffects refuses the overrides that no system reads, and notes the readers of the others.
func (s *replaySetup) findEffects(program replay.Program) error {
	for _, override := range s.Overrides {
		key := keyOf(override)
		section, rest, _ := strings.Cut(key, ".")
		var systems []string
		switch {
		case s.Config != nil && !s.Config.wasLoadedWith(key):
			return noEffect(key, "the Config was not loaded with it: give it to Load too")
		case section == "tick":
			return noEffect(key, "each tick keeps its recorded time: try another period in a scenario")
		case slices.Contains(rerunKeys, key) && !s.Rerun:
			return noEffect(key, "a plain replay starts no worker: add --rerun")
		case section == "types" && s.Config == nil:
			return noEffect(key, "the types are the recorded ones, or with --rerun those of the workers' project: name that with --project")
		case slices.Contains(fileSections, section) || section == "types":
			continue // it changes which systems there are, or their starting values
		case section == "systems" && rest != "":
			var err error
			if systems, err = s.systemsSetBy(key, program); err != nil {
				return err
			}
		default:
			others := slices.DeleteFunc(slices.Clone(s.Overrides), func(other string) bool { return keyOf(other) == key })
			with, without := s.configWith(s.Overrides), s.configWith(others)
			if without == nil || sameSettings(with, without) {
				continue // the other overrides need it, or it repeats the value that the key had
			}
			systems = changedSystems(with, without)
		}
		if len(systems) == 0 {
			return noEffect(key, "no system that a replay runs reads it, and the devices' values are the recorded ones: try it in a scenario")
		}
		if systems = withoutTuned(s.path, key, systems); len(systems) == 0 {
			return noEffect(key, "it is tuned throughout this file, and a tune wins: see cognet debug log --component cognet/tuning")
		}
		s.effects = append(s.effects, overrideEffect{key, systems})
	}
	return nil
}

// wasLoadedWith reports whether a key's value came from an override.
func (c *Config) wasLoadedWith(key string) bool {
	at := c.root.Find(key)
	return at == nil || at.Line == 0
}

// systemsSetBy returns the systems that a key under "systems" can mean.
func (s *replaySetup) systemsSetBy(key string, program replay.Program) ([]string, error) {
	name, _, _ := strings.Cut(strings.TrimPrefix(key, "systems."), ".")
	fits := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(full string) bool { return !shortname.Fits(name, full) })
	}
	c := cmp.Or(s.Config, s.recorded)
	if own := fits(c.ownSystemNames()); len(own) > 0 {
		return own, nil
	}
	stock, _ := engine.Describe(program.Options, program.Systems...)
	if slices.ContainsFunc(stock, func(d engine.Definition) bool { return shortname.Fits(name, d.Name) }) {
		return nil, noEffect(key, "%s is a stock system, which takes its settings from another section: see cognet debug config", name)
	}
	if recorded := fits(s.header.Started); len(recorded) > 0 {
		return recorded, nil // the report says why it is not run
	}
	return nil, noEffect(key, "neither the recording nor this program has a system %s%s", name, suggest.Hint(name, s.header.Started))
}

// configWith returns the replay's config as it is with some overrides, or nil if that has problems.
func (s *replaySetup) configWith(overrides []string) *Config {
	var c *Config
	var err error
	switch {
	case s.Config == nil:
		c, err = s.overridden(overrides)
	case len(overrides) == len(s.Overrides):
		c = s.Config
	default:
		c, err = Load(s.Config.file, s.Config.extensions, overrides...)
	}
	if err != nil {
		return nil
	}
	return c
}

// changedSystems names the systems that two configs set up differently, but for sensors and actuators.
func changedSystems(a, b *Config) (names []string) {
	type setup struct {
		System engine.System
		Beats  []int64
	}
	var setups [2]map[string]setup
	for i, c := range []*Config{a, b} {
		setups[i] = map[string]setup{}
		for _, system := range replayRobot(c, false).assemble(true).systems {
			alone, _ := engine.Describe(engine.Options{}, system)
			if len(alone) != 1 || alone[0].Edge != "" {
				continue
			}
			one := setup{System: system}
			for _, trigger := range alone[0].On {
				one.Beats = append(one.Beats, int64(c.Beats[trigger]))
			}
			setups[i][alone[0].Name] = one
		}
	}
	for _, name := range slices.Concat(sortedKeys(setups[0]), sortedKeys(setups[1])) {
		if !slices.Contains(names, name) && !builtAlike(reflect.ValueOf(setups[0][name]), reflect.ValueOf(setups[1][name]), map[[2]uintptr]bool{}) {
			names = append(names, name)
		}
	}
	return names
}

// checkEffects refuses an override whose readers were not run throughout, if that may be why nothing differs.
func (s *replaySetup) checkEffects(report *ReplayReport) error {
	if !report.Identical {
		return nil
	}
	neverDue := func(name string) bool { return slices.Contains(report.NeverDue, name) }
	for _, effect := range s.effects {
		if slices.ContainsFunc(effect.systems, func(name string) bool { return slices.Contains(report.Rerun, name) && !neverDue(name) }) {
			continue
		}
		for _, omission := range report.Partial {
			if slices.Contains(effect.systems, omission.System) {
				return noEffect(effect.key, "%v", omission)
			}
		}
		if i := slices.IndexFunc(effect.systems, neverDue); i >= 0 {
			return noEffect(effect.key, "%s was never due to run in this file: replay one in which it is triggered, and not paused", effect.systems[i])
		}
		return noEffect(effect.key, "only %s reads it, which this replay does not run: try it in a scenario", strings.Join(effect.systems, " and "))
	}
	return nil
}
