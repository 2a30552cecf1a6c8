package bringup

import (
	"fmt"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
)

// pad is an input device that a kind of sensor can read.
type pad struct {
	evdev.Device
	kind string
}

// pads opens nothing.
func (b Board) pads(parts catalog.Catalog) (found []pad) {
	env := drivers.Env{Buses: b.Buses}
	devices, _ := evdev.List(env.Buses) // buses that cannot list them have none
	for _, d := range devices {
		for _, part := range parts.In(catalog.Sensors) {
			if places, _ := part.Kind.Probe(env, evdev.Bus, d.Path); len(places) > 0 {
				found = append(found, pad{d, part.Name})
			}
		}
	}
	return found
}

// scanPads lists one sensor however many pads there are, since a robot takes one.
func (v *ScanResult) scanPads(b Board, parts catalog.Catalog) {
	pads := b.pads(parts)
	if len(pads) > 0 {
		v.Sensors = append(v.Sensors, Sensor{Kind: pads[0].kind})
	}
	for _, p := range pads {
		v.note("%s is the %s %q", p.Path, p.kind, p.Name)
	}
	if len(pads) > 1 {
		v.note("a robot takes one %s: disconnect the others, or give its name", pads[0].kind)
	}
}

func (e *examination) checkOnInput(d inventory.Device, _ drivers.Claim) {
	pads := e.pads(e.parts)
	if len(pads) == 0 {
		level := Warn // it may just be switched off
		if d.Vital {
			level = Fail
		}
		e.add(level, "input", fmt.Sprintf("%s: no %s is connected", d.Path(), d.Part.Name),
			"plug it in, or pair it and switch it on; if it is then still missing, this kernel lacks its driver, such as xpad")
	}
	for _, p := range pads {
		e.add(OK, "input", fmt.Sprintf("%s is the %s %q", p.Path, p.kind, p.Name), "")
		e.checkAccess(p.Path)
	}
}
