package robot

import (
	"slices"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/behaviorsystem"
	"github.com/cognet-robot/cognet/internal/service/behaviors"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// behaviorPart runs the config's behaviours as one system.
type behaviorPart struct {
	basePart
	recorded *engine.Definition // in a replay with edited rules, the system whose saved state they start from

	rules   *behaviors.Rules   // nil without behaviours
	running *behaviors.Running // nil until started
}

func (p *behaviorPart) declare(a *assembly) {
	section := a.config.Behaviors
	if section == nil || section.Kind == yamlfile.Null {
		return
	}
	a.engine.Components = append(a.engine.Components, engine.ComponentOf(behavior.Position{}))
	p.rules = behaviors.Load(behaviors.Config{
		Section: section, Graph: behaviorGraph(a), Entities: a.config.entityKeys(), Recorded: p.recorded,
		ReadFile: readYAML, Problem: a.config.problem,
	})
	for _, problem := range p.rules.Problems {
		a.problems.Add(problem)
	}
	for _, warning := range p.rules.Warnings {
		a.addWarning(warning)
	}
	if p.rules.System != nil {
		a.add(p.rules.System)
	}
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
	return slices.Concat(c.devices.Entities(), sortedKeys(c.World), c.importedEntities(), c.Tags.Names())
}

func (p *behaviorPart) start(r *Robot) (err error) {
	if p.rules != nil {
		p.running, err = behaviors.Start(p.rules, behaviors.Robot{World: r.world, Do: r.Do, Dir: r.savedDir(), Clock: r.clock, Log: r.log})
	}
	return err
}

func (p *behaviorPart) afterTick() {
	if p.running != nil {
		p.running.AfterTick()
	}
}

func (p *behaviorPart) stop(bool) {
	if p.running != nil {
		p.running.Close()
	}
}
