package motor

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

// goesTo sends joint a to a goal, and checks that it turns by just so much on the way.
func (r *rig) goesTo(goal, by float64) {
	r.t.Helper()
	from := r.shafts["a"].State().Position
	r.commands["a"] = joint.Command{Move: true, Position: goal, Velocity: 2}
	r.each = func() { near(r.t, "a's turn", r.shafts["a"].State().Position-from, by/2, math.Abs(by/2)+0.005) }
	r.run(2 * time.Second)
	r.each = nil
	near(r.t, "a's turn", r.shafts["a"].State().Position-from, by, 0.005)
	near(r.t, "a", r.state("a").Position, goal, 0.005)
}

func TestAFeetechWorksWhateverItsAccelerationLimit(t *testing.T) {
	for _, limit := range []byte{50, 254, 10, 0} {
		r := newRig(t, pair("feetech", Position))
		r.servo(0).SetRegisters(85, limit)
		r.ready().goesTo(1, 1)
		r.neverLost()
		r.line.Reset()
		r.await(device.Lost, "it has restarted", 300*ms)
	}
}

// servoStops is the ways in which a moving servo comes to be stopped.
var servoStops = map[string]func(r *rig){
	"a stop":     (*rig).halt,
	"a shutdown": func(r *rig) { r.supervisor.Stop(2 * time.Second) },
	"cognet stop after a kill": func(r *rig) {
		r.kill()
		if err := Stop(r.env, "bus", r.config); err != nil {
			r.t.Fatal(err)
		}
	},
	"a restart after a kill": func(r *rig) {
		r.kill()
		r.halt()
		r.start()
	},
}

func (r *rig) kill() {
	r.line.Unplug()
	r.supervisor.Stop(time.Second)
	_ = r.line.Replug()
}

func TestAFeetechJointBrakesWithoutSwingingBack(t *testing.T) {
	for _, c := range []struct {
		limit       byte
		speed       float64
		after       time.Duration
		maxDistance float64
	}{
		{50, 1, 500 * ms, 0.12}, {50, 1.5, 500 * ms, 0.23}, {50, 2, 500 * ms, 0.37}, {50, -2, 510 * ms, 0.37},
		{50, 2, 150 * ms, 0.2}, {50, 4, 300 * ms, 0.55}, // still gathering speed
		{254, 2, 500 * ms, 0.15},
	} {
		for name, stop := range servoStops {
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				r := newRig(t, with(pair("feetech", Position), "a", func(j *Joint) { j.MaxSpeed = math.Abs(c.speed) }))
				r.servo(0).SetRegisters(85, c.limit)
				sign := math.Copysign(1, c.speed)
				r.ready().commands["a"] = joint.Command{Move: true, Position: 3 * sign}
				r.run(c.after)
				from, furthest := r.shafts["a"].State().Position, 0.0
				look := func(time.Duration) {
					s := r.shafts["a"].State()
					furthest = max(furthest, sign*(s.Position-from))
					if s.Drive.Kind != physics.ByPosition || math.Abs(s.Velocity) > 1.01*math.Abs(c.speed) {
						t.Errorf("a is %+v", s)
					}
				}
				r.afterWrite = look
				r.each = func() { look(0) }
				stop(r)
				r.run(time.Second)
				near(t, "the way back", furthest-sign*(r.shafts["a"].State().Position-from), 0, 0.005)
				if r.driven() || furthest > c.maxDistance {
					t.Fatalf("it went on for %.3f rad: %+v", furthest, r.shafts["a"].State())
				}
			})
		}
	}
}

func TestABrakingFeetechJointStaysWithinItsLimits(t *testing.T) {
	limit := 1.0
	for after := 400 * ms; after < 900*ms; after += 30 * ms {
		for _, reversed := range []bool{false, true} {
			r := running(t, with(pair("feetech", Position), "a", func(j *Joint) { j.Max, j.MaxSpeed = &limit, 2 }))
			r.each = func() {
				if s := r.shafts["a"].State(); max(s.Position, s.Drive.Position) > limit+0.002 {
					t.Fatalf("stopped after %v: %+v", after, s)
				}
			}
			r.commands["a"] = joint.Command{Move: true, Position: limit}
			if r.run(after); reversed {
				r.commands["a"] = joint.Command{Move: true, Position: -1}
				r.run(30 * ms)
			}
			r.halt()
			r.run(500 * ms)
		}
	}
}

func TestAFeetechThatAnotherProgramSetGoingIsStoppedWithoutSwingingBack(t *testing.T) {
	r := newRig(t, pair("feetech", Position))
	r.servo(0).SetRegisters(40, 1, 0, 0xFF, 0x0F, 0, 0, 0x14, 5) // to its end at 2 rad/s, with no acceleration of its own
	r.run(500 * ms)
	if err := Stop(r.env, "bus", r.config); err != nil {
		t.Fatal(err)
	}
	r.each = func() { near(t, "a's speed", r.shafts["a"].State().Velocity, 1, 1.01) }
	if r.run(500 * ms); r.driven() {
		t.Fatal(r.shafts["a"].State())
	}
}

func TestAFeetechWheelStopsWithoutItsRamp(t *testing.T) {
	for name, stop := range servoStops {
		t.Run(name, func(t *testing.T) {
			r := running(t, pair("feetech", Velocity))
			r.commands["a"] = joint.Command{Move: true, Velocity: 5}
			r.run(time.Second)
			from := r.shafts["a"].State().Position
			stop(r)
			r.run(time.Second)
			near(t, "a's way, which the ramp would make 1.6 rad", r.shafts["a"].State().Position-from, 0.1, 0.1)
			if s := r.shafts["a"].State(); s.Drive.Kind != physics.BySpeed {
				t.Fatalf("a was left limp: %+v", s)
			}
		})
	}
}

func TestAFeetechWheelWhoseStopIsHalfLostIsNotTakenToHaveRestarted(t *testing.T) {
	r := running(t, pair("feetech", Velocity)).move()
	r.afterWrite = func(time.Duration) {
		if last := r.written[len(r.written)-1]; last[4] == 0x83 && last[5] == 40 {
			r.swallow = 2 // the zero speed that would turn the torque on again, and its repeat
		}
	}
	r.halt()
	r.stops(30 * ms)
	if r.neverLost(); r.shafts["a"].State().Drive.Kind != physics.BySpeed {
		t.Fatal(r.shafts["a"].State())
	}
}

func TestAFeetechThatWasTurnedPastItsEndIsTakenWithinOneTurn(t *testing.T) {
	for name, settings := range map[string]struct{ phase, maxHigh, maxLow byte }{
		"single-turn feedback":            {12, 15, 255},
		"multi-turn feedback":             {28, 15, 255},
		"multi-turn feedback and control": {28, 0, 0},
	} {
		for _, turns := range []float64{1, -1, 3} {
			t.Run(fmt.Sprint(name, " ", turns), func(t *testing.T) {
				r := newRig(t, pair("feetech", Position))
				r.servo(0).SetRegisters(18, settings.phase)
				r.servo(0).SetRegisters(11, settings.maxLow, settings.maxHigh)
				r.shafts["a"].MoveTo(0.2 + 2*math.Pi*turns)
				r.ready().staysStill(200 * ms)
				near(t, "a", r.state("a").Position, 0.2, 0.002)
				r.goesTo(-0.5, -0.7)
				r.commands["a"] = joint.Command{Move: true, Position: 3, Velocity: 0.3}
				r.run(500 * ms)
				r.supervisor.Stop(time.Second)
				r.stops(0)
				r.halt()
				r.ready().goesTo(0, -r.state("a").Position)
			})
		}
	}
}

func TestAFeetechThatAnyGoalWouldThrowIsRefused(t *testing.T) {
	for text, arrange := range map[string]func(r *rig){
		"multi-turn feedback (Phase bit 4) puts it at 6144": func(r *rig) {
			r.shafts["a"].MoveTo(2 * math.Pi)
			r.servo(0).SetRegisters(18, 28)
			r.servo(0).SetRegisters(40, 1) // with its torque on, its turns cannot be reset
		},
		"angle resolution (register 30) is 2": func(r *rig) { r.servo(0).SetRegisters(30, 2) },
	} {
		r := newRig(t, pair("feetech", Position))
		arrange(r)
		r.start().await(device.Lost, text, time.Second)
		r.staysStill(time.Second)
	}
}

// The firmware acts only on the last write of each millisecond.
func TestAFeetechIsGivenTimeToActOnEachSetting(t *testing.T) {
	r, last := newRig(t, pair("feetech", Position)), -time.Second
	r.afterWrite = func(now time.Duration) {
		if p := r.written[len(r.written)-1]; p[4] == 0x83 && p[7] == 1 {
			if now-last < ms {
				t.Errorf("% x came %v after the write before it", p, now-last)
			}
			last = now
		}
	}
	r.ready()
}

// Just past an end of its turn, a servo reports the other end, and steers by its true count.
func TestAStopDoesNotWindBackAFeetechThatIsJustPastItsEnd(t *testing.T) {
	pastItsEnd := func(t *testing.T, sign, by float64) *rig {
		r := running(t, with(pair("feetech", Position), "a", func(j *Joint) { j.MaxSpeed = 3 }))
		r.commands["a"] = joint.Command{Move: true, Position: sign * math.Pi}
		r.run(2 * time.Second)
		r.shafts["a"].MoveTo(sign * (math.Pi + by))
		r.shafts["a"].Stall(true)
		r.run(100 * ms)
		near(t, "a", r.state("a").Position, sign*(math.Pi+by), 0.002)
		return r
	}
	staysAtItsEnd := func(r *rig, sign float64) {
		r.run(100 * ms)
		r.shafts["a"].Stall(false)
		r.run(time.Second)
		near(r.t, "a", r.shafts["a"].State().Position, sign*math.Pi, 0.005)
	}
	for _, sign := range []float64{1, -1} {
		for name, stop := range servoStops {
			t.Run(fmt.Sprint(name, " ", sign), func(t *testing.T) {
				r := pastItsEnd(t, sign, 0.05)
				stop(r)
				staysAtItsEnd(r, sign)
			})
		}
		t.Run(fmt.Sprint("on its way to the other end ", sign), func(t *testing.T) {
			r := pastItsEnd(t, sign, 0.05)
			r.commands["a"] = joint.Command{Move: true, Position: -sign * math.Pi}
			r.run(100 * ms)
			r.halt()
			staysAtItsEnd(r, sign)
		})
	}
}

func TestAFeetechThatSetsOutFromEndToEndIsStopped(t *testing.T) {
	for name, stop := range servoStops {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, pair("feetech", Position))
			r.shafts["a"].MoveTo(-3.13)
			r.ready().commands["a"] = joint.Command{Move: true, Position: math.Pi}
			r.run(50 * ms)
			stop(r)
			r.run(time.Second)
			near(t, "a", r.shafts["a"].State().Position, -3.08, 0.06)
		})
	}
}
