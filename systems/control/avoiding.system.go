package control

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/avoid"
)

// avoidingDrive is control/drive on a robot that avoids obstacles. It leaves the
// twist to control/avoid, and ramps from whatever that allowed.
type avoidingDrive struct {
	driver
	Wanted engine.Writes[avoid.Wanted]
}

func (s avoidingDrive) Run(t engine.Tick) error {
	twist, err := s.choose(t)
	s.Wanted.Set(engine.Self, avoid.Wanted(twist))
	return err
}

// avoidingGuard is control/guard on such a robot. It also passes on why the motion
// was held back on the tick before, and tells which of the two systems missed one.
type avoidingGuard struct {
	guard
	Wanted  engine.Recalls[avoid.Wanted]
	Verdict engine.Recalls[avoid.Verdict]
}

func (s avoidingGuard) Run(t engine.Tick) error {
	noTwist := driveMissed
	if missed := missedLastTick(t); !missed(s.Wanted.Stamp(engine.Self)) {
		noTwist = avoid.Name + " was paused or failed"
	}
	status := s.judge(t, noTwist)
	verdict, _ := s.Verdict.Get(engine.Self)
	if status.HoldingBack = verdict.Reason; status.Stopped {
		status.HoldingBack = ""
	}
	s.Status.Set(engine.Self, status)
	return nil
}
