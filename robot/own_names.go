package robot

import (
	"fmt"
	"path"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// The built-in sensors are younger than some users' programs. Where such a program
// has the name of a sensor's system or component, it keeps it, and ours steps aside.

// asideName turns power/meter into power/stock-meter.
func asideName(name string) string { return path.Dir(name) + "/stock-" + path.Base(name) }

func isStockSensor(d inventory.Device) bool {
	return d.Section == catalog.Sensors && d.Part.Name != "" && !d.Part.Own
}

// stockNamesake returns a sensor as it would be with our kind of the same name, or with none if we have none.
func stockNamesake(d inventory.Device) (ours inventory.Device, exists bool) {
	d.Part, exists = catalog.Stock().Find(catalog.Sensors, d.Part.Name)
	return d, exists
}

// giveWayToOwnSystems leaves a user's kind in our family if it measures the same type.
// One that is in another joins ours, since a component has one writer.
func (c *Config) giveWayToOwnSystems() {
	if !slices.ContainsFunc(c.devices, isStockSensor) {
		return
	}
	own := c.ownSystemNames()
	for i, d := range c.devices {
		byKind := func(o inventory.Device) bool {
			return o.Part.Own && o.System == d.System && o.Measures().Type != d.Measures().Type
		}
		if isStockSensor(d) && (slices.Contains(own, d.System) || slices.ContainsFunc(c.devices, byKind)) {
			c.devices[i].System = asideName(d.System)
		}
	}
	for _, ours := range c.devices.Where(isStockSensor) {
		for i, d := range c.devices {
			if d.Part.Own && d.Measures().Type == ours.Measures().Type {
				c.devices[i].System = ours.System
			}
		}
	}
}

// ownSystemNames lists the user's systems, in every language.
func (c *Config) ownSystemNames() (names []string) {
	inGo, _ := engine.Describe(engine.Options{}, c.extensions.Systems...)
	for _, s := range inGo {
		names = append(names, s.Name)
	}
	for _, file := range slices.Concat(c.Workers.Start, c.Workers.Remote) {
		name, _ := codegen.SystemName(file) // loading the file reports a bad name
		names = append(names, name)
	}
	return names
}

// exportReadings declares what the robot's sensors write, where the kind or the type is
// ours, once all systems in Go have been added.
func (a *assembly) exportReadings() {
	for _, d := range a.config.devices {
		ours := d.Measures()
		if !isStockSensor(d) && usualName(ours.Type) == "" {
			continue
		}
		if i := slices.IndexFunc(a.engine.Components, func(c engine.Component) bool { return c.Type == ours.Type }); i >= 0 {
			a.engine.Components[i].Exported = true
			continue
		}
		usual := ours.Name
		ours.Name, ours.Exported = asideName(usual), true
		a.engine.Components = append(a.engine.Components, ours)
		if _, all := a.describe(); slices.ContainsFunc(all, func(c engine.Component) bool { return c.Name == usual }) {
			a.refuseShadowedAvoid(usual)
		} else {
			a.engine.Components[len(a.engine.Components)-1].Name = usual
		}
	}
}

// giveWayTo is told of a user's components that have no Go type, before they are added.
func (a *assembly) giveWayTo(own ...engine.Component) {
	for _, theirs := range own {
		a.refuseShadowedAvoid(theirs.Name)
		a.markOwnNames(func(ours engine.Component) bool { return ours.Name == theirs.Name })
		for i, c := range a.engine.Components {
			if c.Name == theirs.Name && (c.Name == usualName(c.Type) || slices.Contains(a.laterTypes, c.Type)) {
				a.engine.Components[i].Name = asideName(c.Name)
			}
		}
	}
}

// checkVitalKinds refuses a vital sensor whose kind has the name of one of ours, and is not what that name
// promises: it measures something else, or it keeps the key vital to itself.
func (c *Config) checkVitalKinds(report func(key, problem string)) {
	for _, d := range c.devices.In(catalog.Sensors) {
		ours, isOurs := stockNamesake(d)
		if !isOurs || !d.Part.Own {
			continue
		}
		var marked bool
		if d.KeepsToItself("vital") {
			_ = yamlfile.Decode(c.Sensors[d.Key].Get("vital"), &marked) // if it is no boolean, it is plainly the kind's own
		}
		switch measured := ours.Measures(); {
		case marked && !d.Vital:
			report(d.Path()+".vital", fmt.Sprintf("%s is this program's own kind, which takes vital as a setting of its own, so losing the sensor would not stop the robot: "+
				"rename that kind to use cognet's, or list %s under vital", d.Part.Name, d.Key))
		case d.Vital && d.Measures().Type != measured.Type:
			report(d.Path()+".kind", fmt.Sprintf("this sensor is vital, but %s is this program's own kind, which hides cognet's and does not write %s: "+
				"rename that kind, so that it is plain which is meant", d.Part.Name, measured.Name))
		}
	}
}
