package control

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/systems/base"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// joints writes a command for every joint on every tick.
type joints struct {
	joints []actuator
	base   base.Base       // nil without wheels
	groups []joint.Command // room for Base.Inverse, which is filled anew on every tick

	Status   engine.Reads[safety.Status]
	Twist    engine.Reads[motion.Twist] `engine:"optional"`
	Commands engine.Writes[joint.Command]
	Arm      arm
}

func newJoints(s Settings, b base.Base) joints {
	var groups []base.Group
	if b != nil {
		groups = b.Groups()
	}
	system := joints{base: b, groups: make([]joint.Command, len(groups))}
	for _, j := range s.Joints {
		system.joints = append(system.joints, newActuator(j, groups))
	}
	system.Arm = newArm(s, system.joints)
	return system
}

func (joints) Schedule() engine.Schedule { return everyTick() }

func (s joints) Run(t engine.Tick) error {
	status, guarded := thisTick(s.Status)
	twist, driven := thisTick(s.Twist)
	mayMove := guarded && !status.Stopped && (driven || s.base == nil)
	clear(s.groups)
	if s.base != nil && twist != (motion.Twist{}) { // so that no base can turn a wheel at a standstill
		s.base.Inverse(twist, s.groups)
	}
	status.Stopped = !mayMove
	armJoints := s.Arm.joints
	if len(armJoints) > 0 {
		if err := s.Arm.run(t, status); err != nil {
			return err
		}
	}
	for i := range s.joints {
		var command joint.Command
		switch a := &s.joints[i]; {
		case !mayMove:
		case a.steers:
			command = a.steer(s.groups[a.group])
		case a.Position:
			command, armJoints = armJoints[0].command, armJoints[1:] // they are in the same order
		case a.group != notAWheel:
			command = a.spin(s.groups[a.group])
		}
		s.Commands.Set(s.joints[i].Key, command)
	}
	return nil
}
