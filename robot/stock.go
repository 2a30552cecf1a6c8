package robot

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/logic/avoid"
	"github.com/cognet-robot/cognet/internal/service/tags"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/systems/control"
	"github.com/cognet-robot/cognet/systems/estimate"
	"github.com/cognet-robot/cognet/systems/perceive"
	"github.com/cognet-robot/cognet/types/power"
	"github.com/cognet-robot/cognet/types/safety"
)

// Stock holds the sections of a config that set up the stock systems.
type Stock struct {
	Drive    *control.DriveConfig    `yaml:"drive" doc:"The wheeled base, if there is one."`
	Safety   control.SafetyConfig    `yaml:"safety" doc:"What else stops the robot, and whether auto may turn on by itself."`
	Battery  estimate.BatteryConfig  `yaml:"battery" doc:"The battery, so that a flat one stops the robot."`
	Attitude estimate.AttitudeConfig `yaml:"attitude" doc:"The attitude filter."`
	Tracker  perceive.TrackerConfig  `yaml:"tracker" doc:"The colour tracker."`
	Avoid    *avoid.Config           `yaml:"avoid" doc:"Slows every motion so that the body stops short of what its range sensors see."` // It is for cognet's own use.
	Joints   *control.JointsConfig   `yaml:"joints" doc:"What moves the arm's joints, which are listed under motors."`

	Tags *tags.Config `yaml:"tags" doc:"Finds AprilTags through the cameras, in the build with OpenCV."` // It is for cognet's own use.
}

// joints returns the joints of all controllers.
func (c *Config) joints() map[string]motor.Joint {
	joints := map[string]motor.Joint{}
	for _, m := range c.Motors {
		maps.Copy(joints, m.Joints)
	}
	return joints
}

func noSuchJoint(name string, joints map[string]motor.Joint) string {
	return fmt.Sprintf("there is no joint %q under motors%s", name, cmp.Or(suggest.Hint(name, sortedKeys(joints)), ": add it there, or name one that is"))
}

func (c *Config) checkStock(report func(key, problem string)) {
	if c.Drive != nil {
		c.checkDrive(under("drive", report))
	}
	joints := c.joints()
	for _, controller := range sortedKeys(c.Motors) {
		for name, j := range c.Motors[controller].Joints {
			if _, ok := joints[j.Follows]; j.Follows != "" && !ok {
				report("motors."+controller+".joints."+name+".follows", noSuchJoint(j.Follows, joints))
			}
		}
	}
	if c.Avoid != nil {
		c.checkAvoid(report)
	}
	c.estimateSettings().Check(report)
	c.checkTags(report)
}

func (a *assembly) addStock() {
	c := a.config
	a.add(estimate.New(c.estimateSettings())...)
	settings := c.controlSettings()
	settings.Sources = a.addSources()
	a.declareLater(safety.Request{}, true)
	a.addArm(&settings)
	a.add(control.New(settings)...)
	a.addAvoid()
	switch described := c.Battery.Chemistry != "" || c.Battery.Empty != 0; {
	case !described && c.Drive != nil && c.measuresBattery():
		a.warn("battery", "a flat battery will not stop this robot: say what it is, as in battery: {chemistry: lipo, cells: 3}")
	case described && !c.measuresBattery():
		a.warn("battery", "the motor controller reports no voltage, so a flat battery will not stop this robot: add a power monitor under sensors, name another battery.controller, or remove this section")
	}
	a.addTracker()
	a.addTags()
}

// meters lists the power monitors. One of a user's kind counts only if battery.controller
// names it, since a program that lacks the kind must see the same in a replay.
func (c *Config) meters() []string {
	return c.devices.In(catalog.Sensors).Where(func(d inventory.Device) bool {
		named := d.Key == c.Battery.Controller
		return d.Part.Name == "" && named || (named || !d.Part.Own) && d.Measures().Type == reflect.TypeFor[power.Meter]()
	}).Keys()
}

// measuresBattery reports whether a sensor or a controller may tell the battery's voltage.
func (c *Config) measuresBattery() bool {
	if slices.ContainsFunc(c.meters(), func(key string) bool { return c.Battery.Controller == "" || c.Battery.Controller == key }) {
		return true
	}
	for key, m := range c.Motors {
		if !c.parts.MotorSpec(m.Protocol).NoVoltage && (c.Battery.Controller == "" || c.Battery.Controller == key) {
			return true
		}
	}
	return false
}

func (c *Config) estimateSettings() estimate.Settings {
	s := estimate.Settings{
		Attitude: c.Attitude, IMUs: entities(sortedKeys(c.IMUs)),
		Battery: c.Battery, Controllers: entities(sortedKeys(c.Motors)), Meters: entities(c.meters()),
	}
	if b := c.geometry(); b != nil {
		s.Base = &estimate.Base{Geometry: b, WheelRadius: c.Drive.WheelRadius, CommandLife: longestGap(c.Tick)}
		for key, j := range c.joints() {
			if j.CountsPerTurn != 0 {
				s.Base.Encoders = append(s.Base.Encoders, engine.Entity(key))
			}
		}
	}
	return s
}

func (c *Config) controlSettings() control.Settings {
	s := control.Settings{Safety: c.Safety, Drive: c.Drive, Vital: entities(c.devices.Vital().Keys())}
	joints := c.joints()
	for _, key := range sortedKeys(joints) {
		j := joints[key]
		s.Joints = append(s.Joints, control.Joint{
			Key: engine.Entity(key), Position: j.Mode == motor.Position,
			Min: j.Min, Max: j.Max, MaxSpeed: wheelCeiling(j, c.Drive), Follows: engine.Entity(j.Follows), MaxAccel: j.MaxAccel,
		})
	}
	s.Bases, s.Avoids = c.extensions.Bases, c.Avoid != nil
	return s
}

func entities(keys []string) []engine.Entity {
	all := make([]engine.Entity, len(keys))
	for i, key := range keys {
		all[i] = engine.Entity(key)
	}
	return all
}
