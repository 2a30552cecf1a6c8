package route

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	// near is how closely the robot must pass a point, in metres by odometry.
	near = 0.035
	// level is how far ahead a point may still be when it counts as reached, in metres.
	level = 0.005
	// creep is the lowest speed that is asked for, in m/s, so that an approach ends.
	creep = 0.03
	// lag is the time that is allowed for the wheels to answer, in seconds.
	lag = 0.3
	// brakingShare is the part of max_accel that plans count on. The rest is for steering.
	brakingShare = 0.5
	// curveSlack widens a car's planned curves, so that it can always steer harder than its plan.
	curveSlack = 1.2
	// usualSteerTime is taken for steering whose speed is not known, in seconds from lock to lock.
	usualSteerTime = 0.5
)

// Settings describes the base.
type Settings struct {
	Drive base.Config
	Base  base.Base
	// SteerTime is how many seconds the steering takes from lock to lock, or 0 if that is not known.
	SteerTime float64
	// NoEncoders says that odometry goes by the commands, as if the steering had no lag.
	NoEncoders bool
}

// chassis is what a base can do. It is found by asking the base, so a user's own kind needs no more.
type chassis struct {
	maxSpeed, maxTurn float64
	braking           float64 // m/s²

	spins     bool    // it can turn on the spot
	spinReach float64 // the speed of its fastest wheel for each rad/s of that, in metres

	radius     float64 // m, of the curves that it plans if it cannot spin; 0 if it cannot turn at all
	steerTime  float64
	noEncoders bool
}

func newChassis(s Settings) chassis {
	c := chassis{maxSpeed: s.Drive.MaxSpeed, maxTurn: s.Drive.MaxTurn, braking: brakingShare * s.Drive.MaxAccel, steerTime: s.SteerTime}
	c.noEncoders = s.NoEncoders
	if c.steerTime == 0 {
		c.steerTime = usualSteerTime
	}
	noCeilings := make([]float64, len(s.Base.Groups()))
	for i := range noCeilings {
		noCeilings[i] = math.Inf(1)
	}
	c.spins = true
	tightest := math.Inf(1) // rad/m
	for _, side := range [...]float64{1, -1} {
		spin := s.Base.Limit(drive.Twist{Angular: side * c.maxTurn}, noCeilings)
		c.spins = c.spins && spin.Linear == 0 && side*spin.Angular > 0
		curve := s.Base.Limit(drive.Twist{Linear: creep, Angular: side * c.maxTurn}, noCeilings)
		tightest = min(tightest, side*curve.Angular/curve.Linear)
	}
	c.spinReach = max(s.Base.Fastest(drive.Twist{Angular: 1}), 0.01)
	if tightest > 0 && geometry.Finite(tightest) {
		c.radius = curveSlack / tightest
	}
	return c
}

func (c chassis) steers() bool { return c.spins || c.radius > 0 }

// slowingTo returns the highest speed from which the base can slow to another within some metres.
func (c chassis) slowingTo(speed, room float64) float64 { return approach(speed, room, c.braking) }

// stoppingRoom is the metres in which the base stops from a speed.
func (c chassis) stoppingRoom(speed float64) float64 {
	return float64(speed*lag) + speed*speed/(2*c.braking)
}

// approach returns the rate that can be kept for the time lag, and then brought down to the
// final one within the room. Near the end it is in proportion to the room, so nothing overshoots.
func approach(final, room, braking float64) float64 {
	lost := float64(braking * lag)
	return math.Sqrt(float64((lost+final)*(lost+final))+float64(2*braking*max(room, 0))) - lost
}
