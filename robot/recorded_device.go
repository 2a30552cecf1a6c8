package robot

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/gpio"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// RecordedDevice is one device of the config in a recording. It is for cognet's own use.
type RecordedDevice struct {
	Path, Config, Key string
	Extensions        Extensions
	Overrides         []string
}

// Build makes the device behind a tap, and returns its supervisor, the systems that serve it, and the tick's period.
func (d RecordedDevice) Build(c clock.Clock, tap drivers.Tap) (*drivers.Supervisor, []engine.System, time.Duration, error) {
	config, err := d.config()
	if err != nil {
		return nil, nil, 0, err
	}
	log := slog.New(slog.DiscardHandler)
	supervisor := drivers.NewSupervisor(c, log)
	supervisor.SetTick(config.Tick)
	for _, key := range config.devices.Keys() {
		if config.IMUs[key].From != d.Key { // a board's IMU opens nothing, and gives what the board's traffic holds
			supervisor.SetTap(key, neverOpened{tap})
		}
	}
	supervisor.SetTap(d.Key, tap)
	var problems yamlfile.Problems
	a := &assembly{
		config: config, clock: c, log: log, supervisor: supervisor, guardian: new(guardianPart), problems: &problems,
		report: func(key, problem string) { problems.Add(config.problem(key, problem)) },
	}
	a.addDevices()
	return supervisor, a.systems, config.Tick, problems.Err()
}

// neverOpened is the tap of a device that is made but never opened.
type neverOpened struct{ drivers.Tap }

func (neverOpened) Device(drivers.Device) drivers.Device { return nil }

// config returns the recorded config without the other devices, which this
// program may lack. An IMU keeps its neighbours, whose addresses it does not probe,
// and a motor board keeps its IMU, for which it may ask more of the board.
func (d RecordedDevice) config() (*Config, error) {
	root, problems := yamlfile.Parse(d.Path, []byte(d.Config))
	if root == nil || root.Kind != yamlfile.Map {
		return nil, fmt.Errorf("%s holds no robot's config", d.Path)
	}
	problems = append(problems, applyOverrides(root, d.Overrides)...)
	c, found := decodeConfig(d.Path, root, d.Extensions)
	device := c.devices.Device(d.Key)
	if device.Key == "" {
		return nil, fmt.Errorf("the config in %s has no device %q", d.Path, d.Key)
	}
	if from := c.IMUs[d.Key].From; from != "" {
		return nil, fmt.Errorf("%s has no traffic of its own, since it is on the board of motors.%s: name %[2]s", device.Path(), from)
	}
	for _, p := range found {
		overridden := slices.ContainsFunc(d.Overrides, func(o string) bool { return strings.HasPrefix(strings.TrimSpace(o), p.Key) })
		if overridden || strings.HasPrefix(p.Key+".", device.Path()+".") {
			problems.Add(p)
		}
	}
	c.devices = c.devices.Where(func(other inventory.Device) bool {
		return other.Key == d.Key || c.IMUs[other.Key].From == d.Key || other.Section == catalog.IMUs && device.Section == catalog.IMUs
	})
	maps.DeleteFunc(c.Motors, func(key string, _ motor.Config) bool { return key != d.Key })
	maps.DeleteFunc(c.Buttons, func(key string, _ gpio.Config) bool { return key != d.Key })
	maps.DeleteFunc(c.IMUs, func(key string, _ imu.Config) bool { return c.devices.Device(key).Key == "" })
	c.Cameras, c.faulty = nil, false
	return c, problems.Err()
}
