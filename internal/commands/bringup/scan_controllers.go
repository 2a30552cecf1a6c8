package bringup

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
)

// Controller is a motor controller on I2C or CAN, and the motors that it may have.
type Controller struct {
	Bus     string        `json:"bus"`
	Address int           `json:"address,omitempty"` // on I2C
	Joints  []motor.Found `json:"joints"`
}

// canHardware is the kernel's number for the type of a CAN interface.
const canHardware = "280"

var usualCANName = regexp.MustCompile(`^(v|sl)?can\d+$`)

func (b Board) canInterfaces() (names []string) {
	for _, folder := range b.list("/sys/class/net", "*") {
		if b.text(folder+"/type") == canHardware {
			names = append(names, path.Base(folder))
		}
	}
	return names
}

func (b Board) isCAN(name string) bool {
	return usualCANName.MatchString(name) || slices.Contains(b.canInterfaces(), name)
}

// scanCAN only listens: some controllers act on a request to read.
func (v *ScanResult) scanCAN(b Board, o ScanOptions, name string) {
	o.Progress("listening on " + name)
	found, err := findControllers(o.env(b.Buses), o.BusDrivers, drivers.OnCAN, name)
	v.Controllers = append(v.Controllers, found...)
	if err != nil {
		v.note("%s: %v", name, err)
	} else if len(found) == 0 {
		v.note("no motor controller speaks on %s: check its power, the bit rate, and that both ends of the bus have 120 Ω", name)
	}
}

// BusProber is a motor driver whose controllers can be searched for on I2C or CAN.
type BusProber interface {
	ProbeBus(env drivers.Env, bus string) ([]motor.Found, error)
}

// findControllers gives each I2C address to the first driver that knows what answers there.
func findControllers(env drivers.Env, all motor.Drivers, kind drivers.BusKind, bus string) (found []Controller, err error) {
	for _, d := range all {
		prober, can := d.(BusProber)
		if !can || d.Spec().Bus != kind {
			continue
		}
		joints, err := prober.ProbeBus(env, bus)
		if err != nil {
			return found, fmt.Errorf("looking for a %s: %w", d.Spec().Name, err)
		}
		for _, j := range joints {
			j.Protocol = d.Spec().Name
			here := Controller{Bus: bus}
			if kind == drivers.OnI2C {
				here.Address, j.Address = j.Address, 0
			}
			i := slices.IndexFunc(found, func(c Controller) bool {
				return c.Address == here.Address && (kind == drivers.OnI2C || c.Joints[0].Protocol == j.Protocol)
			})
			if i < 0 {
				here.Joints = []motor.Found{j}
				found = append(found, here)
			} else if found[i].Joints[0].Protocol == j.Protocol {
				found[i].Joints = append(found[i].Joints, j)
			}
		}
	}
	return found, nil
}
