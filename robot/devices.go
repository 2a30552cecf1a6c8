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
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/text/suggest"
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
		sense, act, err := motor.New(env, a.supervisor, c.Motors, motor.Options{Tick: c.Tick, Drivers: c.parts.MotorDrivers(), Pulses: pulses})
		add("motors", err, sense, act)
	}
	if len(c.IMUs) > 0 {
		sense, err := imu.New(env, a.supervisor, c.IMUs, c.parts.Chips()...)
		add("imus", err, sense)
	}
	if len(c.Cameras) > 0 {
		sense, encode, err := camera.New(env, a.supervisor, c.Cameras, a.options.Cameras)
		add("cameras", err, sense, encode)
		a.takeCameras(sense)
	}
	if len(c.Buttons) > 0 {
		sense, err := gpio.New(env, a.supervisor, c.Buttons)
		add("buttons", err, sense)
	}
	a.addSensors(env)
	for _, d := range c.devices.Vital() {
		if !slices.Contains(a.safetyPath, d.System) { // the path is walked on every tick
			a.safetyPath = append(a.safetyPath, d.System)
		}
	}
}

// addSensors adds a system for each family of sensors that the config uses.
func (a *assembly) addSensors(env drivers.Env) {
	families := map[string][]drivers.Member{}
	for _, d := range a.config.devices.In(catalog.Sensors) {
		if d.Part.Name == "" {
			a.reportUnknownKind(d)
			continue
		}
		settings, problems := d.Settings()
		for _, p := range problems {
			a.problems.Add(p)
		}
		if padSettings, ok := settings.(input.PadSettings); ok {
			a.addPad(d, padSettings)
		}
		families[d.System] = append(families[d.System], drivers.Member{Key: d.Key, Kind: d.Part.Kind, Settings: settings})
	}
	// The order of the catalog, not of the config, is the one that recordings have.
	for _, part := range a.config.parts.In(catalog.Sensors) {
		for _, name := range []string{part.Kind.SystemName(), asideName(part.Kind.SystemName())} {
			if members := families[name]; members != nil {
				delete(families, name)
				if system, err := drivers.NewFamily(env, a.supervisor, members); err != nil {
					a.report("sensors", err.Error())
				} else {
					a.add(engine.Named(name, system))
				}
			}
		}
	}
}

func (a *assembly) reportUnknownKind(d inventory.Device) {
	names := a.config.parts.In(catalog.Sensors).Names()
	switch kind := a.config.Sensors[d.Key].Get("kind"); {
	case a.replay: // the recording has what it measured
	case kind == nil:
		a.report(d.Path(), "say which kind of sensor this is, with kind")
	default:
		a.report(d.Path()+".kind", fmt.Sprintf("this program has no sensor kind %q (it has: %s): add it with cli.Sensors%s",
			kind.Text, cmp.Or(strings.Join(names, ", "), "none"), suggest.Hint(kind.Text, names)))
	}
}
