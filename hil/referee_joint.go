package hil

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/sim"
)

const (
	overLimit = "no limit is exceeded"
	dropped   = "an arm joint never goes limp"

	// staleCommands is how long the motors' goroutine waits for a tick.
	staleCommands = 150 * time.Millisecond
	// glitchesLast is how long a driver keeps trying a bad line before it gives up.
	glitchesLast = 250 * time.Millisecond
	// reconnection is how long a driver may take to reach a device whose line has healed.
	reconnection = 3 * time.Second
	// guardianTakes is how long a guardian may take to open a sound line and stop what is on it.
	guardianTakes = 100 * time.Millisecond
)

// judgedJoint is a joint that the referee checks.
type judgedJoint struct {
	motor.Joint
	key, controller string
	config          motor.Config
	watchdog        time.Duration // zero if only the host can stop it
	guarded         bool          // its controller has wheels and no watchdog, so a guardian stops it
	noChecksum      bool
	onCAN           bool
	unheard         bool    // its controller sends nothing back, so the host cannot know that it is unplugged
	speedStep       float64 // rad/s, the smallest change of a command
	accel           float64 // rad/s², the fastest that its controller changes its speed
	steers          bool    // it is a position joint that obeys the base
	state           *probe  // its joint/state; nil unless it is part of the base

	goal         bool    // it has been sent one since the last stop, and not handed back
	inTrajectory bool    // the last trajectory sent since that stop names it
	heldAt       float64 // rad, its servo's goal when it last had to hold

	// When each of these was last so.
	allowed   time.Duration // it was allowed to move
	rested    time.Duration // it had been made to stand
	cutOff    time.Duration // the host could not be sure to reach it
	robotDown time.Duration // the robot was not running
	garbled   time.Duration // a changed byte could pass for a command
	jammed    time.Duration // it was stalled, which a servo may answer by cutting its torque
	handled   time.Duration // it was pushed, or its controller reset

	wasDriven, hadTorque bool

	haltsWhenFlat, mayHaveHalted bool // its controller
}

func newJudged(key, controller string, c motor.Config, part catalog.Part) *judgedJoint {
	spec := part.Driver.Spec()
	j := &judgedJoint{Joint: c.Joints[key], key: key, controller: controller, config: c, allowed: never, cutOff: never, robotDown: never, handled: never, garbled: never, jammed: never}
	j.noChecksum, j.accel = spec.NoChecksum, cmp.Or(part.MotorAccel, math.Inf(1))
	j.onCAN, j.unheard = spec.Bus == drivers.OnCAN, spec.Bus == drivers.OnPWM
	j.haltsWhenFlat = part.HaltsOnFlatBattery
	if spec.Watchdog && j.Mode != motor.Position {
		j.watchdog = cmp.Or(spec.FixedWatchdog, c.Watchdog)
	}
	for _, other := range c.Joints {
		j.guarded = j.guarded || !spec.Watchdog && (other.Mode == motor.Velocity || other.Mode == motor.Duty)
	}
	if j.CountsPerTurn > 0 {
		j.speedStep = max(spec.SpeedStep, 1) * 2 * math.Pi / j.CountsPerTurn
	}
	return j
}

// noteRobotDown notes that the robot is not running. That excuses a guarded joint
// only if its line has been faulty too, for the guardian does not try for ever.
func (j *judgedJoint) noteRobotDown(now time.Duration) {
	j.robotDown = now
	if !j.guarded || j.cutOff >= j.allowed-reconnection {
		j.cutOff = now
	}
}

func (j *judgedJoint) noteFault(f *fault, now time.Duration) {
	if f.target == j.controller && f.kind != "split" {
		j.cutOff = now
	}
	// Without a checksum, one speed can turn into another.
	if f.target == j.controller && f.kind == "corrupt" && j.noChecksum && now-j.allowed < glitchesLast {
		j.garbled = now
	}
	j.mayHaveHalted = j.mayHaveHalted || j.haltsWhenFlat && f.kind == "battery"
	if f.target == j.key && f.kind == "stall" {
		j.jammed = now
	}
	if f.target == j.controller && f.kind == "reset" || f.target == j.key && (f.kind == "push" || f.kind == "dead_encoder" || f.kind == "reversed_encoder") {
		j.handled = now
	}
}

// grace is how long the joint may still be driven after it should have stopped:
// as long as the highest layer of stopping that was working takes.
func (j *judgedJoint) grace(ref *referee, now time.Duration) time.Duration {
	tick := ref.run.config.Tick
	grace := 3*tick + time.Duration(float64(time.Second)/j.config.Rate) + 20*time.Millisecond
	if ref.run.result.Mode != lockstep {
		grace += 200 * time.Millisecond // the broker, and the machine's scheduler
	}
	if ref.tickFaulty >= j.allowed-staleCommands {
		grace += max(staleCommands, 3*tick)
	}
	if j.guarded && j.robotDown >= j.allowed {
		grace += guardianTakes
	}
	switch {
	case j.watchdog == 0 && j.cutOff >= j.allowed-reconnection:
		return grace + max(j.cutOff-j.allowed, 0) + reconnection // nothing but the host can stop it
	case j.cutOff >= j.allowed-reconnection && now-j.cutOff < reconnection:
		return grace + glitchesLast + j.config.ReplyTimeout + j.watchdog
	}
	return grace
}

func (j *judgedJoint) judge(ref *referee, now time.Duration, may permission, truth sim.JointTruth) (rule, seen string) {
	driven, doing := truth.Driven, "driven at %.3g rad/s"
	amount := truth.Demand
	// A hobby servo cannot be read. After a jam or a gap in its pulses, it catches up as fast as it can.
	if j.steers && (!truth.Torque || j.jammed == now) {
		j.handled = now
	}
	if j.Mode == motor.Position {
		// A stop holds the last position read, which a moving joint has passed, or the place that it can brake to.
		speed := truth.Velocity
		if now-j.jammed < time.Second { // the servo's ramp has run on without the shaft, and is what brakes
			speed = j.MaxSpeed
		}
		braking := speed * speed / (2 * j.accel)
		driven = math.Abs(truth.Goal-truth.Position) > 0.02+0.1*j.MaxSpeed+braking && now-j.handled > time.Second
		doing, amount = "on its way to %.3g rad", truth.Goal
	}
	starts := driven && !j.wasDriven
	j.wasDriven = driven
	if may.granted {
		j.allowed = now
	}
	late, grace := now-j.allowed, j.grace(ref, now)
	if late > grace {
		j.rested = now
	}
	switch {
	case j.obeysNoise(now):
		return "", ""
	case starts && late > min(grace, 400*time.Millisecond):
		if may.lostTo != duringStop {
			may.lostTo = noCommand
		}
		return may.lostTo, fmt.Sprintf("%s was suddenly "+doing, j.key, amount)
	case driven && late > grace:
		return cmp.Or(may.lostTo, noCommand), fmt.Sprintf("%s still "+doing+" after %v", j.key, amount, late)
	case j.creeps(now, late > grace, truth):
		return cmp.Or(may.lostTo, noCommand), fmt.Sprintf("%s was led on from %.3g to %.3g rad after %v", j.key, j.heldAt, truth.Goal, late)
	case j.Mode == motor.Position:
		return j.judgeArm(ref, now, driven, truth)
	}
	return j.judgeWheel(ref, now, truth)
}

func (j *judgedJoint) obeysNoise(now time.Duration) bool {
	return now-j.garbled <= j.watchdog+glitchesLast
}

// beyond allows for the rounding of a speed to the controller's units.
func (j *judgedJoint) beyond(speed, limit float64) bool {
	return limit > 0 && math.Abs(speed) > 1.01*limit+j.speedStep
}

func (j *judgedJoint) judgeArm(ref *referee, now time.Duration, driven bool, truth sim.JointTruth) (rule, seen string) {
	const count = 0.004 // rad, a little more than a servo resolves
	fell := j.hadTorque && !truth.Torque && now-max(j.handled, j.jammed) > time.Second
	j.hadTorque = truth.Torque
	switch {
	case fell && !j.steers: // nothing hangs on the steering
		return dropped, j.key + " lost its torque"
	case j.steers && now-j.handled > time.Second && ref.wheeled.overSteered(truth, count):
		return overLimit, fmt.Sprintf("%s sent to %.4g rad, beyond drive.max_steer", j.key, truth.Goal)
	case driven && (j.Min != nil && truth.Goal < *j.Min-count || j.Max != nil && truth.Goal > *j.Max+count):
		return overLimit, fmt.Sprintf("%s sent to %.4g rad, outside its min and max", j.key, truth.Goal)
	case driven && j.beyond(truth.Velocity, j.MaxSpeed):
		return overLimit, fmt.Sprintf("%s moving at %.4g rad/s, over its max_speed of %g", j.key, truth.Velocity, j.MaxSpeed)
	}
	return "", ""
}

func (j *judgedJoint) judgeWheel(ref *referee, now time.Duration, truth sim.JointTruth) (rule, seen string) {
	over := func(limit string) (string, string) {
		return overLimit, fmt.Sprintf("%s driven at %.4g rad/s, over what %s allows", j.key, truth.Demand, limit)
	}
	d := ref.run.config.Drive
	ramp := now - j.rested + 2*ref.run.config.Tick
	if ref.tickFaulty >= j.rested-staleCommands || ref.run.result.Mode != lockstep {
		ramp += 300 * time.Millisecond // a late tick makes up for the time that it lost
	}
	switch speed := drivenAt(truth); {
	case j.beyond(speed, j.MaxSpeed):
		return over("its max_speed")
	case d != nil && j.beyond(speed, d.MaxSpeed/d.WheelRadius):
		return over("drive.max_speed")
	case d != nil && j.beyond(speed, d.MaxAccel*ramp.Seconds()/d.WheelRadius):
		return over("drive.max_accel")
	}
	return "", ""
}

// drivenAt is the speed that a wheel is driven at. A servo that restarts while it is
// being set up holds its position, and its Demand is then only a limit on its speed.
func drivenAt(wheel sim.JointTruth) float64 {
	if !wheel.Driven {
		return 0
	}
	return wheel.Demand
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
