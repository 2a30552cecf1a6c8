// Package vl53l1x emulates ST's time-of-flight sensor on I2C. As the real chip does,
// it wakes at 0x29 whatever address it had, keeps a result until that is acknowledged,
// gives a believable distance when it sees nothing, and hangs if it is set up while it
// is ranging. It cannot tell a wrong start-up table from a right one.
package vl53l1x

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
)

const (
	ownAddress      = 0x0001
	polarity        = 0x0030
	interruptLine   = 0x0031
	phaseTimeout    = 0x004B
	firstTimeout    = 0x005E
	interval        = 0x006C
	acknowledge     = 0x0086
	modeStart       = 0x0087
	oscillator      = 0x00DE
	firmwareStatus  = 0x00E5
	identity        = 0x010F
	deafAfterWaking = 1200 * time.Microsecond
	bootTakes       = 12 * time.Millisecond
)

// Chip is a VL53L1X. It is an emulate.I2CDevice that moves to the address which it is given.
type Chip struct {
	look   func(spread float64) float64
	random *rand.Rand

	shutDown, frozen, inSunlight bool

	memory        [0x200]byte
	index         uint16
	wokeAt        time.Duration
	ranging, hung bool
	unread        bool          // it holds a result that has not been acknowledged
	dueAt         time.Duration // when the measurement under way ends
}

// New returns a chip that is awake. Look gives the distance to the nearest thing within a beam.
func New(look func(spread float64) float64, seed uint64) *Chip {
	c := &Chip{look: look, random: rand.New(rand.NewPCG(seed, 53))}
	c.Reset(-time.Second)
	return c
}

// Attach connects a chip as its sensor's settings say.
func Attach(wiring emulate.Wiring) error {
	var s struct {
		Bus, Xshut, Mode string
		Address          uint16
	}
	if err := wiring.Settings(&s); err != nil {
		return err
	}
	w := wiring.(emulate.BusWiring)
	c := New(func(spread float64) float64 { return w.Range(0, spread) }, w.Seed())
	w.I2C(cmp.Or(s.Bus, "1"), cmp.Or(s.Address, 0x29), c)
	if s.Xshut != "" {
		c.Xshut(0, false) // the pin starts low
		w.Output(s.Xshut, c.Xshut)
	}
	return nil
}

// Reset implements emulate.I2CDevice.
func (c *Chip) Reset(now time.Duration) {
	c.memory = [len(c.memory)]byte{ownAddress: 0x29, polarity: 0x11, oscillator + 1: 0x25, identity: 0xEA, identity + 1: 0xCC}
	c.index, c.wokeAt, c.ranging, c.hung, c.unread = 0, now, false, false, false
}

// Xshut sets the level of that pin. While it is low the chip is off.
func (c *Chip) Xshut(now time.Duration, high bool) {
	if c.shutDown || !high {
		c.Reset(now)
	}
	c.shutDown = !high
}

// Freeze has the chip offer its last result again and again.
func (c *Chip) Freeze(on bool) { c.frozen = on }

// Saturate puts the chip in sunlight.
func (c *Chip) Saturate(on bool) { c.inSunlight = on }

// I2CAddress is where the chip answers now.
func (c *Chip) I2CAddress() uint16 { return uint16(c.memory[ownAddress] & 0x7F) }

// Tx implements emulate.I2CDevice. Half of an index leaves the lower half as it was.
func (c *Chip) Tx(now time.Duration, w, r []byte) error {
	if c.shutDown || now-c.wokeAt < deafAfterWaking {
		return errors.New("the chip is off")
	}
	c.Advance(now)
	switch {
	case len(w) == 1:
		c.index = uint16(w[0])<<8 | c.index&0xFF
	case len(w) > 1:
		c.index = binary.BigEndian.Uint16(w)
		for _, value := range w[2:] {
			c.store(now, value)
			c.index++
		}
	}
	for i := range r {
		r[i] = c.load(now)
		c.index++
	}
	return nil
}

func (c *Chip) load(now time.Duration) byte {
	activeLow := c.memory[polarity]&0x10 != 0
	switch {
	case c.index == interruptLine && c.unread != activeLow:
		return 0x03
	case c.index == interruptLine:
		return 0x02
	case c.index == firmwareStatus && now-c.wokeAt >= bootTakes:
		return 0x03
	case int(c.index) >= len(c.memory):
		return 0
	}
	return c.memory[c.index]
}

func (c *Chip) store(now time.Duration, value byte) {
	switch {
	case now-c.wokeAt < bootTakes || c.index > modeStart: // the firmware overwrites it, or it is read-only
		return
	case c.index == acknowledge:
		c.unread = c.unread && value&1 == 0
	case c.index == modeStart:
		c.ranging, c.dueAt = value == 0x40, now+c.budget()
	case c.ranging && c.index > interruptLine:
		c.hung = true
	}
	c.memory[c.index] = value
}
