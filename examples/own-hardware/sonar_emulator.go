package main

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/types/body"
)

type emulatedSonar struct {
	pose      func() body.Pose
	registers [4]byte
	busyUntil time.Duration
}

func attachEmulatedSonar(w emulate.Wiring) error {
	var settings sonarSettings
	if err := w.Settings(&settings); err != nil {
		return err
	}
	w.I2C(settings.Bus, settings.Address, &emulatedSonar{pose: w.Pose, registers: [4]byte{0x5A}})
	return nil
}

func (s *emulatedSonar) Tx(now time.Duration, w, r []byte) error {
	switch {
	case now < s.busyUntil:
		return errors.New("sysfs-i2c: remote I/O error")
	case slices.Equal(w, []byte{0, 0x51}):
		cm := int(math.Round(toTheWall(s.pose()) * 100))
		s.registers[2], s.registers[3], s.busyUntil = byte(cm>>8), byte(cm), now+65*time.Millisecond
	case len(w) == 1 && int(w[0]) < len(s.registers):
		copy(r, s.registers[w[0]:])
	}
	return nil
}

func (s *emulatedSonar) Reset(time.Duration) { s.registers, s.busyUntil = [4]byte{0x5A}, 0 }
