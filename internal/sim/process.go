package sim

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

var errSevered = errors.New("the cable is pulled")

// process is the rig's buses as one process has them. It implements
// drivers.Buses and each of the optional interfaces beside it.
type process struct {
	rig  *Rig
	life atomic.Pointer[life]
}

func (p *process) begin(r *Rig) {
	p.rig = r
	p.life.Store(new(life))
}

// Sever makes every bus of the robot fail without a bit more reaching a
// device, as when its process is killed. Output pins and PWM channels keep their
// last state. Sever(false) lets the next process open the buses; what the killed
// one had opened stays dead, in case one of its goroutines is still running.
func (r *Rig) Sever(on bool) {
	if present := r.life.Load(); on {
		present.end()
	} else if present.ended.Load() {
		r.begin(r)
	}
}

// Unsevered returns the buses as a second process sees them: Sever leaves them working.
func (r *Rig) Unsevered() drivers.Buses {
	second := new(process)
	second.begin(r)
	return second
}

// Reserve implements drivers.Reserver. Only what is real can be reached by
// another process, so only that is reserved.
func (p *process) Reserve(claims []drivers.Claim) (release func(), err error) {
	r := p.rig
	onMachine := slices.DeleteFunc(slices.Clone(claims), func(c drivers.Claim) bool {
		if c.Bus != drivers.OnI2C {
			return !r.realPlaces[placeOf(c)]
		}
		bus := r.i2c[devname.Bus(c.Name)]
		return bus == nil || !bus.hasReal || slices.Contains(bus.addresses, c.Address)
	})
	return r.machine().Reserve(onMachine)
}

// place is a pin, a PWM channel or a CAN interface, however its name was spelt.
type place struct {
	bus     drivers.BusKind
	name    string
	channel uint16
}

func placeOf(c drivers.Claim) place {
	switch c.Bus {
	case drivers.OnPin:
		return place{c.Bus, devname.Pin(c.Name), 0}
	case drivers.OnPWM:
		return place{c.Bus, devname.PWM(c.Name), c.Address}
	}
	return place{c.Bus, c.Name, 0}
}

// mayBeReal reports whether a place where nothing is emulated is to be opened on this machine.
func (r *Rig) mayBeReal(c drivers.Claim) bool { return r.realPlaces[placeOf(c)] || r.hasRealSensor() }

// machine opens the real devices.
func (r *Rig) machine() drivers.Env { return drivers.Env{Buses: r.options.Buses} }

func notEmulated(place string) error {
	return fmt.Errorf("nothing is emulated on %s: give the device an emulator, or list it under sim.real", place)
}
