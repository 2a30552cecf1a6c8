package inventory

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// BusName gives every spelling of a claim's bus, port or pin one name.
func BusName(c drivers.Claim) string {
	switch c.Bus {
	case drivers.OnI2C:
		return devname.Bus(c.Name)
	case drivers.OnPin:
		return devname.Pin(c.Name)
	case drivers.OnPWM:
		return devname.PWM(c.Name)
	case drivers.OnVideo:
		return cmp.Or(devname.Video(c.Name), c.Name)
	}
	return path.Clean(c.Name)
}

// place describes what a claim takes, in the same words however it was spelt.
// It is empty for a chip that probes, and takes whichever address is free.
func place(c drivers.Claim) (name, fix string) {
	switch c.Bus {
	case drivers.OnI2C:
		if c.Address == 0 {
			return "", ""
		}
		return fmt.Sprintf("0x%02x on %s", c.Address, BusName(c)), "move one to another address, or to another bus"
	case drivers.OnPWM:
		return fmt.Sprintf("channel %d of %s", c.Address, BusName(c)), "give each its own channel"
	case drivers.OnCAN:
		return fmt.Sprintf("node %d on %s", c.Address, BusName(c)), "give each its own node id"
	case drivers.OnPin:
		return BusName(c), "give each its own pin"
	case evdev.Bus:
		return BusName(c), "a robot takes one pad, so remove the other"
	}
	return BusName(c), "only one can open it, so move the other"
}

// Check reports each device that takes a place which an earlier one has, or names
// a bus or a channel that cannot exist, and each shared bus that cannot carry its
// devices. Keys are dotted paths in the config.
func (v Inventory) Check(report func(key, problem string)) {
	refused := v.checkSharers(report)
	users := map[string]Device{}
	for _, d := range v {
		for _, c := range d.Claims {
			if _, err := devname.I2C(c.Name); err != nil && c.Bus == drivers.OnI2C {
				report(d.Path(), err.Error())
			}
			if err := devname.CheckPWM(c.Name, int(c.Address)); err != nil && c.Bus == drivers.OnPWM {
				report(d.settingOf(c), err.Error())
			}
			name, fix := place(c)
			switch other, taken := users[name]; {
			case name == "":
			case !taken:
				users[name] = d
			case slices.Contains(refused, d.Key): // its kind has given a better fix
			case other.Path() == d.Path():
				report(d.settingOf(c), fmt.Sprintf("%s is used twice here: %s", name, fix))
			default:
				if other.Section == d.Section {
					fix = cmp.Or(d.sharingFix, fix)
				}
				report(d.settingOf(c), fmt.Sprintf("%s uses %s too: %s", other.Path(), name, fix))
			}
		}
	}
	for _, load := range v.Loads(nil) {
		if load.Overloaded() {
			report(load.firstOver.Path(), load.Problem()+": "+load.Fix())
		}
	}
}

func (d Device) settingOf(c drivers.Claim) string {
	if c.Key == "" {
		return d.Path()
	}
	return d.Path() + "." + c.Key
}
