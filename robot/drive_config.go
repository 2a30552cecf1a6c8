package robot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/systems/control"
)

// withWheelSpeeds gives a full_speed to each duty wheel that states no speed: it
// is assumed to reach the drive's max_speed at full power.
func (c *Config) withWheelSpeeds(m motor.Config) motor.Config {
	for key, j := range m.Joints {
		if d := c.Drive; d != nil && d.WheelRadius > 0 && j.Mode == motor.Duty && j.FullSpeed == 0 && j.MaxSpeed == 0 {
			j.FullSpeed = d.MaxSpeed / d.WheelRadius
			m.Joints[key] = j
		}
	}
	return m
}

// wheelCeiling is the highest speed that the config lets a joint be driven at, in
// rad/s, or zero if only the drive limits it. A duty wheel cannot pass the share
// of its full speed that max_torque leaves it.
func wheelCeiling(j motor.Joint, d *control.DriveConfig) float64 {
	if j.Mode != motor.Duty || d == nil {
		return j.MaxSpeed
	}
	atMostPower := j.SpeedAt(j.MaxTorque)
	switch {
	case atMostPower >= d.MaxSpeed/d.WheelRadius: // applying the same limit twice would change the last bit of a replay
		return j.MaxSpeed
	case j.MaxSpeed > 0:
		return min(j.MaxSpeed, atMostPower)
	}
	return atMostPower
}

// geometry returns the base. It is nil if there is no drive, or if its kind is
// unknown, which checkDrive reports.
func (c *Config) geometry() base.Base {
	if c.Drive == nil {
		return nil
	}
	b, _ := base.New(base.Config(*c.Drive), c.extensions.Bases...)
	return b
}

// steers reports whether a joint points the base's wheels, and so takes no goal.
func (c *Config) steers(joint string) bool {
	b := c.geometry()
	return b != nil && slices.ContainsFunc(b.Groups(), func(g base.Group) bool { return g.Steers && slices.Contains(g.Wheels, joint) })
}

func (c *Config) checkDrive(report func(key, problem string)) {
	base.Check(base.Config(*c.Drive), report, c.extensions.Bases...)
	b := c.geometry()
	if b == nil {
		return
	}
	joints := c.joints()
	for _, group := range b.Groups() {
		passive := 0
		for _, name := range group.Wheels {
			switch j, known := joints[name]; {
			case !known:
				report(group.Key, noSuchJoint(name, joints))
			case group.Steers && j.Mode != motor.Position:
				report(group.Key, fmt.Sprintf("joint %s is in %s mode, so it cannot steer: give it mode: position", name, j.Mode))
			case group.Steers && j.Follows != "":
				report(group.Key, fmt.Sprintf("joint %s steers the base, so it cannot follow %s: remove its follows", name, j.Follows))
			case group.Steers && j.MaxAccel != 0:
				report(group.Key, fmt.Sprintf("joint %s steers the base, so it must keep up with the wheels: remove its max_accel", name))
			case group.Steers && !reaches(j, c.Drive.MaxSteer):
				report("max_steer", fmt.Sprintf("joint %s cannot turn %g rad to both sides within its min and max, which are by default its servo's travel less its offset: lower max_steer, or widen them", name, c.Drive.MaxSteer))
			case !group.Steers && j.Mode == motor.Position:
				report(group.Key, fmt.Sprintf("joint %s is in position mode, so it is no wheel: give it mode: velocity", name))
			case j.Mode == motor.Passive:
				passive++
			}
		}
		if passive > 0 && passive == len(group.Wheels) {
			report(group.Key, fmt.Sprintf("every wheel here (%s) is passive, so nothing drives this side: give one mode: velocity or duty, or add a driven wheel", strings.Join(group.Wheels, ", ")))
		}
	}
}

// reaches reports whether a steering joint may turn to an angle on both sides. Zero is an angle that was not given.
func reaches(j motor.Joint, angle float64) bool {
	const rounding = 0.001 // rad
	return angle == 0 || (j.Min == nil || *j.Min <= rounding-angle) && (j.Max == nil || *j.Max >= angle-rounding)
}
