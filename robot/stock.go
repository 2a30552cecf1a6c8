package robot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/systems/control"
	"github.com/cognet-robot/cognet/systems/estimate"
	"github.com/cognet-robot/cognet/systems/perceive"
)

// Stock holds the sections of a config that set up the stock systems.
type Stock struct {
	Drive    *control.DriveConfig    `yaml:"drive" doc:"The wheeled base, if there is one."`
	Safety   control.SafetyConfig    `yaml:"safety" doc:"What else latches a stop."`
	Battery  estimate.BatteryConfig  `yaml:"battery" doc:"The battery, so that a flat one stops the robot."`
	Attitude estimate.AttitudeConfig `yaml:"attitude" doc:"The attitude filter."`
	Tracker  perceive.TrackerConfig  `yaml:"tracker" doc:"The colour tracker."`
}

// joints returns the joints of all controllers.
func (c *Config) joints() map[string]motor.Joint {
	joints := map[string]motor.Joint{}
	for _, m := range c.Motors {
		maps.Copy(joints, m.Joints)
	}
	return joints
}

// withWheelSpeeds takes a duty wheel that states no speed to reach the drive's
// top speed at full power.
func (c *Config) withWheelSpeeds(m motor.Config) motor.Config {
	for key, j := range m.Joints {
		if d := c.Drive; d != nil && d.WheelRadius > 0 && j.Mode == motor.Duty && j.FullSpeed == 0 && j.MaxSpeed == 0 {
			j.FullSpeed = d.MaxSpeed / d.WheelRadius
			m.Joints[key] = j
		}
	}
	return m
}

func (c *Config) checkStock(report func(key, problem string)) {
	joints := c.joints()
	missing := func(name string) string {
		return fmt.Sprintf("there is no joint %q under motors%s", name, cmp.Or(suggest.Hint(name, sortedKeys(joints)), ": add it there, or name one that is"))
	}
	checkSide := func(key string, wheels []string) {
		for _, name := range wheels {
			if j, ok := joints[name]; !ok {
				report(key, missing(name))
			} else if j.Mode == motor.Position {
				report(key, fmt.Sprintf("joint %s is in position mode, so it is no wheel: give it mode: velocity", name))
			}
		}
	}
	if c.Drive != nil {
		checkSide("drive.left", c.Drive.Left)
		checkSide("drive.right", c.Drive.Right)
	}
	for _, controller := range sortedKeys(c.Motors) {
		for name, j := range c.Motors[controller].Joints {
			if _, ok := joints[j.Follows]; j.Follows != "" && !ok {
				report("motors."+controller+".joints."+name+".follows", missing(j.Follows))
			}
		}
	}
	c.estimateSettings().Check(report)
}

func (a *assembly) addStock() {
	c := a.config
	a.add(estimate.New(c.estimateSettings())...)
	a.add(control.New(c.controlSettings())...)
	switch described := c.Battery.Chemistry != "" || c.Battery.Empty != 0; {
	case !described && c.Drive != nil && c.measuresBattery():
		a.warn("battery", "a flat battery will not stop this robot: say what it is, as in battery: {chemistry: lipo, cells: 3}")
	case described && !c.measuresBattery():
		a.warn("battery", "the Arduino sketch reports no voltage, so a flat battery will not stop this robot: remove this section, or name another battery.controller")
	}
	if len(c.Cameras) > 0 {
		a.add(perceive.New(c.Tracker))
	}
}

// measuresBattery reports whether a controller may tell the battery's voltage.
// A user's own protocol is taken to, for only running it would show otherwise.
func (c *Config) measuresBattery() bool {
	for key, m := range c.Motors {
		if m.Protocol != "arduino" && (c.Battery.Controller == "" || c.Battery.Controller == key) {
			return true
		}
	}
	return false
}

func (c *Config) estimateSettings() estimate.Settings {
	s := estimate.Settings{
		Attitude: c.Attitude, IMUs: entities(sortedKeys(c.IMUs)),
		Battery: c.Battery, Controllers: entities(sortedKeys(c.Motors)),
	}
	if d := c.Drive; d != nil {
		joints := c.joints()
		withEncoders := func(side []string) []engine.Entity {
			return entities(slices.DeleteFunc(slices.Clone(side), func(name string) bool { return joints[name].CountsPerTurn == 0 }))
		}
		s.Base = &estimate.Base{Left: withEncoders(d.Left), Right: withEncoders(d.Right), WheelRadius: d.WheelRadius, Track: d.Track}
	}
	return s
}

func (c *Config) controlSettings() control.Settings {
	s := control.Settings{Safety: c.Safety, Drive: c.Drive, Vital: entities(slices.Concat(sortedKeys(c.Motors), sortedKeys(c.Buttons)))}
	joints := c.joints()
	for _, key := range sortedKeys(joints) {
		j := joints[key]
		s.Joints = append(s.Joints, control.Joint{
			Key: engine.Entity(key), Position: j.Mode == motor.Position,
			Min: j.Min, Max: j.Max, MaxSpeed: j.MaxSpeed, Follows: engine.Entity(j.Follows),
		})
	}
	return s
}

func entities(keys []string) []engine.Entity {
	all := make([]engine.Entity, len(keys))
	for i, key := range keys {
		all[i] = engine.Entity(key)
	}
	return all
}
