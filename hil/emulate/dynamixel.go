package emulate

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
)

// Addresses in the X series' control table.
const (
	xID            = 7
	xDriveMode     = 10
	xOperatingMode = 11
	xHomingOffset  = 20
	xPWMLimit      = 36
	xCurrentLimit  = 38
	xVelocityLimit = 44
	xMaxPosition   = 48
	xMinPosition   = 52
	xShutdown      = 63
	xTorqueEnable  = 64
	xStatusLevel   = 68
	xHardwareError = 70
	xBusWatchdog   = 98
	xGoalPWM       = 100
	xGoalCurrent   = 102
	xGoalVelocity  = 104
	xProfileSpeed  = 112
	xGoalPosition  = 116
	xReadOnly      = 120 // and all above

	xStepsPerUnit = 0.229 / 60 * 4096 // a second, for each unit of velocity
)

// Error numbers in a status packet.
const (
	xErrInstruction = 2
	xErrCRC         = 3
	xErrRange       = 4
	xErrLength      = 5
	xErrLimit       = 6
	xErrAccess      = 7
)

// Dynamixel is an XM430-W210 that speaks Protocol 2.0. Where the manual is
// silent it takes the harsher reading: it keeps its old goals when the torque
// comes on or its watchdog is cleared, and only its own packets feed that.
// Given an XL-320's model number with SetRegisters, it has that servo's shorter table.
type Dynamixel struct {
	servoBody
	folded     int     // whole turns left out of the present position, in steps
	timedSpeed float64 // steps a second that reach the last goal in a profile's time
	fedAt      time.Duration
}

// NewDynamixel returns a servo with factory settings and the motor's ID.
func NewDynamixel(m Motor) *Dynamixel {
	d := &Dynamixel{servoBody: newServoBody(m)}
	d.putWord(0, 1030)
	d.table[6], d.table[xID], d.table[8], d.table[xOperatingMode] = 38, byte(m.ID), 1, 3
	d.table[xShutdown] = 0b110100 // overload, electrical faults and heat, and not the voltage
	d.putWord(xPWMLimit, 885)
	d.putWord(xCurrentLimit, 1193)
	d.putLong(xVelocityLimit, 330)
	d.putLong(xMaxPosition, 4095)
	d.powerOn()
	return d
}

// SetRegisters changes the control table from outside, as an earlier user
// might have. The line must be idle.
func (d *Dynamixel) SetRegisters(address byte, data ...byte) {
	copy(d.table[address:], data)
	d.shutDown()
	d.drive()
}

func (d *Dynamixel) powerOn() {
	clear(d.table[xTorqueEnable:])
	d.table[xStatusLevel], d.heard = 2, nil
	d.resetOutputLimits()
	d.fold()
	d.putLong(xGoalPosition, d.position())
	d.drive()
}

func (d *Dynamixel) fold() { d.folded = d.steps() &^ 4095 }

func (d *Dynamixel) resetOutputLimits() {
	d.putWord(xGoalPWM, d.word(xPWMLimit))
	d.putWord(xGoalCurrent, d.word(xCurrentLimit))
}

// position has the homing offset in it, unless that is too large for single-turn mode.
func (d *Dynamixel) position() int {
	offset := d.long(xHomingOffset)
	if d.table[xOperatingMode] == 3 && (offset < -1024 || offset > 1024) {
		offset = 0
	}
	return d.steps() - d.folded + offset
}

// shutDown cuts the torque for the errors that Shutdown lists. Others only raise the alert.
func (d *Dynamixel) shutDown() {
	if d.table[xHardwareError]&d.table[xShutdown] != 0 {
		d.table[xTorqueEnable] = 0
	}
}

// Reset implements SerialDevice.
func (d *Dynamixel) Reset(now time.Duration) {
	d.Advance(now)
	d.powerOn()
	d.bootedAt = now + bootTime
}

// Advance implements SerialDevice.
func (d *Dynamixel) Advance(now time.Duration) {
	if limit := d.table[xBusWatchdog]; limit != 0 && limit != 0xFF && d.table[xTorqueEnable] != 0 {
		if expiry := d.fedAt + time.Duration(limit)*20*time.Millisecond; now > expiry {
			d.shaft.Advance(expiry)
			d.table[xBusWatchdog] = 0xFF
			d.drive()
		}
	}
	if d.advance(now) {
		d.table[xHardwareError] |= 1 << 5
		d.shutDown()
		d.drive()
	}
}

func (d *Dynamixel) drive() {
	mode, tripped := d.table[xOperatingMode], d.table[xBusWatchdog] == 0xFF
	switch {
	case d.table[xTorqueEnable] == 0:
		d.shaft.Drive(physics.Drive{})
	case tripped && (mode == 1 || mode == 16):
		d.spin(0)
	case tripped:
		d.seek(d.steps(), d.profileSpeed())
	case mode == 1:
		d.spin(float64(d.long(xGoalVelocity)) * xStepsPerUnit)
	case mode == 16:
		d.shaft.Drive(physics.Drive{Kind: physics.ByDuty, Duty: float64(int16(d.word(xGoalPWM))) / 885})
	default:
		d.seek(d.steps()+d.long(xGoalPosition)-d.position(), d.profileSpeed())
	}
}

func (d *Dynamixel) profileSpeed() float64 {
	const top = 330 * xStepsPerUnit
	switch profile := d.long(xProfileSpeed); {
	case profile == 0:
		return top
	case d.table[xDriveMode]&4 != 0:
		return min(d.timedSpeed, top)
	default:
		return min(float64(profile)*xStepsPerUnit, top)
	}
}

func (d *Dynamixel) read(address, size int) ([]byte, byte) {
	if address+size > len(d.table) || d.word(0) == 350 && address+size > 53 {
		return nil, xErrAccess
	}
	d.putWord(124, min(d.load()*885/1000, d.word(xGoalPWM)))
	d.putWord(126, d.load())
	d.putLong(128, int(math.Round(d.shaft.State().SensedVelocity*d.perRadian/xStepsPerUnit)))
	d.putLong(132, d.position())
	d.putWord(144, int(math.Round(d.volts*10)))
	d.table[146] = 35
	return d.table[address : address+size], 0
}

func (d *Dynamixel) write(address int, data []byte) (problem byte) {
	end := address + len(data)
	covers := covering(address, len(data))
	isGoal := covers(xGoalPWM) || covers(xGoalVelocity) || covers(xGoalPosition)
	before := d.table
	switch {
	case address < xID, end > xReadOnly, covers(xHardwareError), address < xTorqueEnable && before[xTorqueEnable] != 0:
		return xErrAccess
	case isGoal && before[xBusWatchdog] == 0xFF:
		return xErrRange
	}
	copy(d.table[address:], data)
	mode, goal := d.table[xOperatingMode], d.long(xGoalPosition)
	switch {
	case d.table[xID] > 252, d.table[xTorqueEnable] > 1, covers(xBusWatchdog) && d.table[xBusWatchdog] > 127,
		d.long(xProfileSpeed) < 0, d.long(xProfileSpeed) > 32767,
		mode != 0 && mode != 1 && mode != 3 && mode != 4 && mode != 5 && mode != 16:
		problem = xErrRange
	case covers(xGoalPosition) && mode == 3 && (goal < d.long(xMinPosition) || goal > d.long(xMaxPosition)),
		covers(xGoalVelocity) && math.Abs(float64(d.long(xGoalVelocity))) > float64(d.long(xVelocityLimit)),
		covers(xGoalPWM) && math.Abs(float64(int16(d.word(xGoalPWM)))) > float64(d.word(xPWMLimit)):
		problem = xErrLimit
	}
	if problem != 0 {
		d.table = before
		return problem
	}
	if mode != before[xOperatingMode] {
		clear(d.table[108:xGoalPosition]) // the profiles
		d.resetOutputLimits()
	}
	if covers(xGoalPosition) {
		distance := max(math.Abs(float64(goal-d.position())), 1)
		d.timedSpeed = distance * 1000 / float64(max(d.long(xProfileSpeed), 1))
	}
	if isGoal && d.table[xDriveMode]&8 != 0 {
		d.table[xTorqueEnable] = 1
	}
	d.shutDown()
	if mode == 3 && (before[xOperatingMode] != 3 || d.table[xTorqueEnable] > before[xTorqueEnable]) {
		d.fold()
	}
	d.drive()
	return 0
}
