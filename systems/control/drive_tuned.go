package control

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/systems/base"
	motion "github.com/cognet-robot/cognet/types/drive"
)

// tuned holds the limits that may change while the robot runs. They start as the
// config's, and apply after those, so no value here can make the robot faster.
type tuned struct {
	MaxSpeed float64 `min:"0.001" unit:"m/s" doc:"The highest speed of any wheel over the ground."`
	MaxTurn  float64 `min:"0.001" unit:"rad/s" doc:"The highest rate of turn."`
	MaxAccel float64 `min:"0.001" unit:"m/s²" doc:"How fast any wheel may gain speed. Braking keeps the config's rate."`
}

func untuned(c *DriveConfig) tuned { return tuned{c.MaxSpeed, c.MaxTurn, c.MaxAccel} }

// withinTuned slows a motion as a whole, so that a curve keeps its shape. A limit that is still the
// config's is left to the base, since applying it twice would change the last bit of a replay.
func (s driver) withinTuned(want motion.Twist) motion.Twist {
	if s.Tuned.MaxTurn < s.config.MaxTurn {
		want = base.Slow(want, want.Angular, s.Tuned.MaxTurn)
	}
	if s.Tuned.MaxSpeed < s.config.MaxSpeed {
		want = base.Slow(want, s.base.Fastest(want), s.Tuned.MaxSpeed)
	}
	return want
}

// gently returns how far the ramp should aim in this tick under a tuned max_accel. All
// that has to slow down does so first, at the config's rate, and only gains are held back.
func (s driver) gently(last, want motion.Twist, ceilings []float64, elapsed time.Duration) motion.Twist {
	if lowered := s.Tuned.MaxAccel < s.config.MaxAccel; !lowered {
		return want
	}
	gain := float64(s.Tuned.MaxAccel * elapsed.Seconds())
	if _, isCar := s.base.(steered); isCar { // nextStep has chosen the curve, and never reverses it
		return base.Slow(want, want.Linear, math.Abs(last.Linear)+gain)
	}
	allowed := float64(s.config.MaxAccel * elapsed.Seconds())
	spare := func(next motion.Twist) float64 { return max(0, allowed-s.base.Fastest(difference(next, last))) }
	next := kept(last, s.stepTowards(last, want, allowed)) // the braking that it would do untuned
	next = s.stepTowards(next, kept(last, want), spare(next))
	next = s.stepTowards(next, want, min(gain, spare(next)))
	// On an omni base one part of a motion can cancel another, so less of each may be more for a wheel.
	next = s.base.Limit(next, ceilings)
	return base.Slow(next, s.base.Fastest(next), max(s.base.Fastest(last), s.base.Fastest(want)))
}

// stepTowards changes a motion by so much that no wheel's speed changes by more than most.
func (s driver) stepTowards(from, to motion.Twist, most float64) motion.Twist {
	change := difference(to, from)
	change = base.Slow(change, s.base.Fastest(change), most)
	return motion.Twist{Linear: from.Linear + change.Linear, Angular: from.Angular + change.Angular, Lateral: from.Lateral + change.Lateral}
}

// kept is as much of each part of the last motion as the next one has too.
func kept(last, next motion.Twist) motion.Twist {
	part := func(last, next float64) float64 { return max(min(0, next), min(last, max(0, next))) }
	return motion.Twist{Linear: part(last.Linear, next.Linear), Angular: part(last.Angular, next.Angular), Lateral: part(last.Lateral, next.Lateral)}
}

func difference(to, from motion.Twist) motion.Twist {
	return motion.Twist{Linear: to.Linear - from.Linear, Angular: to.Angular - from.Angular, Lateral: to.Lateral - from.Lateral}
}
