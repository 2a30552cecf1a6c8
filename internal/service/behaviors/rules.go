// Package behaviors does the file work for a robot's behaviours: it reads the rules
// that a config names, saves their state, and reloads them when they are edited.
// Package behavior compiles and runs them.
package behaviors

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/behaviorsystem"
	"github.com/cognet-robot/cognet/internal/text/textfile"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// inlineSource names the rules written in the config itself.
const inlineSource = "behaviors"

// Config is the "behaviors" section of a config, and the robot that it belongs to.
type Config struct {
	Section  *yamlfile.Node
	Graph    behaviorsystem.Graph // the robot without its behaviours
	Entities []string             // those that the config names
	// Recorded, in a replay with edited rules, is the system whose saved state they start from.
	Recorded *engine.Definition

	ReadFile func(path string) ([]byte, error)
	// Problem places a message at the line of a key of the config.
	Problem func(key, message string) yamlfile.Problem
}

// Rules are a robot's behaviours.
type Rules struct {
	// System runs them with no saved state. It is nil if they do not compile.
	System             engine.System
	Problems, Warnings yamlfile.Problems

	config   Config
	settings behaviorsystem.Config
	inline   *yamlfile.Node // nil if there are only files
	spec     behaviorsystem.Spec
}

// Load reads and compiles the rules.
func Load(c Config) *Rules {
	r := &Rules{config: c}
	problems := r.decode(c.Section)
	sources, unread := r.read()
	r.spec = behaviorsystem.Spec{Sources: sources, Entities: c.Entities, Trace: r.settings.Trace}
	if c.Recorded != nil {
		old, _ := behaviorsystem.SpecOf(*c.Recorded)
		r.spec.Saved = old.Saved
	}
	system, warnings, mistakes := r.compile(r.spec, c.Graph, nil)
	r.Problems, r.Warnings = slices.Concat(problems, unread, mistakes), warnings
	if len(mistakes) == 0 {
		r.System = system
	}
	return r
}

func (r *Rules) decode(section *yamlfile.Node) yamlfile.Problems {
	if section.Kind != yamlfile.Map {
		long := &yamlfile.Node{Kind: yamlfile.Map}
		long.Put("files", section.Clone())
		problems := yamlfile.Decode(long, &r.settings)
		for i := range problems {
			problems[i].Key, problems[i].Message = "behaviors", "a list here holds only paths: write files and rules as keys below behaviors"
		}
		return problems
	}
	problems := yamlfile.Decode(section, &r.settings)
	c := r.settings
	inline := &yamlfile.Node{Kind: yamlfile.Map}
	for i, n := range []*yamlfile.Node{c.Variables, c.Positions, c.Templates, c.Rules} {
		if n != nil {
			inline.Put([]string{"variables", "positions", "templates", "rules"}[i], n.Clone())
			r.inline = inline
		}
	}
	return problems
}

// read returns the text of the files and then of the inline rules, which is the order in which they run.
func (r *Rules) read() (sources []behavior.Source, problems yamlfile.Problems) {
	for _, path := range r.settings.Files {
		if path == "" {
			continue
		}
		data, err := r.config.ReadFile(path)
		if err == nil && len(data) <= yamlfile.MaxSize {
			data, err = textfile.Clean(data) // the text is recorded in JSON, which holds only UTF-8
		}
		if err != nil {
			problems.Add(r.config.Problem("behaviors.files", fmt.Sprintf("%s: %v", path, err)))
			continue
		}
		sources = append(sources, behavior.Source{Name: path, Text: string(data)})
	}
	if r.inline != nil {
		sources = append(sources, behavior.Source{Name: inlineSource, Text: string(yamlfile.Marshal(r.inline))})
	}
	return sources, problems
}

func (r *Rules) compile(spec behaviorsystem.Spec, graph behaviorsystem.Graph, save func([]byte)) (system engine.Dynamic, warnings, problems yamlfile.Problems) {
	system, warned, err := behaviorsystem.New(spec, graph, save)
	return system, r.place(warned), r.place(err)
}

// place gives problems with the inline rules their lines in the config.
func (r *Rules) place(err error) yamlfile.Problems {
	problems, ok := errors.AsType[yamlfile.Problems](err)
	if err != nil && !ok {
		return yamlfile.Problems{{Message: err.Error()}}
	}
	if len(problems) == 0 || r.inline == nil {
		return problems
	}
	origins := map[int]*yamlfile.Node{}
	var pair func(marshalled, original *yamlfile.Node)
	pair = func(marshalled, original *yamlfile.Node) {
		origins[marshalled.Line] = original
		children := slices.Concat(original.Values, original.Items)
		for i, child := range slices.Concat(marshalled.Values, marshalled.Items) {
			pair(child, children[i])
		}
	}
	if marshalled, mistakes := yamlfile.Parse(inlineSource, yamlfile.Marshal(r.inline)); mistakes == nil {
		pair(marshalled, r.inline)
	}
	for i, problem := range problems {
		if origin := origins[problem.Line]; problem.File == inlineSource && origin != nil {
			problems[i].File, problems[i].Line, problems[i].Key = origin.File, origin.Line, "behaviors."+problem.Key
		}
	}
	return problems
}
