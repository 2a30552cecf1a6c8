package main

import (
	"encoding/binary"
	"fmt"
	"time"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
)

var sonarKind = drivers.Sensor("sonar", newSonar).
	In("ranger").
	StaleAfter(300*time.Millisecond).
	Probed(findSonar, drivers.Claim{Bus: drivers.OnI2C, Address: 0x70}, drivers.Claim{Bus: drivers.OnI2C, Address: 0x71})

const (
	sonarIdentity = 0x5A // in register 0
	echoTime      = 70 * time.Millisecond
)

// sonarSettings is the sensor's section of the config.
type sonarSettings struct {
	Bus     string `yaml:"bus" required:"true"`
	Address uint16 `yaml:"address" min:"3" max:"119"`
}

func (s *sonarSettings) SetDefaults() { s.Address = 0x70 }

// Claims implements drivers.Claimer. A ping and its reading take about 80 clocks.
func (s sonarSettings) Claims() []drivers.Claim {
	load := 80 / echoTime.Seconds() / 100_000
	return []drivers.Claim{{Bus: drivers.OnI2C, Name: s.Bus, Address: s.Address, Load: load, Key: "address"}}
}

func findSonar(env drivers.Env, at drivers.Claim) (bool, error) {
	bus, err := env.Buses.I2C(at.Name)
	if err != nil {
		return false, err
	}
	var identity [1]byte
	return bus.Tx(at.Address, []byte{0}, identity[:]) == nil && identity[0] == sonarIdentity, nil
}

// sonar pings when 0x51 is written to its register 0. After 70 ms, registers 2
// and 3 hold the range in centimetres.
type sonar struct {
	settings sonarSettings
	env      drivers.Env
	out      *drivers.Mailbox[Range]
	chip     i2c.Dev
}

func newSonar(settings sonarSettings, env drivers.Env, out *drivers.Mailbox[Range]) drivers.Device {
	return &sonar{settings: settings, env: env, out: out}
}

// Open makes sure of what the chip is, before Poll writes to it.
func (s *sonar) Open() error {
	bus, err := s.env.Buses.I2C(s.settings.Bus)
	if err != nil {
		return err
	}
	if there, _ := findSonar(s.env, s.settings.Claims()[0]); !there {
		return fmt.Errorf("no sonar answers at %#x: check its wiring and its address", s.settings.Address)
	}
	s.chip = i2c.Dev{Bus: bus, Addr: s.settings.Address}
	return nil
}

func (s *sonar) Poll() (next time.Duration, err error) {
	var centimetres [2]byte
	if err = s.chip.Tx([]byte{0, 0x51}, nil); err == nil {
		s.env.Clock.Sleep(echoTime)
		err = s.chip.Tx([]byte{2}, centimetres[:])
	}
	if err != nil {
		return echoTime, drivers.Glitch(fmt.Errorf("the sonar at %#x does not answer (%w): check its wiring", s.settings.Address, err))
	}
	s.out.Put(Range{Distance: float64(binary.BigEndian.Uint16(centimetres[:])) / 100})
	return echoTime, nil
}

func (*sonar) Close() error { return nil }
