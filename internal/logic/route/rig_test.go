package route_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/route"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/systems/control"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

const (
	tick     = 10 * time.Millisecond
	motorLag = 0.08 // s
	maxAccel = 1.0
)

// trike is a user's own base, which cannot turn on the spot and has no steering joint.
type trike struct{ base.Base }

func (t trike) Limit(want drive.Twist, ceilings []float64) drive.Twist {
	most := math.Abs(want.Linear) / 0.3
	want.Angular = max(-most, min(want.Angular, most))
	return t.Base.Limit(want, ceilings)
}

// rail is one that cannot turn at all.
type rail struct{ base.Base }

func (r rail) Limit(want drive.Twist, ceilings []float64) drive.Twist {
	return r.Base.Limit(drive.Twist{Linear: want.Linear}, ceilings)
}

func differential(c base.Config) base.Base {
	c.Kind = base.Differential
	b, _ := base.New(c)
	return b
}

var ownBases = []base.Kind{
	{Name: "trike", New: func(c base.Config) base.Base { return trike{differential(c)} }},
	{Name: "rail", New: func(c base.Config) base.Base { return rail{differential(c)} }},
}

var kinds = []string{"differential", "mecanum", "omni", "ackermann", "trike", "blind ackermann"}

func driveOf(kind string) *control.DriveConfig {
	d := &control.DriveConfig{}
	d.SetDefaults()
	d.Kind, d.WheelRadius, d.MaxSpeed, d.MaxAccel = kind, 0.04, 0.8, maxAccel
	switch kind {
	case "mecanum":
		d.Left, d.Right, d.Track, d.Wheelbase = []string{"a", "b"}, []string{"c", "d"}, 0.2, 0.16
	case "omni":
		d.Wheels, d.Angles, d.BaseRadius = []string{"a", "b", "c"}, []float64{1.05, 3.14, 5.24}, 0.125
	case "ackermann":
		d.Wheels, d.Steering, d.Wheelbase, d.MaxSteer = []string{"a"}, "steering", 0.2, 0.45
	default:
		d.Left, d.Right, d.Track = []string{"a"}, []string{"b"}, 0.18
	}
	return d
}

// rig is the follower, the real guard and drive, and a body that lags behind its commands.
type rig struct {
	testing.TB
	world *engine.World
	kind  string

	pose           body.Pose
	moving         drive.Twist
	steering       float64
	travel         float64
	leastSpeed     float64 // below which the wheels do not turn
	noPose         bool
	afterEveryTick func()
}

// newRig returns a robot whose devices are still starting. Any route is the config's.
func newRig(t testing.TB, kind string, fromConfig ...drive.Route) *rig {
	kind, noEncoders := strings.CutPrefix(kind, "blind ")
	d := driveOf(kind)
	b, err := base.New(base.Config(*d), ownBases...)
	if err != nil {
		t.Fatal(err)
	}
	systems := control.New(control.Settings{
		Drive: d, Bases: ownBases, Vital: []engine.Entity{"base"}, Sources: []engine.Component{engine.ComponentOf(route.Command{})},
		Joints: []control.Joint{{Key: "a"}, {Key: "steering", Position: true, MaxSpeed: 2}},
	})
	systems = append(systems, engine.Named(route.Name, route.New(route.Settings{Drive: base.Config(*d), Base: b, SteerTime: d.MaxSteer, NoEncoders: noEncoders})))
	inputs := []string{"safety/stop", "safety/auto", "device/health", "drive/teleop", "drive/route", "body/pose", "joint/state"}
	r := &rig{TB: t, kind: kind, afterEveryTick: func() {}}
	if r.world, err = engine.New(engine.Options{Outside: map[string][]string{engine.Input: inputs}}, systems...); err != nil {
		t.Fatal(err)
	}
	for _, given := range fromConfig {
		if err := r.world.Seed(engine.Row{Component: "drive/route", Entity: engine.Self, Value: given}); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// ready lets the devices start, and turns auto on.
func (r *rig) ready() *rig {
	r.run(3 * tick)
	r.setOn("base", device.Health{State: device.OK})
	r.run(2 * tick)
	r.set(safety.Auto{Enabled: true})
	return r
}

func (r *rig) set(value any) { r.setOn(engine.Self, value) }

func (r *rig) setOn(e engine.Entity, value any) {
	if err := r.world.Set(e, value); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) run(d time.Duration) {
	for range d / tick {
		if !r.noPose {
			r.set(r.pose)
		}
		r.setOn("steering", joint.State{Position: r.steering})
		r.world.Step(r.world.Now().Time + tick)
		r.move(get[drive.Twist](r), tick.Seconds())
		r.afterEveryTick()
	}
}

func (r *rig) move(told drive.Twist, dt float64) {
	if math.Abs(told.Linear)+0.09*math.Abs(told.Angular) < r.leastSpeed {
		told = drive.Twist{}
	}
	r.moving.Linear += (told.Linear - r.moving.Linear) * dt / motorLag
	r.moving.Angular += (told.Angular - r.moving.Angular) * dt / motorLag
	if r.kind == "ackermann" {
		if command, _ := engine.Get[joint.Command](r.world, "steering"); command.Move {
			r.steering += (command.Position - r.steering) * dt / motorLag
		}
		r.moving.Angular = r.moving.Linear * math.Tan(r.steering) / 0.2
	}
	if told.Lateral != 0 {
		r.Fatalf("it went sideways: %+v", told)
	}
	r.pose.X += r.moving.Linear * dt * math.Cos(r.pose.Heading)
	r.pose.Y += r.moving.Linear * dt * math.Sin(r.pose.Heading)
	r.pose.Heading = math.Remainder(r.pose.Heading+r.moving.Angular*dt, 2*math.Pi)
	r.travel += math.Abs(r.moving.Linear) * dt
}

func get[T any](r *rig) T {
	value, _ := engine.Get[T](r.world, engine.Self)
	return value
}

func (r *rig) progress() drive.Progress { return get[drive.Progress](r) }

func (r *rig) distanceTo(p drive.Waypoint) float64 { return math.Hypot(p.X-r.pose.X, p.Y-r.pose.Y) }

func (r *rig) until(what string, patience time.Duration, holds func() bool) {
	r.Helper()
	for end := r.world.Now().Time + patience; !holds(); r.run(tick) {
		if r.world.Now().Time > end {
			r.Fatalf("%s did not come: %+v at %+v", what, r.progress(), r.pose)
		}
	}
}

func (r *rig) untilDone() {
	r.Helper()
	r.run(3 * tick)
	r.until("the end", 3*time.Minute, func() bool { return r.progress().State == "done" })
	r.run(500 * time.Millisecond)
}

func (r *rig) untilMoving() {
	r.Helper()
	r.until("motion", 3*time.Second, func() bool { return r.moving.Linear > 0.1 })
}

// wantStill allows the two ticks that the follower takes to see a change.
func (r *rig) wantStill(state string) {
	r.Helper()
	r.run(tick)
	for range 50 {
		if r.run(tick); get[drive.Twist](r) != (drive.Twist{}) || r.progress().State != state {
			r.Fatalf("got %+v and %+v, want it %s and still", get[drive.Twist](r), r.progress(), state)
		}
	}
}

func (r *rig) stopAndRelease() {
	r.set(safety.Stop{Engaged: true})
	r.run(5 * tick)
	r.set(safety.Stop{})
	r.run(2 * tick)
}

func through(coordinates ...float64) (r drive.Route) {
	for i := 0; i < len(coordinates); i += 2 {
		r.Points = append(r.Points, drive.Waypoint{X: coordinates[i], Y: coordinates[i+1]})
	}
	return r
}
