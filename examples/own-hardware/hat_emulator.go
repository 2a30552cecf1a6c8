package main

import (
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
)

// emulatedHat has the board's worst habit: it keeps its last duties for ever.
type emulatedHat struct {
	motors    []emulate.Motor
	registers [5]byte
}

func attachEmulatedHat(w emulate.BusWiring, at []drivers.Claim, motors []emulate.Motor) error {
	w.I2C(at[0].Name, at[0].Address, &emulatedHat{motors: motors, registers: [5]byte{0xD2}})
	return nil
}

func (h *emulatedHat) Tx(_ time.Duration, w, r []byte) error {
	if len(w) == 0 || int(w[0]) >= len(h.registers) {
		return nil
	}
	if w[0] != 0 && w[0] != 2 { // those two can only be read
		copy(h.registers[w[0]:], w[1:])
	}
	copy(r, h.registers[w[0]:])
	h.drive()
	return nil
}

func (h *emulatedHat) drive() {
	for _, m := range h.motors {
		var drive physics.Drive
		if h.registers[1]&1 != 0 {
			drive = physics.Drive{Kind: physics.ByDuty, Duty: float64(int8(h.registers[2+m.ID])) / 127}
		}
		m.Shaft.Drive(drive)
	}
}

func (h *emulatedHat) Advance(now time.Duration) {
	for _, m := range h.motors {
		m.Shaft.Advance(now)
	}
}

func (h *emulatedHat) SetSupply(volts float64) { h.registers[2] = byte(min(volts*10, 255)) }

func (h *emulatedHat) Reset(time.Duration) {
	h.registers = [5]byte{0xD2, 0, h.registers[2]}
	h.drive()
}
