package gamepad

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
)

// isPad leaves out a pad's motion node, which also has an X and a Y.
func isPad(d evdev.Device) bool {
	return slices.Contains(d.Axes, absX) && slices.Contains(d.Axes, absY) && !slices.Contains(d.Properties, propAccelerometer) &&
		(slices.Contains(d.Keys, btnSouth) || slices.Contains(d.Keys, btnTrigger))
}

// probe opens nothing.
func probe(env drivers.Env, at drivers.Claim) (bool, error) {
	devices, err := evdev.List(env.Buses)
	return slices.ContainsFunc(devices, func(d evdev.Device) bool { return d.Path == at.Name && isPad(d) }), err
}

// choosePad returns the one pad that fits the name. It does not guess among
// several, since the other may be in somebody else's hands.
func choosePad(devices []evdev.Device, name string) (evdev.Device, error) {
	pads := slices.DeleteFunc(slices.Clone(devices), func(d evdev.Device) bool { return !isPad(d) })
	fitting := slices.DeleteFunc(slices.Clone(pads), func(d evdev.Device) bool {
		return !strings.Contains(strings.ToLower(d.Name), strings.ToLower(name)) && !strings.EqualFold(d.Serial, name)
	})
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) > 1:
		return evdev.Device{}, fmt.Errorf("several gamepads are connected (%s): disconnect the others, or set name to a part of one's name or to its address", describe(fitting))
	case len(pads) > 0:
		return evdev.Device{}, fmt.Errorf("no gamepad called %q is connected, only %s: switch it on, or correct name", name, describe(pads))
	}
	return evdev.Device{}, errors.New("no gamepad is connected: plug one in, or pair it and switch it on")
}

func describe(pads []evdev.Device) string {
	var names []string
	for _, d := range pads {
		names = append(names, strings.TrimSpace(fmt.Sprintf("%q %s", d.Name, d.Serial)))
	}
	return strings.Join(names, ", ")
}

// heartbeatOf returns the path of the node that stamps each of a Sony pad's
// reports, or "". A DualShock 3 has such a node, but without the stamps.
func heartbeatOf(pad evdev.Device, devices []evdev.Device) string {
	for _, d := range devices {
		if d.Name == pad.Name+" Motion Sensors" && d.Serial == pad.Serial && slices.Contains(d.Misc, mscTimestamp) {
			return d.Path
		}
	}
	return ""
}
