package sim

import (
	"sync"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/devname"
	"github.com/cognet-robot/cognet/types/body"
)

// attach makes the wiring for a device key of any section, and has connect put
// the key's emulators on it:
//
//	err := r.attach(key, func(w emulate.BusWiring) error { return emulator.Attach(w, claims, motors) })
//
// From then on the rig advances what was connected, tells it the battery's
// voltage, and offers the faults of its buses under the key. The devices of a key
// under "motors:" are advanced just before the shafts are sampled, and others just
// after the body has moved.
//
// If the key is real, the wiring connects nothing, and sends the driver to this
// machine's buses at the places that connect names. For a real device whose
// claims are known, call addReal instead: it needs no emulator.
func (r *Rig) attach(key string, connect func(emulate.BusWiring) error) error {
	w := &wiring{rig: r, key: key}
	if err := connect(w); err != nil || r.IsReal(key) {
		return err
	}
	if _, moves := r.hardware.Motors[key]; moves {
		r.motors = append(r.motors, w)
	} else {
		r.sensors = append(r.sensors, w)
	}
	if len(w.powered)+len(w.chips)+len(w.inputs)+len(w.repeats) > 0 {
		// These run after the switches of the buses, which were offered first.
		r.offer(key, map[string]Switch{"reset": once(w.reset), "unplug": Toggle(w.unplug)})
	}
	return nil
}

// addReal sends a real device's driver to this machine's buses for its claims.
func (r *Rig) addReal(key string, claims ...drivers.Claim) {
	for _, c := range claims {
		switch c.Bus {
		case drivers.OnSerial:
			r.addRealPort(key, c.Name)
		case drivers.OnI2C:
			r.bus(c.Name, c.Baud).hasReal = true
		default:
			r.realPlaces[placeOf(c)] = true
		}
	}
}

// wiring is an emulate.BusWiring.
type wiring struct {
	rig *Rig
	key string

	// Fixed once attach has returned.
	devices  []any // all of them
	powered  []emulate.Device
	chips    []emulate.I2CDevice
	lines    []*emulate.Line
	canBuses []*emulate.CANBus
	inputs   []string
	repeats  []func(now time.Duration) // each tells a device again of one pin or PWM channel

	// mu is held for every call to a device, and is taken after a bus's lock.
	mu        sync.Mutex
	unplugged bool
}

func (w *wiring) Settings(into any) error {
	if config, ok := w.rig.hardware.Motors[w.key]; ok {
		return config.DecodeSettings(into)
	}
	return w.rig.hardware.Inventory.Device(w.key).DecodeSettings(into).Err()
}

// Watchdog is a motor section's, for the emulator of a controller on which the owner stores it.
func (w *wiring) Watchdog() time.Duration { return w.rig.hardware.Motors[w.key].Watchdog }

func (w *wiring) Pose() body.Pose { return w.rig.pose() }

func (w *wiring) IMU() (emulate.MotionSource, emulate.IMUOptions) {
	return w.rig.boardIMU(w.key)
}

func (w *wiring) Seed() uint64 { return w.rig.seed(w.key) }

// leftReal reports whether the key is real, and if so notes its place.
func (w *wiring) leftReal(c drivers.Claim) bool {
	if !w.rig.IsReal(w.key) {
		return false
	}
	w.rig.addReal(w.key, c)
	return true
}

func (w *wiring) Serial(port string, d emulate.SerialDevice) {
	if w.leftReal(drivers.Claim{Bus: drivers.OnSerial, Name: port}) {
		return
	}
	line := w.rig.addLine(w.key, port, d)
	line.ShareLock(&w.mu)
	w.lines = append(w.lines, line)
	w.add(d)
}

func (w *wiring) I2C(bus string, address uint16, d emulate.I2CDevice) {
	if w.leftReal(drivers.Claim{Bus: drivers.OnI2C, Name: bus}) {
		return
	}
	w.rig.addChip(w.key, w.rig.bus(bus, 0), address, lockedChip{w, d, address})
	w.chips = append(w.chips, d)
	w.add(d)
}

func (w *wiring) CAN(name string, d emulate.CANDevice) {
	if w.leftReal(drivers.Claim{Bus: drivers.OnCAN, Name: name}) {
		return
	}
	w.canBuses = append(w.canBuses, w.rig.addCANNode(w.key, name, lockedNode{w, d}))
	w.add(d)
}

func (w *wiring) Power(d emulate.Device) {
	if !w.rig.IsReal(w.key) {
		w.powered = append(w.powered, d)
		w.add(d)
	}
}

func (w *wiring) Output(pin string, changed func(now time.Duration, high bool)) {
	if w.leftReal(drivers.Claim{Bus: drivers.OnPin, Name: pin}) {
		return
	}
	var level bool
	tell := func(now time.Duration) { changed(now, level) }
	w.repeats = append(w.repeats, tell)
	w.rig.wiredPins[devname.Pin(pin)] = true
	w.rig.gpio.Watch(pin, func(_ time.Duration, high bool) {
		w.deliver(func() { level = high }, tell)
	})
}

func (w *wiring) Input(pin string) func(at time.Duration, high bool) {
	if w.leftReal(drivers.Claim{Bus: drivers.OnPin, Name: pin}) {
		return func(time.Duration, bool) {}
	}
	w.inputs = append(w.inputs, pin)
	w.rig.wiredPins[devname.Pin(pin)] = true
	return func(at time.Duration, high bool) { w.rig.gpio.Drive(pin, at, high) }
}

func (w *wiring) PWM(chip string, channel int, changed func(now, period, high time.Duration)) {
	claim := pwmClaim(chip, channel)
	if w.leftReal(claim) {
		return
	}
	var period, high time.Duration
	tell := func(now time.Duration) { changed(now, period, high) }
	w.repeats = append(w.repeats, tell)
	w.rig.pwm[placeOf(claim)] = emulate.NewPWMChannel(w.rig.options.Clock, func(_, newPeriod, newHigh time.Duration) {
		w.deliver(func() { period, high = newPeriod, newHigh }, tell)
	})
}

// add offers the faults that a device brings with it.
func (w *wiring) add(device any) {
	w.devices = append(w.devices, device)
	for kind, set := range faultsOf(device) {
		w.rig.offer(w.key, map[string]Switch{kind: func(on bool, amount float64) error {
			w.mu.Lock()
			defer w.mu.Unlock()
			return set(on, amount)
		}})
	}
}
