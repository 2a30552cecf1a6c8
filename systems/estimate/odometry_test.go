package estimate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

const (
	tick          = 10 * time.Millisecond
	radius, track = 0.035, 0.18
)

// plant is an ideal base with flawed sensors. As a system, it writes what they measure.
type plant struct {
	*truth
	Samples engine.Writes[body.IMU]
	Joints  engine.Writes[joint.State]
	Twist   engine.Writes[drive.Twist]
}

type truth struct {
	twist       drive.Twist
	pose        body.Pose
	left, right float64         // rad
	skid        float64         // how much further the wheels turn in a turn than they should
	imus        []engine.Entity // those that work
	bias        float64
	magnet      bool
	noise       *rand.Rand
}

func (plant) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (p plant) Run(t engine.Tick) error {
	const dt = tick / 2
	for _, ago := range []time.Duration{dt, 0} {
		travel, turn := float64(p.twist.Linear*dt.Seconds()), float64(p.twist.Angular*dt.Seconds())
		sin, cos := portable.Sincos(p.pose.Heading + float64(turn/2))
		p.pose = body.Pose{X: p.pose.X + float64(travel*cos), Y: p.pose.Y + float64(travel*sin), Heading: p.pose.Heading + turn}
		p.left += (travel - float64(turn*(1+p.skid)*track/2)) / radius
		p.right += (travel + float64(turn*(1+p.skid)*track/2)) / radius
		for _, imu := range p.imus {
			sample := body.IMU{Accel: body.Vec3{Z: 9.81}, Time: t.Now() - ago, MagFresh: p.magnet}
			sample.Gyro.Z = p.twist.Angular + p.bias + float64(p.noise.IntN(5)-2)/1000
			sin, cos := portable.Sincos(p.pose.Heading + 2)
			sample.Mag = body.Vec3{X: 2e-5 * sin, Y: 2e-5 * cos, Z: -4e-5}
			p.Samples.Set(imu, sample)
		}
	}
	if t.Number()%2 == 0 {
		for _, wheel := range []engine.Entity{"left", "left2"} {
			p.Joints.Set(wheel, joint.State{Position: p.left})
		}
		p.Joints.Set("right", joint.State{Position: p.right})
	}
	p.Twist.Set(engine.Self, p.twist)
	return nil
}

type rover struct {
	*testing.T
	*truth
	world *engine.World
}

func withEncoders() *Base {
	return &Base{Left: []engine.Entity{"left", "left2"}, Right: []engine.Entity{"right"}, WheelRadius: radius, Track: track}
}

func newRover(t *testing.T, s Settings, state truth) rover {
	state.imus, state.noise = slices.Clone(s.IMUs), rand.New(rand.NewPCG(1, 1))
	state.left, state.right = 100, -7 // encoders do not start at zero
	world, err := engine.New(engine.Options{}, append(New(s), plant{truth: &state})...)
	if err != nil {
		t.Fatal(err)
	}
	r := rover{t, &state, world}
	r.drive(0, 0, 1500*time.Millisecond)
	return r
}

func (r rover) estimate() body.Pose {
	pose, _ := engine.Get[body.Pose](r.world, engine.Self)
	return pose
}

// drive fails if the heading ever jumps.
func (r rover) drive(linear, angular float64, d time.Duration) {
	r.Helper()
	r.twist = drive.Twist{Linear: linear, Angular: angular}
	for range d / tick {
		before := r.estimate()
		r.world.Step(r.world.Now().Time + tick)
		if jump := geometry.Wrap(r.estimate().Heading - before.Heading); !(math.Abs(jump) < 0.05) {
			r.Fatalf("at %v the heading jumped by %v", r.world.Now().Time, jump)
		}
	}
}

// square drives 2 m sides and checks the pose at each corner to within 2% of a side.
func (r rover) square(midTurn func(corner int)) {
	r.Helper()
	for corner := range 4 {
		r.drive(0.5, 0, 4*time.Second)
		r.drive(0, math.Pi/4, time.Second)
		midTurn(corner)
		r.drive(0, math.Pi/4, time.Second)
		r.drive(0, 0, 5*tick)
		got := r.estimate()
		if math.Hypot(got.X-r.pose.X, got.Y-r.pose.Y) > 0.04 || math.Abs(geometry.Wrap(got.Heading-r.pose.Heading)) > 0.02 {
			r.Fatalf("at corner %d got %+v, want %+v", corner, got, r.pose)
		}
	}
}

var oneIMU = []engine.Entity{"imu"}

func TestPoseAfterASquare(t *testing.T) {
	duty := &Base{WheelRadius: radius, Track: track}
	for name, c := range map[string]struct {
		Settings
		truth
	}{
		"no IMU":              {Settings{Base: withEncoders()}, truth{}},
		"skidding wheels":     {Settings{Base: withEncoders(), IMUs: oneIMU}, truth{skid: 0.6, bias: 0.01}},
		"uncalibrated gyro":   {Settings{Base: withEncoders(), IMUs: oneIMU}, truth{skid: 0.6, bias: -0.3}},
		"magnetometer":        {Settings{Base: withEncoders(), IMUs: oneIMU}, truth{magnet: true}},
		"no encoders":         {Settings{Base: duty, IMUs: oneIMU}, truth{bias: 0.01}},
		"no encoders, no IMU": {Settings{Base: duty}, truth{}},
	} {
		t.Run(name, func(t *testing.T) { newRover(t, c.Settings, c.truth).square(func(int) {}) })
	}
}

func TestOdometryFallsBackToWheelsAndReturns(t *testing.T) {
	r := newRover(t, Settings{Base: withEncoders(), IMUs: oneIMU}, truth{})
	r.square(func(corner int) { r.imus = oneIMU[:corner%2] })
}

func TestFindingNorthDoesNotTurnThePose(t *testing.T) {
	r := newRover(t, Settings{Base: withEncoders(), IMUs: oneIMU}, truth{})
	r.square(func(int) { r.magnet = true })
	if a, _ := engine.Get[body.Attitude](r.world, engine.Self); math.Abs(a.Yaw-2) > 0.02 {
		t.Fatalf("yaw is %v, want 2", a.Yaw)
	}
}

func TestASpareIMUTakesOverAndHandsBack(t *testing.T) {
	both := []engine.Entity{"a", "b"}
	r := newRover(t, Settings{Base: withEncoders(), IMUs: both, Attitude: AttitudeConfig{IMU: "b"}}, truth{})
	r.square(func(corner int) {
		if !r.fresh() {
			t.Fatalf("no attitude at corner %d", corner)
		}
		r.imus = both[:1+corner%2]
	})
}

func (r rover) fresh() bool {
	before, _ := engine.Get[body.Attitude](r.world, engine.Self)
	r.drive(r.twist.Linear, r.twist.Angular, 2*tick)
	after, _ := engine.Get[body.Attitude](r.world, engine.Self)
	return before != after
}

func TestThePreferredIMUIsUsed(t *testing.T) {
	s := Settings{IMUs: []engine.Entity{"a", "b"}, Attitude: AttitudeConfig{IMU: "b", NoMag: true}}
	world, err := engine.New(engine.Options{Outside: map[string][]string{engine.Input: {"body/imu"}}}, New(s)...)
	if err != nil {
		t.Fatal(err)
	}
	_ = world.Set("b", body.IMU{Accel: body.Vec3{Y: 7, Z: 7}, Mag: body.Vec3{X: 1}, MagFresh: true})
	_ = world.Set("a", body.IMU{Accel: body.Vec3{Z: 9.8}})
	world.Step(0)
	if a, _ := engine.Get[body.Attitude](world, engine.Self); math.Abs(a.Roll-math.Pi/4) > 1e-9 || a.Yaw != 0 {
		t.Fatalf("got %+v", a)
	}
}

func TestAParkedRobotDoesNotDrift(t *testing.T) {
	r := newRover(t, Settings{Base: withEncoders(), IMUs: oneIMU}, truth{bias: 0.1})
	r.bias = 0.11
	if r.drive(0, 0, 10*time.Second); r.estimate() != (body.Pose{}) {
		t.Fatalf("got %+v", r.estimate())
	}
}

func TestANonFiniteEncoderReadingCostsOnlyItself(t *testing.T) {
	r := newRover(t, Settings{Base: withEncoders()}, truth{})
	left := r.left
	r.left = math.NaN()
	r.drive(0, 0, 4*tick)
	r.left = left
	r.square(func(int) {})
}

func TestBitsAreTheSameOnEveryCPU(t *testing.T) {
	r := newRover(t, Settings{Base: withEncoders(), IMUs: oneIMU}, truth{skid: 0.3, bias: 0.01, magnet: true})
	r.drive(0.5, 0.7, 10*time.Second)
	a, _ := engine.Get[body.Attitude](r.world, engine.Self)
	if got, want := [3]float64{r.estimate().X, r.estimate().Y, a.Yaw}, [3]float64{0.4695905577969945, 0.17830791316318761, 2.7175372813386813}; got != want {
		t.Fatalf("got %#v, want %#v; old recordings would no longer replay", got, want)
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	r := newRover(t, Settings{Base: withEncoders(), IMUs: oneIMU, Controllers: []engine.Entity{"base"}}, truth{magnet: true})
	r.drive(1, 0, 15*time.Second) // until every component has its first value
	step := func() {
		for range 10 {
			r.world.Step(r.world.Now().Time + tick)
		}
	}
	if n := alloctest.Count(100, step); n != 0 {
		t.Fatalf("%v allocations", n)
	}
}
