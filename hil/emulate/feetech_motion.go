package emulate

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
)

// Speeds are in steps a second.
const (
	stsTopSpeed = 3400
	stsMinSpeed = 50
	stsRampUnit = 100  // steps/s² for each unit of acceleration
	stsLoopLag  = 0.03 // s by which the position loop follows its setpoint
	stsSlice    = 2 * time.Millisecond
)

// stsMotion is the firmware's ramp. A wheel follows its speed. A position joint
// follows a setpoint that travels at that speed, and so passes a goal that is
// too near to brake for, and comes back.
type stsMotion struct {
	ramped   bool    // the torque is on, in position or speed mode
	speed    float64 // of the ramp
	told     float64 // a wheel's speed, or a position joint's top speed
	goal     int     // as a count
	setpoint float64 // as a count
	lead     float64 // steps by which the setpoint is ahead of the shaft
	arrived  bool    // the setpoint has reached the goal, where the real one stays if the shaft is pushed away
}

// obey acts on the table. A goal position counts only when it is written, so a
// servo whose torque is merely switched on holds where it is.
func (f *Feetech) obey(newGoal bool) {
	m, mode := &f.motion, f.table[stsRunMode]
	powered := f.table[stsTorqueSwitch] == 1 && !f.isAX12() && (!f.isHLS() || f.word(hlsCurrentLimit) != 0)
	if !m.ramped || !powered {
		*m = stsMotion{goal: f.count(), setpoint: float64(f.count())}
	}
	m.ramped = powered && mode != 2
	m.told = float64(max(-stsTopSpeed, min(f.signed(stsRunSpeed, 15)*f.speedUnit(), stsTopSpeed)))
	switch {
	case !powered:
		f.shaft.Drive(physics.Drive{})
		return
	case mode == 2:
		f.shaft.Drive(physics.Drive{Kind: physics.ByDuty, Duty: float64(f.signed(stsPWM, 10)) / 1000})
		return
	case mode == 1:
	case m.told != 0:
		m.told = max(math.Abs(m.told), stsMinSpeed)
	case f.table[stsPhase]&8 != 0:
		m.told = stsTopSpeed
	}
	if newGoal {
		before := m.goal
		m.goal = f.signed(stsTarget, 15) * int(f.table[stsResolution])
		if low, high := f.word(stsMinAngle), f.word(stsMaxAngle); low != high {
			m.goal = max(low, min(m.goal, high))
		}
		m.arrived = m.arrived && m.goal == before
	}
	f.showOrders()
}

// showOrders leaves the shaft with what the servo was told, and not with the
// ramp's latest step, so that whoever watches it sees a stop as soon as it is given.
func (f *Feetech) showOrders() {
	if f.table[stsRunMode] == 1 {
		f.spin(f.motion.told)
	} else {
		f.seek(f.steps()+f.motion.goal-f.count(), f.motion.told)
	}
}

// acceleration is in steps/s².
func (f *Feetech) acceleration() float64 {
	units := int(f.table[stsRamp])
	if units == 0 {
		units = int(f.table[stsRampLimit]) * int(f.table[stsRampMultiplier])
	}
	if units == 0 {
		return 1e9 // no ramp
	}
	return float64(units) * stsRampUnit
}

// followRamp moves the shaft on to a time, in slices while the ramp is at work.
func (f *Feetech) followRamp(now time.Duration) {
	if !f.motion.ramped {
		return
	}
	step := f.stepPosition
	if f.table[stsRunMode] == 1 {
		step = f.stepWheel
	}
	for at := f.now; at < now; {
		slice := min(now-at, stsSlice)
		if steady := step(slice.Seconds()); steady {
			slice = now - at
		}
		at += slice
		f.shaft.Advance(at)
	}
	f.showOrders()
}

func (f *Feetech) stepWheel(dt float64) (steady bool) {
	m := &f.motion
	m.speed = approach(m.speed, m.told, f.acceleration()*dt)
	f.spin(m.speed)
	return m.speed == m.told
}

func (f *Feetech) stepPosition(dt float64) (steady bool) {
	m, state := &f.motion, f.shaft.State()
	at := state.Sensed*f.perRadian + 2048 + float64(f.count()-f.steps())
	zone := 0.0
	if state.Velocity == 0 {
		zone = float64(f.table[stsDeadZone]) + 0.5
	}
	// The real setpoint runs on from a jammed shaft. This one waits for it.
	m.lead = approach(0, m.setpoint-at, max(m.told, math.Abs(m.speed), stsMinSpeed)*stsLoopLag+zone)
	m.setpoint = at + m.lead
	way := m.lead
	if math.Abs(way) < zone {
		way = 0 // an error within the dead zone starts no move
	}
	f.shaft.Drive(physics.Drive{
		Kind: physics.ByPosition, Position: state.Position + way/f.perRadian,
		Speed: max((math.Abs(way)-zone)/stsLoopLag, stsMinSpeed) / f.perRadian,
	})

	left, a := float64(m.goal)-m.setpoint, f.acceleration()
	change := a * dt
	// This is the fastest that it may go in this slice and still brake for the goal afterwards.
	brakable := math.Sqrt(change*change+2*a*math.Abs(left)) - change
	m.speed = approach(m.speed, math.Copysign(min(m.told, brakable), left), change)
	m.setpoint += m.speed * dt
	if math.Abs(left) < 0.5 && math.Abs(m.speed) <= max(change, stsMinSpeed) {
		m.setpoint, m.speed, m.arrived = float64(m.goal), 0, true
	}
	return m.speed == 0 && math.Abs(left) < 0.01 && way == 0
}

// approach moves a value towards a target by at most a step.
func approach(value, target, step float64) float64 {
	return max(value-step, min(target, value+step))
}
