package control

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

func (r *rig) expectTwist(linear, angular float64) {
	r.Helper()
	if got := r.twist(); !near(got.Linear, linear) || !near(got.Angular, angular) {
		r.Fatalf("at %v got %+v, want %v and %v", r.world.Now().Time, got, linear, angular)
	}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestTeleopEndsAtItsDeadlineWithoutARamp(t *testing.T) {
	for duration, lasts := range map[float64]time.Duration{
		0: 300 * time.Millisecond, -1: 300 * time.Millisecond, 0.1: 100 * time.Millisecond,
		1.5: 1500 * time.Millisecond, 60: 2 * time.Second, math.Inf(1): 2 * time.Second,
	} {
		r := newRig(t, rover())
		r.keep(time.Second, motion.Teleop{Linear: 0.6})
		r.set(self, motion.Teleop{Linear: 0.6, Duration: duration})
		r.run(lasts - tick)
		r.expectTwist(0.6, 0)
		r.expectStill(time.Second)
	}
}

func TestSpeedChangesAtTheAccelerationLimit(t *testing.T) {
	r := newRig(t, rover())
	r.keep(10*tick, motion.Teleop{Linear: 0.6})
	r.expectTwist(0.2, 0)
	r.keep(5*tick, motion.Teleop{})
	r.expectTwist(0.1, 0)
	r.keep(5*tick, motion.Teleop{})
	r.keep(10*tick, motion.Teleop{Angular: -3})
	r.expectTwist(0, -2)
}

func TestSpeedIsLimited(t *testing.T) {
	for ask, want := range map[motion.Teleop]motion.Twist{
		{Linear: 5}:                       {Linear: 0.8},
		{Linear: -1e308}:                  {Linear: -0.8},
		{Angular: 50}:                     {Angular: 4},
		{Linear: 0.8, Angular: 2}:         {Linear: 0.64, Angular: 1.6}, // the same curve
		{Linear: math.NaN(), Angular: 1}:  {},
		{Linear: 1, Angular: math.Inf(1)}: {},
		{Linear: 1, Lateral: math.NaN()}:  {},
		{Linear: 0.5, Lateral: 9}:         {Linear: 0.5},
	} {
		r := newRig(t, rover())
		r.keep(time.Second, ask)
		r.expectTwist(want.Linear, want.Angular)
	}
}

func TestAutoNeedsEnablingAndYieldsToTeleop(t *testing.T) {
	r := newRig(t, rover())
	auto := motion.Auto{Linear: -0.2}
	r.set(self, motion.Teleop{Linear: 0.1})
	r.keep(time.Second, auto)
	r.expectTwist(0, 0)

	r.set(self, safety.Auto{Enabled: true}, motion.Teleop{Linear: 0.5})
	r.keep(29*tick, auto)
	r.expectTwist(0.5, 0)
	r.keep(tick, auto)
	r.expectTwist(0, 0) // teleop's speed does not outlast it
	r.keep(time.Second, auto)
	r.expectTwist(-0.2, 0)

	r.run(28 * tick)
	r.expectTwist(-0.2, 0)
	r.expectStill(10 * tick)

	r.set(self, safety.Auto{})
	r.keep(10*tick, auto)
	r.expectTwist(0, 0)
}

// slowPlanner answers half a second after it is asked.
type slowPlanner struct {
	Auto engine.Writes[joint.Auto]
}

func (slowPlanner) Schedule() engine.Schedule { return engine.Schedule{On: []string{"1hz"}, Lag: 50} }

func (s slowPlanner) Run(engine.Tick) error {
	s.Auto.Set("elbow", joint.Auto{Position: 1})
	return nil
}

func TestAnAnswerBegunBeforeAStopIsDiscarded(t *testing.T) {
	world, err := engine.New(engine.Options{
		Outside: map[string][]string{engine.Input: {"safety/stop", "safety/auto"}},
		Await:   func(done <-chan struct{}) { <-done },
	}, append(New(Settings{Joints: rover().Joints}), slowPlanner{})...)
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close()
	r := &rig{T: t, world: world}
	r.run(110 * tick)
	r.set(self, engage, release)
	r.run(2 * tick)
	r.set(self, safety.Auto{Enabled: true})
	r.expectStill(time.Second)
	if r.run(time.Second); !r.command("elbow").Move {
		t.Fatal("the next answer was not obeyed")
	}
}

func TestConfigProblemsAreAllReported(t *testing.T) {
	var keys []string
	report := func(key, _ string) { keys = append(keys, key) }
	s := rover()
	s.Drive.Check(report)
	s.Safety.Check(report)
	s.Safety.MaxTilt = 45
	s.Drive.Left, s.Drive.Right = nil, []string{"a", "a"}
	s.Drive.WheelRadius, s.Drive.MaxSpeed, s.Drive.Timeout = 35, math.NaN(), 0
	s.Drive.Check(report)
	s.Safety.Check(report)
	if want := []string{"left", "right", "wheel_radius", "max_speed", "timeout", "max_tilt"}; !slices.Equal(keys, want) {
		t.Fatalf("got %v, want %v", keys, want)
	}
}

func TestBrakingStartsFromTheSpeedThatTheWheelsHave(t *testing.T) {
	inConfig := rover()
	inConfig.Joints[3].MaxSpeed = 4
	byController := newRig(t, rover())
	byController.set("left2", joint.State{TopSpeed: 4})
	for _, r := range []*rig{newRig(t, inConfig), byController} {
		r.keep(time.Second, motion.Teleop{Linear: 0.8})
		r.expectTwist(0.2, 0)
		r.keep(5*tick, motion.Teleop{})
		r.expectTwist(0.1, 0)
	}
}

func TestAnImplausibleTopSpeedIsIgnored(t *testing.T) {
	for _, top := range []float64{-1, math.NaN(), math.Inf(1)} {
		r := newRig(t, rover())
		r.set("left", joint.State{TopSpeed: top})
		r.keep(time.Second, motion.Teleop{Linear: 5})
		r.expectTwist(0.8, 0)
	}
}

func TestNothingMovesOnABaseOfAnUnknownKind(t *testing.T) {
	s := rover()
	s.Drive.Kind = "hovercraft"
	systems := New(s)
	if _, isGuard := systems[0].(guard); !isGuard || len(systems) != 1 {
		t.Fatalf("got %d systems, want only the guard", len(systems))
	}
}
