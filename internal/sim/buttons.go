package sim

import (
	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
)

func (r *Rig) addButtons() {
	for key, config := range r.hardware.Buttons {
		if r.IsReal(key) {
			r.addReal(key, drivers.Claim{Bus: drivers.OnPin, Name: config.Pin})
			continue
		}
		pin := emulate.NewPin(config.Pin)
		if config.Pull == "external" {
			_ = pin.In(gpio.PullDown, gpio.NoEdge) // the resistor; a sound pin cannot fail
		}
		r.buttons[config.Pin] = pin
		r.offer(key, map[string]Switch{"press": Toggle(pin.Press), "unplug": Toggle(pin.Cut)})
	}
}
