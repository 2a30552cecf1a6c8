package gamepad

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/board/evdev"
)

const sony, microsoft = 0x054c, 0x045e

// layout is which of a pad's codes does what.
type layout struct {
	deadMan uint16
	stops   []uint16
	axes    []uint16 // forward, turn, and sideways if that is used
}

// numbersItsButtons reports whether the kernel gave the buttons their codes in
// the pad's own order, for want of a driver that knows them. A code's name then
// says nothing of its place. No pad has a real C button, but Xbox pads on
// Bluetooth, known by their pedals, skip that number so that the names do fit.
func numbersItsButtons(pad evdev.Device) bool {
	return !slices.Contains(pad.Keys, btnSouth) || slices.Contains(pad.Keys, btnC) && !slices.Contains(pad.Axes, absBrake)
}

// usualButtons returns the left bumper, and the four buttons under the right
// thumb. All four stop the robot, because pads disagree on which is which.
func usualButtons(pad evdev.Device) (deadMan uint16, stops []uint16) {
	if !numbersItsButtons(pad) {
		return btnLeftBump, []uint16{btnSouth, btnEast, btnNorth, btnWest}
	}
	first := uint16(btnSouth)
	if !slices.Contains(pad.Keys, btnSouth) {
		first = btnTrigger
	}
	return first + 4, []uint16{first, first + 1, first + 2, first + 3}
}

// rightStick returns the axis of the right stick's travel to the sides, if it can be told from a trigger.
func rightStick(pad evdev.Device) (code uint16, known bool) {
	switch {
	case !slices.Contains(pad.Axes, absRX):
		return absZ, slices.Contains(pad.Axes, absZ) && slices.Contains(pad.Axes, absRZ)
	case !numbersItsButtons(pad), pad.Vendor == microsoft:
		return absRX, true
	}
	return absZ, pad.Vendor == sony
}

// layoutOf applies settings that have passed their check.
func layoutOf(pad evdev.Device, s *settings, sideways bool) (l layout, err error) {
	l.deadMan, l.stops = usualButtons(pad)
	if code, named := buttonCode(s.DeadMan); named {
		l.deadMan = code
	}
	l.stops = slices.DeleteFunc(l.stops, func(code uint16) bool { return code == l.deadMan || !slices.Contains(pad.Keys, code) })
	if len(s.Stop) > 0 {
		l.stops = nil
	}
	for _, name := range s.Stop {
		code, _ := buttonCode(name)
		l.stops = append(l.stops, code)
	}

	forward, _ := axisCode(s.Forward)
	turn, _ := axisCode(s.Turn)
	l.axes = []uint16{forward, turn}
	side, known := axisCode(s.Sideways)
	if s.Sideways == "" {
		side, known = rightStick(pad)
	}
	if sideways && known && !slices.Contains(l.axes, side) {
		l.axes = append(l.axes, side)
	}
	return l, l.check(pad)
}

func (l layout) check(pad evdev.Device) error {
	lacksButton := func(code uint16) bool { return !slices.Contains(pad.Keys, code) }
	buttons := strings.Join(namesOf(pad.Keys, buttonNames, btnTrigger), ", ")
	switch {
	case lacksButton(l.deadMan):
		return fmt.Errorf("%q has no %s: set dead_man to one of %s", pad.Name, buttonNames[l.deadMan-btnTrigger], buttons)
	case slices.Contains(l.stops, l.deadMan):
		return fmt.Errorf("%s is the dead-man of %q, so it cannot stop: change stop or dead_man", buttonNames[l.deadMan-btnTrigger], pad.Name)
	case len(l.stops) == 0 || slices.ContainsFunc(l.stops, lacksButton):
		return fmt.Errorf("%q lacks a stop button: set stop to some of %s", pad.Name, buttons)
	}
	for i, code := range l.axes {
		if !slices.Contains(pad.Axes, code) {
			key := [...]string{"forward", "turn", "sideways"}[i]
			return fmt.Errorf("%q has no %s: set %s to one of %s", pad.Name, axisNames[code], key, strings.Join(namesOf(pad.Axes, axisNames, 0), ", "))
		}
	}
	return nil
}
