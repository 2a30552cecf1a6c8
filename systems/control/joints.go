package control

import (
	"slices"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/joint"
)

// notAWheel is the group of a joint that is no part of the base.
const notAWheel = -1

// actuator is a joint, with its place among the base's groups of wheels.
type actuator struct {
	Joint
	group  int
	steers bool
}

func newActuator(j Joint, groups []base.Group) actuator {
	for i, group := range groups {
		if slices.Contains(group.Wheels, string(j.Key)) {
			return actuator{Joint: j, group: i, steers: group.Steers}
		}
	}
	return actuator{Joint: j, group: notAWheel}
}

// spin passes on the command of a wheel's group. Base.Limit has already kept it
// within the wheel's ceiling; the clamp is for rounding, and for a twist or a
// base that ignores the limits.
func (a *actuator) spin(c joint.Command) joint.Command {
	if !c.Move || !geometry.Finite(c.Velocity) {
		return joint.Command{}
	}
	if a.MaxSpeed > 0 {
		c.Velocity = geometry.Clamp(c.Velocity, a.MaxSpeed)
	}
	return joint.Command{Move: true, Velocity: c.Velocity}
}

// steer passes on the command of a steering joint's group.
func (a *actuator) steer(c joint.Command) joint.Command {
	if !c.Move || !a.Position {
		return joint.Command{}
	}
	return a.goTo(c.Position)
}

func (a *actuator) goTo(position float64) joint.Command {
	if !geometry.Finite(position) {
		return joint.Command{}
	}
	if a.Min != nil {
		position = max(position, *a.Min)
	}
	if a.Max != nil {
		position = min(position, *a.Max)
	}
	return joint.Command{Move: true, Position: position, Velocity: a.MaxSpeed}
}
