// Package hcsr04 reads the HC-SR04 ultrasonic sensor on two pins. An echo is timed by
// the kernel's stamps on its edges, since a millisecond of delay here would be 17 cm.
package hcsr04

import (
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	ranging "github.com/cognet-robot/cognet/types/range"
)

// Kind returns the kind "hcsr04".
func Kind() drivers.Kind {
	// With the most sensors, one turn that comes late must not lose any.
	return drivers.Sensor("hcsr04", newSensor).In("range").StaleAfter(600 * time.Millisecond)
}

// settings is a sensor's entry under "sensors".
type settings struct {
	Trigger     string  `yaml:"trigger" required:"true" doc:"The pin that is wired to TRIG."`
	Echo        string  `yaml:"echo" required:"true" doc:"The pin that is wired to ECHO, through a divider from 5 V to 3.3 V."`
	Temperature float64 `yaml:"temperature" min:"-40" max:"60" doc:"The air's, in °C, which sets the speed of sound."`

	turns *turns
}

func (s *settings) SetDefaults() { s.Temperature = 20 }

func (s *settings) Check(report func(key, problem string)) {
	for _, c := range s.Claims() {
		if c.Name == "" {
			report(c.Key, "the pin is empty: name it, such as GPIO23")
		}
	}
}

func (s settings) Claims() []drivers.Claim {
	return []drivers.Claim{{Bus: drivers.OnPin, Name: s.Trigger, Key: "trigger"}, {Bus: drivers.OnPin, Name: s.Echo, Key: "echo"}}
}

// ShareAmong is called by package drivers, with the settings of all sensors of this kind.
func (*settings) ShareAmong(all []any) {
	shared := new(turns)
	for _, s := range all {
		s.(*settings).turns = shared
	}
}

// CheckAmong is called by the inventory, with the sensors of this kind that come before this one.
func (*settings) CheckAmong(earlier []drivers.Member, _ func(drivers.Claim) string, report func(key, problem string)) {
	if count := len(earlier) + 1; count > mostSensors {
		report("", fmt.Sprintf("a robot takes at most %d HC-SR04s, and this is number %d: they fire in turn, %v apart, and each must give a reading in under %v, so remove it or use another kind",
			mostSensors, count, turnLasts, readingWithin))
	}
}

func newSensor(s settings, env drivers.Env, out *drivers.Mailbox[ranging.Distance]) drivers.Device {
	return &sensor{settings: s, env: env, out: out}
}
