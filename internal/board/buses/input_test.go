package buses

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	periph "periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/gpio"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/safety"
)

// stopButton is the real driver over a fake kernel, on a virtual clock.
type stopButton struct {
	t          *testing.T
	clock      *clock.Virtual
	world      *engine.World
	supervisor *drivers.Supervisor
}

func startButton(t *testing.T, k *fakeKernel, config gpio.Config) stopButton {
	b := stopButton{t: t, clock: clock.NewVirtual()}
	b.supervisor = drivers.NewSupervisor(b.clock, slog.New(slog.DiscardHandler))
	t.Cleanup(b.clock.Close)
	t.Cleanup(func() { b.supervisor.Stop(time.Second) })
	sense, err := gpio.New(drivers.Env{Clock: b.clock, Buses: k.board()}, b.supervisor, map[string]gpio.Config{"stop": config})
	succeed(t, err)
	b.world, err = engine.New(engine.Options{}, sense, drivers.Watch{Supervisor: b.supervisor})
	succeed(t, err)
	b.supervisor.Start()
	return b
}

// after runs the ticks of a while, and checks the last. An empty problem is good health.
func (b stopButton) after(d time.Duration, pressed bool, problem string) {
	b.t.Helper()
	for end := b.clock.Now() + d; b.clock.Now() < end; {
		b.clock.Sleep(10 * time.Millisecond)
		b.world.Step(b.clock.Now())
	}
	button, known := engine.Get[safety.Button](b.world, "stop")
	health, _ := engine.Get[device.Health](b.world, "stop")
	if !known || button.Pressed != pressed || !strings.Contains(health.Error, problem) || (problem == "") != (health.State == device.OK) {
		b.t.Fatalf("got %+v and %+v; want pressed: %v, and %q", button, health, pressed, problem)
	}
}

func TestTheStopButtonWorksOnEveryBoardAndFailsSafe(t *testing.T) {
	const oneTick = 10 * time.Millisecond
	for board, c := range map[string]struct {
		gpio.Config
		chip, offset int
	}{
		"Pi 3 B+":            {gpio.Config{Pin: "P1_11"}, 0, 17},
		"Pi 4 without names": {gpio.Config{Pin: "GPIO17", Pull: "external"}, 0, 17},
		"Pi 4":               {gpio.Config{Pin: "17"}, 0, 17},
		"Pi 5":               {gpio.Config{Pin: "GPIO17"}, 0, 17},
		"early Pi 5":         {gpio.Config{Pin: "GPIO17"}, 4, 17},
		"Jetson Nano":        {gpio.Config{Pin: "GPIO216", Pull: "external"}, 0, 216},
		"Orin, JetPack 6":    {gpio.Config{Pin: "PQ.05", Pull: "external"}, 0, 105},
	} {
		for _, noInterrupts := range []bool{false, true} {
			t.Run(board, func(t *testing.T) {
				k := boards[board](t)
				chip := k.chip(c.chip)
				chip.levels[c.offset], chip.noInterrupts = true, noInterrupts
				b := startButton(t, k, c.Config)
				b.after(oneTick, false, "")
				if down := chip.pulls[c.offset] == "down"; down != (c.Pull == "") {
					t.Errorf("the pulls are %v", chip.pulls)
				}
				for range 2 {
					k.do(func() { k.drive(chip, c.offset, false) })
					b.after(oneTick, true, "")
					b.after(time.Second, true, "") // past a check of the pin
					k.do(func() { k.drive(chip, c.offset, true) })
					b.after(100*time.Millisecond, false, "")
				}
				k.do(func() { chip.gone = true }) // it stops the robot at once, and is named at the next check
				b.after(oneTick, true, "")
				b.after(2*time.Second, true, "no such device")
				k.do(func() { chip.gone = false })
				b.after(2*time.Second, false, "")

				b.supervisor.Stop(time.Second)
				_, err := k.board().Output(c.Pin, false)
				succeed(t, err)
			})
		}
	}
}

func TestAButtonThatMightNeverReadAsPressedHoldsTheRobot(t *testing.T) {
	const resistors = "fit 1 kΩ from the pin to ground, with at most 100 Ω in series"
	for _, c := range []struct{ board, pin, pull, problem string }{
		{"Jetson Nano", "GPIO216", "", resistors},
		{"Orin, JetPack 6", "PQ.05", "internal", resistors},
		{"Pi 4 without names", "GPIO17", "", "Linux before 5.5 cannot"},
		{"Pi 3 B+", "SCL1", "", "fixed pull-up"},
		{"Pi 4", "GPIO514", "external", "fixed pull-up"},
		{"Pi 5", "gpiochip4:3", "", "fixed pull-up"},
		{"Pi 5", "gpiochip10:2", "", ""},
		{"Jetson Nano", "GPIO2", "external", ""},
	} {
		t.Run(c.board+" "+c.pin, func(t *testing.T) {
			k := boards[c.board](t)
			for _, chip := range k.chips {
				for offset := range chip.names {
					chip.levels[offset] = true
				}
			}
			startButton(t, k, gpio.Config{Pin: c.pin, Pull: c.pull}).after(time.Second, c.problem != "", c.problem)
			if c.problem != "" && len(k.requests) > 0 {
				t.Error("the pin was taken all the same")
			}
		})
	}
}

func TestAnInputRemembersAnEdgeAndAFailedRead(t *testing.T) {
	onEachKernel(t, func(t *testing.T, k *fakeKernel, c *fakeChip) {
		pin, err := k.board().Pin("B")
		succeed(t, err)
		defer pin.Halt() //nolint:errcheck // it cannot fail
		succeed(t, pin.In(periph.PullNoChange, periph.FallingEdge))
		k.do(func() { k.drive(c, 1, true) })
		if pin.WaitForEdge(time.Millisecond) {
			t.Error("a rise was taken for a fall")
		}
		k.do(func() {
			for _, high := range []bool{false, true, false, true} {
				k.drive(c, 1, high)
			}
		})
		if !pin.WaitForEdge(-1) || pin.WaitForEdge(0) || pin.Read() != periph.High {
			t.Error("two falls should be told once, and leave the pin high")
		}

		k.do(func() { c.gone = true })
		failed := pin.Read()
		k.do(func() { c.gone = false })
		if failed == periph.High || pin.Read() == periph.High || pin.In(periph.PullNoChange, periph.FallingEdge) == nil {
			t.Error("a failed read should be low until In has told of it")
		}
		if err := pin.In(periph.PullNoChange, periph.FallingEdge); err != nil || pin.Read() != periph.High {
			t.Errorf("the pin did not come back (%v)", err)
		}
	})
}
