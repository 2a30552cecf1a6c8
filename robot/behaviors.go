package robot

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/behaviorsystem"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/internal/text/textfile"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// inlineSource names the rules written in the config itself.
const inlineSource = "behaviors"

// behaviorPart runs the config's behaviours as one system.
type behaviorPart struct {
	basePart
	recorded *engine.Definition // in a replay with edited rules, the system whose saved state they start from

	robot  *Robot
	owner  *Config
	config behaviorsystem.Config
	inline *yamlfile.Node // nil if there are only files
	spec   behaviorsystem.Spec
	graph  behaviorsystem.Graph

	store *behaviorStore // nil until started, and without behaviours
	watch *behaviorWatch
}

func (p *behaviorPart) declare(a *assembly) {
	section := a.config.Behaviors
	if section == nil || section.Kind == yamlfile.Null {
		return
	}
	a.engine.Components = append(a.engine.Components, engine.ComponentOf(behavior.Position{}))
	p.graph = behaviorGraph(a)
	p.owner = a.config
	problems := p.decode(section)
	sources, unread := p.read()
	p.spec = behaviorsystem.Spec{Sources: sources, Entities: a.config.entityKeys(), Trace: p.config.Trace}
	if p.recorded != nil {
		old, _ := behaviorsystem.SpecOf(*p.recorded)
		p.spec.Saved = old.Saved
	}
	system, warnings, mistakes := p.compile(p.spec, p.graph)
	for _, problem := range slices.Concat(problems, unread, mistakes) {
		a.problems.Add(problem)
	}
	for _, warning := range warnings {
		a.addWarning(warning)
	}
	if len(mistakes) == 0 {
		a.add(system)
	}
}

func (p *behaviorPart) decode(section *yamlfile.Node) yamlfile.Problems {
	if section.Kind != yamlfile.Map {
		long := &yamlfile.Node{Kind: yamlfile.Map}
		long.Put("files", section.Clone())
		problems := yamlfile.Decode(long, &p.config)
		for i := range problems {
			problems[i].Key, problems[i].Message = "behaviors", "a list here holds only paths: write files and rules as keys below behaviors"
		}
		return problems
	}
	problems := yamlfile.Decode(section, &p.config)
	c, inline := p.config, &yamlfile.Node{Kind: yamlfile.Map}
	for i, n := range []*yamlfile.Node{c.Variables, c.Positions, c.Templates, c.Rules} {
		if n != nil {
			inline.Put([]string{"variables", "positions", "templates", "rules"}[i], n.Clone())
			p.inline = inline
		}
	}
	return problems
}

// read returns the text of the files and then of the inline rules, which is the order in which they run.
func (p *behaviorPart) read() (sources []behavior.Source, problems yamlfile.Problems) {
	for _, path := range p.config.Files {
		if path == "" {
			continue
		}
		data, err := readYAML(path)
		if err == nil && len(data) <= yamlfile.MaxSize {
			data, err = textfile.Clean(data) // the text is recorded in JSON, which holds only UTF-8
		}
		if err != nil {
			problems.Add(p.owner.problem("behaviors.files", fmt.Sprintf("%s: %v", path, err)))
			continue
		}
		sources = append(sources, behavior.Source{Name: path, Text: string(data)})
	}
	if p.inline != nil {
		sources = append(sources, behavior.Source{Name: inlineSource, Text: string(yamlfile.Marshal(p.inline))})
	}
	return sources, problems
}

func (p *behaviorPart) compile(spec behaviorsystem.Spec, graph behaviorsystem.Graph) (system engine.Dynamic, warnings, problems yamlfile.Problems) {
	var save func([]byte)
	if p.store != nil {
		save = p.store.save
	}
	system, warned, err := behaviorsystem.New(spec, graph, save)
	return system, p.place(warned), p.place(err)
}

// place gives problems with the inline rules their lines in the config.
func (p *behaviorPart) place(err error) yamlfile.Problems {
	problems, ok := errors.AsType[yamlfile.Problems](err)
	if err != nil && !ok {
		return yamlfile.Problems{{Message: err.Error()}}
	}
	if len(problems) == 0 || p.inline == nil {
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
	if marshalled, mistakes := yamlfile.Parse(inlineSource, yamlfile.Marshal(p.inline)); mistakes == nil {
		pair(marshalled, p.inline)
	}
	for i, problem := range problems {
		if origin := origins[problem.Line]; problem.File == inlineSource && origin != nil {
			problems[i].File, problems[i].Line, problems[i].Key = origin.File, origin.Line, "behaviors."+problem.Key
		}
	}
	return problems
}

// behaviorGraph describes the robot so far. The config may name its inputs and constants in short.
func behaviorGraph(a *assembly) behaviorsystem.Graph {
	g := behaviorsystem.Graph{Outside: map[string]string{}}
	g.Systems, g.Components = a.describe()
	for _, c := range g.Components {
		names := func(name string) bool { return shortname.Fits(name, c.Name) }
		for writer, written := range a.engine.Outside {
			if slices.ContainsFunc(written, names) {
				g.Outside[c.Name] = writer
			}
		}
		if slices.ContainsFunc(a.engine.Constants, names) {
			g.Constants = append(g.Constants, c.Name)
		}
	}
	return g
}

// entityKeys lists the entities that the config names.
func (c *Config) entityKeys() []string {
	return slices.Concat(sortedKeys(c.IMUs), sortedKeys(c.Motors), sortedKeys(c.joints()), sortedKeys(c.Cameras),
		sortedKeys(c.Buttons), sortedKeys(c.Sensors), sortedKeys(c.World), c.importedEntities())
}

func (p *behaviorPart) start(r *Robot) error {
	if p.owner == nil {
		return nil
	}
	p.robot = r
	p.store = newBehaviorStore(r)
	spec := p.spec
	spec.Saved = p.store.load()
	system, _, problems := p.compile(spec, p.graph)
	if problems != nil { // the rules compiled before, so the state is at fault
		p.store.setAside(problems)
		system, _, problems = p.compile(p.spec, p.graph)
	} else {
		p.spec = spec
	}
	if err := problems.Err(); err != nil {
		return err
	}
	if err := replaceBehaviors(r.world, system); err != nil {
		return err
	}
	p.store.start()
	p.watch = startBehaviorWatch(p)
	return nil
}

func replaceBehaviors(w *engine.World, system engine.Dynamic) error {
	return w.Apply(engine.Change{Remove: []string{behaviorsystem.Name}, Add: []engine.System{system}})
}

func (p *behaviorPart) afterTick() {
	if p.watch != nil {
		p.watch.noteFailures()
	}
}

func (p *behaviorPart) stop(bool) {
	if p.watch != nil {
		p.watch.stop()
		p.store.stop()
	}
}
