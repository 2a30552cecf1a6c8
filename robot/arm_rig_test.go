package robot_test

import (
	"fmt"
	"log/slog"
	"math"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

// servoFamilies are the shipped arm, and the same arm with the other make of servo.
var servoFamilies = []string{"feetech", "dynamixel"}

// armRig is the shipped arm on emulated servos and a virtual clock.
type armRig struct {
	*testing.T
	rig   *sim.Rig
	clock *clock.Virtual
	robot *robot.Robot
	truth sim.Truth
}

func startArm(t *testing.T, family string, set ...string) *armRig {
	t.Helper()
	return startArmWith(t, robot.Extensions{}, append(set, "motors.servos.protocol="+family)...)
}

func startArmWith(t *testing.T, own robot.Extensions, set ...string) *armRig {
	t.Helper()
	a := &armRig{T: t, clock: clock.NewVirtual()}
	t.Cleanup(a.clock.Close)
	set = append([]string{"record.enabled=false", "inputs=[joint/goal, joint/auto, joint/trajectory]"}, set...)
	config, err := robot.Load("../configs/arm.yaml", own, set...)
	a.must(err)
	a.rig, err = sim.New(config, sim.Options{Clock: a.clock})
	a.must(err)
	t.Cleanup(a.rig.Close)
	a.robot, err = robot.New(config, robot.Options{Buses: a.rig, Clock: a.clock, Sim: true, StateDir: t.TempDir(), Log: slog.New(slog.DiscardHandler)})
	a.must(err)
	a.must(a.robot.Start())
	t.Cleanup(func() { _ = a.robot.Stop() })
	a.clock.Sleep(time.Second)
	a.set(engine.Self, "safety/auto", `{"enabled":true}`)
	a.clock.Sleep(50 * time.Millisecond)
	return a
}

func (a *armRig) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a *armRig) set(e engine.Entity, component, format string, values ...any) {
	a.Helper()
	a.must(a.robot.Set(e, component, fmt.Appendf(nil, format, values...)))
}

// shaft returns the truth about a joint.
func (a *armRig) shaft(key string) sim.JointTruth {
	a.rig.ReadTruth(&a.truth)
	return a.truth.Joints[key]
}

// lookEvery shares no factor with the tick, so that a stutter within one shows.
const lookEvery = 3 * time.Millisecond

// watch lets time pass, and calls look with the seconds so far.
func (a *armRig) watch(d time.Duration, look func(seconds float64)) {
	for passed := time.Duration(0); passed < d; passed += lookEvery {
		look(passed.Seconds())
		a.clock.Sleep(lookEvery)
	}
}

func (a *armRig) expectAt(key string, position float64) {
	a.Helper()
	if shaft := a.shaft(key); math.Abs(shaft.Position-position) > 0.005 || shaft.Velocity != 0 {
		a.Errorf("%s is at %.4f rad and %.3f rad/s, and should rest at %g", key, shaft.Position, shaft.Velocity, position)
	}
}
