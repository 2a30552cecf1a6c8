package emulate

import (
	"encoding/binary"
	"time"
)

// icm42688Chip is an ICM-42688-P. Of its other banks it has two interface registers; the rest read as zeros.
type icm42688Chip struct {
	element   *sensingElement
	registers [128]byte
	bank1     [128]byte
	missedAck bool // the last write's acknowledgement was lost
	fifo      byteFIFO
	timer     sampleTimer
	onAt      time.Duration
	deafUntil time.Duration
}

func newICM42688(e *sensingElement) registerChip { return &icm42688Chip{element: e} }

func (c *icm42688Chip) powerOn(now time.Duration) {
	c.registers = [128]byte{0x2D: 0x10, 0x4C: 0x30, 0x4D: 0x91, 0x4F: 0x06, 0x50: 0x06, 0x52: 0x11, 0x75: 0x47}
	for register := 0x1D; register < 0x2B; register += 2 {
		c.registers[register] = 0x80 // -32768: no sample
	}
	c.bank1 = [128]byte{0x7A: 0x83, 0x7C: 0x5F}
	c.fifo.size, c.deafUntil = 0, now+time.Millisecond
}

func (c *icm42688Chip) on() bool { return c.registers[0x4E]&0x0F == 0x0F }

func (c *icm42688Chip) advance(now time.Duration) bool {
	if c.missedAck {
		c.missedAck = false
		return false
	}
	var rate float64
	if code := c.registers[0x4F] & 0x0F; c.on() && code == c.registers[0x50]&0x0F {
		rate = [16]float64{5: 2000, 6: 1000, 7: 200, 8: 100, 9: 50, 10: 25, 11: 12.5, 15: 500}[code]
	}
	period := c.element.period(rate)
	for at, ok := c.timer.due(now, period); ok; at, ok = c.timer.due(now, period) {
		c.sample(at)
	}
	return true
}

func (c *icm42688Chip) sample(at time.Duration) {
	r := &c.registers
	accel, gyro := c.element.inertial(at)
	heat := dieCelsius - 25
	binary.BigEndian.PutUint16(r[0x1D:], uint16(heat*132.48))
	putCounts(binary.BigEndian, r[0x1F:], accel, float64(int(2048)<<(r[0x50]>>5&3)), 32766)
	if at-c.onAt >= 30*time.Millisecond { // until then the gyro's samples stay invalid
		putCounts(binary.BigEndian, r[0x25:], gyro, 16.4*float64(int(1)<<(r[0x4F]>>5)), 32766)
	}
	r[0x2D] |= 0x08
	if r[0x16]&0xC0 == 0 || r[0x5F]&0x03 != 0x03 {
		return
	}
	packet := [16]byte{0: 0x68, 13: byte(heat * 2.07)}
	copy(packet[1:], r[0x1F:0x2B])
	binary.BigEndian.PutUint16(packet[14:], uint16(at.Microseconds()))
	if c.fifo.push(packet[:], 2048) {
		r[0x2D] |= 0x02
	}
}

func (c *icm42688Chip) read(register byte) (value, next byte) {
	register &= 0x7F
	value = c.registers[register]
	switch {
	case c.registers[0x76] == 1 && register != 0x76:
		value = c.bank1[register]
	case c.registers[0x76] != 0 && register != 0x76:
		value = 0
	case register == 0x2D:
		c.registers[register] = 0
	case register == 0x2E:
		value = byte(c.fifo.size >> 8)
	case register == 0x2F:
		value = byte(c.fifo.size)
	case register == 0x30 && c.fifo.size == 0:
		return 0xFF, register
	case register == 0x30:
		return c.fifo.pop(), register
	}
	return value, register + 1
}

func (c *icm42688Chip) write(now time.Duration, register, value byte) {
	switch register &= 0x7F; {
	case now < c.deafUntil, register == 0x75:
	case register == 0x76:
		c.registers[register] = value & 7
	case c.registers[0x76] == 1 && (register == 0x7A || register == 0x7C):
		// The spike filter comes on as I3C's modes go off, and disturbs the line while it does.
		c.missedAck = register == 0x7C && c.bank1[register]&0x0F != 0 && value&0x0F == 0
		c.bank1[register] = value
	case c.registers[0x76] != 0:
	case register == 0x11 && value&0x01 != 0:
		c.powerOn(now)
	case register == 0x4B:
		if value&0x02 != 0 {
			c.fifo.size = 0
		}
	case register == 0x4E:
		c.registers[register], c.onAt, c.deafUntil = value, now, now+200*time.Microsecond
	case !c.on() || register == 0x4F || register == 0x50: // while on, only rate, range and mode may change
		c.registers[register] = value
	}
}
