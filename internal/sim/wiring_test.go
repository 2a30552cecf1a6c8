package sim

import (
	"errors"
	"io"
	"sync"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

const beatEvery = 10 * time.Millisecond

// everyBus is a device on all buses at once. It keeps the last command from each,
// and beats unasked on its serial line, on CAN and on a pin.
type everyBus struct {
	drive func(at time.Duration, high bool)

	mu                  sync.Mutex // for the test; the wiring needs none
	commands            map[drivers.BusKind]byte
	volts               float64
	beats, said, framed int
}

func (d *everyBus) connect(w emulate.BusWiring) error {
	w.Serial("/dev/ttyUSB0", serialSide{d})
	w.I2C("1", 0x40, d)
	w.CAN("can0", canSide{d})
	w.Output("GPIO5", func(_ time.Duration, high bool) { d.hear(drivers.OnPin, map[bool]byte{true: 1}[high]) })
	w.PWM("0", 1, func(_, _, high time.Duration) { d.hear(drivers.OnPWM, byte(high)) })
	d.drive = w.Input("GPIO6")
	return nil
}

func (d *everyBus) hear(bus drivers.BusKind, command byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.commands[bus] = command
}

func (d *everyBus) heard(bus drivers.BusKind) byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.commands[bus]
}

func (d *everyBus) Advance(now time.Duration) {
	for ; time.Duration(d.beats+1)*beatEvery <= now; d.beats++ {
		d.drive(time.Duration(d.beats+1)*beatEvery, d.beats%2 == 0)
	}
}

func (d *everyBus) Reset(time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	clear(d.commands)
}

func (d *everyBus) SetSupply(volts float64) { d.volts = volts }

func (d *everyBus) Tx(_ time.Duration, w, _ []byte) error {
	d.hear(drivers.OnI2C, w[0])
	return nil
}

type serialSide struct{ *everyBus }

func (s serialSide) Receive(_ time.Duration, sent []byte) []byte {
	s.hear(drivers.OnSerial, sent[0])
	return nil
}

func (s serialSide) Speak(time.Duration) (said []byte) {
	for ; s.said < s.beats; s.said++ {
		said = append(said, byte(s.said))
	}
	return said
}

type canSide struct{ *everyBus }

func (c canSide) Receive(_ time.Duration, frame drivers.CANFrame) []drivers.CANFrame {
	c.hear(drivers.OnCAN, frame.Data[0])
	return nil
}

func (c canSide) Speak(time.Duration) (frames []drivers.CANFrame) {
	for ; c.framed < c.beats; c.framed++ {
		frames = append(frames, drivers.CANFrame{ID: 1, Len: 1, Data: [8]byte{byte(c.framed)}})
	}
	return frames
}

// wired returns a running rig with nothing on it but an everyBus called "device".
func wired(t *testing.T, o Options) (*Rig, *everyBus) {
	t.Helper()
	d := &everyBus{commands: map[drivers.BusKind]byte{}}
	o.Own.Sensors = []emulate.SensorEmulator{{Kind: "every", Attach: func(w emulate.Wiring) error {
		return d.connect(w.(emulate.BusWiring))
	}}}
	rig, err := build(Hardware{Inventory: inventory.Inventory{{Section: catalog.Sensors, Key: "device", Part: catalog.Part{Name: "every"}}}}, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(rig.Close)
	return rig, d
}

func virtual(t *testing.T) *clock.Virtual {
	c := clock.NewVirtual()
	t.Cleanup(c.Close)
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func throw(t *testing.T, rig *Rig, kind, target string, on bool, amount float64) {
	t.Helper()
	fault, err := rig.Fault(kind, target)
	must(t, err)
	must(t, fault(on, amount))
}

// commander is a driver's end of one bus to an everyBus.
type commander struct {
	io.Closer
	send func(command byte) error
}

var commanders = map[drivers.BusKind]func(drivers.Env) (commander, error){
	drivers.OnSerial: func(env drivers.Env) (commander, error) {
		port, err := env.Buses.Serial("/dev/ttyUSB0", 115200)
		return commander{port, func(c byte) error { _, err := port.Write([]byte{c}); return err }}, err
	},
	drivers.OnI2C: func(env drivers.Env) (commander, error) {
		bus, err := env.Buses.I2C("/dev/i2c-1")
		return commander{io.NopCloser(nil), func(c byte) error { return bus.Tx(0x40, []byte{c}, nil) }}, err
	},
	drivers.OnPin: func(env drivers.Env) (commander, error) {
		pin, err := env.Output("5", false)
		return commander{pin, func(c byte) error { return pin.Set(c != 0) }}, err
	},
	drivers.OnPWM: func(env drivers.Env) (commander, error) {
		pwm, err := env.PWM("pwmchip0", 1)
		return commander{pwm, func(c byte) error { return pwm.Set(time.Millisecond, time.Duration(c)) }}, err
	},
	drivers.OnCAN: func(env drivers.Env) (commander, error) {
		can, err := env.CAN("can0")
		return commander{can, func(c byte) error { return can.Send(drivers.CANFrame{Len: 1, Data: [8]byte{c}}) }}, err
	},
}

func TestAKilledProcessCannotStopADeviceButTheOthersCan(t *testing.T) {
	const stop, run = 0, 1
	for bus, open := range commanders {
		t.Run(string(bus), func(t *testing.T) {
			rig, d := wired(t, Options{Clock: virtual(t)})
			guardian := rig.Unsevered()
			command := func(buses drivers.Buses, c byte) commander {
				t.Helper()
				opened, err := open(drivers.Env{Buses: buses})
				must(t, err)
				if must(t, opened.send(c)); d.heard(bus) != c {
					t.Fatalf("the device did not hear the command %d", c)
				}
				return opened
			}
			killed := command(rig, run)

			rig.Sever(true)
			if err := killed.send(stop); err == nil || d.heard(bus) != run {
				t.Fatalf("the killed process stopped the device (%v)", err)
			}
			if again, err := open(drivers.Env{Buses: rig}); err == nil && again.send(stop) == nil || d.heard(bus) != run {
				t.Fatal("the killed process opened the bus again and stopped the device")
			}
			if bus == drivers.OnSerial { // a pin is free even if its driver hangs
				must(t, killed.Close())
			}
			must(t, command(guardian, stop).Close())

			rig.Sever(false)
			command(rig, run)
			if err := killed.send(stop); err == nil || d.heard(bus) != run {
				t.Fatalf("the killed process came back to life with the next (%v)", err)
			}
		})
	}
}

func TestAKilledProcessHearsNothing(t *testing.T) {
	rig, _ := wired(t, Options{Clock: virtual(t)})
	env := drivers.Env{Buses: rig}
	edges, err := env.Edges(gpio.PullDown, "GPIO6")
	must(t, err)
	can, err := env.CAN("can0")
	must(t, err)
	rig.Sever(true)
	if n, err := edges.Read(make([]drivers.Edge, 1), time.Second); !errors.Is(err, errSevered) {
		t.Errorf("it read %d edges (%v)", n, err)
	}
	if frame, _, err := can.Receive(time.Second); !errors.Is(err, errSevered) {
		t.Errorf("it received %v (%v)", frame, err)
	}
}

func TestADeviceSpeaksUnaskedOnEitherClock(t *testing.T) {
	const patience = 10 * time.Second
	for name, c := range map[string]clock.Clock{"virtual": virtual(t), "real, with a pty": clock.NewReal()} {
		rig, _ := wired(t, Options{Clock: c})
		env := drivers.Env{Buses: rig}
		port, err := rig.Serial("/dev/ttyUSB0", 115200)
		must(t, err)
		must(t, port.SetReadTimeout(patience))
		var bytes [2]byte
		for i := range bytes {
			if n, err := port.Read(bytes[i : i+1]); n != 1 {
				t.Fatalf("%s: the port is silent (%v)", name, err)
			}
		}
		must(t, port.Close())

		can, err := env.CAN("can0")
		must(t, err)
		edges, err := env.Edges(gpio.PullDown, "GPIO6")
		must(t, err)
		var frames [2]drivers.CANFrame
		var changes [2]drivers.Edge
		for i := range frames {
			frames[i], _, err = can.Receive(patience)
			must(t, err)
			_, err = edges.Read(changes[i:i+1], patience)
			must(t, err)
		}
		if bytes[1] != bytes[0]+1 || frames[1].Data[0] != frames[0].Data[0]+1 {
			t.Errorf("%s: beats are missing from %v or %v", name, bytes, frames)
		}
		if changes[1].At-changes[0].At != beatEvery || changes[1].Rising == changes[0].Rising {
			t.Errorf("%s: the edges are %+v", name, changes)
		}
	}
}

func TestAnUnpluggedDeviceIsOffEveryBusUntilItIsBack(t *testing.T) {
	for bus, open := range commanders {
		t.Run(string(bus), func(t *testing.T) {
			rig, d := wired(t, Options{Clock: virtual(t)})
			opened, err := open(drivers.Env{Buses: rig})
			must(t, err)
			must(t, opened.send(1))
			throw(t, rig, "unplug", "device", true, 0)
			if _ = opened.send(1); d.heard(bus) != 0 { // only some buses can tell
				t.Fatal("it runs while it is unplugged")
			}
			throw(t, rig, "unplug", "device", false, 0)
			if held := bus == drivers.OnPin || bus == drivers.OnPWM; held && d.heard(bus) != 1 {
				t.Fatal("it does not see what the board still puts out")
			}
			must(t, opened.Close())
			opened, err = open(drivers.Env{Buses: rig})
			must(t, err)
			if must(t, opened.send(1)); d.heard(bus) != 1 {
				t.Fatal("it stays deaf")
			}
		})
	}
}

func TestAnUnpluggedDeviceIsNotHeard(t *testing.T) {
	rig, _ := wired(t, Options{Clock: virtual(t)})
	env := drivers.Env{Buses: rig}
	throw(t, rig, "unplug", "device", true, 0)
	edges, err := env.Edges(gpio.PullDown, "GPIO6")
	must(t, err)
	can, err := env.CAN("can0")
	must(t, err)
	for _, unplugged := range []bool{true, false} {
		throw(t, rig, "unplug", "device", unplugged, 0)
		n, edgeErr := edges.Read(make([]drivers.Edge, 1), time.Second)
		_, framed, canErr := can.Receive(time.Second)
		if must(t, errors.Join(edgeErr, canErr)); (n == 0) != unplugged || framed == unplugged {
			t.Errorf("unplugged is %v: %d edges, and a frame is %v", unplugged, n, framed)
		}
	}
}

func TestADeviceIsAdvancedAndSuppliedWithoutADriver(t *testing.T) {
	c := virtual(t)
	rig, d := wired(t, Options{Clock: c})
	throw(t, rig, "battery", "", true, 9.5)
	if c.Sleep(time.Second + longestStep); d.beats != 100 || d.volts != 9.5 {
		t.Errorf("it beat %d times, at %g V", d.beats, d.volts)
	}
}

// reserving is a machine that notes what is reserved on it.
type reserving struct {
	*Rig
	claims []drivers.Claim
}

func (r *reserving) Reserve(claims []drivers.Claim) (func(), error) {
	r.claims = append(r.claims, claims...)
	return func() {}, nil
}

func TestOnlyARealDeviceIsReachedAndReservedOnTheMachine(t *testing.T) {
	claims := []drivers.Claim{{Bus: drivers.OnI2C, Name: "1", Address: 0x40}, {Bus: drivers.OnCAN, Name: "can0", Address: 3}, pwmClaim("0", 1)}
	for _, real := range [][]string{nil, {"device"}} {
		board, onBoard := wired(t, Options{InMemory: true})
		machine := &reserving{Rig: board}
		rig, _ := wired(t, Options{InMemory: true, Real: real, Buses: machine})
		for bus, open := range commanders {
			opened, err := open(drivers.Env{Buses: rig})
			must(t, err)
			if must(t, opened.send(1)); int(onBoard.heard(bus)) != len(real) {
				t.Errorf("with %v real, the machine heard %d over %s", real, onBoard.heard(bus), bus)
			}
		}
		_, err := rig.Reserve(claims)
		if must(t, err); len(machine.claims) != len(real)*len(claims) {
			t.Errorf("with %v real, %v were reserved", real, machine.claims)
		}
	}
}
