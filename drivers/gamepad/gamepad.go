// Package gamepad reads a gamepad through Linux's evdev, for the sensor kind
// "gamepad". It says where the sticks are, and whether that can be believed:
// the kernel sends only changes, so a pad that is out of range looks like one that
// is held still. When the sticks may drive is decided by input.Operator.
package gamepad

import (
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/logic/input"
)

// Kind returns the sensor kind "gamepad", which every cognet program has already.
func Kind() drivers.Kind {
	return drivers.Sensor("gamepad", newDevice).In("pad").Probed(probe, drivers.Claim{Bus: evdev.Bus})
}

// settings is one entry under "sensors:".
type settings struct {
	Name       string        `yaml:"name" doc:"A part of the pad's name, or its Bluetooth address, to choose among several."`
	MaxSpeed   float64       `yaml:"max_speed" doc:"The m/s of a full stick, if less than the drive's."`
	MaxTurn    float64       `yaml:"max_turn" doc:"The rad/s of a full stick, if less than the drive's."`
	MaxSilence time.Duration `yaml:"max_silence" doc:"How long a pad without a heartbeat may drive with nothing changing; 0s is for ever."`
	DeadZone   float64       `yaml:"dead_zone" doc:"The share of a stick's travel that counts as its centre."`

	DeadMan  string   `yaml:"dead_man" doc:"The button to hold while driving, such as BTN_TL."`
	Stop     []string `yaml:"stop" doc:"The buttons that latch a stop."`
	Forward  string   `yaml:"forward" doc:"The axis that drives, such as ABS_Y."`
	Turn     string   `yaml:"turn" doc:"The axis that turns."`
	Sideways string   `yaml:"sideways" doc:"The axis that goes sideways, or none."`

	operator *input.Operator // nil if the pad is part of no robot
}

func (s *settings) SetDefaults() {
	s.MaxSilence, s.DeadZone, s.Forward, s.Turn = 2*time.Second, 0.1, "ABS_Y", "ABS_X"
}

func (s *settings) Check(report func(key, problem string)) {
	within := func(key string, value, least, most float64, unit string) {
		if inRange := value >= least && value <= most; !inRange {
			report(key, fmt.Sprintf("%g is out of range: give %g to %g %s", value, least, most, unit))
		}
	}
	within("max_speed", s.MaxSpeed, 0, 30, "m/s")
	within("max_turn", s.MaxTurn, 0, 30, "rad/s")
	within("dead_zone", s.DeadZone, 0.02, 0.5, "of the stick's travel")
	if s.MaxSilence != 0 && (s.MaxSilence < 100*time.Millisecond || s.MaxSilence > 20*time.Second) {
		report("max_silence", fmt.Sprintf("%v is out of range: give 100ms to 20s, or 0s for a pad on a cable", s.MaxSilence))
	}
	s.checkNames(report)
}

// Claims takes all input devices, since a pad's node is not known until it
// connects. So a robot has one pad, and no two can fight over its wheels.
func (*settings) Claims() []drivers.Claim {
	return []drivers.Claim{{Bus: evdev.Bus, Name: "/dev/input"}}
}

// ReportTo implements input.PadSettings.
func (s *settings) ReportTo(o *input.Operator) { s.operator = o }

// Limits implements input.PadSettings.
func (s *settings) Limits() (speed, turn float64) { return s.MaxSpeed, s.MaxTurn }
