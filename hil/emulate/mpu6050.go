package emulate

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"
)

// mpuChip is an MPU-6050, or one of the MPU-6500 family that shares its map.
type mpuChip struct {
	element   *sensingElement
	identity  byte
	compass   *akChip // nil without a magnetometer
	registers [128]byte
	fifo      byteFIFO
	timer     sampleTimer
	deafUntil time.Duration // writes are lost while it boots
	steadyAt  time.Duration // until then its gyro is starting, and reads zero
}

func mpuWithIdentity(identity byte) func(*sensingElement) registerChip {
	return func(e *sensingElement) registerChip {
		c := &mpuChip{element: e, identity: cmp.Or(e.options.Identity, identity)}
		if c.identity == 0x71 || c.identity == 0x73 {
			c.compass = &akChip{element: e}
		}
		return c
	}
}

func (c *mpuChip) original() bool { return c.identity == 0x68 }

// icm20602 is also true of the ICM-20600.
func (c *mpuChip) icm20602() bool { return c.identity == 0x11 || c.identity == 0x12 }
func (c *mpuChip) icm20690() bool { return c.identity == 0x20 }

// laterDie is true of the ICM-206xx and the IAM-20680, which have another thermometer.
func (c *mpuChip) laterDie() bool {
	return c.icm20602() || c.icm20690() || slices.Contains([]byte{0x98, 0xA6, 0xA9, 0xAE, 0xAF}, c.identity)
}

func (c *mpuChip) fifoCapacity() int {
	switch {
	case c.original():
		return 1024
	case c.icm20602():
		return 1008
	case c.icm20690():
		return 128 << (c.registers[0x1D] >> 6)
	}
	return 512
}

// gyroStartTime is as long as Linux waits for each part.
func (c *mpuChip) gyroStartTime() time.Duration {
	switch {
	case c.original():
		return 60 * time.Millisecond
	case c.icm20602():
		return 100 * time.Millisecond
	case c.icm20690():
		return 80 * time.Millisecond
	}
	return 70 * time.Millisecond
}

func (c *mpuChip) powerOn(now time.Duration) {
	c.reset(now)
	if c.compass != nil {
		c.compass.Reset(now)
	}
}

func (c *mpuChip) reset(now time.Duration) {
	c.registers = [128]byte{0x6B: 0x01, 0x75: c.identity}
	switch {
	case c.icm20602():
		c.registers[0x6B], c.registers[0x1A] = 0x41, 0x80
	case c.original(), c.laterDie():
		c.registers[0x6B] = 0x40
	}
	c.steadyAt = now + c.gyroStartTime()
	c.registers[0x00] = 0xEA // a factory trim value, here the one that looks like an ICM-20948
	c.fifo.size = 0
	c.timer.last = max(now, 0)
	c.deafUntil = now + 50*time.Millisecond
}

func (c *mpuChip) rate() float64 {
	divider, filter := 1+float64(c.registers[0x19]), c.registers[0x1A]&7
	switch {
	case c.registers[0x6B]&0x40 != 0:
		return 0
	case filter != 0 && filter != 7:
		return 1000 / divider
	case c.original():
		return 8000 / divider
	}
	return 8000
}

func (c *mpuChip) advance(now time.Duration) bool {
	period := c.element.period(c.rate())
	if queueing := c.registers[0x6A]&0x40 != 0; !queueing && period > 0 && now-c.timer.last > period {
		c.timer.last += ((now-c.timer.last)/period - 1) * period // only the newest can be seen
	}
	for at, ok := c.timer.due(now, period); ok; at, ok = c.timer.due(now, period) {
		c.sample(at)
	}
	return true
}

func (c *mpuChip) sample(at time.Duration) {
	r := &c.registers
	accel, gyro := c.element.inertial(at)
	putCounts(binary.BigEndian, r[0x3B:], accel, [...]float64{16384, 8192, 4096, 2048}[r[0x1C]>>3&3], 32767)
	perDegree := [...]float64{131, 65.5, 32.8, 16.4}[r[0x1B]>>3&3]
	if c.icm20690() { // three bits, one place lower, with three narrow ranges at the end
		perDegree = [...]float64{131, 65.5, 32.8, 16.4, 16.4, 1048.6, 524.3, 262.1}[r[0x1B]>>2&7]
	}
	if at < c.steadyAt {
		perDegree = 0
	}
	putCounts(binary.BigEndian, r[0x43:], gyro, perDegree, 32767)
	heat := (dieCelsius - 21) * 333.87
	switch {
	case c.original():
		heat = (dieCelsius - 36.53) * 340
	case c.laterDie():
		heat = (dieCelsius - 25) * 326.8
	}
	binary.BigEndian.PutUint16(r[0x41:], uint16(int16(heat)))
	r[0x3A] |= 0x01
	if r[0x6A]&0x40 == 0 {
		return
	}
	sources := [...]struct{ enable, from, to byte }{
		{0x08, 0x3B, 0x41}, {0x80, 0x41, 0x43}, {0x40, 0x43, 0x45}, {0x20, 0x45, 0x47}, {0x10, 0x47, 0x49},
	}
	if c.icm20602() { // one bit for the whole gyro, and the temperature comes with either sensor
		sources[1].enable, sources[2].enable, sources[3].enable = 0x18, 0x10, 0x10
	}
	for _, part := range sources {
		if r[0x23]&part.enable != 0 && c.fifo.push(r[part.from:part.to], c.fifoCapacity()) {
			r[0x3A] |= 0x10
		}
	}
}

func (c *mpuChip) read(register byte) (value, next byte) {
	register &= 0x7F
	value = c.registers[register]
	switch register {
	case 0x3A:
		c.registers[register] = 0
	case 0x72:
		value = byte(c.fifo.size >> 8)
	case 0x73:
		value = byte(c.fifo.size)
	case 0x74:
		return c.fifo.pop(), register
	}
	return value, register + 1
}

func (c *mpuChip) write(now time.Duration, register, value byte) {
	switch {
	case now < c.deafUntil, register >= 0x72, register >= 0x3A && register <= 0x60:
	case register == 0x6B && value&0x80 != 0:
		c.reset(now)
	case register == 0x6B:
		if c.registers[register]&0x40 != 0 {
			c.steadyAt = now + c.gyroStartTime()
		}
		c.registers[register] = value
	case register == 0x6A:
		if value&0x04 != 0 && c.registers[register]&0x40 == 0 { // the FIFO resets only while it is off
			c.fifo.size = 0
		}
		c.registers[register] = value &^ 0x07
	default:
		c.registers[register] = value
	}
}

func (c *mpuChip) behind(address uint16) I2CDevice {
	if c.compass == nil || address != 0x0C || c.registers[0x37]&0x02 == 0 || c.registers[0x6A]&0x20 != 0 {
		return nil
	}
	return c.compass
}
