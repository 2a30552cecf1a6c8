package control

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/power"
	"github.com/cognet-robot/cognet/types/safety"
)

var engage, release = safety.Stop{Engaged: true}, safety.Stop{}

func (r *rig) expectStop(latched bool, reason string) {
	r.Helper()
	if r.twist() != (motion.Twist{}) {
		r.Fatalf("the twist is %+v during a stop", r.twist())
	}
	if s := r.status(); !s.Stopped || s.Latched != latched || s.Auto || !strings.Contains(s.Reason, reason) {
		r.Fatalf("got %+v, want a stop for %q, latched %v", s, reason, latched)
	}
}

// expectFreshStart checks that the stop ends, that nothing old resumes, and
// that new commands work.
func (r *rig) expectFreshStart() {
	r.Helper()
	r.expectStill(5 * tick)
	if s := r.status(); s.Stopped || s.Auto || s.Reason != "" {
		r.Fatalf("got %+v, want running without auto", s)
	}
	r.set("leader", joint.State{})
	r.set(self, safety.Auto{Enabled: true})
	r.run(tick)
	if r.command("left").Move || r.command("elbow").Move {
		r.Fatal("enabling auto revived a command from before the stop ended")
	}
	r.askEverything()
	r.run(tick)
	r.expectMoving()
}

func TestStopLatchesUntilClearedWithNoCauseLeft(t *testing.T) {
	for reason, c := range map[string]struct {
		entity      engine.Entity
		cause, cure any
	}{
		"button":       {"red", safety.Button{Pressed: true}, safety.Button{}},
		"tilt":         {self, body.Attitude{Roll: 0.6, Pitch: -0.6}, body.Attitude{Roll: 0.7, Yaw: 3}},
		"max_tilt":     {self, body.Attitude{Roll: math.NaN()}, body.Attitude{}},
		"battery":      {self, power.Battery{Flat: true}, power.Battery{}},
		"last ran":     {self, safety.Hold{Active: true, Latch: true}, safety.Hold{}},
		"stop was eng": {"other", engage, release},
	} {
		t.Run(reason, func(t *testing.T) {
			r := moving(t)
			r.set(c.entity, c.cause)
			r.expectStill(tick)
			r.expectStop(true, reason)
			r.set(self, release) // too early
			r.expectStill(tick)
			r.set(c.entity, c.cure)
			r.askEverything()
			r.expectStill(5 * tick)
			r.expectStop(true, reason)
			r.set(self, release)
			r.askEverything()
			r.expectFreshStart()
		})
	}
}

func TestSafetyStopLatches(t *testing.T) {
	r := moving(t)
	r.set(self, engage)
	r.expectStill(time.Second)
	r.expectStop(true, "safety/stop")
	r.askEverything()
	r.set(self, release)
	r.expectFreshStart()
}

func TestAStopReleasedWithinOneTickStillDiscardsCommands(t *testing.T) {
	r := moving(t)
	r.set(self, engage, release)
	r.expectFreshStart()
}

func TestAStopAfterAReleaseInOneTickLatches(t *testing.T) {
	r := moving(t)
	r.set(self, release, engage)
	r.expectStill(5 * tick)
	r.expectStop(true, "safety/stop")
}

func TestALostStopValueCountsAsAStop(t *testing.T) {
	r := moving(t)
	for range 300 {
		r.set(self, release)
	}
	r.expectStill(5 * tick)
	r.expectStop(true, "too often")
}

func TestAReleaseWithoutAStopChangesNothing(t *testing.T) {
	r := moving(t)
	r.keep(3*tick, release)
	r.expectMoving()
}

func TestPassingStopsEndWithoutResuming(t *testing.T) {
	ok := device.Health{State: device.Degraded}
	for reason, c := range map[string]struct {
		entity      engine.Entity
		cause, cure any
	}{
		"base is lost":     {"base", device.Health{State: device.Lost}, ok},
		"base is starting": {"base", device.Health{State: device.Starting}, ok},
		"hung":             {self, safety.Hold{Active: true, Reason: "hung"}, safety.Hold{}},
	} {
		t.Run(reason, func(t *testing.T) {
			r := moving(t)
			r.set(c.entity, c.cause)
			r.expectStill(3 * tick)
			r.expectStop(false, reason)
			r.askEverything()
			r.set(c.entity, c.cure)
			r.expectFreshStart()
		})
	}
}

func TestAButtonOrHoldThatIsNotWrittenStopsTheRobot(t *testing.T) {
	for reason, value := range map[string]any{"button": safety.Button{}, "safety/hold": safety.Hold{}} {
		r := moving(t)
		r.set(self, value)
		r.run(2 * tick)
		r.expectMoving()
		clear(r.polled)
		r.expectStill(tick)
		r.expectStop(false, reason)
	}
}

func TestAControllerNeverHeardFromStopsTheRobot(t *testing.T) {
	s := rover()
	s.Vital = append(s.Vital, "arm")
	r := newRig(t, s)
	r.askEverything()
	r.expectStill(3 * tick)
	r.expectStop(false, "arm is starting")
}

func TestLosingAnotherDeviceStopsNothing(t *testing.T) {
	r := moving(t)
	r.set("camera", device.Health{State: device.Lost})
	r.run(tick)
	r.expectMoving()
}

func TestNothingResumesAfterASystemPausesOrFails(t *testing.T) {
	for _, system := range []string{"guard", "drive", "joints"} {
		for how, interrupt := range map[string]func(r *rig, on bool){
			"paused":  func(r *rig, on bool) { r.pause(system, on) },
			"failing": func(r *rig, on bool) { r.failing[system] = on },
		} {
			for _, ticks := range []int{1, 4} {
				t.Run(system+" "+how, func(t *testing.T) {
					r := moving(t)
					interrupt(r, true)
					for range ticks {
						r.askEverything()
						if system == "joints" {
							r.run(tick) // it writes nothing, which the motor driver takes as a stop
						} else {
							r.expectStill(tick)
						}
					}
					r.askEverything()
					interrupt(r, false)
					r.expectFreshStart()
				})
			}
		}
	}
}

func TestDriveAloneStopsWhenTheGuardIsSilent(t *testing.T) {
	r := moving(t)
	r.pause("guard", true)
	if r.run(tick); r.twist() != (motion.Twist{}) {
		t.Fatalf("got %+v", r.twist())
	}
}

func TestAStopSentWhileTheGuardFailsLatches(t *testing.T) {
	r := moving(t)
	r.failing["guard"] = true
	r.set(self, engage)
	r.run(2 * tick)
	r.failing["guard"] = false
	r.expectStill(5 * tick)
	r.expectStop(true, "safety/stop")
}

func TestAnEarlyReleaseDoesNotWaitInAPausedGuard(t *testing.T) {
	r := moving(t)
	r.set("red", safety.Button{Pressed: true})
	r.run(tick)
	r.pause("guard", true)
	r.set(self, release)
	r.run(tick)
	r.set("red", safety.Button{})
	r.pause("guard", false)
	r.expectStill(5 * tick)
	r.expectStop(true, "button")
}

func TestARobotWhoseIMUBrokeInAFallCanBeReleased(t *testing.T) {
	r := moving(t)
	r.set(self, body.Attitude{Roll: 2})
	r.expectStill(staleAttitude)
	r.set(self, release)
	r.expectFreshStart()
}

func TestTiltCanBeTurnedOff(t *testing.T) {
	s := rover()
	s.Safety.MaxTilt = 0
	r := newRig(t, s)
	if r.keep(tick, body.Attitude{Roll: 3}); r.status().Stopped {
		t.Fatalf("got %+v", r.status())
	}
}

func TestARobotWithNothingPassesTheCheck(t *testing.T) {
	world, err := engine.New(engine.Options{}, New(Settings{})...)
	if err != nil {
		t.Fatal(err)
	}
	world.Step(0)
	if status, ok := engine.Get[safety.Status](world, self); !ok || status.Stopped {
		t.Fatalf("got %+v", status)
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	r := moving(t)
	r.set(self, body.Attitude{})
	for _, state := range []device.State{device.OK, device.Lost} {
		r.set("base", device.Health{State: state})
		if n := alloctest.Count(20, func() { r.run(tick) }); n != 0 {
			t.Errorf("%v allocations with the controller %s", n, state)
		}
	}
}
