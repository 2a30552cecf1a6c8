package route_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/drive"
)

var seeds = flag.Int("seeds", 1, "how many random routes each kind of base drives")

// driveAndMeasure drives a route to its end, and judges it by the body's own path.
func driveAndMeasure(t *testing.T, kind string, route drive.Route) *rig {
	t.Helper()
	r := newRig(t, kind, route).ready()
	visited, speed := 0, 0.0
	r.afterEveryTick = func() {
		for visited < len(route.Points) && r.distanceTo(route.Points[visited]) < 0.04 {
			visited++
		}
		told := get[drive.Twist](r).Linear
		if told < 0 || told > route.Speed+1e-9 || math.Abs(told-speed) > maxAccel*tick.Seconds()+1e-9 {
			t.Fatalf("at %v the speed went from %v to %v", r.world.Now().Time, speed, told)
		}
		speed = told
	}
	r.untilDone()
	if end := route.Points[len(route.Points)-1]; visited < len(route.Points) || r.distanceTo(end) > 0.045 {
		t.Errorf("it passed %d of %d points, and ended at %+v", visited, len(route.Points), r.pose)
	}
	r.wantStill("done")
	return r
}

func along(points int, place func(share float64) (x, y float64)) (r drive.Route) {
	for i := range points {
		x, y := place(float64(i+1) / float64(points))
		r.Points = append(r.Points, drive.Waypoint{X: x, Y: y})
	}
	return r
}

func TestBothWaysOfSteeringReachEveryPointWithoutADetour(t *testing.T) {
	for _, c := range []struct {
		name        string
		route       drive.Route
		metres, car float64 // the most that it may travel, and that a car may
		seconds     float64 // the most that it may take, if that is the point
	}{
		{"one point", through(1, 0), 1.005, 1.005, 0},
		{"where it stands", through(0, 0), 0, 0, 0},
		{"a rectangle", through(2, 0, 2, 1, 0, 1, 0, 0), 6.1, 6.7, 0},
		{"repeated points", through(0, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1), 2.05, 2.3, 0},
		{"behind", through(-1, 0), 1.03, 3.1, 0},
		{"inside the turning circle", through(0.1, 0.2), 0.25, 3.4, 0},
		{"there and back", through(1.5, 0, 0, 0), 3.05, 4.2, 0},
		{"a line of close points", along(100, func(s float64) (x, y float64) { return 2 * s, 0 }), 2.005, 2.005, 6.5},
		{"a circle of close points", along(120, func(s float64) (x, y float64) {
			return 0.7 * math.Sin(2*math.Pi*s), 0.7 - 0.7*math.Cos(2*math.Pi*s)
		}), 4.45, 4.45, 13},
		{"a wave", along(30, func(s float64) (x, y float64) { return 3 * s, 0.2 - 0.2*math.Cos(2*math.Pi*s) }), 3.2, 3.2, 10},
	} {
		for _, kind := range []string{"differential", "ackermann"} { // the others steer as one of these
			t.Run(c.name+"/"+kind, func(t *testing.T) {
				c.route.Speed = 0.5
				r, most := driveAndMeasure(t, kind, c.route), c.metres
				if kind == "ackermann" {
					most = c.car
				}
				if took := r.world.Now().Time.Seconds(); r.travel > most || c.seconds > 0 && took > c.seconds {
					t.Errorf("it travelled %.3f m in %.1f s", r.travel, took)
				}
			})
		}
	}
}

func TestRandomRoutesAreDriven(t *testing.T) {
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 0))
		route := drive.Route{Speed: 0.2 + 0.6*random.Float64()}
		var at drive.Waypoint
		for range 5 {
			size := []float64{0.02, 0.2, 1}[random.IntN(3)]
			at = drive.Waypoint{X: at.X + size*random.NormFloat64(), Y: at.Y + size*random.NormFloat64()}
			route.Points = append(route.Points, at)
		}
		for _, kind := range kinds {
			t.Run(fmt.Sprint(seed, "/", kind), func(t *testing.T) { driveAndMeasure(t, kind, route) })
		}
	}
}

func TestSpeedIsHalfOfTheDrivesUnlessGiven(t *testing.T) {
	for given, want := range map[float64]float64{0: 0.4, 0.01: 0.01, 0.6: 0.6, 1e300: 0.8} {
		route := through(100, 0)
		route.Speed = given
		r := newRig(t, "differential", route).ready()
		if r.run(2 * time.Second); math.Abs(get[drive.Twist](r).Linear-want) > 1e-9 {
			t.Errorf("speed %v gave %+v", given, get[drive.Twist](r))
		}
	}
}

func TestWheelsThatCannotCreepStillArrive(t *testing.T) {
	for _, kind := range []string{"differential", "ackermann"} {
		r := newRig(t, kind, through(1.5, 0, 1.5, 1.5)).ready()
		r.leastSpeed = 0.2
		if r.untilDone(); r.distanceTo(drive.Waypoint{X: 1.5, Y: 1.5}) > 0.045 || r.travel > 3.4 {
			t.Errorf("%s travelled %.2f m to %+v", kind, r.travel, r.pose)
		}
	}
}

func TestItGoesOnFromWhereTeleopLeftIt(t *testing.T) {
	for _, kind := range kinds {
		r := newRig(t, kind, through(1.5, 0, 1.5, 1)).ready()
		r.untilMoving()
		r.set(drive.Teleop{Linear: -0.5, Angular: 1, Duration: 2})
		r.run(2 * time.Second)
		r.until("the first point", 40*time.Second, func() bool { return r.distanceTo(drive.Waypoint{X: 1.5}) < 0.04 })
		r.untilDone()
	}
}

func TestAPointThatKeepsMovingIsFollowed(t *testing.T) {
	for _, kind := range kinds {
		r, target := newRig(t, kind).ready(), drive.Waypoint{X: 1, Y: 1}
		r.afterEveryTick = func() {
			target.Y += 0.0005
			r.set(through(target.X, target.Y))
		}
		r.until(kind+" at the point", 30*time.Second, func() bool { return r.distanceTo(target) < 0.05 })
	}
}

func TestFollowingDoesNotAllocate(t *testing.T) {
	for _, kind := range []string{"differential", "ackermann"} {
		route := through(1, 0, 1, 1, 0, 1, 0, 0)
		route.Loop = true
		r := newRig(t, kind, route).ready()
		r.run(time.Second)
		if n := alloctest.CountInside("route.follower.Run", func() { r.run(10 * time.Second) }); n > 0 || r.progress().Reached < 2 {
			t.Errorf("%s: %d allocations, with %+v", kind, n, r.progress())
		}
	}
}
