package emulate

import (
	"cmp"
	"encoding/binary"
	"math"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
)

// RoboClaw is a two-channel RoboClaw in packet serial mode, with a speed loop for
// each. Acceleration arguments are accepted and not modelled. Set its fields only
// while its line is idle.
type RoboClaw struct {
	Status      uint32 // as command 90 gives it; bit 0, the E-stop, also cuts the motors
	Untuned     bool   // the velocity PID is all zeros
	OldFirmware bool   // no serial timeout, and a 16-bit status
	// SavedTimeout is the serial timeout at power-on, in tenths of a second.
	SavedTimeout byte

	address  byte
	volts    float64
	channels [2]encoderChannel
	motion   [2]clawMotion
	tunings  [2]*clawTuning // as commands 28 and 29 have set them; nil for the saved one
	packet   []byte
	timeout  byte
	now      time.Duration
	heard    time.Duration // the last byte
	obeyed   time.Duration // the last valid packet
	bootedAt time.Duration

	// FactoryTuning leaves the velocity PID as the board is shipped, whatever its motors.
	FactoryTuning bool
	// NoShortAcks has it obey a write of one data byte without acknowledging it, as is reported of firmware 4.3.6.
	NoShortAcks bool
}

type clawMotion struct {
	endsAt time.Duration // when a move of bounded distance is over; zero for none
	seen   int64         // the count when its flags were last read
	loop   clawLoop
}

// clawWrites gives the data length of each command that ends in a CRC.
var clawWrites = map[byte]int{
	14: 1, 20: 0, 22: 4, 23: 4, 28: 16, 29: 16, 32: 2, 33: 2, 34: 4, 35: 4, 36: 4, 37: 8,
	38: 8, 39: 8, 40: 12, 41: 9, 42: 9, 43: 17, 44: 13, 45: 13, 46: 21,
}

// NewRoboClaw returns a tuned controller on a 12 V battery, with the motors
// whose IDs are 1 and 2.
func NewRoboClaw(address int, motors []Motor) *RoboClaw {
	return &RoboClaw{volts: 12, address: byte(address), channels: encoderChannels(motors)}
}

func newRoboClaws(motors []Motor) SerialDevice {
	var chain Chain
	for address := 0x80; address <= 0x87; address++ {
		var wired []Motor
		for _, m := range motors {
			if cmp.Or(m.Address, 0x80) == address {
				wired = append(wired, m)
			}
		}
		if wired != nil {
			chain = append(chain, NewRoboClaw(address, wired))
		}
	}
	if len(chain) == 1 {
		return chain[0]
	}
	return chain
}

// SetSupply sets the battery's voltage.
func (r *RoboClaw) SetSupply(volts float64) { r.volts = volts }

// Reset implements SerialDevice.
func (r *RoboClaw) Reset(now time.Duration) {
	r.Advance(now)
	for i := range r.channels {
		r.channels[i].shaft.Drive(physics.Drive{})
		r.channels[i].setCount(0)
	}
	r.motion, r.tunings = [2]clawMotion{}, [2]*clawTuning{}
	r.packet, r.timeout, r.bootedAt = nil, r.SavedTimeout, now+bootTime
}

// Advance implements SerialDevice.
func (r *RoboClaw) Advance(now time.Duration) {
	for i := range r.channels {
		c, stopAt := &r.channels[i], time.Duration(math.MaxInt64)
		if r.timeout != 0 {
			stopAt = r.obeyed + time.Duration(r.timeout)*100*time.Millisecond
		}
		if endsAt := r.motion[i].endsAt; endsAt != 0 {
			stopAt = min(stopAt, endsAt)
		}
		if r.Status&1 != 0 {
			stopAt = r.now
		}
		if stopAt <= now {
			r.turnUntil(i, stopAt)
			r.setDuty(i, 0)
		}
		r.turnUntil(i, now)
		if r.now < r.bootedAt { // nothing is counted before the firmware runs
			c.setCount(0)
		}
	}
	r.now = now
}

// Receive implements SerialDevice.
func (r *RoboClaw) Receive(now time.Duration, request []byte) (reply []byte) {
	r.Advance(now)
	if now < r.bootedAt {
		return nil
	}
	if now-r.heard > 10*time.Millisecond {
		r.packet = r.packet[:0]
	}
	r.heard = now
	for _, b := range request {
		if len(r.packet) == 0 && b&0xF8 != 0x80 {
			continue
		}
		if r.packet = append(r.packet, b); len(r.packet) < 2 {
			continue
		}
		size, isWrite := clawWrites[r.packet[1]]
		if isWrite && len(r.packet) < size+4 {
			continue
		}
		if r.packet[0] == r.address {
			reply = append(reply, r.answer(r.packet, isWrite)...)
		}
		r.packet = r.packet[:0]
	}
	return reply
}

func (r *RoboClaw) answer(packet []byte, isWrite bool) []byte {
	command := packet[1]
	if r.OldFirmware && (command == 14 || command == 15) {
		return nil
	}
	if isWrite {
		if clawCRC(0, packet) != 0 { // a message followed by its CRC leaves no remainder
			return nil
		}
		r.obeyed = r.now
		data := packet[2 : len(packet)-2]
		if r.write(command, data); r.NoShortAcks && len(data) == 1 {
			return nil
		}
		return []byte{0xFF}
	}
	data := r.read(command)
	if data == nil {
		return nil
	}
	r.obeyed = r.now
	return binary.BigEndian.AppendUint16(data, clawCRC(clawCRC(0, packet), data))
}

func (r *RoboClaw) write(command byte, data []byte) {
	switch {
	case command == 14:
		r.timeout = data[0]
	case command == 20:
		r.channels[0].setCount(0)
		r.channels[1].setCount(0)
	case command == 22 || command == 23:
		r.channels[command-22].setCount(int64(binary.BigEndian.Uint32(data)))
	case command == 28 || command == 29:
		word := func(i int) uint32 { return binary.BigEndian.Uint32(data[4*i:]) }
		r.tunings[command-28] = &clawTuning{d: word(0), p: word(1), i: word(2), qpps: word(3)}
	case r.Status&1 == 0:
		// From 32 on, commands come in threes: M1, M2 and both.
		family, which := (command-32)/3, int(command-32)%3
		if family == 2 || family == 4 {
			data = data[4:] // the acceleration
		}
		for i := range r.channels {
			if which == i || which == 2 {
				data = r.move(i, family, data)
			}
		}
	}
}

// move gives a channel its arguments and returns the rest.
func (r *RoboClaw) move(i int, family byte, data []byte) []byte {
	r.motion[i].endsAt = 0
	if family == 0 {
		r.setDuty(i, float64(int16(binary.BigEndian.Uint16(data)))/32767)
		return data[2:]
	}
	speed := float64(int32(binary.BigEndian.Uint32(data)))
	if r.Untuned {
		speed = 0
	}
	r.setSpeed(i, speed)
	if family < 3 {
		return data[4:]
	}
	if speed != 0 {
		r.motion[i].endsAt = r.now + 1 + time.Duration(float64(binary.BigEndian.Uint32(data[4:]))/math.Abs(speed)*1e9)
	}
	return data[8:]
}

func (r *RoboClaw) read(command byte) []byte {
	be := binary.BigEndian
	switch command {
	case 15:
		return []byte{r.timeout}
	case 16, 17:
		return r.encoderWithFlags(int(command - 16))
	case 18, 19:
		speed := r.speed(int(command - 18))
		return append(be.AppendUint32(nil, speed), byte(speed>>31))
	case 21:
		return []byte("USB Roboclaw 2x7a v4.1.34\n\x00")
	case 24:
		return be.AppendUint16(nil, uint16(math.Round(r.volts*10)))
	case 49:
		return be.AppendUint16(be.AppendUint16(nil, r.current(0)), r.current(1))
	case 55, 56:
		t := r.tuning(int(command - 55))
		return be.AppendUint32(be.AppendUint32(be.AppendUint32(be.AppendUint32(nil, t.p), t.i), t.d), t.qpps)
	case 78:
		return be.AppendUint32(be.AppendUint32(nil, uint32(r.channels[0].count())), uint32(r.channels[1].count()))
	case 79, 108:
		return be.AppendUint32(be.AppendUint32(nil, r.speed(0)), r.speed(1))
	case 82:
		return be.AppendUint16(nil, 310) // tenths of a degree
	case 90:
		if s := r.Status; r.OldFirmware {
			return be.AppendUint16(nil, uint16(s&0xFF<<2|s>>16&3|s>>18&15<<10))
		}
		return be.AppendUint32(nil, r.Status)
	}
	return nil
}

func (r *RoboClaw) encoderWithFlags(i int) []byte {
	count, flags := r.channels[i].count(), byte(0x80) // real units set bit 7
	switch cmp.Compare(count>>32, r.motion[i].seen>>32) {
	case -1:
		flags |= 1
	case 1:
		flags |= 4
	}
	r.motion[i].seen = count
	return append(binary.BigEndian.AppendUint32(nil, uint32(count)), flags|byte(r.speed(i)>>31)<<1)
}

func (r *RoboClaw) speed(i int) uint32 {
	c := r.channels[i]
	return uint32(int32(math.Round(c.shaft.State().SensedVelocity * c.perRadian)))
}

// current is in hundredths of an ampere; it is negative while a motor brakes.
func (r *RoboClaw) current(i int) uint16 {
	var centiamps int16
	switch s := r.channels[i].shaft.State(); {
	case s.Driven && s.Stalled:
		centiamps = 600
	case s.Driven:
		centiamps = 152
	case s.Velocity != 0:
		centiamps = -25
	}
	return uint16(centiamps)
}

func clawCRC(crc uint16, data []byte) uint16 {
	for _, b := range data {
		x := crc>>8 ^ uint16(b)
		x ^= x >> 4
		crc = crc<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return crc
}
