package robot

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
)

var alwaysInputs = []string{"safety/stop", "safety/auto"}

// inputsPart applies what people and other machines set, just before each tick.
type inputsPart struct {
	basePart
	robot *Robot
	pads  []pad
}

func (p *inputsPart) declare(a *assembly) { p.pads = a.pads }

// resolveInputs returns the full names of the config's inputs.
func (r *Robot) resolveInputs(components []engine.Component) (names []string) {
	for i, name := range r.config.Inputs {
		if c, ok := r.findComponent(components, fmt.Sprintf("inputs[%d]", i), name); ok {
			names = append(names, c.Name)
		}
	}
	return names
}

func (p *inputsPart) bind(r *Robot) {
	p.robot = r
	options := input.Options{
		Now: r.clock.Now, Commands: append(slices.Clip(r.autoCommands), r.route), Requests: r.requests, OnStop: partOf[*holdPart](r).keeper.StopQueued,
	}
	for _, c := range r.world.Components() {
		if c.WrittenBy == engine.Input {
			in := input.Input{Component: c.Component, Entities: r.config.entitiesOf(c.Name)}
			if slices.Contains(r.driveSources, c.Name) || c.Name == r.route {
				in.Entities = []engine.Entity{engine.Self}
			}
			r.fitArmInput(&in)
			options.Inputs = append(options.Inputs, in)
		}
	}
	r.inputs = input.New(options)
	r.fitInputsTo(r.config.Tick)
	r.warnOfManualWriters()
	for i := range p.pads {
		p.pads[i].bind(r)
	}
}

// fitInputsTo lets inputs wait long enough for a tick of that period.
func (r *Robot) fitInputsTo(period time.Duration) {
	r.inputs.SetLimits(max(input.DefaultMaxWait, 3*period), longestGap(period))
}

// warnOfManualWriters names the systems that write a person's commands. A sensor
// may: it is how a user's own joystick comes in.
func (r *Robot) warnOfManualWriters() {
	instead := map[string]string{"drive/teleop": "drive/auto", "joint/goal": "joint/auto"}
	for _, s := range r.world.Systems() {
		for _, name := range s.Writes {
			if auto := instead[name]; auto != "" && s.Edge != engine.Sensor {
				r.warn("", fmt.Sprintf("%s writes %s, which is obeyed without safety/auto, so the robot moves again as soon as a stop ends: unless a person is behind it, write %s",
					s.Name, name, auto))
			}
		}
	}
}

// entitiesOf lists where a stock input has an effect, so that setting it
// elsewhere is refused rather than ignored. It is nil for other components.
func (c *Config) entitiesOf(component string) []engine.Entity {
	switch component {
	case "safety/stop", "safety/auto", "drive/teleop", "drive/auto":
		return []engine.Entity{engine.Self}
	case "joint/goal", "joint/auto":
		entities := []engine.Entity{}
		for _, m := range c.Motors {
			for key, j := range m.Joints {
				if j.Mode == motor.Position {
					entities = append(entities, engine.Entity(key))
				}
			}
		}
		slices.Sort(entities)
		return entities
	}
	return nil
}

func (p *inputsPart) beforeTick() {
	for i := range p.pads {
		p.pads[i].beforeTick(p.robot)
	}
	p.robot.inputs.Apply(p.robot.world)
}

func (p *inputsPart) afterTick() {
	for i := range p.pads {
		p.pads[i].afterTick(p.robot)
	}
}

func (p *inputsPart) stop(bool) { p.robot.inputs.Close() }

// Set queues an input for the next tick, from JSON, checked as one from MQTT is.
func (r *Robot) Set(entity engine.Entity, component string, value []byte) error {
	return r.inputs.Submit(input.Request{
		Entity: entity, Set: map[string]json.RawMessage{component: value}, Origin: "program", Lenient: true,
	}, nil)
}
