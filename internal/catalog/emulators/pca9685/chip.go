// Package pca9685 emulates NXP's PWM chip at its registers, with the H-bridges,
// servos and ESCs of the boards that carry it. The chip follows the datasheet. Its
// vices are that it has no watchdog, sleeps after a brownout while it goes on
// acknowledging, takes a frequency only while asleep, puts a burst into one
// register until it is told otherwise, and resumes old outputs on waking.
package pca9685

import (
	"errors"
	"time"
)

// Registers and their bits, as the datasheet names them.
const (
	mode1      = 0
	mode2      = 1
	allCallAdr = 5
	led0       = 6
	lastLED    = 69
	allLED     = 250
	preScale   = 254

	restart = 1 << 7
	extClk  = 1 << 6
	ai      = 1 << 5
	sleep   = 1 << 4
	invrt   = 1 << 4 // of MODE2
	full    = 1 << 4 // of a channel's high bytes

	steps    = 4096
	wakeTime = 500 * time.Microsecond
)

var errReserved = errors.New("a reserved register is not acknowledged")

// Chip is one PCA9685, and whatever its outputs are wired to.
type Chip struct {
	// Oscillator is the true frequency of its clock in Hz, which is several percent off in real chips.
	Oscillator float64

	registers [256]byte
	pointer   byte
	now       time.Duration
	runsFrom  time.Duration // when the oscillator has started
	loads     []load
}

// load is a device on some of the outputs.
type load interface {
	// follow lets time pass under the outputs that it saw last, and then takes up the present ones.
	follow(now time.Duration, c *Chip)
}

// newChip returns a chip that has just been powered, with nothing on its outputs.
func newChip() *Chip {
	c := &Chip{Oscillator: 25e6}
	c.Reset(0)
	return c
}

// Reset implements emulate.I2CDevice. The loads have a supply of their own.
func (c *Chip) Reset(now time.Duration) {
	c.Advance(now)
	c.registers, c.pointer = [256]byte{0x11, 0x04, 0xE2, 0xE4, 0xE8, 0xE0, preScale: 0x1E}, 0
	for at := led0 + 3; at <= lastLED; at += 4 {
		c.registers[at] = full
	}
	c.Advance(now)
}

// Advance lets time pass.
func (c *Chip) Advance(now time.Duration) {
	c.now = max(c.now, now)
	for _, l := range c.loads {
		l.follow(c.now, c)
	}
}

// Tx implements emulate.I2CDevice. The outputs change together, at its end.
func (c *Chip) Tx(now time.Duration, w, r []byte) error {
	c.Advance(now)
	if len(w) > 0 {
		if w[0] > lastLED && w[0] < allLED {
			return errReserved
		}
		c.pointer = w[0]
		for _, value := range w[1:] {
			c.store(c.pointer, value)
			c.moveOn()
		}
	}
	for i := range r {
		r[i] = c.registers[c.pointer]
		c.moveOn()
	}
	c.Advance(now)
	return nil
}

func (c *Chip) moveOn() {
	switch {
	case c.registers[mode1]&ai == 0:
	case c.pointer == lastLED || c.pointer >= preScale:
		c.pointer = mode1
	default:
		c.pointer++
	}
}

func (c *Chip) store(at, value byte) {
	switch {
	case at == mode1:
		c.setMode(value)
	case at == mode2:
		c.registers[at] = value & 0x1F
	case at <= allCallAdr:
		c.registers[at] = value &^ 1
	case at <= lastLED:
		if at%2 == 1 {
			value &= 0x1F
		}
		c.registers[at] = value
		c.registers[mode1] &^= restart // which resumes every channel
	case at < preScale:
		for each := led0 + at - allLED; each <= lastLED; each += 4 {
			c.store(each, value)
		}
	case at == preScale && c.registers[mode1]&sleep != 0:
		c.registers[at] = max(value, 3)
	}
}

func (c *Chip) setMode(value byte) {
	old := c.registers[mode1]
	mode := value&^(restart|extClk) | old&(restart|extClk)
	switch wasAsleep := old&sleep != 0; {
	case wasAsleep && value&sleep != 0:
		mode |= value & extClk
	case wasAsleep:
		c.runsFrom = c.now + wakeTime
	case value&sleep != 0 && c.anyChannelIsOn():
		mode |= restart
	case value&restart != 0 && c.now >= c.runsFrom:
		mode &^= restart
	}
	c.registers[mode1] = mode
}

func (c *Chip) anyChannelIsOn() bool {
	for channel := range 16 {
		if c.programmed(channel) > 0 {
			return true
		}
	}
	return false
}

// programmed is the steps for which a channel's registers have it on.
func (c *Chip) programmed(channel int) int {
	r := c.registers[led0+4*channel:]
	switch {
	case r[3]&full != 0:
		return 0
	case r[1]&full != 0:
		return steps
	}
	on, off := int(r[0])+256*int(r[1]), int(r[2])+256*int(r[3])
	return (off - on + steps) % steps
}

// High is the steps, out of 4096, for which an output is high. No board has an external clock to run from.
func (c *Chip) High(channel int) (high int) {
	if c.registers[mode1]&(restart|extClk|sleep) == 0 && c.now >= c.runsFrom {
		high = c.programmed(channel)
	}
	if c.registers[mode2]&invrt != 0 {
		return steps - high
	}
	return high
}

// Prescale is the register that sets the frequency.
func (c *Chip) Prescale() int { return int(c.registers[preScale]) }

// Pulse is the width of an output's pulses in microseconds. It is zero if the output is steady.
func (c *Chip) Pulse(channel int) float64 {
	return float64(c.High(channel)%steps) * c.period() / steps
}

// period is in microseconds.
func (c *Chip) period() float64 { return 1e6 * steps * float64(c.Prescale()+1) / c.Oscillator }
