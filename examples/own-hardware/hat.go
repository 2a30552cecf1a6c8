package main

import (
	"errors"
	"fmt"
	"math"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
)

// Hat is a two-motor board on I2C, with no encoders and no watchdog. It turns its
// motors until it is told otherwise, so cognet gives it a guardian.
type Hat struct{}

// The board's registers.
const (
	hatIdentity  = 0 // reads 0xD2
	hatMode      = 1 // hatEnabled and hatBrakes; zero after power-on
	hatDecivolts = 2
	hatDuties    = 3 // one signed byte for each motor

	hatEnabled = 1
	hatBrakes  = 2
)

// hatSettings is what the config may have under "settings".
type hatSettings struct {
	Brake bool `yaml:"brake"` // short the motors at zero duty, rather than let them coast
}

// Spec implements motor.Driver. From it, cognet checks the config.
func (Hat) Spec() motor.Spec {
	return motor.Spec{
		Name: "hat", Modes: []motor.Mode{motor.Duty}, IDs: [2]int{1, 2},
		Bus: drivers.OnI2C, BusAddress: 0x30, Settings: func() any { return new(hatSettings) },
	}
}

// Claims implements motor.Driver. One Read and one Write take about 100 clocks.
func (Hat) Claims(c motor.Config) []drivers.Claim {
	return []drivers.Claim{{Bus: drivers.OnI2C, Name: c.Bus, Address: uint16(c.Address), Load: 100 * c.Rate / 100_000, Key: "address"}}
}

// Connect implements motor.Driver. It leaves the settings for Open, so that a
// mistake in them cannot get in the way of a stop.
func (Hat) Connect(env drivers.Env, c motor.Config) (motor.Conn, error) {
	bus, err := env.Buses.I2C(c.Bus)
	return &hat{chip: i2c.Dev{Bus: bus, Addr: uint16(c.Address)}, config: c}, err
}

// hat is both the motor.Conn and the motor.Controller.
type hat struct {
	chip   i2c.Dev
	config motor.Config
	joints []motor.Channel
}

// transfer marks a failure as a lost reply, which costs one sample.
func (h *hat) transfer(write, read []byte) error {
	if err := h.chip.Tx(write, read); err != nil {
		return fmt.Errorf("%w from the hat at %#x (%w): check its power and its address", motor.ErrNoReply, h.chip.Addr, err)
	}
	return nil
}

// Stop identifies the chip first, since these bytes could mean anything to another.
func (h *hat) Stop(motor.Setup) error {
	return motor.Retry(func() error {
		var identity [1]byte
		if err := h.transfer([]byte{hatIdentity}, identity[:]); err != nil {
			return err
		}
		if identity[0] != 0xD2 {
			return fmt.Errorf("the chip at %#x is not a hat: check address", h.chip.Addr)
		}
		return h.transfer([]byte{hatDuties, 0, 0}, nil)
	})
}

func (h *hat) Open(setup motor.Setup) (motor.Controller, error) {
	var settings hatSettings
	if err := errors.Join(h.Stop(setup), h.config.DecodeSettings(&settings)); err != nil {
		return nil, err
	}
	mode := byte(hatEnabled)
	if settings.Brake {
		mode |= hatBrakes
	}
	h.joints = setup.Joints
	return h, motor.Retry(func() error { return h.transfer([]byte{hatMode, mode}, nil) })
}

// Close has nothing to do, because an I2C bus is only borrowed.
func (*hat) Close() error { return nil }

func (h *hat) Read(readings []motor.Reading) error {
	var state [3]byte
	if err := h.transfer([]byte{hatIdentity}, state[:]); err != nil {
		return err
	}
	if state[hatMode]&hatEnabled == 0 {
		return errors.New("the hat has restarted: check its power supply")
	}
	for i := range readings {
		readings[i] = motor.Reading{Voltage: float64(state[hatDecivolts]) / 10}
	}
	return nil
}

func (h *hat) Write(targets []motor.Target) error {
	packet := []byte{hatDuties, 0, 0}
	for i, j := range h.joints {
		packet[j.ID] = byte(int8(math.Round(targets[i].Duty * math.MaxInt8)))
	}
	return h.transfer(packet, nil)
}
