package control

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/device"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

// Cliff is a user's request, as a Go struct without tags.
type Cliff struct {
	Stop     bool
	MaxSpeed float64
	Reason   string
}

// requesting returns a robot that hears two requests, which so far ask for nothing, and on which everything moves.
func requesting(t *testing.T) *rig {
	s := rover()
	s.Safety.Requests = &[]string{"cliff", "safety/request"}
	r := newRig(t, s, engine.ComponentOf(Cliff{}), engine.ComponentOf(safety.Request{}))
	if status := r.status(); !status.Stopped || status.Reason != "control/cliff: it is not being written" {
		t.Fatalf("before any request: %+v", status)
	}
	r.polled[self], r.polled["nose"] = safety.Request{}, Cliff{}
	r.run(3 * tick)
	r.askEverything()
	r.run(5 * tick)
	r.expectMoving()
	return r
}

func TestARequestStopsEverythingWithoutLatchingAndTurnsAutoOff(t *testing.T) {
	for reason, request := range map[string]Cliff{
		"a drop ahead":                   {Stop: true, MaxSpeed: 1, Reason: "a drop ahead"},
		"it asks for a stop":             {Stop: true},
		"negative or not a number":       {MaxSpeed: -0.1},
		"is negative or not a number":    {MaxSpeed: math.NaN()},
		strings.Repeat("é", maxReason/2): {Stop: true, Reason: strings.Repeat("é", 5000)},
	} {
		r := requesting(t)
		r.polled["nose"] = request
		r.run(tick)
		r.expectStill(10 * tick)
		status := r.status()
		if status.Latched || !strings.HasPrefix(status.Reason, "nose/control/cliff: ") || !strings.HasSuffix(status.Reason, reason) || len(status.Reason) > maxReason+20 {
			t.Errorf("%+v gave %+v", request, status)
		}
		r.polled["nose"] = Cliff{}
		r.expectStill(10 * tick)
		if status := r.status(); status.Stopped || status.Auto || !strings.HasSuffix(status.AutoOff, reason) {
			t.Errorf("after %+v: %+v", request, status)
		}
	}
}

func TestARequestThatFallsSilentOnAnyEntityStopsTheRobot(t *testing.T) {
	r := requesting(t)
	r.set("tail", Cliff{})
	r.run(28 * tick)
	if r.status().Stopped {
		t.Fatalf("within the timeout: %+v", r.status())
	}
	r.run(tick)
	r.expectStill(10 * tick)
	if got := r.status().Reason; got != "tail/control/cliff: it has fallen silent" {
		t.Errorf("got %q", got)
	}
}

func TestTheLowestRequestedSpeedHoldsForEveryWheelAndKeepsTheCurve(t *testing.T) {
	r := requesting(t)
	curve := motion.Teleop{Linear: 0.5, Angular: 1}
	r.keep(time.Second, curve)
	r.polled[self], r.polled["nose"] = safety.Request{MaxSpeed: 0.4}, Cliff{MaxSpeed: 0.3, Reason: "a person is near"}
	r.keep(3*tick, curve)
	if got := r.twist().Linear; got >= 0.5 || got < 0.4 {
		t.Errorf("it should be slowing by the ramp, but goes at %g", got)
	}
	r.keep(time.Second, curve)
	twist, status := r.twist(), r.status()
	if math.Abs(twist.Linear-0.25) > 1e-9 || math.Abs(twist.Angular-0.5) > 1e-9 || status.MaxSpeed != 0.3 || status.SlowedFor != "nose/control/cliff: a person is near" || !status.Auto {
		t.Errorf("got %+v and %+v", twist, status)
	}

	r.polled[self], r.polled["nose"] = safety.Request{MaxSpeed: math.Inf(1)}, Cliff{}
	r.keep(time.Second, curve)
	if twist, status := r.twist(), r.status(); twist.Linear != 0.5 || status.MaxSpeed != 0 || status.SlowedFor != "" {
		t.Errorf("with no limit: %+v and %+v", twist, status)
	}
}

// Auto may resume after a lost device, and must not if a stop was asked for meanwhile.
func TestARequestedStopIsNotHiddenBehindALostDevice(t *testing.T) {
	r := requesting(t)
	r.set("base", device.Health{State: device.Lost})
	r.polled[self] = safety.Request{Stop: true, Reason: "wait"}
	r.run(2 * tick)
	if got := r.status().Reason; got != "safety/request: wait" {
		t.Errorf("got %q", got)
	}
}
