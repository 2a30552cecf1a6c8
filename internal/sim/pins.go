package sim

import (
	"sync/atomic"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// gpioChip opens pins: it is the emulated chip, or this machine's.
type gpioChip interface {
	drivers.OutputOpener
	drivers.EdgeOpener
}

// chipOf returns the chip that has all of these pins.
func (p *process) chipOf(pins ...string) (gpioChip, error) {
	if p.life.Load().ended.Load() {
		return nil, errSevered
	}
	var unwired []string
	for _, pin := range pins {
		if !p.rig.wiredPins[devname.Pin(pin)] {
			unwired = append(unwired, pin)
		}
	}
	if len(unwired) == 0 {
		return p.rig.gpio, nil
	}
	for _, pin := range unwired {
		if len(unwired) < len(pins) || !p.rig.mayBeReal(drivers.Claim{Bus: drivers.OnPin, Name: pin}) {
			return nil, notEmulated("pin " + pin)
		}
	}
	return p.rig.machine(), nil
}

// Output implements drivers.OutputOpener.
func (p *process) Output(pin string, high bool) (drivers.Output, error) {
	life := p.life.Load()
	chip, err := p.chipOf(pin)
	if err != nil {
		return nil, err
	}
	opened, err := chip.Output(pin, high)
	if err != nil {
		return nil, err
	}
	return severableOutput{opened, life, life.own(opened)}, nil
}

// Edges implements drivers.EdgeOpener.
func (p *process) Edges(pull gpio.Pull, pins ...string) (drivers.Edges, error) {
	life := p.life.Load()
	chip, err := p.chipOf(pins...)
	if err != nil {
		return nil, err
	}
	opened, err := chip.Edges(pull, pins...)
	if err != nil {
		return nil, err
	}
	return severableEdges{opened, life, life.own(opened)}, nil
}

// Pin implements drivers.Buses.
func (p *process) Pin(name string) (opened gpio.PinIn, err error) {
	life := p.life.Load()
	r := p.rig
	switch {
	case life.ended.Load():
		err = errSevered
	case r.buttons[name] != nil:
		opened = r.buttons[name]
	case r.wiredPins[devname.Pin(name)]:
		opened, err = r.gpio.Pin(name)
	case r.mayBeReal(drivers.Claim{Bus: drivers.OnPin, Name: name}):
		opened, err = r.options.Buses.Pin(name)
	default:
		err = notEmulated("pin " + name)
	}
	if err != nil {
		return nil, err
	}
	return &severableInput{PinIn: opened, life: life}, nil
}

type severableOutput struct {
	drivers.Output
	life  *life
	close func() error
}

func (o severableOutput) Close() error { return o.close() }

func (o severableOutput) Set(high bool) error {
	if o.life.ended.Load() {
		return errSevered
	}
	return o.Output.Set(high)
}

type severableEdges struct {
	drivers.Edges
	life  *life
	close func() error
}

func (e severableEdges) Close() error { return e.close() }

func (e severableEdges) Read(into []drivers.Edge, timeout time.Duration) (int, error) {
	if e.life.ended.Load() {
		return 0, errSevered
	}
	return e.Edges.Read(into, timeout)
}

func (e severableEdges) High(pin int) (bool, error) {
	if e.life.ended.Load() {
		return false, errSevered
	}
	return e.Edges.High(pin)
}

// severableInput repeats its last reading once it is severed. Read cannot fail,
// and a low would be taken for a pressed button, whose stop the robot would save
// although its process is supposed to be dead.
type severableInput struct {
	gpio.PinIn
	life    *life
	wasHigh atomic.Bool
}

func (in *severableInput) Read() gpio.Level {
	if !in.life.ended.Load() {
		in.wasHigh.Store(bool(in.PinIn.Read()))
	}
	return gpio.Level(in.wasHigh.Load())
}
