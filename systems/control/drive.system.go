package control

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/systems/base"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// drive commands the motion that its driver chooses.
type drive struct {
	driver
	Twist engine.Writes[motion.Twist]
}

// driver obeys a current teleop command, or else the best of its sources.
type driver struct {
	Tuned tuned `yaml:",inline"`

	config   *DriveConfig
	base     base.Base
	wheels   []actuator
	steering Joint     // the joint that points the wheels, if there is one
	ceilings []float64 // room for Base.Limit, which is filled anew on every tick

	Status engine.Reads[safety.Status]
	Teleop engine.Reads[motion.Teleop] `engine:"optional"`
	Auto   sources
	Joints engine.Recalls[joint.State] `engine:"optional"` // recalled, so that their writer may read the twist
	Last   engine.Recalls[motion.Twist]

	LastSource engine.Recalls[motion.Source]
	Source     engine.Writes[motion.Source]
}

func newDriver(s Settings, b base.Base) driver {
	groups := b.Groups()
	system := driver{Tuned: untuned(s.Drive), config: s.Drive, base: b, ceilings: make([]float64, len(groups)), Auto: newSources(s.Sources)}
	for _, j := range s.Joints {
		a := newActuator(j, groups)
		if a.group != notAWheel {
			system.wheels = append(system.wheels, a)
		}
		if a.steers {
			system.steering = j
		}
	}
	return system
}

func (driver) Schedule() engine.Schedule { return everyTick() }

func (s drive) Run(t engine.Tick) error {
	twist, err := s.choose(t)
	s.Twist.Set(engine.Self, twist)
	return err
}

func (s driver) choose(t engine.Tick) (motion.Twist, error) {
	status, fresh := thisTick(s.Status)
	before, known := s.LastSource.Get(engine.Self)
	var want motion.Twist
	var source string
	var err error
	if fresh && !status.Stopped {
		want, source, err = s.wanted(t, status, before.Name)
	}
	if !known || source != before.Name {
		s.Source.Set(engine.Self, motion.Source{Name: source})
	}
	if source == "" {
		return motion.Twist{}, err // with nothing to obey, zero at once and not by the ramp
	}
	last, _ := s.Last.Get(engine.Self)
	return s.approach(last, want, status.MaxSpeed, t.Elapsed()), err
}

// wanted returns the command to obey and the name of its component, which is empty if there is
// none. It is empty for one tick at a handover too, so that no source inherits another's speed.
func (s driver) wanted(t engine.Tick, status safety.Status, inCharge string) (motion.Twist, string, error) {
	if teleop, ok := sinceStop(s.Teleop, engine.Self, status); ok {
		age, _ := s.Teleop.Age(engine.Self)
		switch overdue := age - s.config.lifetime(teleop); {
		case overdue < 0:
			return motion.Twist{Linear: teleop.Linear, Angular: teleop.Angular, Lateral: teleop.Lateral}, teleopName, nil
		case overdue < t.Elapsed(): // it has just ended
			return motion.Twist{}, "", nil
		}
	}
	if !status.Auto {
		return motion.Twist{}, "", nil
	}
	want, source, err := s.Auto.best(status, s.config.Timeout)
	if inCharge != "" && inCharge != teleopName && source != inCharge {
		return motion.Twist{}, "", err
	}
	return want, source, err
}
