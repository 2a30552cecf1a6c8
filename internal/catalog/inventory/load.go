package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers"
)

// maxLoad leaves time for the gaps between transactions, and to catch up after a delay.
const maxLoad = 0.8

// usualSpeed is that of each kind of shared bus, in bits a second, where no device states one.
var usualSpeed = map[drivers.BusKind]int{drivers.OnI2C: 100_000, drivers.OnCAN: 500_000}

// Load is the traffic on one shared bus.
type Load struct {
	Bus   drivers.BusKind
	Name  string
	Speed int // in bits a second

	shares    []share
	total     float64
	firstOver Device // the device with which the bus becomes overloaded
}

type share struct {
	device Device
	clocks float64 // a second
}

// Loads adds up the traffic on each shared bus that has any. A bus runs at the
// speed that measured gives, unless that is nil or gives zero, and otherwise at
// the lowest that a device states.
func (v Inventory) Loads(measured func(drivers.Claim) int) (loads []Load) {
	for _, d := range v {
		for _, c := range d.Claims {
			if usualSpeed[c.Bus] == 0 {
				continue
			}
			i := slices.IndexFunc(loads, func(l Load) bool { return l.Bus == c.Bus && l.Name == BusName(c) })
			if i < 0 {
				i, loads = len(loads), append(loads, Load{Bus: c.Bus, Name: BusName(c)})
			}
			loads[i].add(d, c, measured)
		}
	}
	for i := range loads {
		loads[i].sum()
	}
	return slices.DeleteFunc(loads, func(l Load) bool { return len(l.shares) == 0 })
}

func (l *Load) add(d Device, c drivers.Claim, measured func(drivers.Claim) int) {
	speed := c.Baud
	if measured != nil {
		speed = cmp.Or(measured(c), speed)
	}
	if speed > 0 && (l.Speed == 0 || speed < l.Speed) {
		l.Speed = speed
	}
	if c.Load > 0 {
		l.shares = append(l.shares, share{d, c.Load * float64(cmp.Or(c.Baud, usualSpeed[c.Bus]))})
	}
}

func (l *Load) sum() {
	l.Speed = cmp.Or(l.Speed, usualSpeed[l.Bus])
	for _, s := range l.shares {
		if !l.Overloaded() {
			l.firstOver = s.device
		}
		l.total += s.clocks
	}
}

// Overloaded reports whether the bus cannot carry its devices.
func (l Load) Overloaded() bool { return l.total > maxLoad*float64(l.Speed) }

// Arithmetic says how the load comes about.
func (l Load) Arithmetic() string {
	var terms []string
	for _, s := range l.shares {
		terms = append(terms, cmp.Or(s.device.Traffic, fmt.Sprintf("%s: %.0f clocks", s.device.Key, s.clocks)))
	}
	return fmt.Sprintf("%s = %.0f clocks a second, %.0f%% of %d Hz", strings.Join(terms, " + "), l.total, 100*l.total/float64(l.Speed), l.Speed)
}

// Problem describes an overload.
func (l Load) Problem() string {
	return fmt.Sprintf("%s cannot carry this (%s, and %.0f%% is the most)", l.Name, l.Arithmetic(), 100*maxLoad)
}

// Fix says what to do about an overload.
func (l Load) Fix() string {
	if l.Bus == drivers.OnI2C && l.Speed < 400_000 {
		return "lower the rate of a device, move one to another bus, or run the bus at 400 kHz (on a Pi, dtparam=i2c_arm_baudrate=400000) and say so in the config"
	}
	return "lower the rate of a device, or move one to another bus"
}
