package robot

import (
	"errors"
	"strings"
	"testing"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/i2c"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

const (
	withMotor  = "motors: {base: {protocol: roboclaw, port: none, joints: {wheel: {id: 1, counts_per_turn: 1440}}}}\n"
	withButton = "buttons: {red: {pin: GPIO17}}\n"
	withIMU    = "imus: {imu: {chip: mpu6050, bus: 9999}}\n"
	withDrive  = `motors: {base: {protocol: roboclaw, port: none, joints: {l: {id: 1, counts_per_turn: 1440}, r: {id: 2, counts_per_turn: 1440}}}}
drive: {left: l, right: r, wheel_radius: 0.03, track: 0.2}
`
)

// bareBoard has a stop button, and nothing on its buses.
type bareBoard struct {
	gpio.PinIn
	pressed bool
}

type bareBuses struct{ board *bareBoard }

func (*bareBoard) In(gpio.Pull, gpio.Edge) error { return nil }
func (b *bareBoard) Read() gpio.Level            { return gpio.Level(!b.pressed) }

func (bareBuses) I2C(string) (i2c.Bus, error)              { return nil, errors.ErrUnsupported }
func (bareBuses) Serial(string, int) (drivers.Port, error) { return nil, errors.ErrUnsupported }
func (b bareBuses) Pin(string) (gpio.PinIn, error)         { return b.board, nil }

func startBare(t *testing.T, config string) (*loopRig, *bareBoard) {
	board := &bareBoard{}
	return startLoopWith(t, config, Options{StateDir: t.TempDir(), Buses: bareBuses{board}}), board
}

func (r *loopRig) pause(system string, paused bool) {
	r.between(func(w *engine.World) error { return w.SetPaused(system, paused) })
	r.clock.Sleep(30 * ms)
}

func TestPausingAnySystemThatAStopReliesOnIsAStop(t *testing.T) {
	r, _ := startBare(t, withDrive+withButton+withIMU)
	for _, system := range strings.Fields(`drivers/watch imu/sense motor/sense gpio/sense estimate/attitude estimate/battery
		control/guard control/drive control/joints motor/act`) {
		r.pause(system, true)
		r.pause(system, false)
		r.wantStopFor(system + " was switched off")
	}
}

func TestAFailureOfMotorActIsAStop(t *testing.T) {
	r := startLoopWith(t, withMotor, Options{StateDir: t.TempDir(), Buses: bareBuses{}, BeforeRun: func(system string) {
		if system == "motor/act" {
			panic("injected")
		}
	}})
	r.wantStopFor("motor/act failed")
}

func TestRunningTheHoldOnRequestDoesNotUseUpItsStop(t *testing.T) {
	r := startLoop(t, t.TempDir(), false)
	r.between(func(w *engine.World) error {
		return errors.Join(r.loop.setTicking(false, 0), w.Force("robot/hold", nil))
	})
	r.clock.Sleep(30 * ms)
	r.between(func(*engine.World) error { return r.loop.setTicking(true, 0) })
	r.clock.Sleep(30 * ms)
	r.wantStopFor("coordinator was stopped")
}

func TestAGapThatStopsTheMotorsIsAStopWhateverTheTickWasChangedTo(t *testing.T) {
	r, _ := startBare(t, withMotor)
	r.between(func(*engine.World) error { return r.loop.setTicking(true, 100*ms) })
	r.clock.Sleep(300 * ms)
	r.delay = 110 * ms // the next tick comes 200 ms after this one
	r.clock.Sleep(400 * ms)
	r.wantStopFor("held up")
}

func TestAButtonPressedWhileTheGuardIsPausedLatches(t *testing.T) {
	r, board := startBare(t, withButton)
	r.pause("control/guard", true)
	for _, board.pressed = range []bool{true, false} {
		r.clock.Sleep(100 * ms)
	}
	r.pause("control/guard", false)
	if got := r.lastStatus(); !got.Latched || !strings.Contains(got.Reason, "button") {
		t.Fatalf("got %+v", got)
	}
	if r.setStop(`{"engaged":false}`); r.lastStatus().Stopped {
		t.Errorf("after a release: %+v", r.lastStatus())
	}
}

type (
	Pilot   struct{ Goal engine.Writes[joint.Goal] }
	Gamepad struct{ Teleop engine.Writes[drive.Teleop] }
)

func (Pilot) Run(engine.Tick) error   { return nil }
func (Gamepad) Run(engine.Tick) error { return nil }

func (Pilot) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (Gamepad) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Sensor}
}

func TestASystemThatWritesAPersonsCommandsIsWarnedOf(t *testing.T) {
	config, err := Parse("r.yaml", []byte(withMotor), Extensions{Systems: []engine.System{Pilot{}, Gamepad{}}}, "motors.base.joints.wheel.mode=passive")
	if err != nil {
		t.Fatal(err)
	}
	r, _ := New(config, Options{})
	if got := r.Warnings(); len(got) != 1 || !strings.Contains(got[0], "robot/pilot writes joint/goal") || !strings.HasSuffix(got[0], "write joint/auto") {
		t.Errorf("got %q", got)
	}
}
