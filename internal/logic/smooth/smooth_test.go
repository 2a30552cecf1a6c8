package smooth

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/types/joint"
)

var limits = Limits{Min: -2, Max: 2, Speed: 1.5, Accel: 4}

func TestAMoveFromRestKeepsToItsLimitsAndEndsOnTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		from, to, asked := Follower{Position: random.Float64()*4 - 2}, random.Float64()*4-2, random.Float64()*3
		var timing Timing
		timing.Add(from, to, limits)
		m := timing.Plan(0, asked, from, to, limits)
		if m.Length != max(asked, timing.Least()) {
			t.Fatalf("%+v was asked to take %g", m, asked)
		}
		const dt = 0.002
		for now, last := time.Duration(0), Rest(from.Position); m.Left(now) > -2*dt; now += 2 * time.Millisecond {
			ref := m.At(now, to)
			moved := ref.Position - last.Position - dt*(ref.Velocity+last.Velocity)/2
			if math.Abs(ref.Velocity) > limits.Speed+1e-9 || math.Abs(ref.Velocity-last.Velocity) > limits.Accel*dt || math.Abs(moved) > 1e-5 {
				t.Fatalf("%+v to %g goes from %+v to %+v", m, to, last, ref)
			}
			last = ref
		}
	}
}

func TestAStreamThatJumpsOrHaltsIsNotOvershotByMuch(t *testing.T) {
	for name, goal := range map[string]func(i int) float64{
		"a jump amid noise": func(i int) float64 { return 0.09*float64(min(i/15, 1)) + 0.0005*float64(i%2) },
		"a halt amid noise": func(i int) float64 { return 0.006*float64(min(i, 15)) + 0.0005*float64(i%2) },
	} {
		var s Stream
		for i := range 40 {
			at := time.Duration(i) * 33 * time.Millisecond
			if s.Add(at, goal(i), limits); !s.Flows() {
				continue
			}
			for _, later := range []time.Duration{0, 30 * time.Millisecond} {
				if ref := s.At(at+later, limits); ref.Position > 0.1 {
					t.Errorf("%s: goal %d gives %+v", name, i, ref)
				}
			}
		}
	}
}

// A servo pushes in proportion to how far away its goal is.
func TestAGripperThatIsHeldOpenIsSentNoFurtherThanItsLeader(t *testing.T) {
	const tick, leader = 10 * time.Millisecond, 0.6
	for _, accel := range []float64{math.Inf(1), 4} {
		l := Limits{Min: -2, Max: 2, Speed: 2, Accel: accel}
		var s Stream
		var f Follower
		furthest := 0.0
		for i := range 300 {
			now := time.Duration(i) * tick
			if i%3 == 0 {
				s.Add(now, leader+0.0015*float64(i%2), l) // it trembles by one count
			}
			if s.Flows() {
				f.Advance(Reading{}, tick.Seconds())
				goal, _ := f.Steer(s.At(now, l), Reading{}, l, tick.Seconds())
				furthest = max(furthest, goal)
			}
		}
		if math.Abs(furthest-leader) > 0.01 {
			t.Errorf("with a max_accel of %g it was sent to %.3f", accel, furthest)
		}
	}
}

// If cognet dies, a servo goes on to the last goal that it was sent.
func TestAJointThatCannotBrakeInTimeIsSentNoFurtherThanItNeeds(t *testing.T) {
	l := Limits{Min: -3, Max: 3, Speed: 5, Accel: 50}
	f := Follower{Velocity: 5} // it needs 0.25 rad
	if goal, _ := f.Steer(Rest(0.05), Reading{Velocity: 5}, l, 0.01); goal < 0.2 || goal > 0.3 {
		t.Errorf("it was sent to %.3f", goal)
	}
}

// Whatever passes Check can be played to its end, within the limits.
func FuzzPath(f *testing.F) {
	f.Add(`{"joints":["a","b"],"points":[{"time":0,"positions":[0,1]},{"time":0.1,"positions":[9,1]},{"time":2,"positions":[-1,0.5]}]}`)
	f.Add(`{"joints":["a"],"points":[{"time":0,"positions":[0]},{"time":1e-6,"positions":[1e-300]},{"time":3,"positions":[1e300]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var trajectory joint.Trajectory
		if json.Unmarshal([]byte(text), &trajectory) != nil || Check(trajectory, []string{"a", "b"}) != nil || len(trajectory.Points) == 0 {
			return
		}
		path := Path{Points: trajectory.Points, Limits: []Limits{limits, limits}[:len(trajectory.Joints)]}
		clock, rate := path.Points[0].Time, 0.0
		for range 500 {
			before := clock
			if clock, rate = path.Advance(clock, 0.03); !(clock >= before) {
				t.Fatalf("the clock went from %g to %g", before, clock)
			}
			for j := range path.Limits {
				if ref := path.At(clock, rate, j); !(math.Abs(ref.Position) <= limits.Max+1e-6 && math.Abs(ref.Velocity) <= limits.Speed+1e-6) {
					t.Fatalf("at %g: %+v", clock, ref)
				}
			}
		}
	})
}
