package control

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	motion "github.com/cognet-robot/cognet/types/drive"
)

const (
	// aligned is how near to its angle, in radians, the steering must be for the base to gain speed.
	aligned = 0.1
	// creep is the speed, in m/s, at which a base waits for its steering. It is not
	// zero, because at a standstill no joint gets a command.
	creep = 0.001
)

// steered is a base that points its wheels, as a car does. A straight ramp between
// two of its motions could pass through a turn on the spot, and outrun the steering.
type steered interface {
	SteeringAngle(motion.Twist) float64
	Steered(speed, angle float64) motion.Twist
}

// nextStep returns the motion that a steered base should make one tick further
// from last towards want. To stop or to reverse, it brakes along the curve that it
// is on. Otherwise the curve changes as fast as the steering joint can turn, and
// the base gains no speed until that joint is seen to have nearly arrived.
func (s driver) nextStep(car steered, last, want motion.Twist, elapsed time.Duration) motion.Twist {
	if want.Linear == 0 || last.Linear != 0 && (last.Linear < 0) != (want.Linear < 0) {
		return motion.Twist{}
	}
	wanted := car.SteeringAngle(want)
	state, known := s.Joints.Get(s.steering.Key)
	known = known && geometry.Finite(state.Position)

	angle := wanted
	switch {
	case last.Linear != 0:
		angle = car.SteeringAngle(last)
	case known:
		angle = state.Position
	}
	angleStep := math.Inf(1)
	if s.steering.MaxSpeed > 0 {
		angleStep = float64(s.steering.MaxSpeed * elapsed.Seconds())
	}
	angle = towards(angle, wanted, angleStep)

	speed := towards(last.Linear, want.Linear, float64(s.config.MaxAccel*elapsed.Seconds()))
	if !known || math.Abs(wanted-state.Position) > aligned {
		speed = geometry.Clamp(speed, max(math.Abs(last.Linear), creep))
	}
	if speed == want.Linear && angle == wanted {
		return want
	}
	return car.Steered(speed, angle)
}

// towards moves a value by at most one step, and arrives exactly.
func towards(from, to, step float64) float64 {
	if math.Abs(to-from) <= step {
		return to
	}
	return from + math.Copysign(step, to-from)
}
