package sim

import (
	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/evdev"
)

// Clock is for an emulator that no bus tells the time. With ConnectInputDevices,
// it is what a stock emulator may assert of its wiring beyond emulate.BusWiring.
func (w *wiring) Clock() drivers.Clock { return w.rig.options.Clock }

// ConnectInputDevices gives the robot its input devices, and offers their
// faults under the key. Any goroutine may call either.
func (w *wiring) ConnectInputDevices(devices evdev.Opener, faults map[string]func(on bool, amount float64)) {
	w.rig.inputs = devices
	for kind, set := range faults {
		w.rig.offer(w.key, map[string]Switch{kind: func(on bool, amount float64) error {
			set(on, amount)
			return nil
		}})
	}
}

// inputDevices returns the emulated ones, or else this machine's if they may be real.
func (p *process) inputDevices() (evdev.Opener, error) {
	switch r := p.rig; {
	case p.life.Load().ended.Load():
		return nil, errSevered
	case r.inputs != nil:
		return r.inputs, nil
	case r.hasRealSensor():
		return machineInputs{r.machine().Buses}, nil
	}
	return nil, notEmulated("/dev/input")
}

// InputDevices implements evdev.Opener.
func (p *process) InputDevices() ([]evdev.Device, error) {
	devices, err := p.inputDevices()
	if err != nil {
		return nil, err
	}
	return devices.InputDevices()
}

// InputEvents implements evdev.Opener.
func (p *process) InputEvents(path string) (evdev.Events, error) {
	life := p.life.Load()
	devices, err := p.inputDevices()
	if err != nil {
		return nil, err
	}
	opened, err := devices.InputEvents(path)
	if err != nil {
		return nil, err
	}
	return severableEvents{opened, life}, nil
}

// machineInputs is the input devices of buses that may have none.
type machineInputs struct{ buses drivers.Buses }

func (m machineInputs) InputDevices() ([]evdev.Device, error) { return evdev.List(m.buses) }

func (m machineInputs) InputEvents(path string) (evdev.Events, error) {
	return evdev.Open(m.buses, path)
}

type severableEvents struct {
	evdev.Events
	life *life
}

func (e severableEvents) Read(into []byte) (int, error) {
	if e.life.ended.Load() {
		return 0, errSevered
	}
	return e.Events.Read(into)
}
