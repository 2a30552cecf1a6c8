package robot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/drivers/gpio"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// addDevices adds the systems of each kind of device that the robot has. A
// driver that refuses its config still gives systems that declare the same, so
// the graph is checked as it would be.
func (a *assembly) addDevices() {
	c := a.config
	env := drivers.Env{Clock: a.clock, Buses: a.options.Buses, Log: a.log}
	add := func(section string, err error, systems ...engine.System) {
		if err != nil && !c.faulty {
			a.report(section, err.Error())
		}
		a.add(systems...)
	}
	a.add(drivers.Watch{Supervisor: a.supervisor})
	if len(c.Motors) > 0 {
		pulses := a.guardian.newPulses(c.Motors)
		sense, act, err := motor.New(env, a.supervisor, c.Motors, motor.Options{Tick: c.Tick, Protocols: c.extensions.Protocols, Pulses: pulses})
		add("motors", err, sense, act)
	}
	if len(c.IMUs) > 0 {
		sense, err := imu.New(env, a.supervisor, c.IMUs, c.extensions.Chips...)
		add("imus", err, sense)
	}
	if len(c.Cameras) > 0 {
		sense, encode, err := camera.New(env, a.supervisor, c.Cameras, a.options.Cameras)
		add("cameras", err, sense, encode)
	}
	if len(c.Buttons) > 0 {
		sense, err := gpio.New(env, a.supervisor, c.Buttons)
		add("buttons", err, sense)
	}
	a.addSensors(env)
}

// addSensors adds a system for each of the user's own kinds that the config uses.
func (a *assembly) addSensors(env drivers.Env) {
	var names []string
	known := map[string]bool{}
	for _, kind := range a.config.extensions.Sensors {
		names = append(names, kind.Name())
		settings := map[string]any{}
		sound := true
		for key, node := range a.config.Sensors {
			if given := node.Get("kind"); given == nil || given.Text != kind.Name() {
				continue
			}
			known[key], settings[key] = true, kind.NewSettings()
			rest := *node // shares its values, so that secrets among them get marked
			rest.Keys, rest.Values = slices.Clone(node.Keys), slices.Clone(node.Values)
			rest.Delete("kind")
			for _, p := range yamlfile.Decode(&rest, settings[key]) {
				a.problems.Add(p)
				sound = false
			}
		}
		if len(settings) > 0 {
			if !sound {
				clear(settings) // the user's driver is never given settings that failed their check
			}
			a.add(kind.System(env, a.supervisor, settings))
		}
	}
	for _, key := range sortedKeys(a.config.Sensors) {
		switch kind := a.config.Sensors[key].Get("kind"); {
		case known[key] || a.replay:
		case kind == nil:
			a.report("sensors."+key, "say which kind of sensor this is, with kind")
		default:
			a.report("sensors."+key+".kind", fmt.Sprintf("this program has no sensor kind %q (it has: %s): add it with cli.Sensors%s",
				kind.Text, cmp.Or(strings.Join(names, ", "), "none"), suggest.Hint(kind.Text, names)))
		}
	}
}
