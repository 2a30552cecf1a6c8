package control

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// Policy is a user's own source, without a duration.
type Policy struct {
	Confidence float64
	Position   float32
}

const policy = "control/policy"

// armRig is an arm whose servos do exactly as they are told. Its elbow follows a leader.
type armRig struct {
	*rig
	states map[engine.Entity]joint.State
}

func newArmRig(t *testing.T, sources ...string) *armRig {
	s := Settings{Arm: new(JointsConfig), Joints: []Joint{
		{Key: "elbow", Position: true, Min: new(-1.0), Max: new(2.0), MaxSpeed: 1.5, Follows: "leader"},
		{Key: "wrist", Position: true, Min: new(-1.0), Max: new(1.0), MaxSpeed: 1, MaxAccel: 4},
		{Key: "leader"},
	}}
	s.Arm.SetDefaults()
	s.Arm.Sources = sources
	r := &armRig{rig: &rig{T: t}, states: map[engine.Entity]joint.State{"elbow": {}, "wrist": {}, "leader": {}}}
	options := engine.Options{
		Outside:    map[string][]string{engine.Input: {"safety/stop", "safety/auto", "joint/goal", "joint/auto", "joint/state", "joint/trajectory", policy}},
		Components: []engine.Component{engine.ComponentOf(Policy{}), engine.ComponentOf(joint.Auto{})},
	}
	var err error
	if r.world, err = engine.New(options, New(s)...); err != nil {
		t.Fatal(err)
	}
	r.pass(2 * tick)
	r.set(self, safety.Auto{Enabled: true})
	return r
}

// pass runs ticks, and calls each before every one.
func (r *armRig) pass(d time.Duration, each ...func()) {
	for range d / tick {
		for _, f := range each {
			f()
		}
		for e, state := range r.states {
			r.set(e, state)
		}
		r.run(tick)
		for _, e := range []engine.Entity{"elbow", "wrist"} {
			c, state := r.command(e), r.states[e]
			state.Velocity = geometry.Clamp((c.Position-state.Position)/tick.Seconds(), c.Velocity)
			state.Position += state.Velocity * tick.Seconds()
			r.states[e] = state
		}
	}
}

func (r *armRig) remove(e engine.Entity, component string) {
	if _, err := r.world.Mutate(engine.Mutation{Writer: engine.Input, Entity: e, Rows: []engine.Row{{Component: component}}}); err != nil {
		r.Fatal(err)
	}
}

// expect requires a joint to have a source, and to rest at a position.
func (r *armRig) expect(e engine.Entity, source string, position float64) {
	r.Helper()
	got, _ := engine.Get[joint.Source](r.world, e)
	if state := r.states[e]; got.Name != source || math.Abs(state.Position-position) > 0.015 || r.command(e).Move != (source != "") {
		r.Fatalf("%s is at %.3f under %q with %+v, want %g under %q", e, state.Position, got.Name, r.command(e), position, source)
	}
}

func (r *armRig) expectProgress(state, reason string) joint.Progress {
	r.Helper()
	p, _ := engine.Get[joint.Progress](r.world, self)
	if p.State != state || !strings.Contains(p.Reason, reason) {
		r.Fatalf("the progress is %+v, want %s with %q", p, state, reason)
	}
	return p
}

// gently fails if the elbow is told to go fast.
func (r *armRig) gently() {
	if c := r.command("elbow"); c.Velocity > 0.5 && math.Abs(c.Position-r.states["elbow"].Position) > 0.04 {
		r.Fatalf("the elbow leaps from %.3f: %+v", r.states["elbow"].Position, c)
	}
}

func TestTheFirstFreshSourceHasAJointAndTakesItOverGently(t *testing.T) {
	r := newArmRig(t, "policy", "leader")
	r.states["leader"] = joint.State{Position: 0.5}
	r.pass(2*time.Second, r.gently)
	r.expect("elbow", "leader", 0.5)

	ask := func() { r.set("elbow", Policy{Position: -0.5}) }
	r.pass(tick, ask)
	if c := r.command("elbow"); c.Move {
		t.Fatalf("the handover did not pass through a hold: %+v", c)
	}
	r.pass(3*time.Second, ask, r.gently)
	r.expect("elbow", policy, -0.5)

	r.pass(tick, func() { r.set("elbow", Policy{Position: 0.9}) })
	if c := r.command("elbow"); c != (joint.Command{Move: true, Position: float64(float32(0.9)), Velocity: 1.5}) {
		t.Fatalf("having caught up, it is still slowed: %+v", c)
	}
	r.pass(3 * time.Second)
	r.expect("elbow", "leader", 0.5)
	r.expect("wrist", "", 0)
}

func TestAListedSourceIsFreshForItsDurationAndTheTimeout(t *testing.T) {
	r := newArmRig(t, "joint/auto")
	r.set("elbow", joint.Auto{Position: 1, Duration: 2})
	r.pass(2400 * time.Millisecond)
	r.expect("elbow", "joint/auto", 1)
	r.pass(200 * time.Millisecond)
	r.expect("elbow", "", 1)
}

func TestNoSourceOutlivesAStopOrAutoBeingOff(t *testing.T) {
	for name, halt := range map[string][2]any{
		"a stop": {safety.Stop{Engaged: true}, safety.Stop{}}, "auto off": {safety.Auto{}, safety.Auto{}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newArmRig(t, "joint/auto")
			r.set("elbow", joint.Auto{Position: 1, Duration: 5})
			r.set(self, joint.Trajectory{Joints: []string{"wrist"}, Points: []joint.Point{{Positions: []float64{0}}, {Time: 5, Positions: []float64{1}}}})
			r.pass(time.Second)
			r.expectProgress("playing", "")
			elbow, wrist := r.states["elbow"].Position, r.states["wrist"].Position
			held := func() {
				r.expect("elbow", "", elbow)
				r.expect("wrist", "", wrist)
			}
			r.set(self, halt[0])
			r.pass(tick)
			r.set(self, halt[1])
			r.pass(3*tick, held)
			r.set(self, safety.Auto{Enabled: true})
			r.pass(time.Second, held)
			r.expectProgress("interrupted", "")
		})
	}
}

func TestACommandMadeDuringAStopDoesNotCount(t *testing.T) {
	r := newArmRig(t, "policy")
	r.set(self, safety.Stop{Engaged: true})
	r.pass(tick)
	r.set(self, safety.Stop{}, joint.Trajectory{Joints: []string{"wrist"}, Points: []joint.Point{{Positions: []float64{1}}}})
	r.set("elbow", Policy{Position: 1})
	r.pass(tick)
	r.set(self, safety.Auto{Enabled: true})
	r.pass(10 * tick)
	r.expect("elbow", "", 0)
	r.expect("wrist", "", 0)
}

func TestAJointThatIsHandedBackIgnoresOlderCommands(t *testing.T) {
	r := newArmRig(t)
	r.set("elbow", joint.Goal{Position: 1})
	r.set("wrist", joint.Goal{Position: 0.5}, joint.Auto{Position: -0.5})
	r.pass(2 * time.Second)
	r.expect("elbow", "joint/goal", 1)
	r.remove("elbow", "joint/goal")
	r.remove("wrist", "joint/goal")
	r.pass(tick)
	r.pass(3*time.Second, r.gently)
	r.expect("elbow", "leader", 0)
	r.expect("wrist", "", 0.5)
	r.set("wrist", joint.Auto{Position: -0.5})
	r.pass(3 * time.Second)
	r.expect("wrist", "joint/auto", -0.5)
}

func TestATrajectoryThatIsTooFastIsSlowedWhole(t *testing.T) {
	r := newArmRig(t)
	trajectory := joint.Trajectory{Joints: []string{"wrist", "elbow"}, Points: []joint.Point{{Positions: []float64{0, 0}}, {Time: 0.001, Positions: []float64{5, 0.5}}}}
	r.set("wrist", joint.Auto{})
	r.pass(tick)
	r.pass(1400*time.Millisecond, func() {
		r.set(self, trajectory) // the same again does not begin it again
		if wrist, elbow := r.states["wrist"].Position, r.states["elbow"].Position; math.Abs(wrist-2*elbow) > 0.03 {
			t.Fatalf("the wrist is at %.3f and the elbow at %.3f", wrist, elbow)
		}
	})
	r.pass(500 * time.Millisecond)
	r.expectProgress("done", "")
	r.expect("wrist", "joint/trajectory", 1)
	r.pass(3*time.Second, r.gently)
	r.expect("wrist", "", 1) // and not back to the older joint/auto
	r.expect("elbow", "leader", 0)
}

func TestAGoalOnOneJointEndsTheWholeTrajectory(t *testing.T) {
	r := newArmRig(t)
	r.set(self, safety.Auto{}, joint.Trajectory{Joints: []string{"wrist", "elbow"}, Points: []joint.Point{{Time: 4, Positions: []float64{1, 1}}}})
	r.pass(time.Second)
	r.expectProgress("waiting", "safety/auto is off")
	r.expect("wrist", "", 0)
	r.set(self, safety.Auto{Enabled: true})
	r.pass(2 * time.Second)
	r.set("elbow", joint.Goal{})
	r.pass(time.Second)
	r.expectProgress("interrupted", "joint/goal has elbow")
	r.expect("wrist", "", 0.5)
}

func TestATrajectoryThatIsUnsoundIsRefused(t *testing.T) {
	at := func(time float64, positions ...float64) joint.Point {
		return joint.Point{Time: time, Positions: positions}
	}
	wrist := []string{"wrist"}
	for reason, trajectory := range map[string]joint.Trajectory{
		`"leader" is no arm joint`: {Joints: []string{"leader"}, Points: []joint.Point{at(0, 1)}},
		"listed twice":             {Joints: []string{"wrist", "wrist"}, Points: []joint.Point{at(0, 1, 1)}},
		"joints is empty":          {Points: []joint.Point{at(0)}},
		"points[1].time":           {Joints: wrist, Points: []joint.Point{at(1, 1), at(1, 0)}},
		"points[0].time":           {Joints: wrist, Points: []joint.Point{at(math.NaN(), 1)}},
		"one for each joint":       {Joints: wrist, Points: []joint.Point{at(0, 1, 1)}},
		"not a finite number":      {Joints: wrist, Points: []joint.Point{at(0, math.Inf(1))}},
		"10001 points":             {Joints: wrist, Points: make([]joint.Point, 10_001)},
	} {
		r := newArmRig(t)
		r.set(self, trajectory)
		r.pass(3 * tick)
		r.expectProgress("refused", reason)
		r.expect("wrist", "", 0)
	}
}

func TestNoMixOfCommandsPassesALimitOrAStop(t *testing.T) {
	for seed := range uint64(8) {
		r, random := newArmRig(t, [][]string{nil, {"policy", "joint/auto", "leader"}}[seed%2]...), rand.New(rand.NewPCG(seed, 1))
		number := func() float64 {
			if random.IntN(30) == 0 {
				return []float64{math.NaN(), math.Inf(1), -1e300, 1e-300}[random.IntN(4)]
			}
			return random.Float64()*4 - 2
		}
		var streamed float64
		r.pass(15*time.Second, func() {
			status := r.status()
			for e, l := range map[engine.Entity][2]float64{"elbow": {2, 1.5}, "wrist": {1, 1}} {
				c := r.command(e)
				if within := c.Position >= -1 && c.Position <= l[0] && c.Velocity > 0 && c.Velocity <= l[1]; c.Move && (!within || status.Stopped) {
					t.Fatalf("seed %d: %s has %+v, with the status %+v", seed, e, c, status)
				}
			}
			switch e, n := []engine.Entity{"elbow", "wrist"}[random.IntN(2)], random.IntN(200); {
			case n == 0:
				r.set(self, safety.Stop{Engaged: true})
			case n < 10:
				r.set(self, safety.Stop{}, safety.Auto{Enabled: true})
			case n < 12:
				r.set(e, joint.Goal{Position: number(), Duration: number()})
			case n < 20:
				r.remove(e, "joint/goal")
			case n < 22:
				r.set(e, Policy{Position: float32(number())})
			case n < 24:
				r.set(self, joint.Trajectory{Joints: []string{string(e)}, Points: []joint.Point{{Positions: []float64{number()}}, {Time: number(), Positions: []float64{number()}}}})
			case n < 120:
				streamed += (random.Float64() - 0.45) / 20
				r.set(e, joint.Auto{Position: streamed})
			}
		})
	}
}

func TestAMovingArmAllocatesNothing(t *testing.T) {
	r := newArmRig(t, "policy")
	r.set(self, joint.Trajectory{Joints: []string{"wrist"}, Points: []joint.Point{{Positions: []float64{0}}, {Time: 50, Positions: []float64{1}}}})
	position := float32(0)
	r.pass(time.Second, func() {
		position += 0.005
		r.set("elbow", Policy{Position: position})
	})
	if n := testing.AllocsPerRun(20, func() { r.world.Step(r.world.Now().Time + tick) }); n != 0 {
		t.Errorf("a tick allocates %g times", n)
	}
	r.expectProgress("playing", "")
}
