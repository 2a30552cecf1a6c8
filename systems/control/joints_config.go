package control

import (
	"fmt"
	"time"
)

// The sources of joint positions that are not a component with joint/auto's fields.
const (
	leaderSource     = "leader"
	trajectorySource = "joint/trajectory"
)

// JointsConfig is the config's joints section, which is about all arm joints.
type JointsConfig struct {
	Sources []string      `yaml:"sources" doc:"What moves the arm while safety/auto is enabled, best first: components with joint/auto's fields, leader, or joint/trajectory."`
	Timeout time.Duration `yaml:"timeout" doc:"How long a command from one of the sources stays fresh, beyond its duration; 20ms to 1m."`
	Smooth  bool          `yaml:"smooth" doc:"Follow goals that come in quick succession at their own speed, instead of rushing to each."`
}

// SetDefaults fills in everything but the sources.
func (c *JointsConfig) SetDefaults() { c.Timeout, c.Smooth = 500*time.Millisecond, true }

// Check reports the problems that show without the robot's components.
func (c *JointsConfig) Check(report func(key, problem string)) {
	if c.Timeout < 20*time.Millisecond || c.Timeout > time.Minute {
		report("timeout", fmt.Sprintf("%v is out of range: give 20ms to 1m", c.Timeout))
	}
}
