package motor

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

func TestABoardThatResetsOnOpeningIsWaitedFor(t *testing.T) {
	r := newRig(t, pair("arduino", Velocity)).start()
	r.run(1500 * ms)
	r.await(device.Starting, "", 0)
	r.await(device.OK, "", 300*ms)
	r.neverLost()
}

func megaRig(t *testing.T) *rig {
	r := newRig(t, pair("arduino", Velocity))
	r.device.(*emulate.Arduino).Mega = true
	return r
}

func TestAMegaConnectsAndComesBackAfterAReset(t *testing.T) {
	r := megaRig(t).ready().move()
	r.neverLost()
	r.line.Reset()
	r.await(device.Lost, "", 400*ms)
	r.await(device.OK, "", 6*time.Second)
}

func TestAMegaIsFoundByAProbeAndConfirmsAStop(t *testing.T) {
	for _, baud := range []int{57600, 115200} {
		r := megaRig(t)
		r.line.SetBaud(baud)
		if found, err := Probe(r.env, "port", Protocols(), nil); err != nil || len(found) != 2 || found[0].Baud != baud {
			t.Errorf("at %d baud: found %v, %v", baud, found, err)
		}
	}
	r := megaRig(t)
	if err := Stop(r.env, "bus", r.config); err != nil || r.clock.Now() > 5*time.Second {
		t.Errorf("after %v: %v", r.clock.Now(), err)
	}
}

// wired is a board, such as one on a UART, that opening its port does not reset.
type wired struct {
	emulate.SerialDevice
	change func(request []byte) []byte
}

func (w wired) Receive(now time.Duration, request []byte) []byte {
	return w.SerialDevice.Receive(now, w.change(request))
}

func TestTheSilenceForAMegaDelaysNoStopOfABoardThatIsNotReset(t *testing.T) {
	for deafFor := time.Duration(0); deafFor < 2*time.Second; deafFor += 150 * ms {
		r := newRig(t, pair("arduino", Velocity))
		r.device.Receive(0, []byte("m 20 20\r"))
		r.line = emulate.NewLine(r.clock, wired{r.device, func(request []byte) []byte {
			if r.clock.Now() < deafFor {
				return nil
			}
			return request
		}}, 1)
		r.start().run(deafFor)
		r.stops(200 * ms)
	}
}

func TestAPortThatVanishesBeforeItIsReopenedIsLostAndComesBack(t *testing.T) {
	r := megaRig(t).start()
	r.within(3*time.Second, "the port is closed", func() bool {
		port, err := r.line.Open(57600)
		return err == nil && port.Close() == nil && r.clock.Now() > time.Second
	})
	r.line.Unplug()
	r.await(device.Lost, "unplugged", 200*ms)
	_ = r.line.Replug()
	r.await(device.OK, "", 6*time.Second)
}

func TestASketchAtAnUnusualBaudRateConnects(t *testing.T) {
	c := pair("arduino", Velocity)
	c.Baud = 76800
	r := newRig(t, c)
	r.line = emulate.NewLine(r.clock, otherBaud{r.device}, 1)
	r.ready()
}

type otherBaud struct{ emulate.SerialDevice }

func (o otherBaud) Receive(now time.Duration, request []byte) []byte {
	return bytes.ReplaceAll(o.SerialDevice.Receive(now, request), []byte("57600"), []byte("76800"))
}

func withSettings(t *testing.T, c Config, settings string) Config {
	root := &yamlfile.Node{}
	if err := root.Set("settings", settings).Err(); err != nil {
		t.Fatal(err)
	}
	c.Settings = root.Get("settings")
	return c
}

func TestGainsAreSentOnEveryConnectionAndOnlyIfGiven(t *testing.T) {
	sent := func(r *rig) (gains []string) {
		for _, request := range r.written {
			if request[0] == 'u' {
				gains = append(gains, string(request))
			}
		}
		return gains
	}
	if gains := sent(running(t, pair("arduino", Velocity))); gains != nil {
		t.Errorf("unasked, sent %q", gains)
	}
	r := running(t, withSettings(t, pair("arduino", Velocity), "{gains: {kp: 30, ko: 60}}"))
	r.line.Reset()
	r.await(device.Lost, "", 400*ms)
	r.await(device.OK, "", 5*time.Second)
	if gains := sent(r); !slices.Equal(gains, []string{"u 30:12:0:60\r", "u 30:12:0:60\r"}) {
		t.Errorf("sent %q", gains)
	}
}

func TestGainsThatTheSketchCannotTakeAreRefused(t *testing.T) {
	for settings, want := range map[string]string{
		"{gains: {ko: 0}}":    "settings.gains.ko",
		"{gains: {kp: 1000}}": "settings.gains.kp",
		"{gains: {ki: -1}}":   "settings.gains.ki",
		"{gains: {kd: 1.5}}":  "settings.gains.kd",
		"{gain: {kp: 10}}":    "gains",
	} {
		_, _, err := Drivers{Serial(Protocols()[3])}.prepare("bus", withSettings(t, pair("arduino", Velocity), settings))
		wantError(t, err, want)
	}
}

// garbling is a board that hears one "e" as "u" when it is told to.
type garbling struct {
	*emulate.Arduino
	next *bool
}

func (g garbling) Receive(now time.Duration, request []byte) []byte {
	if *g.next && request[0] == 'e' {
		*g.next, request = false, []byte("u\r")
	}
	return g.Arduino.Receive(now, request)
}

func TestGainsThatNoiseHasWipedAreBroughtBack(t *testing.T) {
	for _, resets := range []bool{true, false} {
		r, garble := newRig(t, pair("arduino", Velocity)), false
		var board emulate.SerialDevice = garbling{r.device.(*emulate.Arduino), &garble}
		if !resets {
			board = wired{board, bytes.Clone}
		}
		r.line = emulate.NewLine(r.clock, board, 1)
		r.ready().move()
		garble = true
		r.await(device.Lost, "wiped the sketch's gains", 100*ms)
		r.stops(20 * ms)
		r.halt()
		r.run(tick)
		r.await(device.OK, "", 3*time.Second)
		r.commands["a"] = joint.Command{Move: true, Velocity: 3}
		r.run(time.Second)
		_, speed := r.truth("a")
		near(t, "a's speed", speed, 3, 0.4)
	}
}

func TestAShutdownDoesNotWaitForASilentBoardToBoot(t *testing.T) {
	for after := 100 * ms; after < 6*time.Second; after += 300 * ms {
		r := newRig(t, pair("arduino", Velocity))
		r.line.SetFaults(emulate.LineFaults{Silent: true})
		r.start().run(after)
		if unsafe := r.supervisor.Stop(500 * ms); unsafe != nil {
			t.Fatalf("after %v, %v did not close", after, unsafe)
		}
	}
}

func TestAnUnfinishedLineDoesNotSwallowAStop(t *testing.T) {
	r := running(t, pair("arduino", Velocity)).move()
	r.device.Receive(r.clock.Now(), []byte("m 20 20"))
	r.supervisor.Stop(time.Second)
	r.stops(0)
}

func TestDutyNeedsTheSketchWithRawPWM(t *testing.T) {
	r := newRig(t, pair("arduino", Duty))
	r.device.(*emulate.Arduino).NoRawPWM = true
	r.start().await(device.Lost, "flash the joshnewans fork", 3*time.Second)
}

func TestAGarbledStopDoesNotLeaveAWheelTurning(t *testing.T) {
	for seed := range uint64(300) {
		r := newRig(t, pair("arduino", Velocity))
		r.line = emulate.NewLine(r.clock, r.device, seed)
		r.line.SetFaults(emulate.LineFaults{Garble: 0.1})
		if err := Stop(r.env, "bus", r.config); err != nil || r.driven() {
			t.Fatalf("seed %d: %v, %+v", seed, err, r.shafts["a"].State())
		}
	}
}

func TestGarbledRequestsDoNotMoveAParkedRobot(t *testing.T) {
	for _, mode := range wheelModes {
		r := running(t, pair("arduino", mode))
		r.line.SetFaults(emulate.LineFaults{Garble: 0.2})
		r.staysStill(20 * time.Second)
	}
}
