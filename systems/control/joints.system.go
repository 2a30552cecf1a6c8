package control

import (
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/systems/base"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// staleLeader is the age at which a leader's position is no longer followed.
const staleLeader = 250 * time.Millisecond

// joints writes a command for every joint on every tick.
type joints struct {
	joints []actuator
	base   base.Base       // nil without wheels
	groups []joint.Command // room for Base.Inverse, which is filled anew on every tick

	Status   engine.Reads[safety.Status]
	Twist    engine.Reads[motion.Twist] `engine:"optional"`
	Goals    engine.Reads[joint.Goal]   `engine:"optional"`
	Auto     engine.Reads[joint.Auto]   `engine:"optional"`
	States   engine.Reads[joint.State]  `engine:"optional"`
	Commands engine.Writes[joint.Command]
}

func newJoints(all []Joint, b base.Base) joints {
	var groups []base.Group
	if b != nil {
		groups = b.Groups()
	}
	system := joints{base: b, groups: make([]joint.Command, len(groups))}
	for _, j := range all {
		system.joints = append(system.joints, newActuator(j, groups))
	}
	return system
}

func (joints) Schedule() engine.Schedule { return everyTick() }

func (s joints) Run(engine.Tick) error {
	status, guarded := thisTick(s.Status)
	twist, driven := thisTick(s.Twist)
	mayMove := guarded && !status.Stopped && (driven || s.base == nil)
	clear(s.groups)
	if s.base != nil && twist != (motion.Twist{}) { // so that no base can turn a wheel at a standstill
		s.base.Inverse(twist, s.groups)
	}
	for i := range s.joints {
		var command joint.Command
		switch a := &s.joints[i]; {
		case !mayMove:
		case a.steers:
			command = a.steer(s.groups[a.group])
		case a.Position:
			command = s.reach(a, status)
		case a.group != notAWheel:
			command = a.spin(s.groups[a.group])
		}
		s.Commands.Set(s.joints[i].Key, command)
	}
	return nil
}

// reach obeys a goal, or else the leader, or else joint/auto. Following needs
// safety/auto, or the arm would leap to its leader as soon as a stop ended.
func (s joints) reach(a *actuator, status safety.Status) joint.Command {
	if goal, ok := sinceStop(s.Goals, a.Key, status); ok {
		return a.goTo(goal.Position)
	}
	if !status.Auto {
		return joint.Command{}
	}
	if a.Follows != "" {
		leader, _ := s.States.Get(a.Follows)
		if age, ok := s.States.Age(a.Follows); ok && age < staleLeader {
			return a.goTo(leader.Position)
		}
	} else if auto, ok := sinceStop(s.Auto, a.Key, status); ok {
		return a.goTo(auto.Position)
	}
	return joint.Command{}
}
