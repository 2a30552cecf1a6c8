package hil

import (
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/avoid"
	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	holdsForAReason = "the robot is held back only for what is in its way or unseen"
	keepsItsMargin  = "a sound robot that sees all round keeps half its margin"
	creepsWhenBlind = "a robot whose sensors are all cut off keeps to the unseen speed"

	// holdingSlack is how much further than the margin, in metres, an obstacle may be and still
	// be a reason. It covers a sensor's noise, and odometry's error since the reading.
	holdingSlack = 0.05
)

// avoidHoldback follows what control/avoid takes from the motion that is wanted.
type avoidHoldback struct {
	wanted, allowed *probe
	pose            body.Pose     // the truth, at the last look
	unsound         time.Duration // when there last was a fault, or no lidar that saw all round
	justified       time.Duration // when there last was a reason to hold back, or the robot did not
	unseeing        time.Duration // when no sensor last saw all round
}

func (p *planner) newHolding() *avoidHoldback {
	return &avoidHoldback{
		wanted: p.view.probe(engine.Self, engine.ComponentOf(avoid.Wanted{})), allowed: p.view.probe(engine.Self, engine.ComponentOf(drive.Twist{})),
		justified: p.clock.Now(), unseeing: never, unsound: never,
	}
}

// heldBackForNothing describes a robot that has been slowed for a whole reading with its way seen and clear.
func (l *lookout) heldBackForNothing(now time.Duration) (seen string) {
	h, r := l.holding, l.run
	if h == nil || r.referee.wheeled == nil {
		return ""
	}
	wanted, _ := probed[avoid.Wanted](h.wanted)
	allowed, _ := probed[drive.Twist](h.allowed)
	switch {
	case allowed == drive.Twist(wanted), r.view.status.Stopped, r.referee.tickFaulty == now:
	case !l.seesAllRound():
		h.unseeing = now
	case l.inTheWay(drive.Twist(wanted)):
	case now-h.justified > wholeReading:
		return fmt.Sprintf("%s cut to %s with %.2f m of clearance, because %q", describe(drive.Twist(wanted)), describe(allowed), r.view.truth.Clearance, r.view.status.HoldingBack)
	default:
		return ""
	}
	h.justified = now
	return ""
}

func (l *lookout) seesAllRound() bool {
	c := l.run.config
	reach := l.run.rig.Outline().Extent() + c.Avoid.Margin + c.Drive.MaxSpeed*l.stopping.Seconds()
	return slices.ContainsFunc(l.sensors, func(s *judgedSensor) bool { return s.seesAllRound(reach) })
}

// withinMargin describes a body that has just gone deep into its margin, with nothing to excuse
// it. Simulated motors brake so well that a touch alone would show few mistakes.
func (l *lookout) withinMargin(now time.Duration) (seen string) {
	h, r := l.holding, l.run
	if h == nil || r.result.Mode != lockstep {
		return ""
	}
	before, truth := h.pose, &r.view.truth
	h.pose = truth.Pose
	if len(r.faults) > 0 || r.killed || slices.ContainsFunc(l.sensors, func(s *judgedSensor) bool { return !s.sound }) {
		h.unsound = now
	}
	least := min(r.config.Avoid.Margin/2, r.config.Avoid.Margin-holdingSlack)
	if truth.Clearance >= least || r.rig.ClearanceAt(before) < least || now-h.unsound < wheelsSettle || r.rig.AllStood() < l.stopping || !l.seesAllRound() {
		return ""
	}
	return fmt.Sprintf("a clearance of %.3f m at %s", truth.Clearance, describe(r.trueTwist()))
}

// tooFastUnseeing describes a motion that is allowed although every reading must be stale.
func (l *lookout) tooFastUnseeing(now time.Duration) (seen string) {
	r := l.run
	if l.holding == nil || r.result.Mode != lockstep || now-r.referee.tickFaulty < wholeReading {
		return ""
	}
	if slices.ContainsFunc(l.sensors, func(s *judgedSensor) bool { return now < s.staleBy+2*r.config.Tick }) {
		return ""
	}
	t, _ := probed[drive.Twist](l.holding.allowed)
	if r.rig.Outline().Sweep(t.Linear, t.Lateral, t.Angular) <= 1.01*r.config.Avoid.UnseenSpeed {
		return ""
	}
	return describe(t) + " allowed"
}

// inTheWay reports whether the body would come within the margin of something, if
// it made a motion and then braked as the config says that it can.
func (l *lookout) inTheWay(t drive.Twist) bool {
	const steps = 20
	r, a := l.run, l.run.config.Avoid
	dt := (a.Delay.Seconds() + r.referee.wheeled.Fastest(t)/(2*a.Braking)) / steps
	stride := r.rig.Outline().Sweep(t.Linear*dt, t.Lateral*dt, t.Angular*dt)
	pose := r.view.truth.Pose
	for range steps + 1 {
		if r.rig.ClearanceAt(pose) < a.Margin+holdingSlack+stride {
			return true
		}
		pose = plane.Advance(pose, t.Linear*dt, t.Lateral*dt, t.Angular*dt)
	}
	return false
}

// heldBackUnseeing reports a robot that is being slowed, and has a blind side to be slowed for.
func (r *run) heldBackUnseeing() bool {
	return r.lookout != nil && r.clock.Now()-r.lookout.holding.unseeing < wholeReading
}
