package emulate

import (
	"math"
	"time"
)

// Addresses in the STS series' memory table.
const (
	stsID             = 5
	stsReplyLevel     = 8
	stsMinAngle       = 9
	stsMaxAngle       = 11
	stsMaxTorque      = 16
	stsPhase          = 18
	stsDeadZone       = 26
	stsResolution     = 30
	stsOffset         = 31
	stsRunMode        = 33
	stsTorqueSwitch   = 40 // and the start of RAM
	stsRamp           = 41
	stsTarget         = 42
	stsPWM            = 44
	stsRunSpeed       = 46
	stsTorqueLimit    = 48
	stsLock           = 55
	stsFeedback       = 56 // read-only from here to stsFactory
	stsTemperature    = 63
	stsStatus         = 65
	stsSetpoint       = 67
	stsFactory        = 80 // EEPROM again
	stsRampLimit      = 85
	stsRampMultiplier = 86
	stsTableEnd       = 87
)

// Feetech is an STS3215 with firmware 3.10, as it leaves the factory. It has no
// watchdog, speeds up and brakes along a ramp, and turns its torque on when it
// is given a goal. Given another series' version numbers with SetRegisters, it
// takes on the ways in which an HLS, an SCS or a Dynamixel AX-12 differs.
type Feetech struct {
	servoBody
	saved  [stsTableEnd]byte // the EEPROM
	folded int               // whole turns left out of its count, in steps
	motion stsMotion
}

// NewFeetech returns a servo with factory settings and the motor's ID.
func NewFeetech(m Motor) *Feetech {
	f := &Feetech{servoBody: newServoBody(m)}
	f.table[0], f.table[1], f.table[stsID], f.table[stsReplyLevel], f.table[stsPhase] = 3, 10, byte(m.ID), 1, 0b1100
	f.table[stsDeadZone], f.table[stsDeadZone+1], f.table[stsResolution] = 1, 1, 1
	f.table[stsRampLimit], f.table[stsRampMultiplier] = 50, 1
	f.putWord(3, 777)
	f.putWord(stsMaxAngle, 4095)
	f.putWord(stsMaxTorque, 1000)
	copy(f.saved[:], f.table[:])
	f.powerOn()
	return f
}

// SetRegisters changes the memory table from outside, as an earlier user might
// have. The line must be idle.
func (f *Feetech) SetRegisters(address byte, data ...byte) {
	copy(f.table[address:], data)
	f.save(int(address), len(data))
	f.obey(covering(int(address), len(data))(stsTarget))
}

func (f *Feetech) save(address, size int) {
	for at := address; at < min(address+size, stsTableEnd); at++ {
		if at < stsTorqueSwitch || at >= stsFactory {
			f.saved[at] = f.table[at]
		}
	}
}

func (f *Feetech) powerOn() {
	clear(f.table[copy(f.table[:], f.saved[:]):])
	f.table[stsTemperature], f.heard = 30, nil
	f.putWord(stsTorqueLimit, f.word(stsMaxTorque))
	f.table[f.lockAddress()] = 1
	if f.isHLS() {
		f.putWord(hlsCurrentLimit, 500)
	}
	f.forgetTurns()
}

// forgetTurns brings the count into one turn, and switches the torque off.
func (f *Feetech) forgetTurns() {
	f.folded += f.count() &^ 4095
	f.table[stsTorqueSwitch] = 0
	f.obey(false)
}

// Reset implements SerialDevice.
func (f *Feetech) Reset(now time.Duration) {
	f.Advance(now)
	f.powerOn()
	f.bootedAt = now + bootTime
}

// Advance implements SerialDevice.
func (f *Feetech) Advance(now time.Duration) {
	f.followRamp(now)
	if f.table[stsStatus] &^= 1 << 5; f.advance(now) {
		f.table[stsStatus] |= 1 << 5
	}
}

func (f *Feetech) signed(address, signBit int) int {
	raw := f.word(address)
	size := raw % (1 << signBit)
	if raw&(1<<signBit) == 0 {
		return size
	}
	return -size
}

func (f *Feetech) putSigned(address, signBit, v int) {
	if v < 0 {
		v = 1<<signBit - v
	}
	f.putWord(address, v)
}

// count is the position that the firmware steers by. It goes on past the end
// of a turn, even while the torque is off.
func (f *Feetech) count() int { return f.steps() - f.signed(stsOffset, 11) - f.folded }

// putPosition leaves out whole turns, unless Phase asks for them.
func (f *Feetech) putPosition(address, count int) {
	if f.table[stsPhase]&16 == 0 || f.table[stsRunMode] != 0 {
		count &= 4095
	}
	f.putSigned(address, 15, max(-32767, min(count, 32767)))
}

func (f *Feetech) speedUnit() int {
	if f.table[stsPhase]&4 == 0 {
		return 50
	}
	return 1
}

func (f *Feetech) read(address, size int) []byte {
	f.putPosition(stsFeedback, f.count())
	setpoint := f.count() + int(math.Round(f.motion.lead))
	if f.motion.arrived {
		setpoint = f.motion.goal
	}
	f.putPosition(stsSetpoint, setpoint)
	f.putSigned(58, 15, int(math.Round(f.shaft.State().SensedVelocity*f.perRadian/float64(f.speedUnit()))))
	load := min(f.load(), f.word(stsTorqueLimit))
	f.putWord(69, load/4)
	if d := f.shaft.State().Drive; d.Speed < 0 || d.Duty < 0 {
		load = -load
	}
	f.putSigned(60, 10, load)
	f.table[62] = byte(math.Round(f.volts * 10))
	return f.table[min(address, stsTableEnd):min(address+size, stsTableEnd)]
}

func (f *Feetech) write(address int, data []byte) {
	if f.isAX12() {
		copy(f.table[address:], data)
		return
	}
	if end := address + len(data); address < stsID || end > stsTableEnd || end > stsFeedback && address < stsFactory {
		return
	}
	covers, mode, torque := covering(address, len(data)), f.table[stsRunMode], f.table[stsTorqueSwitch]
	if copy(f.table[address:], data); f.table[f.lockAddress()] == 0 {
		f.save(address, len(data))
	}
	if limit := f.table[stsRampLimit]; covers(stsRamp) && limit != 0 {
		f.table[stsRamp] = min(f.table[stsRamp], limit)
	}
	if f.table[stsTorqueSwitch] == 128 { // "this is the middle"
		f.table[stsTorqueSwitch] = torque
		f.putSigned(stsOffset, 11, max(f.steps()&4095-2048, -2047))
		f.forgetTurns()
	}
	if mode != f.table[stsRunMode] {
		f.table[stsRamp] = 0
		f.putWord(stsRunSpeed, 0)
		f.forgetTurns()
	} else if covers(f.goalAddress()) {
		f.table[stsTorqueSwitch] = 1
	}
	f.obey(covers(stsTarget))
}

// goalAddress is the register that the servo obeys in its mode.
func (f *Feetech) goalAddress() int {
	switch f.table[stsRunMode] {
	case 1:
		return stsRunSpeed
	case 2:
		return stsPWM
	}
	return stsTarget
}
