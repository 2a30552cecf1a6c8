package hil

import (
	"fmt"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

// wrongDemand describes a wheel whose controller has not been told the speed that
// a motion needs, to within some m/s. With ideal motors the body shows that by itself.
func (r *run) wrongDemand(motion drive.Twist, allowed float64) string {
	w := r.referee.wheeled
	if w.settling == 0 {
		return ""
	}
	commands := make([]joint.Command, len(w.groups))
	w.Inverse(motion, commands)
	for i, group := range w.groups {
		for _, j := range group {
			demand := r.view.truth.Joints[j.key].Demand
			if j.Mode == motor.Velocity && math.Abs(demand-commands[i].Velocity)*w.config.WheelRadius > allowed {
				return fmt.Sprintf("%s was driven at %.4g rad/s in place of %.4g", j.key, demand, commands[i].Velocity)
			}
		}
	}
	return ""
}

// wheelTolerance is how far from its command a sound wheel may settle, in m/s.
func (r *run) wheelTolerance() float64 { return r.tolerance(func(*judgedJoint) bool { return true }) }

// openLoopTolerance is the same for the wheels whose speed odometry has to take on trust.
func (r *run) openLoopTolerance() float64 {
	return r.tolerance(func(j *judgedJoint) bool { return j.CountsPerTurn == 0 })
}

func (r *run) tolerance(counts func(*judgedJoint) bool) (most float64) {
	w := r.referee.wheeled
	for _, j := range slices.Concat(w.groups...) {
		if counts(j) {
			most = max(most, r.view.truth.Joints[j.key].Tolerance*w.config.WheelRadius)
		}
	}
	return most
}
