package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
)

// addSensors attaches the emulators. A sensor without one is lost, and its health says why.
func (r *Rig) addSensors() error {
	var problems []error
	for _, d := range r.hardware.Inventory.In(catalog.Sensors) {
		if r.IsReal(d.Key) && len(d.Claims) > 0 {
			r.addReal(d.Key, d.Claims...)
			continue
		}
		connect, own := d.Part.AttachSensor, r.options.Own.Sensors
		if i := slices.IndexFunc(own, func(e emulate.SensorEmulator) bool { return e.Kind == d.Part.Name }); i >= 0 {
			connect = own[i].Attach
		}
		if connect == nil {
			continue
		}
		if err := r.attach(d.Key, func(w emulate.BusWiring) error { return connect(w) }); err != nil {
			problems = append(problems, fmt.Errorf("the emulator of %s: %w", d.Path(), err))
		}
	}
	return errors.Join(problems...)
}

// hasRealSensor reports whether some driver may open a bus that the rig knows nothing of.
func (r *Rig) hasRealSensor() bool {
	return slices.ContainsFunc(r.hardware.Inventory, func(d inventory.Device) bool { return d.Section == catalog.Sensors && r.IsReal(d.Key) })
}
