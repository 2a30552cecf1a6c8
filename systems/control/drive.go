package control

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/systems/base"
	motion "github.com/cognet-robot/cognet/types/drive"
)

// lifetime is how long a teleop command counts.
func (c *DriveConfig) lifetime(teleop motion.Teleop) time.Duration {
	if teleop.Duration > 0 {
		return time.Duration(math.Round(min(teleop.Duration, c.MaxDuration.Seconds()) * 1e9))
	}
	return c.Timeout
}

// approach moves from the last twist towards the wanted one. The limits come
// before the ramp, so the twist is always one that the wheels can follow, and
// braking starts from the speed that the base really has. Requested is a further
// limit on every wheel, in m/s, or zero.
func (s driver) approach(last, want motion.Twist, requested float64, elapsed time.Duration) motion.Twist {
	if !geometry.Finite(want.Linear) || !geometry.Finite(want.Angular) || !geometry.Finite(want.Lateral) {
		return motion.Twist{}
	}
	ceilings := s.readCeilings()
	want = s.withinTuned(s.base.Limit(want, ceilings))
	if requested > 0 {
		want = base.Slow(want, s.base.Fastest(want), requested)
	}
	if car, ok := s.base.(steered); ok {
		want = s.base.Limit(s.nextStep(car, last, want, elapsed), ceilings)
	}
	want = s.gently(last, want, ceilings, elapsed)
	change := difference(want, last)
	needed, allowed := s.base.Fastest(change), s.config.MaxAccel*elapsed.Seconds()
	switch {
	case !geometry.Finite(needed): // the base's arithmetic has failed
		return motion.Twist{}
	case needed <= allowed:
		return want
	}
	change = base.Slow(change, needed, allowed)
	return motion.Twist{Linear: last.Linear + change.Linear, Angular: last.Angular + change.Angular, Lateral: last.Lateral + change.Lateral}
}

// readCeilings returns the most that each group of wheels can turn at, in rad/s:
// the lowest that the config or a controller gives for any wheel of the group.
func (s driver) readCeilings() []float64 {
	for group := range s.ceilings {
		s.ceilings[group] = math.Inf(1)
	}
	for _, wheel := range s.wheels {
		state, _ := s.Joints.Get(wheel.Key)
		for _, ceiling := range [...]float64{wheel.MaxSpeed, state.TopSpeed} {
			if ceiling > 0 {
				s.ceilings[wheel.group] = min(s.ceilings[wheel.group], ceiling)
			}
		}
	}
	return s.ceilings
}
