// Package estimate works out the robot's state from its sensors, in the systems
// estimate/attitude, estimate/odometry and estimate/battery.
package estimate

import (
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/systems/base"
)

// Settings describes what the robot can measure.
type Settings struct {
	Attitude AttitudeConfig
	IMUs     []engine.Entity // in order of preference

	Base *Base // nil without wheels

	Battery     BatteryConfig
	Controllers []engine.Entity // the motor controllers, which measure their supply
}

// Base says how the wheels move the robot. If a side, or another group of
// wheels, has no encoder, the base is taken to move as it was told to.
type Base struct {
	// Left and Right list the wheels that have encoders, on a differential or
	// skid-steer base.
	Left, Right        []engine.Entity
	WheelRadius, Track float64 // m

	// Geometry, if not nil, is a base of any kind, and Encoders lists its wheels
	// that have encoders. They take the place of Left, Right and Track.
	Geometry base.Base
	Encoders []engine.Entity
	// CommandLife is how long the motors follow their last command when the tick
	// is late. Zero is 500 ms.
	CommandLife time.Duration
}

// New returns the systems for which the robot has the devices.
func New(s Settings) []engine.System {
	var systems []engine.System
	if len(s.IMUs) > 0 {
		systems = append(systems, newAttitude(s))
	}
	if s.Base != nil {
		systems = append(systems, newOdometry(*s.Base))
	}
	if len(s.Controllers) > 0 {
		systems = append(systems, newBattery(s))
	}
	return systems
}

// Check reports sections that do not fit the robot's devices. Keys are from the
// top of the config.
func (s Settings) Check(report func(key, problem string)) {
	if imu := engine.Entity(s.Attitude.IMU); imu != "" && !slices.Contains(s.IMUs, imu) {
		report("attitude.imu", fmt.Sprintf("%s is not a key under imus: use one of %v", imu, s.IMUs))
	}
	switch controller := engine.Entity(s.Battery.Controller); {
	case controller != "" && !slices.Contains(s.Controllers, controller):
		report("battery.controller", fmt.Sprintf("%s is not a key under motors: use one of %v", controller, s.Controllers))
	case !s.Battery.known():
	case len(s.Controllers) == 0:
		report("battery", "no motor controller measures this battery: add one under motors, or remove the section")
	case controller == "" && len(s.Controllers) > 1:
		report("battery.controller", fmt.Sprintf("the controllers may have different supplies: name the one on this battery, from %v", s.Controllers))
	}
}
