package sim

import (
	"slices"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// i2cBus is the emulated chips of one bus, beside any real ones.
type i2cBus struct {
	*emulate.I2CBus
	addresses []uint16 // of the emulated chips
	hasReal   bool
}

// mixedBus sends to the real bus whatever no emulated chip is there for.
type mixedBus struct {
	i2c.Bus
	emulated *i2cBus
}

func (b mixedBus) Tx(address uint16, w, r []byte) error {
	if slices.Contains(b.emulated.addresses, address) {
		return b.emulated.Tx(address, w, r)
	}
	err := b.Bus.Tx(address, w, r)
	if err != nil && b.emulated.Tx(address, w, r) == nil {
		return nil // a magnetometer behind an emulated chip
	}
	return err
}

// I2C implements drivers.Buses.
func (p *process) I2C(name string) (i2c.Bus, error) {
	bus, err := p.rig.openI2C(name)
	if err != nil {
		return nil, err
	}
	return severableI2C{bus, p.life.Load()}, nil
}

type severableI2C struct {
	i2c.Bus
	life *life
}

func (b severableI2C) Tx(address uint16, w, r []byte) error {
	if b.life.ended.Load() {
		return errSevered
	}
	return b.Bus.Tx(address, w, r)
}

func (r *Rig) openI2C(name string) (i2c.Bus, error) {
	bus := r.i2c[devname.Bus(name)]
	switch {
	case bus == nil && !r.hasRealSensor():
		return nil, notEmulated("I2C bus " + name)
	case bus == nil || len(bus.addresses) == 0:
		return r.options.Buses.I2C(name)
	case !bus.hasReal && !r.hasRealSensor():
		return bus.I2CBus, nil
	}
	machine, err := r.options.Buses.I2C(name)
	if err != nil && !bus.hasReal {
		return bus.I2CBus, nil // the real sensor is elsewhere
	}
	return mixedBus{machine, bus}, err
}

func (r *Rig) bus(name string, hertz int) *i2cBus {
	if name = devname.Bus(name); r.i2c[name] == nil {
		r.i2c[name] = &i2cBus{I2CBus: emulate.NewI2CBus(r.options.Clock, hertz)}
	}
	return r.i2c[name]
}

func (r *Rig) addChip(key string, bus *i2cBus, address uint16, chip emulate.I2CDevice) {
	bus.Attach(address, chip)
	bus.addresses = append(bus.addresses, address)
	r.offer(key, map[string]Switch{
		"unplug":    between(func() { bus.Unplug(address) }, func() { bus.Replug(address) }),
		"nack":      Toggle(func(on bool) { bus.NACK(address, on) }),
		"stuck_bus": Toggle(bus.Stick),
		"reset":     once(func() { bus.Reset(address) }),
	})
	r.offer(key, faultsOf(chip))
}
