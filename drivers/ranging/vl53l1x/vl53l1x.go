// Package vl53l1x reads ST's time-of-flight sensor on I2C. Every chip wakes at one
// address, so several on a bus are woken one by one through their XSHUT pins, and moved.
package vl53l1x

import (
	"fmt"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/devname"
	ranging "github.com/cognet-robot/cognet/types/range"
)

const (
	// wakeAddress is where a chip answers after power-on, a brown-out or a low XSHUT.
	wakeAddress = 0x29
	// busLoad is four looks of 57 clocks, a result of 174 and its acknowledgement of 38, 20 times a second at 100 kHz.
	busLoad = (4*57 + 174 + 38) * 20.0 / 100_000
)

// Kind returns the kind "vl53l1x".
func Kind() drivers.Kind {
	return drivers.Sensor("vl53l1x", newSensor).In("range").StaleAfter(500*time.Millisecond).
		Probed(probe, drivers.Claim{Bus: drivers.OnI2C, Address: wakeAddress})
}

// settings is a sensor's entry under "sensors".
type settings struct {
	Bus     string `yaml:"bus" doc:"The I2C bus."`
	Address int    `yaml:"address" doc:"The address that the chip is moved to, 0x08 to 0x77; by default it stays at 0x29."`
	Xshut   string `yaml:"xshut" doc:"The pin that its XSHUT is wired to, which all but one of several on a bus need."`
	Mode    string `yaml:"mode" enum:"long,short" doc:"long sees 3 m indoors; short sees 1.3 m, in daylight too."`

	waking     *sync.Mutex // held by whichever sensor of the robot has a chip at wakeAddress
	neighbours []string    // the XSHUT pins of the others on the bus
}

func (s *settings) SetDefaults() { s.Bus, s.Address, s.Mode = "1", wakeAddress, "long" }

func (s *settings) Check(report func(key, problem string)) {
	if s.Bus == "" {
		report("bus", `the bus is empty: give its number, such as "1"`)
	}
	if s.Address < 0x08 || s.Address > 0x77 {
		report("address", fmt.Sprintf("%#x is no I2C address: choose a free one from 0x08 to 0x77, such as 0x30", s.Address))
	}
}

func (s settings) Claims() []drivers.Claim {
	return []drivers.Claim{
		{Bus: drivers.OnI2C, Name: s.Bus, Address: uint16(s.Address), Load: busLoad, Key: "address"},
		{Bus: drivers.OnPin, Name: s.Xshut, Key: "xshut"},
	}
}

func (s *settings) sharesBusWith(other *settings) bool {
	return other != s && devname.Bus(other.Bus) == devname.Bus(s.Bus)
}

// ShareAmong is called by package drivers, with the settings of all sensors of this kind.
func (*settings) ShareAmong(all []any) {
	waking := new(sync.Mutex)
	for _, one := range all {
		s := one.(*settings)
		s.waking, s.neighbours = waking, nil
		for _, another := range all {
			if other := another.(*settings); s.sharesBusWith(other) && other.Xshut != "" {
				s.neighbours = append(s.neighbours, other.Xshut)
			}
		}
	}
}

// CheckAmong is called by the inventory, with the sensors of this kind that come before this one.
func (s *settings) CheckAmong(earlier []drivers.Member, userOf func(drivers.Claim) string, report func(key, problem string)) {
	bus := devname.Bus(s.Bus)
	if user := userOf(drivers.Claim{Bus: drivers.OnI2C, Name: s.Bus, Address: wakeAddress}); user != "" {
		report("bus", fmt.Sprintf("%s is at 0x29 on %s, where a VL53L1X wakes whatever its address: move that device to its other address, or one of them to another bus", user, bus))
	}
	const fix = "give each an address of its own other than 0x29, such as 0x30 and 0x31"
	for _, m := range earlier {
		other := m.Settings.(*settings)
		switch {
		case !s.sharesBusWith(other):
			continue
		case s.Xshut == "" && other.Xshut == "":
			report("xshut", fmt.Sprintf("sensors.%s is on %s too, and both wake at 0x29: wire the XSHUT of each to a pin, name that under xshut, and %s", m.Key, bus, fix))
		case s.Address == other.Address:
			report("address", fmt.Sprintf("sensors.%s is at %#02x on %s too: %s", m.Key, s.Address, bus, fix))
		case s.Address == wakeAddress || other.Address == wakeAddress:
			report("address", fmt.Sprintf("this and sensors.%s share %s and one stays at 0x29, where the other wakes after a brown-out: %s", m.Key, bus, fix))
		default:
			continue
		}
		return
	}
}

func newSensor(s settings, env drivers.Env, out *drivers.Mailbox[ranging.Distance]) drivers.Device {
	return &sensor{settings: s, mode: modes[s.Mode], env: env, out: out}
}

func probe(env drivers.Env, at drivers.Claim) (bool, error) {
	bus, err := env.Buses.I2C(at.Name)
	if err != nil {
		return false, err
	}
	chip := &registers{bus: bus, address: at.Address}
	// A bare read comes first, so that a register's number goes out only where some chip is.
	return chip.answersAt(at.Address) && chip.identify() == nil, nil
}
