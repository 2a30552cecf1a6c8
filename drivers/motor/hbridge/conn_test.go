package hbridge

import (
	"errors"
	"strings"
	"testing"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/hil/emulate"
	emulator "github.com/cognet-robot/cognet/internal/catalog/emulators/hbridge"
)

// takePins has another program hold the pins at the levels that they have.
func (b *bench) takePins(pins ...string) {
	for _, pin := range pins {
		_, err := b.board.Output(pin, b.levels[pin] == 1)
		b.must(err)
	}
}

func TestAStopNeedsNoPin(t *testing.T) {
	for model := range bridges {
		for _, duty := range []float64{0.7, -0.7} {
			b := newBench(t, model).leaveRunning(oneMotor(model), duty)
			b.takePins("GPIO5", "GPIO6", "GPIO22")
			b.must(b.stop(oneMotor(model)))
			b.wantPower(0)
		}
	}
}

func TestOpeningStopsTheMotorEvenIfItThenFails(t *testing.T) {
	for _, pin := range []string{"GPIO6", "GPIO22"} {
		b := newBench(t, "tb6612").leaveRunning(oneMotor("tb6612"), 1)
		b.takePins(pin)
		wantText(t, b.tryOpen(oneMotor("tb6612")), pin+" is busy")
		b.wantPower(0)
	}
}

func TestAnEnableInputThatIsJumperedHighStillStops(t *testing.T) {
	b := newBench(t, "l298n")
	b.board.PWMChips["0"][0] = b.board.PWMChips["0"][3] // which leads nowhere
	b.bridge.Pin(emulator.Enable)(0, true)
	b.open(oneMotor("l298n")).write(0.1).wantPower(1)
	b.write(0).wantPower(0)
	b.must(b.write(-0.1).conn.Close())
	b.must(b.stop(oneMotor("l298n")))
	b.wantPower(0)
}

func TestAStopGoesOnPastMistakesAndSaysWhatItCannotConfirm(t *testing.T) {
	for _, c := range []struct{ sound, wrong, unconfirmed string }{
		{"bridge: l298n", "bridge: l289n, frequency: 0", ""},
		{"settings", "setings", ""},
		{"wiring", "wirring", ""},
		{"[GPIO5, GPIO6]", "{}", ""},
		{"full_speed: 16", "mode: velocity", ""},
		{"{1: {", "{left: {", "settings.wiring.1.pwm"},
		{"id: 1", "id: 2", "settings.wiring.2.pwm"},
		{"id: 1", "id: 99", "has no id"},
		{"pwm: 0", "pwm: GPIO12", "cannot be read"}, // its direction pins stop it
	} {
		b := newBench(t, "l298n").leaveRunning(oneMotor("l298n"), 1)
		err := b.stop(strings.Replace(oneMotor("l298n"), c.sound, c.wrong, 1))
		if b.wantPower(0); c.unconfirmed == "" {
			b.must(err)
		} else {
			wantText(t, err, c.unconfirmed)
		}
	}
}

func TestAStopTakesNoUnreadableChannelForChannelZero(t *testing.T) {
	b := newBench(t, "mdd10").leaveRunning(oneMotor("mdd10"), 1)
	wantText(t, b.stop(section("bridge: mdd10, wiring: {1: {pwm: one, direction: GPIO20}}", "a: {id: 1}")), "cannot be read")
	b.wantPower(1)
}

func TestAStopGoesOnPastAMissingChip(t *testing.T) {
	b := newBench(t, "mdd10").leaveRunning(oneMotor("mdd10"), 1)
	err := b.stop(section(`bridge: mdd10, wiring: {1: {pwm: "gone:0", direction: GPIO20}, 2: {pwm: 0, direction: GPIO5}}`, "a: {id: 1}, b: {id: 2}"))
	b.wantPower(0)
	if about, ok := errors.AsType[interface {
		error
		Joints() []string
	}](err); !ok || strings.Join(about.Joints(), " ") != "a" {
		t.Errorf("got %v", err)
	}
}

// noChip is a board on which no channel can be claimed.
type noChip struct{ drivers.Buses }

func (noChip) Reserve([]drivers.Claim) (func(), error) {
	return nil, errors.New("there is no PWM chip")
}

func TestAStopGivesEachCauseOnceWithItsSection(t *testing.T) {
	env := newBench(t, "mdd10").env()
	env.Buses = noChip{env.Buses}
	c, _ := decodeSection(section("bridge: mdd10, wiring: {1: {pwm: 0, direction: GPIO20}, 2: {pwm: 1, direction: GPIO5}}", "a: {id: 1}, b: {id: 2}, c: {id: 99}"))
	const want = "motors.base: there is no PWM chip\nmotors.base: c has no id that gpio can use: give it one from 1 to 8"
	if err := (motor.Drivers{Driver()}).Stop(env, "base", c); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestAWiringWhereZeroIsFullSpeedIsStoppedOnlyWithItsPin(t *testing.T) {
	refused := section("bridge: drv8833, wiring: {1: {pwm: 0, direction: GPIO6}}", "a: {id: 1}")
	b := newBench(t, "drv8833")
	pin, err := b.board.Output("GPIO6", true)
	b.must(err)
	b.wantPower(-1)
	wantText(t, b.stop(refused), "GPIO6 is busy")
	b.must(pin.Close())
	wantText(t, b.stop(refused), "all of its PWM channels")
	b.wantPower(0)
}

// jetson is a board that cannot set a pin's pull.
type jetson struct{ emulate.Board }

func (j jetson) Edges(pull gpio.Pull, pins ...string) (drivers.Edges, error) {
	if pull != gpio.PullNoChange {
		return nil, errors.ErrUnsupported
	}
	return j.Board.Edges(pull, pins...)
}

func TestAnEncoderNeedsNoPullAndClosingFreesEveryPin(t *testing.T) {
	b := newBench(t, "l298n")
	c, _ := decodeSection(withEncoder(48))
	for range 2 {
		conn, err := Driver().Connect(drivers.Env{Clock: b.clock, Buses: jetson{b.board}}, c)
		b.must(err)
		_, err = conn.Open(protocol.SetupOf(c))
		b.must(errors.Join(err, conn.Close()))
	}
}
