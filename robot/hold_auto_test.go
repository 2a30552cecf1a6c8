package robot

import (
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

// Auto's joint comes from plan, which recalls look. Nothing reads idle.
func autoChain() engine.Change {
	system := func(name string, d engine.Definition) engine.System {
		d.Name, d.On = name, []string{engine.Clock}
		return engine.Dynamic{Definition: d, Func: func(engine.Tick, engine.Access) error { return nil }}
	}
	return engine.Change{Add: []engine.System{
		system("look", engine.Definition{Writes: []string{"vision/blobs"}}),
		system("plan", engine.Definition{Recalls: []string{"vision/blobs"}, Reads: []string{"safety/status"}, Writes: []string{"joint/auto"}}),
		system("idle", engine.Definition{Writes: []string{"body/pose"}}),
	}}
}

type autoRig struct {
	*loopRig
	failing string
}

func startAuto(t *testing.T) *autoRig {
	r := &autoRig{}
	r.loopRig = startLoopWith(t, "", Options{StateDir: t.TempDir(), BeforeRun: func(system string) {
		if system == r.failing {
			panic("injected")
		}
	}})
	r.between(func(w *engine.World) error { return w.Apply(autoChain()) })
	if !r.enableAuto() {
		t.Fatalf("got %+v", r.lastStatus())
	}
	return r
}

func (r *autoRig) enableAuto() bool {
	if err := r.Set(engine.Self, "safety/auto", []byte(`{"enabled":true}`)); err != nil {
		r.t.Fatal(err)
	}
	return r.autoAfter(30 * ms)
}

func (r *autoRig) autoAfter(d time.Duration) bool {
	r.clock.Sleep(d)
	return r.lastStatus().Auto
}

func TestAutoIsOffWhileASystemThatItDependsOnIsOut(t *testing.T) {
	for how, takeOut := range map[string]func(r *autoRig, system string, out bool){
		"paused": func(r *autoRig, system string, out bool) { r.pause(system, out) },
		"disabled": func(r *autoRig, system string, out bool) {
			r.between(func(w *engine.World) error { return w.SetDisabled(system, out) })
		},
		"failing": func(r *autoRig, system string, out bool) {
			if r.failing = system; !out {
				r.failing = ""
			}
		},
	} {
		for system, needed := range map[string]bool{"look": true, "plan": true, "idle": false} {
			t.Run(system+" "+how, func(t *testing.T) {
				r := startAuto(t)
				takeOut(r, system, true)
				if r.autoAfter(340*ms) == needed || r.enableAuto() == needed || r.lastStatus().Stopped {
					t.Fatalf("got %+v", r.lastStatus())
				}
				takeOut(r, system, false)
				if r.autoAfter(time.Second) == needed || !r.enableAuto() {
					t.Fatalf("afterwards: %+v", r.lastStatus())
				}
				cause := "auto depends on " + system + ", which is " + how
				if needed && (r.lastStatus().AutoOff != cause || strings.Count(r.logged.String(), `msg="auto is off" reason="`+cause) != 1) {
					t.Errorf("got %+v, and the log:\n%s", r.lastStatus(), &r.logged)
				}
			})
		}
	}
}

func TestAutoOutlastsFailuresShorterThanTheTimeout(t *testing.T) {
	r := startAuto(t)
	for range 3 {
		r.failing = "look"
		r.clock.Sleep(280 * ms)
		if r.failing = ""; !r.autoAfter(10 * ms) {
			t.Fatalf("got %+v", r.lastStatus())
		}
	}
}

func TestEveryStopIsLoggedHoweverBrief(t *testing.T) {
	r := startAuto(t)
	r.delay = 200 * ms
	r.clock.Sleep(300 * ms)
	r.pause("control/guard", true)
	for _, line := range []string{
		`msg="the robot is stopped" reason="the tick was held up"`, `msg="auto is off" reason="the tick was held up"`,
		`msg="the robot may move"`, `msg="the robot is stopped" reason="control/guard was switched off"`,
	} {
		if strings.Count(r.logged.String(), line) != 1 {
			t.Errorf("%s is not once in:\n%s", line, &r.logged)
		}
	}
}
