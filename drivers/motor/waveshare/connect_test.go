package waveshare

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/hil/physics"
	emulator "github.com/cognet-robot/cognet/internal/catalog/emulators/waveshare"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

func node(flow string) *yamlfile.Node {
	var root yamlfile.Node
	if flow != "" {
		_ = root.Set("value", flow)
	}
	return root.Get("value")
}

func TestAConfigIsAskedForJustWhatItLacks(t *testing.T) {
	for text, want := range map[string]string{
		"joints: {a: {id: 1}, b: {id: 2}}":                                                                               "",
		"joints: {a: {id: 1, mode: duty, full_speed: 31}}":                                                               "",
		"joints: {a: {id: 1, counts_per_turn: 16.43}}, settings: {chassis: 3}":                                           "",
		"joints: {a: {id: 1, mode: duty}}":                                                                               "set full_speed",
		"joints: {a: {id: 1, counts_per_turn: 660}}":                                                                     "centimetres, not its encoder's counts: use 25.13",
		"joints: {a: {id: 1}}, settings: {chassis: 3}":                                                                   "use 16.43",
		"joints: {a: {id: 1}}, settings: {chassis: 4}":                                                                   "settings.chassis",
		"joints: {a: {id: 1}, b: {id: 2, mode: duty, full_speed: 31}}":                                                   "give both the same",
		"joints: {a: {id: 1, mode: duty, full_speed: 31}}, settings: {chassis: 1}":                                       "remove this key",
		"joints: {a: {id: 1, mode: duty, full_speed: 9}, b: {id: 2, mode: duty, full_speed: 9, counts_per_turn: 25.13}}": "both sides or neither",
	} {
		var c protocol.Config
		if err := yamlfile.Decode(node("{protocol: waveshare, port: /dev/ttyAMA0, "+text+"}"), &c).Err(); err != nil {
			t.Fatal(err)
		}
		var problems []string
		c.Resolve([]protocol.Protocol{Protocol()}, func(key, problem string) { problems = append(problems, key+": "+problem) })
		if len(problems) != min(len(want), 1) || want != "" && !strings.Contains(problems[0], want) {
			t.Errorf("%s: got %q, want %q", text, problems, want)
		}
	}
}

// sentOnly checks the T of every line that the driver has sent.
func (r *rig) sentOnly(allowed ...float64) {
	r.t.Helper()
	for _, line := range strings.Fields(r.sent.String()) {
		if o := parseObject([]byte(line)); !slices.Contains(allowed, o.number("T")) {
			r.t.Fatalf("sent %s", line)
		}
	}
}

func TestAWholeSessionSavesNothingAndDropsNoArm(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.open().goesAhead(7.5)
		r.must(waveshare{}.Stop(r.link, protocol.Setup{}))
		r.isStopped()
		r.sentOnly(1, 11, 126, 130, 131, 136, 139, 142, 143, 301, 602)
		if harm := r.board.Counters(); harm != (emulator.Counters{}) {
			r.t.Fatalf("%+v", harm)
		}
	})
}

func TestAConfigForTheOtherFirmwareIsRefusedWithTheKitToUse(t *testing.T) {
	for has, kit := range map[emulator.Firmware]string{emulator.General: "wave-rover", emulator.ROS: "ugv-rover"} {
		r := newRig(t, emulator.Options{Firmware: has})
		r.setup = setups[1-has]
		wantError(t, r.tryOpen(), "--kind "+kit)
		r.sentOnly(1, 11, 130)
		r.isStopped()
		found, err := waveshare{}.Probe(r.link)
		if err != nil || len(found) != 2 || !strings.Contains(found[0].Model, kit) {
			t.Errorf("found %+v, %v", found, err)
		}
	}
}

func TestAnUnknownShapeIsStoppedAndRefusedByName(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.board.UnknownShape(true)
		r.tell(`{"T":11,"L":99,"R":99}` + "\n")
		wantError(r.t, r.tryOpen(), "Waveshare board has an unknown firmware", `"bat_mv":12000`)
		r.isStopped()
		r.sentOnly(1, 11, 130)
		if found, _ := (waveshare{}).Probe(r.link); len(found) == 0 || !strings.Contains(found[0].Model, "unknown firmware") {
			r.t.Errorf("found %+v", found)
		}
	})
}

func TestSomethingElseOnThePortIsQuotedAndAnEchoIsNot(t *testing.T) {
	wantError(t, waveshare{}.Stop(replying("raspberrypi login: \x1b\r\n"), protocol.Setup{}), "said raspberrypi login: ?")
	wantError(t, waveshare{}.Stop(replying(stopLines+askReport), protocol.Setup{}), "no reply from the Waveshare board")
}

func TestAWiFiPasswordInTheBootTextIsNotQuoted(t *testing.T) {
	for _, text := range []string{"SSID: UGV\r\nPassword: secret\r\n", "secret\r\n"} { // the port may be opened in mid-line
		w := &wire{link: replying(text)}
		_ = w.link.Send([]byte(askReport))
		if _, err := w.awaitReport(0); err == nil || strings.Contains(w.whyNoReport().Error(), "secret") {
			t.Errorf("got %v, %v", err, w.whyNoReport())
		}
	}
}

func TestAStopGetsPastALineThatACrashCutShort(t *testing.T) {
	r := newRig(t, emulator.Options{})
	r.tell(`{"T":11,"L":99,"R":99}` + "\n" + `{"T":11,"L":9`)
	r.tell(stopLines[:strings.Index(stopLines, "}")+2]) // already the first line of the first try
	r.isStopped()
}

func TestAStopCutsThePowerOfAWheelWhoseEncoderCountsBackwards(t *testing.T) {
	for driven := 400 * ms; driven < time.Second; driven += 60 * ms {
		r := newRig(t, emulator.Options{Firmware: emulator.ROS}).open()
		r.shafts[0].SetMechanics(physics.Mechanics{Inertia: 150 * ms})
		r.shafts[0].SetEncoder(physics.EncoderReversed)
		r.drive(ahead, driven)
		r.must(waveshare{}.Stop(r.link, protocol.Setup{}))
		if r.wait(3 * time.Second); r.shafts[0].State().Velocity != 0 {
			t.Errorf("after %v it runs on: %+v", driven, r.shafts[0].State())
		}
	}
}

func TestAStopThatABoardDoesNotHearIsNotConfirmed(t *testing.T) {
	rolling := strings.Replace(rosWithArm, `"L":0`, `"L":0.3`, 1) + "\r\n"
	if err := (waveshare{}).Stop(replying(rolling), protocol.Setup{}); !errors.Is(err, errStillTurning) {
		t.Fatal(err)
	}
}

func TestTheHeartbeatIsShortWhateverItWasSetToMeanwhile(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.open().tell(`{"T":136,"cmd":3000}` + "\n")
		r.drive(ahead, 20*ms)
		r.wait(300 * ms)
		r.isStopped()
	})
}

func TestARestartIsNoticedEvenIfTheHostSleptThroughIt(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.open().line.Reset()
		r.wait(6100 * ms)
		if err := r.controller.Read(r.readings[:]); !errors.Is(err, errRestarted) {
			r.t.Fatal(err)
		}
	})
}

func TestASavedChassisThatOurStopsMadeTheBootSkipIsRestored(t *testing.T) {
	for firmware, speed := range map[emulator.Firmware]float64{emulator.General: 7.5, emulator.ROS: 0.3 / 0.02615} {
		r := newRig(t, emulator.Options{Firmware: firmware, Chassis: 3, BootFile: []string{`{"T":143,"cmd":0}`, `{"T":900,"main":3,"module":2}`}})
		if firmware == emulator.ROS {
			r.setup = setupOf(protocol.Joint{Mode: protocol.Velocity, CountsPerTurn: 16.43}, "{chassis: 3}")
		}
		r.line.Reset()
		for r.tryOpen() != nil && r.clock.Now() < 10*time.Second {
			r.wait(50 * ms)
		}
		r.goesAhead(speed)
		if n := r.board.Counters().FlashWrites; n != 0 {
			t.Errorf("%d writes to flash", n)
		}
	}
}

func TestABoardThatIsSetUpAsAnotherChassisIsRefusedAndLeftSo(t *testing.T) {
	r := newRig(t, emulator.Options{Firmware: emulator.ROS, BootFile: []string{`{"T":900,"main":1,"module":0}`}})
	wantError(t, r.tryOpen(), "chassis 1 (RaspRover)", "settings: {chassis: 1}", `{"T":900,"main":2,"module":0}`)
	r.sentOnly(1, 11, 130, 602)
}
