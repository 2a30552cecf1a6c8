package wiretest_test

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/robot/replaytest"
	"github.com/cognet-robot/cognet/robot/wiretest"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

func positions(states []joint.State) (all []float64) {
	for _, s := range states {
		all = append(all, s.Position)
	}
	return slices.Compact(all)
}

func TestAMotorControllerFailsAgainAsItDid(t *testing.T) {
	l := simulate(t, virtualClock(t), "rover", "buttons.estop.pin=GPIO17")
	l.wait(500*time.Millisecond).drive(time.Second).fault("silence", "base", 0, 400*time.Millisecond).wait(time.Second)
	l.fault("unplug", "base", 0, 200*time.Millisecond).wait(time.Second).fault("press", "estop", 0, 100*time.Millisecond)
	file := l.file()
	replaytest.Identical(t, file, robot.ReplayOptions{})

	base := wiretest.Play(t, file, "base", wiretest.Options{})
	if wantAsCaptured(t, base); states(base.Health) != "[starting ok degraded lost ok lost ok]" {
		t.Errorf("got %v", base.Health)
	}
	got, want := positions(wiretest.Values[joint.State](base, "left")), positions(recorded[joint.State](t, file, "joint/state", "left"))
	if len(want) < 40 || !slices.Equal(got, want) {
		t.Errorf("the wheel was at\n%v, and in the recording at\n%v", got, want)
	}

	button := wiretest.Values[safety.Button](wiretest.Play(t, file, "estop", wiretest.Options{}), "estop")
	if changes := slices.Compact(button); !slices.Equal(changes, []safety.Button{{}, {Pressed: true}}) {
		t.Errorf("the button was %v", changes)
	}
}

func TestAnArmIsSentTheCapturedGoals(t *testing.T) {
	l := simulate(t, virtualClock(t), "arm").wait(time.Second)
	l.must(l.Set("elbow_flex", "joint/goal", []byte(`{"position": 0.5}`)))
	result := wiretest.Play(t, l.wait(time.Second).file(), "servos", wiretest.Options{})
	wantAsCaptured(t, result)
	if at := positions(wiretest.Values[joint.State](result, "elbow_flex")); math.Abs(at[len(at)-1]-0.5) > 0.05 {
		t.Errorf("the elbow was at %v", at)
	}
}

// Every pin of a pulledUpBoard is a Raspberry Pi's GPIO2.
type (
	pulledUpBoard struct{ emulate.Board }
	pulledUpPin   struct{ *emulate.Pin }
)

func (pulledUpBoard) Pin(name string) (gpio.PinIn, error) {
	return pulledUpPin{emulate.NewPin(name)}, nil
}
func (pulledUpPin) Number() int     { return 2 }
func (pulledUpPin) Pull() gpio.Pull { return gpio.PullUp }

func TestAButtonIsRefusedAgainForWhatItsPinSaidOfItself(t *testing.T) {
	l := build(t, virtualClock(t), pulledUpBoard{}, robot.Extensions{}, "version: 1\nbuttons: {estop: {pin: 'gpiochip0:2'}}")
	result := wiretest.Play(t, l.wait(100*time.Millisecond).file(), "estop", wiretest.Options{})
	if wantAsCaptured(t, result); states(result.Health) != "[starting lost]" || !strings.Contains(result.Health[1].Error, "fixed pull-up") {
		t.Errorf("got %v", result.Health)
	}
}

func TestADeviceThatNeverComesUp(t *testing.T) {
	l := simulate(t, virtualClock(t), "rover").fault("unplug", "imu", 0, 0).fault("silence", "base", 0, 0)
	file := l.wait(2 * time.Second).file()
	for key, want := range map[string]string{"imu": "nothing answers at 0x68", "base": "no reply"} {
		result := wiretest.Play(t, file, key, wiretest.Options{})
		if wantAsCaptured(t, result); states(result.Health) != "[starting lost]" || !strings.Contains(result.Health[1].Error, want) {
			t.Errorf("%s: got %v, want %q", key, result.Health, want)
		}
	}
}

func TestALaterFilePlaysAlone(t *testing.T) {
	l := simulate(t, virtualClock(t), "rover", "record.file_age=1s").wait(500 * time.Millisecond).drive(2 * time.Second)
	files := l.fault("unplug", "base", 0, 0).fault("freeze", "imu", 0, 0).wait(1500 * time.Millisecond).files()
	if len(files) != 4 {
		t.Fatalf("the run left %v", files)
	}
	for i, want := range []string{"[starting ok]", "[starting ok]", "[starting ok lost]", "[starting lost]"} {
		replaytest.Identical(t, files[i], robot.ReplayOptions{})
		result := wiretest.Play(t, files[i], "base", wiretest.Options{})
		if states(result.Health) != want || states(result.Captured) != want || result.Unasked != nil {
			t.Errorf("file %d: %v, where the capture has %v; unasked: %q", i, result.Health, result.Captured, result.Unasked)
		}
	}
	if result := wiretest.Play(t, files[1], "imu", wiretest.Options{}); states(result.Health) != "[starting ok]" {
		t.Errorf("the IMU was %v", result.Health)
	}
}

func TestACutFilePlaysUpToTheCut(t *testing.T) {
	file := simulate(t, virtualClock(t), "rover").wait(500 * time.Millisecond).drive(2 * time.Second).file()
	data, err := os.ReadFile(file)
	if err != nil || os.WriteFile(file, data[:len(data)*2/3], 0o600) != nil {
		t.Fatal("cannot cut", file, err)
	}
	result := wiretest.Play(t, file, "base", wiretest.Options{})
	if wantAsCaptured(t, result); len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "cut short") {
		t.Errorf("the notes are %q", result.Notes)
	}
}
