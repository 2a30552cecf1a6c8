package sim

import (
	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/hil/emulate"
)

func (r *Rig) addButtons() {
	for key, config := range r.hardware.Buttons {
		if r.IsReal(key) {
			r.pins[config.Pin] = nil
			continue
		}
		pin := emulate.NewPin(config.Pin)
		if config.Pull == "external" {
			_ = pin.In(gpio.PullDown, gpio.NoEdge) // the resistor; a sound pin cannot fail
		}
		r.pins[config.Pin] = pin
		r.offer(key, map[string]Switch{"press": Toggle(pin.Press), "unplug": Toggle(pin.Cut)})
	}
}

// Pin implements drivers.Buses.
func (r *Rig) Pin(name string) (gpio.PinIn, error) {
	switch pin, configured := r.pins[name]; {
	case pin != nil:
		return pin, nil
	case configured || r.hasRealSensor():
		return r.options.Buses.Pin(name)
	}
	return nil, notEmulated("pin " + name)
}
