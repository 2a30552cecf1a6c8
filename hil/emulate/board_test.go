package emulate_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnOutputIsExclusiveAndOutlastsItsDriver(t *testing.T) {
	chip := emulate.NewGPIO(new(testClock))
	var levels []bool
	chip.Watch("GPIO5", func(_ time.Duration, high bool) { levels = append(levels, high) })
	pin, err := chip.Output("5", true)
	succeed(t, err)
	if _, err := chip.Edges(gpio.Float, "gpio5"); err == nil {
		t.Error("the pin was opened twice")
	}
	succeed(t, pin.Close())
	if err := pin.Set(false); !errors.Is(err, fs.ErrClosed) || !slices.Equal(levels, []bool{true}) {
		t.Errorf("the levels were %v (%v)", levels, err)
	}
	if _, err = chip.Output("GPIO5", false); err != nil || !slices.Equal(levels, []bool{true, false}) {
		t.Errorf("the levels were %v (%v)", levels, err)
	}
}

func TestAFullEdgeQueueDropsTheOldestAndSaysSo(t *testing.T) {
	clock := new(testClock)
	chip := emulate.NewGPIO(clock)
	edges, err := chip.Edges(gpio.PullDown, "A", "B")
	succeed(t, err)
	for i := range drivers.EdgeQueue + 3 {
		chip.Drive("B", time.Duration(i), i%2 == 0)
	}
	clock.Sleep(time.Second)
	got := make([]drivers.Edge, 2*drivers.EdgeQueue)
	n, err := edges.Read(got, 0)
	if err != nil || n != drivers.EdgeQueue || !got[0].Lost || got[0].Rising || got[0].Pin != 1 || got[1].Lost {
		t.Errorf("read %d edges, from %+v (%v)", n, got[:2], err)
	}
}

func TestACutWireLeavesThePinToItsPull(t *testing.T) {
	chip := emulate.NewGPIO(new(testClock))
	chip.Drive("A", 0, false)
	edges, err := chip.Edges(gpio.PullUp, "A")
	succeed(t, err)
	for _, cut := range []bool{false, true, false} {
		chip.Cut("A", cut)
		if high, err := edges.High(0); err != nil || high != cut {
			t.Errorf("with cut %v, high is %v (%v)", cut, high, err)
		}
	}
}

func TestFramesThatNoNodeAcknowledgesGoOutWhenOneIsBack(t *testing.T) {
	bus, motor := emulate.NewCANBus(new(testClock)), new(canMotor)
	node := bus.Attach(motor, 1)
	can := bus.Open()
	node.Unplug(true)
	var err error
	for i := 0; i < 100 && err == nil; i++ {
		err = can.Send(drivers.CANFrame{ID: 0x10, Len: 1, Data: [8]byte{50}})
	}
	if !errors.Is(err, syscall.ENOBUFS) || motor.speed != 0 {
		t.Fatalf("the motor runs at %d (%v)", motor.speed, err)
	}
	node.Unplug(false)
	if bus.Advance(); motor.speed != 50 {
		t.Errorf("the motor runs at %d", motor.speed)
	}
}

func TestACANConnectionHearsOthersButNotItself(t *testing.T) {
	bus := emulate.NewCANBus(new(testClock))
	bus.Attach(new(canMotor), 1).SetFaults(emulate.LineFaults{Mute: true})
	sender, other := bus.Open(), bus.Open()
	succeed(t, sender.Send(drivers.CANFrame{ID: 7}))
	if frame, ok, err := other.Receive(time.Second); !ok || frame.ID != 7 {
		t.Errorf("the other heard %v (%v)", frame, err)
	}
	if frame, ok, err := sender.Receive(time.Second); ok || err != nil {
		t.Errorf("the sender heard %v (%v)", frame, err)
	}
}

func TestImpossibleCommandsReachNoDevice(t *testing.T) {
	clock := new(testClock)
	bus, motor := emulate.NewCANBus(clock), new(canMotor)
	bus.Attach(motor, 1)
	channel := emulate.NewPWMChannel(clock, func(_, period, high time.Duration) { t.Errorf("it got %v of %v", high, period) })
	env := drivers.Env{Buses: emulate.Board{
		CANBuses: map[string]*emulate.CANBus{"can0": bus},
		PWMChips: map[string][]*emulate.PWMChannel{"0": {channel}},
	}}
	can, err := env.CAN("can0")
	succeed(t, err)
	pwm, err := env.PWM("0", 0)
	succeed(t, err)
	_, noPins := env.Edges(gpio.Float)
	_, noChannel := env.PWM("0", 1)
	_, noOpener := drivers.Env{Buses: struct{ drivers.Buses }{}}.CAN("can0")
	for want, err := range map[string]error{
		"does not fit in 11 bits":     can.Send(drivers.CANFrame{ID: 0x810, Len: 1, Data: [8]byte{1}}),
		"does not fit in 29 bits":     can.Send(drivers.CANFrame{ID: 1 << 29, Extended: true}),
		"cannot carry 9 bytes":        can.Send(drivers.CANFrame{ID: 0x10, Len: 9, Data: [8]byte{1}}),
		"high for 2ms in every 1ms":   pwm.Set(time.Millisecond, 2*time.Millisecond),
		"high for -1ns":               pwm.Set(time.Millisecond, -1),
		"in every 0s":                 pwm.Set(0, 0),
		"name from 1 to 64":           noPins,
		"add it to Board.PWMChips":    noChannel,
		"implement drivers.CANOpener": noOpener,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if motor.speed != 0 {
		t.Errorf("the motor runs at %d", motor.speed)
	}
}

func TestANewPortDoesNotHearWhatWasSaidBefore(t *testing.T) {
	clock := new(testClock)
	line := emulate.NewLine(clock, new(counter), 1)
	clock.Sleep(time.Second)
	port, err := line.Open(9600)
	succeed(t, err)
	got := make([]byte, 64)
	if n, err := port.Read(got); err != nil || string(got[:n]) != "11\n" {
		t.Errorf("read %q (%v)", got[:n], err)
	}
}
