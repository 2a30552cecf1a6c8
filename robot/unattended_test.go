package robot

import (
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

const unattendedConfig = "safety: {auto_start: true, auto_resume: true}"

func startUnattended(t *testing.T, dir string) *autoRig {
	return &autoRig{loopRig: startLoopWith(t, unattendedConfig, Options{StateDir: dir})}
}

func (r *autoRig) send(component, value string) {
	if err := r.Set(engine.Self, component, []byte(value)); err != nil {
		r.t.Fatal(err)
	}
}

// personsHalts each leave the robot free to move, with auto off.
var personsHalts = map[string]func(r *autoRig){
	"auto off": func(r *autoRig) { r.send("safety/auto", "off") },
	"a stop and its release": func(r *autoRig) {
		r.setStop("on")
		r.setStop(`{"engaged":false}`)
	},
	"both within one tick": func(r *autoRig) {
		r.send("safety/stop", "on")
		r.send("safety/stop", `{"engaged":false}`)
	},
	"the coordinator's stop": func(r *autoRig) {
		r.between(func(*engine.World) error { return r.loop.setTicking(false, 0) })
		r.clock.Sleep(10 * ms)
		r.between(func(*engine.World) error { return r.loop.setTicking(true, 0) })
	},
}

func TestAutoStaysOffByDefault(t *testing.T) {
	r := &autoRig{loopRig: startLoop(t, t.TempDir(), false)}
	if r.autoAfter(3*time.Second) || !r.enableAuto() {
		t.Fatalf("got %+v", r.lastStatus())
	}
	r.delay = time.Second
	if r.autoAfter(5 * time.Second) {
		t.Error("auto resumed")
	}
}

func TestAPersonsHaltKeepsAutoOffOverRestartsUntilAPersonTurnsItOn(t *testing.T) {
	for name, halt := range personsHalts {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			restart := func(r *autoRig) *autoRig {
				if err := r.Stop(); err != nil {
					t.Fatal(err)
				}
				return startUnattended(t, dir)
			}
			r := startUnattended(t, dir)
			if r.autoAfter(1900*ms) || !r.autoAfter(200*ms) {
				t.Fatalf("it should start after 2 s: %+v", r.lastStatus())
			}
			halt(r)
			for range 3 {
				if r.autoAfter(3*time.Second) || r.lastStatus().Stopped {
					t.Fatalf("got %+v", r.lastStatus())
				}
				r = restart(r)
			}
			if !strings.Contains(r.logged.String(), "auto does not start by itself") || !r.enableAuto() || !restart(r).autoAfter(3*time.Second) {
				t.Errorf("after a person turned it on:\n%s", &r.logged)
			}
		})
	}
}

func TestAHaltAtAnyMomentOfTheWaitKeepsAutoFromResuming(t *testing.T) {
	heldUp := func(t *testing.T) *autoRig {
		r := startUnattended(t, t.TempDir())
		r.enableAuto()
		r.delay = 200 * ms
		if r.autoAfter(300 * ms) {
			t.Fatal("a held tick left auto on")
		}
		return r
	}
	r := heldUp(t)
	wait := time.Duration(0)
	for ; !r.autoAfter(10 * ms); wait += 10 * ms {
		if wait > 3*time.Second {
			t.Fatalf("it does not resume:\n%s", &r.logged)
		}
	}
	for name, halt := range personsHalts {
		for _, at := range []time.Duration{0, wait - 10*ms, wait} { // the last is just before the tick that would resume
			r := heldUp(t)
			r.clock.Sleep(at)
			r.statuses = nil
			halt(r)
			r.clock.Sleep(3 * time.Second)
			for _, status := range r.statuses {
				if status.Auto {
					t.Fatalf("%s after %v: auto was on", name, at)
				}
			}
		}
	}
}

func TestAShutdownAroundAHungSystemIsNotClean(t *testing.T) {
	dir := t.TempDir()
	r := startUnattended(t, dir)
	r.autoAfter(3 * time.Second)
	r.delay = time.Hour
	r.clock.Sleep(time.Second)
	_ = r.Stop()
	if startUnattended(t, dir).autoAfter(3 * time.Second) {
		t.Error("auto started")
	}
}

func TestAnAutoOffAfterTheLastTickKeepsAutoOffAfterTheRestart(t *testing.T) {
	dir := t.TempDir()
	r := startUnattended(t, dir)
	r.autoAfter(3 * time.Second)
	r.send("safety/auto", "off")
	if err := r.Stop(); err != nil {
		t.Fatal(err)
	}
	if startUnattended(t, dir).autoAfter(3 * time.Second) {
		t.Error("auto started")
	}
}
