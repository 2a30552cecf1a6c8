package tap

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/i2c"
	"periph.io/x/conn/v3/i2c/i2ctest"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// instant is buses whose every call returns at once, with the same error.
type instant struct{ err error }

type (
	instantI2C  struct{ i2c.Bus }
	instantPort struct{ drivers.Port }
	instantCAN  struct{ drivers.CAN }
	instantPin  struct{ gpio.PinIn }
)

func (b instant) I2C(string) (i2c.Bus, error)                       { return instantI2C{}, b.err }
func (b instant) Serial(string, int) (drivers.Port, error)          { return instantPort{}, b.err }
func (b instant) Pin(string) (gpio.PinIn, error)                    { return instantPin{}, b.err }
func (b instant) Output(string, bool) (drivers.Output, error)       { return nil, b.err }
func (b instant) Edges(gpio.Pull, ...string) (drivers.Edges, error) { return nil, b.err }
func (b instant) PWM(string, int) (drivers.PWM, error)              { return nil, b.err }
func (b instant) CAN(string) (drivers.CAN, error)                   { return instantCAN{}, b.err }
func (b instant) Reserve([]drivers.Claim) (func(), error)           { return func() {}, b.err }

func (instantI2C) Tx(_ uint16, _, r []byte) error {
	clear(r)
	return nil
}

func (instantPort) Write(data []byte) (int, error)     { return len(data), nil }
func (instantPort) Read(into []byte) (int, error)      { return len(into), nil }
func (instantPort) SetReadTimeout(time.Duration) error { return nil }
func (instantPort) ResetInputBuffer() error            { return nil }
func (instantPin) Read() gpio.Level                    { return gpio.High }
func (instantCAN) Send(drivers.CANFrame) error         { return nil }

func (instantCAN) Receive(time.Duration) (drivers.CANFrame, bool, error) {
	return drivers.CANFrame{Len: 8}, true, nil
}

func tapped(own drivers.Buses) (drivers.Env, *wire.Queue) {
	queue := wire.NewCapture(clock.NewReal().Now, "a").Queue("a")
	return drivers.Env{Buses: New(queue).Buses(own)}, queue
}

func captured(t *testing.T, queue *wire.Queue) (lines []string) {
	queue.Drain(wire.Sink{Write: func(text []byte) {
		e, err := wire.Decode(text)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fmt.Sprint(e.Bus, " ", e.Op, " ", e))
	}})
	return lines
}

func ifIs[T any](value any, letter string) string {
	if _, is := value.(T); is {
		return letter
	}
	return ""
}

func TestWhatTheBusesLackIsRefusedAsItIsWithoutATap(t *testing.T) {
	tryAll := func(env drivers.Env) string {
		_, output := env.Output("GPIO4", false)
		_, edges := env.Edges(gpio.PullUp, "GPIO5")
		_, pwm := env.PWM("0", 0)
		_, can := env.CAN("can0")
		_, reserve := env.Reserve(nil)
		if !errors.Is(can, errors.ErrUnsupported) || reserve != nil {
			t.Errorf("CAN gave %v, and a reservation %v", can, reserve)
		}
		return errors.Join(output, edges, pwm, can).Error()
	}
	plain := struct{ drivers.Buses }{instant{}}
	env, _ := tapped(plain)
	if got, want := tryAll(env), tryAll(drivers.Env{Buses: plain}); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestABusAndAPinKeepTheirOptionalInterfaces(t *testing.T) {
	all := &i2ctest.Playback{}
	for want, own := range map[string]i2c.Bus{
		"": instantI2C{}, "pc": all, "p": &i2ctest.Record{}, "c": struct{ i2c.BusCloser }{all},
	} {
		bus := newI2C(own, place{})
		if got := ifIs[i2c.Pins](bus, "p") + ifIs[io.Closer](bus, "c"); got != want {
			t.Errorf("%T has %q, want %q", own, got, want)
		}
	}
	type closable struct {
		gpio.PinIn
		io.Closer
	}
	for want, own := range map[string]gpio.PinIn{"": instantPin{}, "c": closable{}} {
		if got := ifIs[io.Closer](newPin(own, place{}), "c"); got != want {
			t.Errorf("%T has %q, want %q", own, got, want)
		}
	}
}

func TestEveryFailureToOpenIsCapturedAndPassedOn(t *testing.T) {
	env, queue := tapped(instant{syscall.EBUSY})
	var errs [8]error
	_, errs[0] = env.Buses.Serial("/dev/a", 9600)
	_, errs[1] = env.Buses.I2C("1")
	_, errs[2] = env.Buses.Pin("GPIO1")
	_, errs[3] = env.Output("GPIO2", true)
	_, errs[4] = env.Edges(gpio.PullUp, "GPIO3", "GPIO4")
	_, errs[5] = env.PWM("0", 1)
	_, errs[6] = env.CAN("can0")
	_, errs[7] = env.Reserve([]drivers.Claim{{Bus: drivers.OnCAN, Name: "can0"}})
	want := []string{
		"serial open /dev/a at 9600 baud", "i2c open 1", "pin open GPIO1", "output open GPIO2 high",
		"edges open GPIO3,GPIO4 PullUp", "pwm open 0 channel 1", "can open can0", " reserve can can0",
	}
	for i, err := range errs {
		if want[i] += " error: " + syscall.EBUSY.Error(); !errors.Is(err, syscall.EBUSY) {
			t.Errorf("%s: the driver got %v", want[i], err)
		}
	}
	if got := captured(t, queue); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestARequestSurvivesAReadIntoItsBuffer(t *testing.T) {
	env, queue := tapped(instant{})
	bus, _ := env.Buses.I2C("1")
	buffer := []byte{0x75}
	if err := bus.Tx(0x68, buffer, buffer); err != nil || captured(t, queue)[1] != "i2c transfer 0x68 write 75 read 1 = 00" {
		t.Errorf("the request was overwritten, or %v", err)
	}
}

// exchanges returns a motor's exchange, an IMU's read, a button's, and a CAN node's.
func exchanges(env drivers.Env) map[string]func() {
	port, _ := env.Buses.Serial("/dev/ttyACM0", 115200)
	bus, _ := env.Buses.I2C("1")
	pin, _ := env.Buses.Pin("GPIO17")
	can, _ := env.CAN("can0")
	data := make([]byte, 24)
	return map[string]func(){
		"serial": func() {
			_ = port.ResetInputBuffer()
			_, _ = port.Write(data[:12])
			_ = port.SetReadTimeout(time.Millisecond)
			_, _ = port.Read(data[:10])
		},
		"i2c": func() { _ = bus.Tx(0x68, data[:1], data) },
		"pin": func() { pin.Read() },
		"can": func() {
			_ = can.Send(drivers.CANFrame{ID: 1, Len: 8})
			_, _, _ = can.Receive(0)
		},
	}
}

func TestCapturingAllocatesNothing(t *testing.T) {
	env, _ := tapped(instant{})
	for name, exchange := range exchanges(env) {
		if n := alloctest.Count(100, func() { exchange(); exchange() }); n > 2 { // a call's text may grow with the digits of the time
			t.Errorf("%s: %d allocations", name, n)
		}
	}
}

func BenchmarkExchange(b *testing.B) {
	for _, name := range []string{"serial", "i2c"} {
		b.Run(name+"/bare", func(b *testing.B) {
			for exchange := exchanges(drivers.Env{Buses: instant{}})[name]; b.Loop(); {
				exchange()
			}
		})
		b.Run(name+"/captured", func(b *testing.B) {
			env, queue := tapped(instant{})
			for i, exchange := 0, exchanges(env)[name]; b.Loop(); i++ {
				if exchange(); i%1000 == 0 && queue.Drain(wire.Sink{Write: func([]byte) {}}) > 0 {
					b.Fatal("entries were lost, which costs less")
				}
			}
		})
	}
}
