package control

import (
	"fmt"
	"math"
	"time"

	"github.com/cognet-robot/cognet/systems/base"
)

// SafetyConfig is the config's safety section.
type SafetyConfig struct {
	MaxTilt float64 `yaml:"max_tilt" doc:"The lean from upright, in radians, beyond which a stop latches; 0 turns this off."`

	// Requests is a pointer so that the section stays comparable.
	Requests   *[]string `yaml:"requests" doc:"Components with stop, max_speed and reason, through which systems stop or slow the robot; at most 32."`
	AutoStart  bool      `yaml:"auto_start" doc:"Turns safety/auto on after the robot starts, unless a person last stopped it or it did not shut down cleanly."`
	AutoResume bool      `yaml:"auto_resume" doc:"Turns safety/auto on again after a brief loss of a device or a held tick."`
}

// SetDefaults sets the tilt limit to 45°.
func (c *SafetyConfig) SetDefaults() { c.MaxTilt = 0.785 }

// Check reports the section's problems.
func (c *SafetyConfig) Check(report func(key, problem string)) {
	if inRange := c.MaxTilt >= 0 && c.MaxTilt <= math.Pi; !inRange {
		report("max_tilt", fmt.Sprintf("%g is not between 0 and π: give the angle in radians (45° is 0.785)", c.MaxTilt))
	}
}

// DriveConfig is the config's drive section. [base.Config] describes its keys.
type DriveConfig base.Config

// SetDefaults fills in everything but the wheels and their geometry.
func (c *DriveConfig) SetDefaults() {
	c.Kind, c.MaxSpeed, c.MaxTurn, c.MaxAccel = base.Differential, 0.5, 4, 2
	c.Timeout, c.MaxDuration = 300*time.Millisecond, 2*time.Second
}

// Check reports the problems in the limits, and in the wheels and geometry of
// the default base. Any other kind may be the program's own, which only
// [base.Check] can be told of.
func (c *DriveConfig) Check(report func(key, problem string)) {
	if c.Kind == "" || c.Kind == base.Differential {
		base.Check(base.Config(*c), report)
	}

	number := func(key string, value, least, most float64, unit string) {
		if inRange := value >= least && value <= most; !inRange {
			report(key, fmt.Sprintf("%g is out of range: give %g to %g %s", value, least, most, unit))
		}
	}
	number("max_speed", c.MaxSpeed, 0.001, 30, "m/s")
	number("max_turn", c.MaxTurn, 0.001, 30, "rad/s (90°/s is 1.57)")
	number("max_accel", c.MaxAccel, 0.001, 1000, "m/s²")

	duration := func(key string, value, most time.Duration) {
		if value < 20*time.Millisecond || value > most {
			report(key, fmt.Sprintf("%v is out of range: give 20ms to %v", value, most))
		}
	}
	duration("timeout", c.Timeout, 5*time.Second)
	duration("max_duration", c.MaxDuration, time.Minute)
}
