package robot

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/power"
	"github.com/cognet-robot/cognet/types/safety"
	"github.com/cognet-robot/cognet/types/vision"
)

// assembly collects the systems and components of a world that does not exist yet.
type assembly struct {
	config     *Config
	options    Options
	clock      clock.Clock
	lockstep   bool // the clock is virtual
	replay     bool
	log        *slog.Logger
	supervisor *drivers.Supervisor
	guardian   *guardianPart

	// These add to the robot's own problems and warnings.
	problems   *yamlfile.Problems
	report     func(key, problem string)
	warn       func(key, message string)
	addWarning func(yamlfile.Problem)

	pads    []pad
	cameras camera.Sense
	sources []engine.Component // of the base's motion, best first
	systems []engine.System
	engine  engine.Options
	// safetyPath names the systems without which the robot could fail to stop. It
	// is stopped while one is switched off, and the first such is given as the
	// reason. A name that the world lacks is ignored.
	safetyPath []string
	// The stock components and systems that give way to a user's of the same name.
	laterTypes   []reflect.Type
	laterSystems []string
	// configured has the user's systems so far, by their keys under "systems".
	configured map[string]string
}

// lockstepTimeout is how long a virtual clock stands still for an async run.
const lockstepTimeout = 5 * time.Second

func (a *assembly) add(systems ...engine.System) { a.systems = append(a.systems, systems...) }

// onFailure adds a function that is told of every failed run. It must not block.
func (a *assembly) onFailure(tell func(*engine.Failure)) {
	next := a.engine.OnFailure
	a.engine.OnFailure = func(f *engine.Failure) {
		tell(f)
		next(f)
	}
}

// describe returns what has been added so far.
func (a *assembly) describe() ([]engine.Definition, []engine.Component) {
	return engine.Describe(a.engine, a.systems...)
}

// assemble collects the systems and components. It opens nothing, and goes on
// past problems so that all of them are found.
func (r *Robot) assemble(replay bool) *assembly {
	extensions := r.config.extensions
	stock := engine.Exported(slices.Concat(
		body.Exports, device.Exports, drive.Exports, joint.Exports, power.Exports, safety.Exports, vision.Exports)...)
	a := &assembly{
		config: r.config, options: r.options, clock: r.clock, lockstep: r.lockstep, replay: replay,
		log: r.log, supervisor: r.supervisor, guardian: partOf[*guardianPart](r),
		problems: &r.problems, report: r.report, warn: r.warn, addWarning: r.addWarning,
		safetyPath: stockSafetyPath(), configured: map[string]string{},
	}
	a.engine = engine.Options{
		Components: slices.Concat(stock, []engine.Component{engine.ComponentOf(vision.Frame{})}, extensions.Components),
		Outside:    map[string][]string{},
		Services:   extensions.Services,
		Beats:      r.config.Beats,
		BeforeRun:  r.options.BeforeRun,
		OnFailure:  r.loop.watch.Failed,
		Stopwatch:  r.clock.Now,
		Replay:     replay,
	}
	if r.lockstep {
		a.engine.Await = func(done <-chan struct{}) {
			select {
			case <-done:
			case <-time.After(lockstepTimeout):
			}
		}
	}
	a.addDevices()
	a.addStock()
	a.addOwnSystems(extensions.Systems)
	a.exportReadings()
	a.engine.Outside[engine.Input] = slices.Concat(alwaysInputs, r.config.Inputs)
	for _, components := range r.config.World {
		a.engine.Constants = append(a.engine.Constants, sortedKeys(components)...)
	}
	for _, p := range r.parts {
		p.declare(a)
	}
	a.reportUnusedSettings()
	return a
}

// build makes the world and binds the parts to it. Without a world, because the
// graph has problems, it leaves r.world nil.
func (r *Robot) build(a *assembly) {
	_, components := a.describe()
	a.engine.Outside[engine.Input] = slices.Concat(alwaysInputs, r.resolveInputs(components))
	var start []engine.Row
	start, a.engine.Constants = r.startingValues(components)

	r.resolveRoute(components, start)
	if !r.resolveListed(a, components) {
		return
	}
	world, err := engine.New(a.engine, a.systems...)
	if err == nil {
		err = world.Seed(start...)
	}
	if problems, ok := errors.AsType[engine.Problems](err); ok {
		for _, p := range problems {
			r.report("", p.Message)
		}
	} else if err != nil {
		r.report("world", err.Error())
	} else {
		r.world, r.laterNames = world, a.laterNames()
		partOf[*holdPart](r).watchPath(world, a.safetyPath)
		for _, p := range r.parts {
			p.bind(r)
		}
		r.checkSources()
		r.checkJointSources()
		r.checkRequests()
	}
}

// findComponent resolves a full or short name that the config gives at key.
func (r *Robot) findComponent(components []engine.Component, key, name string) (engine.Component, bool) {
	known := shortname.Set{Kind: "component"}
	for _, c := range components {
		known.Names = append(known.Names, c.Name)
	}
	i, err := known.Find(name)
	if err != nil {
		r.report(key, err.Error())
		return engine.Component{}, false
	}
	return components[i], true
}

// startingValues decodes the config's "world" section.
func (r *Robot) startingValues(components []engine.Component) (rows []engine.Row, names []string) {
	for _, entity := range sortedKeys(r.config.World) {
		if problem := nameProblem(entity); problem != "" {
			r.report("world."+entity, problem)
			continue
		}
		for _, name := range sortedKeys(r.config.World[entity]) {
			key := "world." + entity + "." + name
			component, ok := r.findComponent(components, key, name)
			if !ok {
				continue
			}
			names = append(names, component.Name)
			value, err := decodeValue(component, r.config.World[entity][name])
			if err != nil {
				r.report(key, err.Error())
				continue
			}
			rows = append(rows, engine.Row{Component: component.Name, Entity: engine.Entity(entity), Value: value})
		}
	}
	return rows, names
}

func decodeValue(component engine.Component, node *yamlfile.Node) (any, error) {
	data := []byte("{}")
	if node != nil && node.Kind != yamlfile.Null {
		var err error
		if data, err = json.Marshal(node.Any()); err != nil {
			return nil, fmt.Errorf("%w: use finite numbers", err)
		}
	}
	value := reflect.New(component.Type)
	err := schema.Of(component.Type).Decode(data, value.Elem(), schema.Options{Lenient: true, MaxBytes: yamlfile.MaxSize})
	return value.Interface(), err
}
