package drivers_test

import (
	"errors"
	"fmt"
	"time"

	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
)

// Temperature is the component that the sensor measures.
type Temperature struct{ Celsius float64 }

// settings is the sensor's entry in a config, as in {kind: thermometer, bus: "1"}.
type settings struct{ Bus string }

const (
	address          = 0x48
	identityRegister = 0x0F
	degreesRegister  = 0x00
)

// Claims lets cognet check refuse a second device at the same address.
func (s settings) Claims() []drivers.Claim {
	return []drivers.Claim{{Bus: drivers.OnI2C, Name: s.Bus, Address: address}}
}

// thermometer is a drivers.Device. It has no goroutine and retries nothing: cognet does that.
type thermometer struct {
	settings settings
	env      drivers.Env
	out      *drivers.Mailbox[Temperature]
	bus      i2c.Bus
}

func newThermometer(s settings, env drivers.Env, out *drivers.Mailbox[Temperature]) drivers.Device {
	return &thermometer{settings: s, env: env, out: out}
}

func (t *thermometer) read(register byte) (byte, error) {
	var value [1]byte
	err := t.bus.Tx(address, []byte{register}, value[:])
	return value[0], err
}

func (t *thermometer) Open() (err error) {
	if t.bus, err = t.env.Buses.I2C(t.settings.Bus); err != nil {
		return err
	}
	identity, err := t.read(identityRegister)
	if err == nil && identity != 0xA5 {
		return fmt.Errorf("the chip at %#x is no thermometer: check the bus", address)
	}
	return err
}

func (t *thermometer) Poll() (next time.Duration, err error) {
	const period = 100 * time.Millisecond
	degrees, err := t.read(degreesRegister)
	if err != nil {
		return period, drivers.Glitch(err) // costs one sample, and keeps the device open
	}
	t.out.Put(Temperature{Celsius: float64(degrees)})
	if degrees > 80 {
		return period, drivers.Degraded(errors.New("it is above its range")) // shows in its health
	}
	return period, nil
}

func (*thermometer) Close() error { return nil } // an I2C bus is only borrowed

// registers is an emulated chip.
type registers map[byte]byte

func (registers) Reset(time.Duration) {}

func (r registers) Tx(_ time.Duration, write, read []byte) error {
	read[0] = r[write[0]]
	return nil
}

// instantClock is a drivers.Clock on which waiting takes no time.
type instantClock struct{ now time.Duration }

func (c *instantClock) Now() time.Duration    { return c.now }
func (c *instantClock) Sleep(d time.Duration) { c.now += d }

// A driver is plain blocking code, so a test calls it as cognet would, on an emulated bus.
func Example() {
	clock := new(instantClock)
	chip := registers{identityRegister: 0xA5}
	bus := emulate.NewI2CBus(clock, 0)
	bus.Attach(address, chip)
	env := drivers.Env{Clock: clock, Buses: emulate.Board{I2CBuses: map[string]*emulate.I2CBus{"1": bus}}}

	out := drivers.NewMailbox[Temperature](1)
	device := newThermometer(settings{Bus: "1"}, env, out)
	defer device.Close()
	fmt.Println("open:", device.Open())
	for _, degrees := range []byte{21, 95} {
		chip[degreesRegister] = degrees
		next, err := device.Poll()
		value, _ := out.Take()
		fmt.Printf("poll: %v °C, problem: %v\n", value.Celsius, err)
		clock.Sleep(next)
	}
	// Output:
	// open: <nil>
	// poll: 21 °C, problem: <nil>
	// poll: 95 °C, problem: it is above its range
}

// A kind ties a name in the config to a driver. Give it to cli.Sensors, or put it in robot.Extensions.
func ExampleSensor() {
	kind := drivers.Sensor("thermometer", newThermometer).In("climate").StaleAfter(time.Second)
	fmt.Println(kind.SystemName(), "writes what each", kind.Name(), "measures")
	// Output: climate/sense writes what each thermometer measures
}

// When the tick is late, the oldest values give way, and the driver never waits.
func ExampleMailbox() {
	box := drivers.NewMailbox[int](2)
	for sample := 1; sample <= 3; sample++ {
		box.Put(sample)
	}
	for sample, ok := box.Take(); ok; sample, ok = box.Take() {
		fmt.Println(sample)
	}
	fmt.Println("dropped:", box.Dropped())
	// Output:
	// 2
	// 3
	// dropped: 1
}
