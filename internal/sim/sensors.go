package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/hil/emulate"
)

// addSensors attaches the user's emulators. A sensor without one is lost, and
// its health says why.
func (r *Rig) addSensors() error {
	var problems []error
	for _, key := range sorted(r.hardware.Sensors) {
		own := r.options.Own.Sensors
		i := slices.IndexFunc(own, func(e emulate.SensorEmulator) bool { return e.Kind == r.hardware.Sensors[key].Kind })
		if i < 0 {
			continue
		}
		if err := r.attach(key, func(w emulate.BusWiring) error { return own[i].Attach(w) }); err != nil {
			problems = append(problems, fmt.Errorf("the emulator of sensors.%s: %w", key, err))
		}
	}
	return errors.Join(problems...)
}

// hasRealSensor reports whether some driver may open a bus that the rig knows nothing of.
func (r *Rig) hasRealSensor() bool { return slices.ContainsFunc(sorted(r.hardware.Sensors), r.IsReal) }
