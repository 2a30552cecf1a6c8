package gpio_test

import (
	"cmp"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	periph "periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/gpio"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/safety"
)

const tick = 10 * time.Millisecond

// rig is one button on a virtual clock. It is also the board that the pin is on.
type rig struct {
	drivers.Buses
	pin        *emulate.Pin
	clock      *clock.Virtual
	world      *engine.World
	opensIn    time.Duration
	missing    bool
	readBlocks bool
	noEdges    bool // the pin cannot report them
	fell       bool // the kernel has queued an edge
	other      periph.PinIn
}

type slowPin struct {
	periph.PinIn
	rig *rig
}

func (p slowPin) Read() periph.Level {
	for p.rig.readBlocks {
		p.rig.clock.Sleep(tick)
	}
	return p.PinIn.Read()
}

func (p slowPin) In(pull periph.Pull, edge periph.Edge) error {
	if p.rig.noEdges && edge != periph.NoEdge {
		return errors.New("no such device or address")
	}
	return p.PinIn.In(pull, edge)
}

func (p slowPin) WaitForEdge(time.Duration) (fell bool) {
	fell, p.rig.fell = p.rig.fell, false
	return fell
}

func (r *rig) Pin(string) (periph.PinIn, error) {
	if r.clock.Sleep(r.opensIn); r.missing {
		return nil, errors.New("no such pin")
	}
	return cmp.Or[periph.PinIn](r.other, slowPin{r.pin, r}), nil
}

func start(t *testing.T) *rig {
	r := &rig{pin: emulate.NewPin("GPIO17"), clock: clock.NewVirtual()}
	t.Cleanup(r.clock.Close)
	supervisor := drivers.NewSupervisor(r.clock, slog.New(slog.DiscardHandler))
	sense, err := gpio.New(drivers.Env{Clock: r.clock, Buses: r}, supervisor, map[string]gpio.Config{"stop": {Pin: "GPIO17"}})
	if err != nil {
		t.Fatal(err)
	}
	if r.world, err = engine.New(engine.Options{}, sense, drivers.Watch{Supervisor: supervisor}); err != nil {
		t.Fatal(err)
	}
	supervisor.Start()
	return r
}

// run gives a letter a tick: P for pressed, r for released, and - for no value.
func (r *rig) run(ticks int) (seen string) {
	for range ticks {
		r.clock.Sleep(tick)
		r.world.Step(r.clock.Now())
		switch button, ok := engine.Get[safety.Button](r.world, "stop"); {
		case !ok:
			seen += "-"
		case button.Pressed:
			seen += "P"
		default:
			seen += "r"
		}
	}
	return seen
}

func TestAPressACutWireAndAFailedPinAllReadAsPressed(t *testing.T) {
	for name, c := range map[string]struct {
		set    func(*emulate.Pin, bool)
		health device.State
	}{"press": {(*emulate.Pin).Press, device.OK}, "cut": {(*emulate.Pin).Cut, device.OK}, "fail": {(*emulate.Pin).Fail, device.Lost}} {
		r := start(t)
		if got := r.run(3); got != "rrr" {
			t.Errorf("%s: at first %s", name, got)
		}
		c.set(r.pin, true)
		got := r.run(200)
		if health, _ := engine.Get[device.Health](r.world, "stop"); strings.Trim(got, "P") != "" || health.State != c.health {
			t.Errorf("%s: %s, and %v", name, got, health)
		}
		c.set(r.pin, false)
		if got := r.run(200); !strings.HasSuffix(got, "rrr") {
			t.Errorf("%s: afterwards %s", name, got)
		}
	}
}

func TestAPressBetweenTwoTicksIsSeen(t *testing.T) {
	r := start(t)
	r.run(1)
	r.pin.Press(true)
	r.clock.Sleep(tick)
	r.pin.Press(false)
	r.clock.Sleep(time.Second)
	if got := r.run(3); got != "Prr" {
		t.Error(got)
	}
}

func TestABouncingContactStaysPressed(t *testing.T) {
	r := start(t)
	var got string
	for range 3 {
		r.pin.Press(true)
		got += r.run(1)
		r.pin.Press(false)
		got += r.run(3)
	}
	if got += r.run(3); got != strings.Repeat("P", 13)+"rr" {
		t.Error(got)
	}
}

func TestAReadThatBlocksBecomesAPress(t *testing.T) {
	r := start(t)
	r.run(1)
	r.readBlocks = true
	if got := r.run(51); !strings.HasSuffix(got, "PP") {
		t.Error(got)
	}
}

func TestStartingUpIsNoPressButFailingToIs(t *testing.T) {
	for want, board := range map[string]func(*rig){
		"--rr":                         func(r *rig) { r.opensIn = 25 * time.Millisecond },
		"PPPP":                         func(r *rig) { r.missing = true },
		"PPP":                          func(r *rig) { r.pin.Cut(true) },
		strings.Repeat("-", 99) + "PP": func(r *rig) { r.opensIn = time.Hour },
	} {
		r := start(t)
		board(r)
		if got := r.run(len(want)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAButtonNeedsAPin(t *testing.T) {
	_, err := gpio.New(drivers.Env{}, nil, map[string]gpio.Config{"stop": {}})
	if err == nil || !strings.Contains(err.Error(), "buttons.stop.pin") {
		t.Errorf("got %v", err)
	}
}

func TestAPressWhileTheReaderIsHeldUpIsSeenAndNoiseIsNot(t *testing.T) {
	r := start(t)
	r.run(1)
	r.fell = true
	if got := r.run(10); strings.Contains(got, "P") {
		t.Errorf("noise gave %s", got)
	}
	for _, pressed := range []bool{false, true} {
		r.readBlocks = true
		r.run(10)
		r.fell, r.readBlocks = pressed, false
		if got := r.run(10); strings.Contains(got, "P") != pressed {
			t.Errorf("pressed meanwhile is %v: %s", pressed, got)
		}
	}
}

// barePin has only the two methods that a button needs.
type barePin struct {
	periph.PinIn
	pin *emulate.Pin
}

func (p barePin) In(pull periph.Pull, edge periph.Edge) error { return p.pin.In(pull, edge) }
func (p barePin) Read() periph.Level                          { return p.pin.Read() }

func TestAPinWithoutEdgesStillServes(t *testing.T) {
	for _, change := range []func(*rig){func(r *rig) { r.noEdges = true }, func(r *rig) { r.other = barePin{pin: r.pin} }} {
		r := start(t)
		change(r)
		got := r.run(2)
		r.pin.Press(true)
		if got += r.run(2); got != "rrPP" {
			t.Error(got)
		}
	}
}

func TestAButtonOnAPinWithAFixedPullUpIsRefused(t *testing.T) {
	for _, pull := range []string{"", "internal", "external"} {
		var problems []string
		config := gpio.Config{Pin: "P1_3", Pull: pull}
		config.Check(func(key, problem string) { problems = append(problems, key+": "+problem) })
		if len(problems) != 1 || !strings.HasPrefix(problems[0], "pin: P1_3 has a fixed pull-up") {
			t.Errorf("with the pull %q: %q", pull, problems)
		}
	}
}
