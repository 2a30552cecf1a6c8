package gamepad

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/board/evdev"
	emulated "github.com/cognet-robot/cognet/internal/catalog/emulators/gamepad"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
)

var heldButNotDriving = input.Pad{Live: true, Forward: 1, DeadMan: true}

func TestEveryLayoutDrivesAndStopsWithoutSettings(t *testing.T) {
	for _, model := range emulated.Models {
		for _, eventSize := range []int{16, 24} {
			b := newBench(t, model, eventSize, "").open().drive()
			b.Push(emulated.LeftX, -1)
			b.Push(model.RightX, 1)
			b.want(pollEvery, input.Pad{Live: true, Forward: 1, Turn: -1, Sideways: 1, DeadMan: true, Driving: true}, "")
			for i, button := range model.Face {
				b.Press(button, true)
				b.Press(button, false)
				if got, _ := b.run(pollEvery); got.Driving || b.stops != i+1 {
					t.Errorf("%s: after a tap of %#x there are %d stops, and %+v", model.Name, button, b.stops, got)
				}
			}
		}
	}
}

func TestWhatIsHeldWhenThePadConnectsDoesNotDrive(t *testing.T) {
	for _, model := range emulated.Models {
		for _, reported := range []bool{false, true} {
			b := newBench(t, model, 24, "")
			b.OutOfRange(!reported) // so that the first look finds every button up, and every axis at 0
			b.Press(model.LeftBumper, true)
			b.Push(emulated.LeftY, 1)
			b.open().run(3 * pollEvery)
			b.OutOfRange(false)
			b.want(time.Second, heldButNotDriving, "ABS_Y is off centre")
		}
	}
}

func TestAStopButtonThatIsHeldAtTheOpeningStops(t *testing.T) {
	b := newBench(t, f710, 24, "")
	b.Press(btnEast, true)
	if b.open().want(time.Second, input.Pad{Live: true, Stop: true}, ""); b.stops != 1 {
		t.Errorf("there were %d stops", b.stops)
	}
}

func TestAHeartbeatVouchesForAHeldStickUntilItCeases(t *testing.T) {
	b := newBench(t, dualSense, 24, "").open().drive()
	driving := b.device.told
	b.want(time.Minute, driving, "").OutOfRange(true)
	b.want(200*time.Millisecond, driving, "").want(pollEvery, input.Pad{}, "bring it into range")
	b.OutOfRange(false)
	b.Press(btnEast, true) // in its very first report
	b.Press(btnEast, false)
	if b.want(time.Second, heldButNotDriving, "press the dead-man again"); b.stops != 1 {
		t.Errorf("there were %d stops", b.stops)
	}
}

func TestOldHeartbeatsDoNotVouchForAPadAfterAFreeze(t *testing.T) {
	b := newBench(t, dualSense, 24, "").open().drive()
	b.now += 50 * time.Millisecond
	b.OutOfRange(true)
	b.now += 5 * time.Second
	if got, _ := b.run(pollEvery); got.Driving {
		t.Errorf("got %+v", got)
	}
}

func TestAMotionNodeThatComesLateIsUsed(t *testing.T) {
	b := newBench(t, dualSense, 24, "")
	b.listed = func(devices []evdev.Device) []evdev.Device { return devices[1:] }
	b.open().listed = nil
	b.run(time.Second)
	b.drive().OutOfRange(true)
	b.want(210*time.Millisecond, input.Pad{}, "bring it into range")
}

func TestAMotionNodeWithoutStampsOrOfAnotherPadIsNoHeartbeat(t *testing.T) {
	for _, change := range []func(*evdev.Device){
		func(d *evdev.Device) { d.Misc = nil },
		func(d *evdev.Device) { d.Serial = "02:00:00:00:00:02" },
		func(d *evdev.Device) { d.Keys, d.Name = []uint16{btnSouth}, "with a button, and still no pad" },
	} {
		b := newBench(t, dualSense, 24, "")
		b.listed = func(devices []evdev.Device) []evdev.Device {
			change(&devices[0])
			return devices
		}
		b.open().drive().want(2100*time.Millisecond, input.Pad{}, "max_silence")
	}
}

func TestAPadWithoutAHeartbeatDrivesOnlyWhileSomethingChanges(t *testing.T) {
	b := newBench(t, xbox, 24, "").open()
	b.want(time.Minute, input.Pad{Live: true}, "").drive()
	driving := b.device.told
	for i := range 5 {
		b.want(1900*time.Millisecond, driving, "").Push(emulated.LeftX, 0.01*float64(i+1))
	}
	b.want(2010*time.Millisecond, driving, "").want(pollEvery, input.Pad{}, "max_silence")
	b.Push(emulated.LeftX, 0)
	b.want(pollEvery, heldButNotDriving, "press the dead-man again")

	newBench(t, f710, 24, "max_silence: 0s").open().drive().want(time.Minute, driving, "")
	newBench(t, f710, 24, "max_silence: 100ms").open().drive().want(110*time.Millisecond, input.Pad{}, "for 100ms")
}

func TestAfterDroppedEventsTheKernelIsAskedAgain(t *testing.T) {
	flood := func(b *bench) {
		for i := range 200 {
			b.Push(b.model.RightX, float64(i%2)/100)
		}
	}
	b := newBench(t, f710, 24, "").open().drive()
	b.Press(btnLeftBump, false)
	flood(b)
	b.want(pollEvery, input.Pad{Live: true, Forward: 1}, "")

	b = newBench(t, f710, 24, "").open().drive()
	flood(b) // a stop may have been among them
	b.want(pollEvery, heldButNotDriving, "press the dead-man again")
	flood(b)
	b.Press(btnEast, true)
	b.Press(btnEast, false)
	if b.run(pollEvery); b.stops != 1 {
		t.Errorf("a tap after the gap gave %d stops", b.stops)
	}
}

func TestARestingTriggerThatIsTakenForAStickNeverDrives(t *testing.T) {
	b := newBench(t, genericSony, 24, "sideways: ABS_RX").open()
	b.run(time.Second)
	b.Press(genericSony.LeftBumper, true)
	b.want(time.Second, input.Pad{Live: true, Sideways: 1, DeadMan: true}, "ABS_RX is off centre")
}

func TestAnUnpluggedPadIsLetGoAndFoundAgain(t *testing.T) {
	b := newBench(t, f710, 24, "").open().drive()
	b.Unplug(true)
	if _, trouble := b.run(pollEvery); !strings.Contains(trouble, "no such device") || b.device.Close() != nil || b.device.told != (input.Pad{}) {
		t.Fatalf("got %+v and %q", b.device.told, trouble)
	}
	b.Unplug(false)
	b.open().want(time.Second, heldButNotDriving, "press the dead-man again")
}

func TestNamedButtonsAndAxesTakeThePlaceOfTheUsualOnes(t *testing.T) {
	b := newBench(t, f710, 24, "dead_man: btn_south, stop: BTN_START, turn: ABS_RX").open()
	b.run(time.Second)
	b.Press(btnSouth, true)
	b.Press(btnEast, true)
	b.Push(absRX, 1)
	b.want(pollEvery, input.Pad{Live: true, Turn: 1, DeadMan: true, Driving: true}, "").Press(0x13b, true)
	if got, _ := b.run(pollEvery); !got.Stop {
		t.Errorf("got %+v", got)
	}
}

func TestAPadThatCannotBeUsedIsRefusedWithTheFix(t *testing.T) {
	twice := func(d []evdev.Device) []evdev.Device { return slices.Concat(d, d) }
	for want, c := range map[string]struct {
		yaml      string
		listed    func([]evdev.Device) []evdev.Device
		forbidden string
	}{
		`called "xbox" is connected, only "DualSense Wireless Controller" 02:00`: {yaml: "name: xbox"},
		"several gamepads":                     {listed: twice},
		"no gamepad is connected":              {listed: func(d []evdev.Device) []evdev.Device { return d[:1] }},
		"no BTN_C: set dead_man to one of BTN": {yaml: "dead_man: BTN_C, name: '02:00:00:00:00:01'"},
		"lacks a stop button":                  {yaml: "stop: [BTN_EAST, BTN_Z], name: dualsense"},
		"BTN_TL is the dead-man":               {yaml: "stop: BTN_TL"},
		"permission denied":                    {forbidden: "/dev/input/event1"}, // it does not drive without its heartbeat
	} {
		b := newBench(t, dualSense, 24, c.yaml)
		b.listed, b.forbidden = c.listed, c.forbidden
		if err := b.device.Open(); err == nil || !strings.Contains(err.Error(), want) || b.device.Close() != nil {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := newBench(t, xbox, 24, "turn: ABS_RX").device.Open(); err == nil || !strings.Contains(err.Error(), "set turn to one of ABS_X, ABS_Y, ABS_Z, ABS_RZ") {
		t.Errorf("got %v", err)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for yaml, want := range map[string]string{
		"max_speed: -1": "max_speed", "max_turn: 90": "rad/s", "dead_zone: 0": "dead_zone", "max_silence: 1h": "100ms to 20s",
		"dead_man: BTN_TLL": `did you mean "BTN_TL`, "stop: ['']": "stop", "forward: none": "ABS_RZ",
		"turn: abs_y": "used for forward", "dead_man: BTN_TR, stop: BTN_TR": "used for dead_man",
		"stop: BTN_A": "for BTN_SOUTH",
	} {
		if _, err := decode(yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", yaml, err, want)
		}
	}
}

func TestAPadThatIsNotDrivingAllocatesNothing(t *testing.T) {
	b := newBench(t, dualSense, 24, "").open()
	b.run(time.Second)
	position := 0.5
	if n := alloctest.Count(50, func() {
		position = -position
		b.Push(emulated.LeftY, position)
		b.run(pollEvery)
	}); n != 0 {
		t.Errorf("%d allocations", n)
	}
}
