package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/types/body"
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
		if err := own[i].Attach(wiring{r, key}); err != nil {
			problems = append(problems, fmt.Errorf("the emulator of sensors.%s: %w", key, err))
		}
	}
	return errors.Join(problems...)
}

// hasRealSensor reports whether some driver may open a bus that the rig knows nothing of.
func (r *Rig) hasRealSensor() bool { return slices.ContainsFunc(sorted(r.hardware.Sensors), r.IsReal) }

type wiring struct {
	rig *Rig
	key string
}

func (w wiring) Settings(into any) error {
	settings := w.rig.hardware.Sensors[w.key].Settings.Clone()
	settings.Delete("kind")
	return yamlfile.Decode(settings, into).Err()
}

func (w wiring) Serial(port string, d emulate.SerialDevice) {
	if r := w.rig; r.IsReal(w.key) {
		r.addRealPort(w.key, port)
	} else {
		r.sensorLines = append(r.sensorLines, r.addLine(w.key, port, d))
	}
}

func (w wiring) I2C(bus string, address uint16, d emulate.I2CDevice) {
	if r := w.rig; r.IsReal(w.key) {
		r.bus(bus, 0).hasReal = true
	} else {
		r.addChip(w.key, r.bus(bus, 0), address, d)
	}
}

func (w wiring) Pose() body.Pose { return w.rig.pose() }
