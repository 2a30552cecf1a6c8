package hil

import (
	"fmt"
	"math"
	"time"

	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

const (
	curveKept = "a ramp keeps the curve's shape"

	// steeringSlack is how far from its angle, in radians, a moving car's steering may be.
	steeringSlack = 0.15
)

// checkRamp lets the time pass that a ramp between rest and a motion takes, unless the robot is stopped.
func (r *run) checkRamp(ramp time.Duration, motion drive.Twist, stopped func() bool) error {
	var seen string
	err := r.pass(ramp+r.responseTime(), func() bool {
		if stopped() {
			return true
		}
		seen = r.offCurve(motion)
		return seen != ""
	})
	if err == nil && seen != "" {
		return r.fail(0, curveKept, fmt.Sprintf("between rest and %s, %s", describe(motion), seen))
	}
	return err
}

// offCurve describes how a base has left the curve of a motion, on its way to that
// motion from rest, or back to rest. A user's own base may ramp as it likes.
func (r *run) offCurve(motion drive.Twist) string {
	w := r.referee.wheeled
	d, ours := w.geometry.(builtInGeometry)
	if !ours || motion == (drive.Twist{}) {
		return ""
	}
	commands := make([]joint.Command, len(w.groups))
	d.Inverse(motion, commands)
	switch {
	case d.isCar():
		return r.steeredWrong(commands[len(commands)-1].Position)
	case d.hasRollers() && w.accel == d.MaxAccel: // a controller's own ramp takes each wheel by itself
		return r.outOfStep(commands, pathShare*d.Fastest(motion))
	}
	return ""
}

// steeredWrong describes a car that is driven while its steering is far from an angle.
func (r *run) steeredWrong(angle float64) string {
	const creeping = 0.01 // m/s
	w, truth := r.referee.wheeled, r.view.truth.Joints
	wheel, steering := w.groups[0][0].key, w.config.Steering
	speed, at := truth[wheel].Demand*w.config.WheelRadius, truth[steering].Position
	if math.Abs(speed) <= creeping+w.speedStep || math.Abs(at-angle) <= steeringSlack {
		return ""
	}
	return fmt.Sprintf("%s was driven at %.3g m/s with %s at %.3g rad in place of %.3g", wheel, speed, steering, at, angle)
}

// outOfStep describes a wheel that has a greater or smaller share of its command than
// the others, by more than some m/s and the time between two controllers' exchanges.
func (r *run) outOfStep(commands []joint.Command, allowed float64) string {
	w, truth := r.referee.wheeled, r.view.truth.Joints
	var along, whole float64
	for i, group := range w.groups {
		along += truth[group[0].key].Demand * commands[i].Velocity
		whole += commands[i].Velocity * commands[i].Velocity
	}
	allowed += 2*w.speedStep + w.accel*(w.cycle+r.config.Tick).Seconds()
	for i, group := range w.groups {
		demand, due := truth[group[0].key].Demand, along/whole*commands[i].Velocity
		if math.Abs(demand-due)*w.config.WheelRadius > allowed {
			return fmt.Sprintf("%s was driven at %.4g rad/s when the other wheels called for %.4g", group[0].key, demand, due)
		}
	}
	return ""
}
