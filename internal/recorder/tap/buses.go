package tap

import (
	"strings"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// buses has every optional method. For one that the driver's own buses lack, their Env gives the usual answer.
type buses struct {
	own   drivers.Env
	queue *wire.Queue
}

func (b buses) at(bus wire.Bus, name string) place {
	return place{queue: b.queue, bus: bus, name: name}
}

func (b buses) Serial(path string, baud int) (drivers.Port, error) {
	at := b.at(wire.Serial, path)
	own, err := open(at, wire.Request{Baud: baud}, func() (drivers.Port, error) { return b.own.Buses.Serial(path, baud) })
	if err != nil {
		return nil, err
	}
	return newPort(own, at), nil
}

func (b buses) I2C(name string) (i2c.Bus, error) {
	at := b.at(wire.I2C, name)
	own, err := open(at, wire.Request{}, func() (i2c.Bus, error) { return b.own.Buses.I2C(name) })
	if err != nil {
		return nil, err
	}
	return newI2C(own, at), nil
}

func (b buses) Pin(name string) (gpio.PinIn, error) {
	at := b.at(wire.Pin, name)
	own, err := open(at, wire.Request{}, func() (gpio.PinIn, error) { return b.own.Buses.Pin(name) })
	if err != nil {
		return nil, err
	}
	return newPin(own, at), nil
}

func (b buses) Output(pin string, high bool) (drivers.Output, error) {
	at := b.at(wire.Output, pin)
	own, err := open(at, wire.Request{Setting: wire.LevelName(high)}, func() (drivers.Output, error) {
		return b.own.Output(pin, high)
	})
	if err != nil {
		return nil, err
	}
	return output{own, at}, nil
}

func (b buses) Edges(pull gpio.Pull, pins ...string) (drivers.Edges, error) {
	at := b.at(wire.Edges, strings.Join(pins, ","))
	own, err := open(at, wire.Request{Setting: pull.String()}, func() (drivers.Edges, error) {
		return b.own.Edges(pull, pins...)
	})
	if err != nil {
		return nil, err
	}
	return edges{own, at}, nil
}

func (b buses) PWM(chip string, channel int) (drivers.PWM, error) {
	at := place{b.queue, wire.PWM, chip, uint32(channel)}
	own, err := open(at, wire.Request{}, func() (drivers.PWM, error) { return b.own.PWM(chip, channel) })
	if err != nil {
		return nil, err
	}
	return pwm{own, at}, nil
}

func (b buses) CAN(name string) (drivers.CAN, error) {
	at := b.at(wire.CAN, name)
	own, err := open(at, wire.Request{}, func() (drivers.CAN, error) { return b.own.CAN(name) })
	if err != nil {
		return nil, err
	}
	return can{own, at}, nil
}

func (b buses) Reserve(claims []drivers.Claim) (release func(), err error) {
	var names []string
	for _, c := range claims {
		names = append(names, string(c.Bus)+" "+c.Name)
	}
	call := b.queue.Begin(wire.Reserve, &wire.Request{Name: strings.Join(names, ", ")})
	release, err = b.own.Reserve(claims)
	return release, call.Return(err)
}
