package hil

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/systems/base"
)

// soakSubject is a robot, with every fault and command that a soak can give it.
type soakSubject struct {
	template scenario.Scenario
	config   *robot.Config
	options  Options

	kinds   []string            // of fault
	targets map[string][]string // by kind
	drives  bool
	plays   bool     // it takes joint/trajectory
	arm     []string // the joints that take goals
	joints  map[string]motor.Joint
	// openMechanics is the most that a seed may draw for each joint.
	openMechanics map[string]physics.Mechanics
	outline       plane.Outline
}

func newSoakSubject(configFile string, o SoakOptions) (*soakSubject, error) {
	d := &soakSubject{
		template: scenario.Scenario{File: "soak", Config: configFile, Invariants: true, With: &yamlfile.Node{Kind: yamlfile.Map}},
		options:  Options{Extensions: o.Extensions, Emulators: o.Emulators}, targets: map[string][]string{}, joints: map[string]motor.Joint{},
	}
	config, err := robot.Load(configFile, o.Extensions, o.Set...)
	if err != nil {
		return nil, err
	}
	// Drawing full frames would take most of the time, and no rule depends on them.
	var set []string
	for _, key := range sortedKeys(config.Cameras) {
		set = append(set, "cameras."+key+".width=64", "cameras."+key+".height=48", "cameras."+key+".fps=10")
	}
	if listed, _ := sim.RealDevices(config); len(listed) > 0 { // sim.New reports a bad section
		set = append(set, "sim.real=[]")
	}
	set = append(set, o.Set...)
	for _, override := range set {
		key, value, _ := strings.Cut(override, "=")
		one := &yamlfile.Node{}
		if err := one.Set("value", value).Err(); err != nil {
			return nil, err
		}
		d.template.With.Put(strings.TrimSpace(key), one.Get("value"))
	}
	if d.config, err = robot.Load(configFile, o.Extensions, set...); err != nil {
		return nil, err
	}
	return d, errors.Join(d.listHardware(), d.listSoftware())
}

func (d *soakSubject) offer(kind, target string) {
	if d.targets[kind] == nil {
		d.kinds = append(d.kinds, kind)
	}
	d.targets[kind] = append(d.targets[kind], target)
}

func (d *soakSubject) listHardware() error {
	for _, m := range d.config.Motors {
		maps.Copy(d.joints, m.Joints)
	}
	idle := clock.NewVirtual()
	defer idle.Close()
	rig, err := sim.New(d.config, sim.Options{Clock: idle, Own: d.options.Emulators})
	if err != nil {
		return err
	}
	defer rig.Close()
	d.openMechanics, d.outline = rig.OpenMechanics(), rig.Outline()
	rig.Faults(func(kind, target string) {
		switch mode := d.joints[target].Mode; {
		case kind == "reversed_encoder": // by design, only a restart recovers from it
		case kind == "appear", kind == "vanish": // each seed has a room of its own
		case kind == "dead_encoder" && mode != motor.Velocity, kind == "push" && mode != motor.Passive:
		default:
			d.offer(kind, target)
		}
	})
	return nil
}

func (d *soakSubject) listSoftware() error {
	d.offer("broker_down", "")
	if d.config.Record.Enabled {
		d.offer("disk_full", "")
	}
	idle, err := robot.New(d.config, robot.Options{})
	if err != nil {
		return err
	}
	var inputs []string
	err = idle.Do(context.Background(), func(w *engine.World) {
		inputs = inputsOf(w)
		for _, s := range w.Systems() {
			if !onTheTick(s) {
				continue
			}
			d.offer("hang", s.Name)
			d.offer("panic", s.Name)
			if strings.HasPrefix(s.Name, "control/") || s.Edge == engine.Actuator {
				for range 4 { // a hang is alike anywhere, but a panic matters most on the way to the motors
					d.offer("panic", s.Name)
				}
			}
		}
	})
	d.drives = d.config.Drive != nil && slices.Contains(inputs, "drive/teleop")
	d.plays = slices.Contains(inputs, "joint/trajectory")
	steering := d.steeringJoints()
	for _, key := range sortedKeys(d.joints) {
		if d.joints[key].Mode == motor.Position && !slices.Contains(steering, key) && slices.Contains(inputs, "joint/goal") {
			d.arm = append(d.arm, key)
		}
	}
	if err == nil && !d.drives && len(d.arm) == 0 {
		err = fmt.Errorf("%s takes no command that moves it, so a soak would prove nothing: add --set inputs=[drive/teleop] or --set inputs=[joint/goal]", d.config.Name)
	}
	return err
}

func (d *soakSubject) steeringJoints() (keys []string) {
	b := baseOf((*base.Config)(d.config.Drive), d.options.Extensions.Bases)
	if b == nil {
		return nil
	}
	for _, group := range b.Groups() {
		if group.Steers {
			keys = append(keys, group.Wheels...)
		}
	}
	return keys
}

func inputsOf(w *engine.World) (names []string) {
	for _, c := range w.Components() {
		if c.WrittenBy == engine.Input {
			names = append(names, c.Name)
		}
	}
	return names
}

func onTheTick(s engine.SystemInfo) bool { return !s.Async && !s.Worker && s.Lag == 0 }
