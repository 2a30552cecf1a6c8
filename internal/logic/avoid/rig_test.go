package avoid

import (
	"math"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	ranging "github.com/cognet-robot/cognet/types/range"
)

const (
	tick   = 10 * time.Millisecond
	degree = math.Pi / 180
)

var (
	ahead  = drive.Twist{Linear: 1}
	back   = drive.Twist{Linear: -1}
	left   = drive.Twist{Lateral: 1}
	spin   = drive.Twist{Angular: 3}
	lidar  = Sensor{Key: "lidar", Scans: true}
	nose   = Sensor{Key: "nose", Mount: Mount{X: 0.1}}
	square = [][]float64{{0.1, 0.1}, {-0.1, 0.1}, {-0.1, -0.1}, {0.1, -0.1}}
)

// rig is the system alone, with a body that does exactly what it allows.
type rig struct {
	testing.TB
	world *engine.World
	pose  body.Pose
	// sense is called before every tick, if it is set.
	sense func()
}

func round() Config {
	var c Config
	c.SetDefaults()
	c.Radius = 0.1
	return c
}

func boxy() Config {
	c := round()
	c.Radius, c.Polygon = 0, square
	return c
}

func newRig(t testing.TB, c Config, sensors ...Sensor) *rig {
	fastest := func(t drive.Twist) float64 { return math.Abs(t.Linear) + math.Abs(t.Lateral) + 0.1*math.Abs(t.Angular) }
	inputs := map[string][]string{engine.Input: {"avoid/wanted", "body/pose", "range/scan", "range/distance"}}
	world, err := engine.New(engine.Options{Outside: inputs}, New(c, sensors, fastest))
	if err != nil {
		t.Fatal(err)
	}
	world.Step(time.Second)
	return &rig{TB: t, world: world}
}

func (r *rig) set(e engine.Entity, value any) {
	if err := r.world.Set(e, value); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) now() time.Duration { return r.world.Now().Time }

// ask runs one tick without moving the body.
func (r *rig) ask(want drive.Twist) drive.Twist {
	if r.sense != nil {
		r.sense()
	}
	r.set(engine.Self, r.pose)
	r.set(engine.Self, Wanted(want))
	r.world.Step(r.now() + tick)
	allowed, _ := engine.Get[drive.Twist](r.world, engine.Self)
	return allowed
}

func (r *rig) drive(want drive.Twist, d time.Duration) {
	for range d / tick {
		t := r.ask(want)
		sin, cos := math.Sincos(r.pose.Heading)
		r.pose.X += (t.Linear*cos - t.Lateral*sin) * tick.Seconds()
		r.pose.Y += (t.Linear*sin + t.Lateral*cos) * tick.Seconds()
		r.pose.Heading += t.Angular * tick.Seconds()
	}
}

// allows checks the speed of a motion that has one part, and the reason that is given.
func (r *rig) allows(want drive.Twist, speed float64, reason string) {
	r.Helper()
	got := r.ask(want)
	verdict, _ := engine.Get[Verdict](r.world, engine.Self)
	if math.Abs(math.Abs(got.Linear+got.Lateral+got.Angular)-speed) > 0.01 || verdict.Reason != reason {
		r.Fatalf("%+v became %+v because %q, want a speed of %g because %q", want, got, verdict.Reason, speed, reason)
	}
}

// scanOf has n ranges, each from its angle between -π and π.
func scanOf(n int, rangeAt func(angle float64) float64) ranging.Scan {
	scan := ranging.Scan{AngleStep: 2 * math.Pi / float64(n), Ranges: make([]float64, n)}
	for i := range scan.Ranges {
		scan.Ranges[i] = rangeAt(geometry.Wrap(float64(i) * scan.AngleStep))
	}
	return scan
}

// wall is square to a bearing, at a distance.
func wall(bearing, distance float64) func(float64) float64 {
	return func(angle float64) float64 {
		if along := math.Cos(angle - bearing); along > 0.1 {
			return distance / along
		}
		return math.Inf(1)
	}
}

func open(float64) float64 { return math.Inf(1) }
