// Package scenario reads and writes scenario files: a robot's config, and the
// steps to take with that robot. It runs nothing.
package scenario

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

const (
	version  = 1
	maxSteps = 2000
)

// Scenario is one file.
type Scenario struct {
	File   string
	Name   string
	Config string // the path of the robot's config
	// With holds changes to the config; its keys may be dotted. It may be nil.
	With *yamlfile.Node
	Seed uint64
	// Realtime is set if the scenario makes no sense on a virtual clock.
	Realtime bool
	// Invariants adds the checks of a soak to those of the steps.
	Invariants bool
	Steps      []Step
	// Replay is "rerun" or "strict" if the recording is to be replayed with that option, and is otherwise empty.
	Replay string
}

type file struct {
	Version    int              `yaml:"version" required:"true"`
	Name       string           `yaml:"name"`
	Config     string           `yaml:"config" path:"true" required:"true"`
	With       *yamlfile.Node   `yaml:"with"`
	Seed       uint64           `yaml:"seed"`
	Realtime   bool             `yaml:"realtime"`
	Invariants bool             `yaml:"invariants"`
	Replay     string           `yaml:"replay"`
	Steps      []*yamlfile.Node `yaml:"steps" required:"true"`
}

func (f *file) Check(report func(key, problem string)) {
	if f.Version != version {
		report("version", fmt.Sprintf("this cognet reads scenarios of version %d: write that, or upgrade cognet", version))
	}
	if f.Config == "" {
		report("config", "give the path of the robot's config, relative to this file")
	}
	if f.With != nil && f.With.Kind != yamlfile.Map && f.With.Kind != yamlfile.Null {
		report("with", "expected keys of the config and their values, such as {drive.timeout: 500ms}")
	}
	if f.Replay != "" && f.Replay != "rerun" && f.Replay != "strict" {
		report("replay", "write rerun or strict, as the options of cognet replay, or leave it out")
	}
	if len(f.Steps) > maxSteps {
		report("steps", fmt.Sprintf("a scenario has %d steps at most: split it", maxSteps))
	}
}

// Parse reads a scenario and reports all of its mistakes at once.
func Parse(path string, data []byte, lookupEnv func(string) (string, bool)) (*Scenario, error) {
	root, problems := yamlfile.Parse(path, data)
	if root == nil {
		return nil, problems.Err()
	}
	if root.Get("steps") == nil && (root.Get("motors") != nil || root.Get("imus") != nil) {
		return nil, yamlfile.Problems{root.Problem("this is a robot's config: give a scenario, which names it under \"config\" and has \"steps\"")}
	}
	f := file{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Seed: 1}
	problems = append(problems, root.Expand(lookupEnv)...)
	problems = append(problems, yamlfile.Decode(root, &f)...)
	s := &Scenario{File: path, Name: f.Name, Config: f.Config, With: f.With, Seed: f.Seed, Realtime: f.Realtime, Invariants: f.Invariants}
	s.Replay = f.Replay
	checks := s.Invariants || s.Replay != ""
	for _, n := range f.Steps[:min(len(f.Steps), maxSteps)] {
		step, mistakes := parseStep(n)
		for _, p := range mistakes {
			problems.Add(p)
		}
		s.Steps = append(s.Steps, step)
		checks = checks || len(step.Conditions) > 0 || step.Verb == Exec
	}
	if len(problems) == 0 && !checks {
		problems.Add(root.Find("steps").Problem("no step checks anything, so the scenario could not fail: add an expect, eventually, always or never"))
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

// Marshal writes the scenario as a file that will be at path.
func (s *Scenario) Marshal(path string) []byte {
	config, _ := filepath.Abs(s.Config)
	dir, _ := filepath.Abs(filepath.Dir(path))
	if relative, err := filepath.Rel(dir, config); err == nil {
		config = relative
	}
	out := fmt.Appendf(nil, "version: %d\nname: %s\nconfig: %s\n", version, strconv.Quote(s.Name), strconv.Quote(config))
	if s.With != nil && len(s.With.Keys) > 0 {
		with := strings.TrimSpace(string(yamlfile.Marshal(s.With)))
		out = fmt.Appendf(out, "with:\n  %s\n", strings.ReplaceAll(with, "\n", "\n  "))
	}
	out = fmt.Appendf(out, "seed: %d\n", s.Seed)
	if s.Realtime {
		out = append(out, "realtime: true\n"...)
	}
	if s.Invariants {
		out = append(out, "invariants: true\n"...)
	}
	if s.Replay != "" {
		out = fmt.Appendf(out, "replay: %s\n", s.Replay)
	}
	out = append(out, "steps:"...)
	if len(s.Steps) == 0 {
		out = append(out, " []"...)
	}
	for _, step := range s.Steps {
		out = fmt.Appendf(out, "\n  - {%s}", step)
	}
	return append(out, '\n')
}
