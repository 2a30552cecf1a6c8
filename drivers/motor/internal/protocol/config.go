package protocol

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// Mode is how a joint is driven.
type Mode string

// The modes of a joint.
const (
	Velocity Mode = "velocity" // a wheel whose controller holds a speed
	Position Mode = "position" // an arm joint
	Duty     Mode = "duty"     // a wheel driven without feedback
	Passive  Mode = "passive"  // read but never driven
)

// IsWheel reports whether a joint in this mode is given speeds.
func IsWheel(m Mode) bool { return m == Velocity || m == Duty }

// Defaults and limits of a Config.
const (
	defaultRate         = 50
	DefaultWatchdog     = 300 * time.Millisecond
	defaultReplyTimeout = 50 * time.Millisecond
	minReplyTimeout     = 20 * time.Millisecond
	MaxReplyTimeout     = 200 * time.Millisecond
	MaxJoints           = 32
	defaultStallTime    = 300 * time.Millisecond
	defaultRunawayTime  = 150 * time.Millisecond
	maxDeadBand         = 0.9
	minAccel            = 0.05
	maxAccel            = 1000
)

// Config describes the controllers on one serial port, or one controller on another bus.
type Config struct {
	Protocol        string           `yaml:"protocol" doc:"The controller's protocol, or its name as printed on the box; or a driver of your own."`
	Port            string           `yaml:"port" doc:"The serial port; a path under /dev/serial/by-id/ survives a replug."`
	Baud            int              `yaml:"baud" doc:"The baud rate; by default the protocol's usual one."`
	Rate            float64          `yaml:"rate" doc:"How many times a second the joints are read, 20 to 500."`
	Watchdog        time.Duration    `yaml:"watchdog" doc:"The silence after which the controller stops by itself, 100ms to 2s."`
	ReplyTimeout    time.Duration    `yaml:"reply_timeout" doc:"How long a reply may take beyond its time on the wire, 20ms to 200ms."`
	AllowNoWatchdog bool             `yaml:"allow_no_watchdog" doc:"Accept wheels on a device that keeps turning them if the cable is pulled or the computer crashes; a guardian stops them if cognet dies."`
	Joints          map[string]Joint `yaml:"joints" doc:"The joints on this port; each key is an entity."`
	Bus             string           `yaml:"bus" doc:"For a controller on I2C, CAN or PWM: the bus, by default 1, can0 or 0."`
	Address         int              `yaml:"address" doc:"For a controller on I2C: its address; by default the driver's usual one."`
	Settings        *yamlfile.Node   `yaml:"settings" doc:"The keys that only this protocol, or a driver of your own, takes."` // DecodeSettings reads it. It is for cognet's own use.
	StallTime       time.Duration    `yaml:"stall_time" min:"100ms" max:"5s" doc:"The least time for which a velocity wheel is driven without a count before the motors are stopped."`
	StallPower      float64          `yaml:"stall_power" min:"0.1" max:"1" doc:"For a controller that adds power until a wheel follows: the share of full power at which a wheel must count."`
	RunawayTime     time.Duration    `yaml:"runaway_time" min:"50ms" max:"2s" doc:"The least time for which a velocity wheel turns against its command, without slowing, before the motors are stopped."`
}

// Joint describes one motor. Its position is the shaft's angle, negated if
// Reverse is set, less Offset.
type Joint struct {
	ID            int      `yaml:"id" doc:"The servo's ID, the CAN node, or the controller's channel, from 1."`
	Address       int      `yaml:"address" doc:"The controller's address, where several share a port; by default the protocol's lowest, such as 0x80."`
	Mode          Mode     `yaml:"mode" enum:"velocity,position,duty,passive" doc:"How the joint is driven; by default position for servos and velocity otherwise."`
	CountsPerTurn float64  `yaml:"counts_per_turn" doc:"Encoder counts in one turn of the joint, after any gears; servos have a default."`
	Reverse       bool     `yaml:"reverse" doc:"The motor turns backwards when the joint moves forwards."`
	Offset        float64  `yaml:"offset" doc:"What the joint would read, in radians, at the place that should be zero."`
	Min           *float64 `yaml:"min" doc:"The lowest position that may be commanded, in radians; by default the end of the servo's travel."`
	Max           *float64 `yaml:"max" doc:"The highest position that may be commanded, in radians; by default the end of the servo's travel."`
	MaxSpeed      float64  `yaml:"max_speed" doc:"The highest speed that may be commanded, in rad/s; by default 1 for a position joint and no limit for a wheel."`
	FullSpeed     float64  `yaml:"full_speed" doc:"In duty mode, the wheel's speed at full power in rad/s; by default max_speed."`
	MaxTorque     float64  `yaml:"max_torque" doc:"The share of full output that a servo or a duty wheel may use, above 0 and up to 1."`
	Follows       string   `yaml:"follows" doc:"A joint whose position this one copies, such as that of a passive leader arm."`
	DeadBand      float64  `yaml:"dead_band" min:"0" max:"0.9" doc:"In duty mode, the share of full power at which the wheel just fails to turn. Every speed is given that much more."`
	MaxAccel      float64  `yaml:"max_accel" doc:"How hard a position joint may speed up and slow down, in rad/s²; without it, as hard as its servo does. A stop ignores it."`
}

// SetDefaults fills in what does not depend on the protocol.
func (c *Config) SetDefaults() {
	c.Rate, c.Watchdog, c.ReplyTimeout = defaultRate, DefaultWatchdog, defaultReplyTimeout
	c.StallTime, c.StallPower, c.RunawayTime = defaultStallTime, 1, defaultRunawayTime
}

// SetDefaults fills in what does not depend on the protocol.
func (j *Joint) SetDefaults() { j.MaxTorque = 1 }

// SpeedAt is the speed, in rad/s, that a share of full power gives a duty wheel.
// It is for cognet's own use.
func (j Joint) SpeedAt(duty float64) float64 {
	return j.FullSpeed * math.Copysign(max(math.Abs(duty)-j.DeadBand, 0)/(1-j.DeadBand), duty)
}

// DutyFor is the share of full power, within max_torque, that gives a duty wheel a speed in rad/s.
func DutyFor(j Joint, speed float64) float64 {
	if speed == 0 {
		return 0
	}
	return geometry.Clamp(math.Copysign(j.DeadBand, speed)+float64((1-j.DeadBand)*speed)/j.FullSpeed, j.MaxTorque)
}

// Keys returns the joints' keys in order.
func (c Config) Keys() []string { return slices.Sorted(maps.Keys(c.Joints)) }

// Check reports the problems that do not depend on the protocol. Resolve
// reports the rest.
func (c *Config) Check(report func(key, problem string)) {
	if c.Baud != 0 && (c.Baud < 1200 || c.Baud > 12_000_000) {
		report("baud", fmt.Sprintf("%d is not a baud rate: use the device's, such as 115200", c.Baud))
	}
	if !(c.Rate >= 20 && c.Rate <= 500) {
		report("rate", fmt.Sprintf("%g reads a second is out of range: use 20 to 500", c.Rate))
	}
	if c.Watchdog < 100*time.Millisecond || c.Watchdog > 2*time.Second {
		report("watchdog", fmt.Sprintf("%v is out of range: use 100ms to 2s", c.Watchdog))
	}
	if c.ReplyTimeout < minReplyTimeout || c.ReplyTimeout > MaxReplyTimeout {
		report("reply_timeout", fmt.Sprintf("%v is out of range: use 20ms to 200ms", c.ReplyTimeout))
	}
	c.checkWatch(report)
	if n := len(c.Joints); n == 0 {
		report("joints", "no joints are listed: add one, such as left: {id: 1, counts_per_turn: 1440}")
	} else if n > MaxJoints {
		report("joints", fmt.Sprintf("%d joints are more than the %d that one port may carry: use a second port", n, MaxJoints))
	}
	for _, key := range c.Keys() {
		c.Joints[key].check(key, func(field, problem string) { report("joints."+key+"."+field, problem) })
	}
}

// checkWatch takes a zero for the default, since a config written in Go may predate these keys.
func (c *Config) checkWatch(report func(key, problem string)) {
	if c.StallTime != 0 && (c.StallTime < 100*time.Millisecond || c.StallTime > 5*time.Second) {
		report("stall_time", fmt.Sprintf("%v is out of range: use 100ms to 5s", c.StallTime))
	}
	if c.StallPower != 0 && !(c.StallPower >= 0.1 && c.StallPower <= 1) {
		report("stall_power", fmt.Sprintf("%g is not a share of full power: use 0.1 to 1", c.StallPower))
	}
	if c.RunawayTime != 0 && (c.RunawayTime < 50*time.Millisecond || c.RunawayTime > 2*time.Second) {
		report("runaway_time", fmt.Sprintf("%v is out of range: use 50ms to 2s", c.RunawayTime))
	}
}

func (j Joint) check(key string, report func(key, problem string)) {
	for _, n := range []struct {
		key   string
		value float64
	}{{"counts_per_turn", j.CountsPerTurn}, {"max_speed", j.MaxSpeed}, {"full_speed", j.FullSpeed}} {
		if !geometry.Finite(n.value) || n.value < 0 {
			report(n.key, fmt.Sprintf("%g is not a positive number: to turn the other way, set reverse: true", n.value))
		}
	}
	for _, n := range []struct {
		key   string
		value *float64
	}{{"offset", &j.Offset}, {"min", j.Min}, {"max", j.Max}} {
		if n.value != nil && !(math.Abs(*n.value) <= 4*math.Pi) {
			report(n.key, fmt.Sprintf("%g is more than two turns: give the angle in radians (90° is 1.57)", *n.value))
		}
	}
	if j.Min != nil && j.Max != nil && *j.Min >= *j.Max {
		report("min", fmt.Sprintf("%g is not below max, %g: swap them", *j.Min, *j.Max))
	}
	if !(j.MaxTorque > 0 && j.MaxTorque <= 1) {
		report("max_torque", fmt.Sprintf("%g is not a share of full output: use a number above 0 and up to 1, such as 0.5", j.MaxTorque))
	}
	if !(j.DeadBand >= 0 && j.DeadBand <= maxDeadBand) {
		report("dead_band", fmt.Sprintf("%g is not a share of full power: use 0 to %g, such as 0.2 for 20%%", j.DeadBand, maxDeadBand))
	} else if j.MaxTorque > 0 && j.DeadBand >= j.MaxTorque {
		report("dead_band", fmt.Sprintf("%g is not below max_torque, %g, so the wheel would never turn: raise max_torque", j.DeadBand, j.MaxTorque))
	}
	if j.MaxAccel != 0 && !(j.MaxAccel >= minAccel && j.MaxAccel <= maxAccel) {
		report("max_accel", fmt.Sprintf("%g is out of range: give %g to %d rad/s², such as 4", j.MaxAccel, minAccel, maxAccel))
	}
	if j.Follows == key {
		report("follows", "a joint cannot follow itself: name the leader's joint")
	}
}

func list[T ~string](words []T) string {
	text := make([]string, len(words))
	for i, w := range words {
		text[i] = string(w)
	}
	return strings.Join(text, ", ")
}

// SetupOf is what a driver is asked to open for a config.
func SetupOf(c Config) Setup {
	s := Setup{Watchdog: c.Watchdog, AllowNoWatchdog: c.AllowNoWatchdog, settings: c.Settings}
	for _, key := range c.Keys() {
		s.Joints = append(s.Joints, Channel{key, c.Joints[key]})
	}
	return s
}
