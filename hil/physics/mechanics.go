package physics

import (
	"math"
	"time"
)

// Mechanics is what sets a real motor apart from an ideal one. The zero value is ideal.
type Mechanics struct {
	// DeadBand is the share of full power that does not turn the motor, below 1.
	// Above it, the speed rises in a straight line to the full speed.
	DeadBand float64
	// Inertia is the time in which the motor and its load make 63% of a change of
	// speed. With zero that is 15 ms, and no time at all on the way to a position.
	Inertia time.Duration
	// Backlash is how far the motor turns on reversing before the shaft follows, in radians.
	Backlash float64
	// EncoderOnMotor puts the encoder before the gears, as a wheel's usually is,
	// where it does not see the backlash. A servo's is on the shaft.
	EncoderOnMotor bool
}

// lag is the time constant of the motor's speed, in seconds.
func (m Mechanics) lag() float64 {
	if m.Inertia > 0 {
		return m.Inertia.Seconds()
	}
	return shaftLag
}

// speedShare is the share of its full speed that the motor reaches at a share of full power.
func (m Mechanics) speedShare(duty float64) float64 {
	return math.Copysign(max(math.Abs(duty)-m.DeadBand, 0)/(1-m.DeadBand), duty)
}
