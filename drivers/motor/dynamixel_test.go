package motor

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
	"github.com/cognet-robot/cognet/hil/physics"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

const radiansPerCount = 2 * math.Pi / 4096

func TestADynamixelKeepsItsZeroInEveryPositionMode(t *testing.T) {
	for _, c := range []struct {
		mode   byte
		offset int32
		counts bool // the servo applies the offset
	}{
		{4, 1100, true}, {5, 1100, true}, {4, -2000, true}, {4, 3000, true}, {5, -3000, true}, {3, 700, true}, {3, 1100, false},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			r := newRig(t, pair("dynamixel", Position))
			r.servo(0).SetRegisters(11, c.mode)
			r.servo(0).SetRegisters(20, servo.LE32(c.offset)...)
			if c.counts {
				r.shafts["a"].MoveTo(-float64(c.offset) * radiansPerCount)
			}
			r.line.Reset() // which may leave its count a whole turn out
			r.servo(0).SetRegisters(102, 100, 0)
			r.ready().staysStill(200 * ms)
			near(t, "a", r.state("a").Position, 0, 0.002)
			r.goesTo(1, 1)
			r.goesTo(-1, -2)
			r.commands["a"] = joint.Command{Move: true, Position: 3, Velocity: 0.3}
			r.run(200 * ms)
			r.supervisor.Stop(time.Second)
			r.stops(20 * ms)
			if mode, current := r.servo(0).Register(11), r.servo(0).Register(102); mode != c.mode || current != 100 {
				t.Fatalf("left in mode %d with a goal current of %d", mode, current)
			}
		})
	}
}

func TestADynamixelWhoseOffsetTakesItOutOfItsTurnIsNotWoundBack(t *testing.T) {
	r := newRig(t, pair("dynamixel", Position))
	r.servo(0).SetRegisters(20, servo.LE32(1000)...)
	r.shafts["a"].MoveTo((3500 - 2048) * radiansPerCount)
	r.start().await(device.Lost, "it stands at 4500, outside the limits", time.Second)
	r.staysStill(time.Second)
}

func TestStoredLimitsBindADynamixelThatIgnoresThem(t *testing.T) {
	r := newRig(t, pair("dynamixel", Position))
	r.servo(0).SetRegisters(11, 4)
	r.servo(0).SetRegisters(48, append(servo.LE32(2048+326), servo.LE32(2048-326)...)...) // ±0.5 rad
	r.shafts["a"].MoveTo(1)
	r.ready().staysStill(200 * ms)
	for _, goal := range [][2]float64{{2, 1}, {-2, -0.5}} {
		r.commands["a"] = joint.Command{Move: true, Position: goal[0]}
		r.run(2 * time.Second)
		near(t, "a", r.state("a").Position, goal[1], 0.003)
	}
}

func TestADynamixelWithTimedProfilesKeepsToItsSpeed(t *testing.T) {
	for _, speed := range []float64{2, 0.05} { // at the second, the move outlasts the longest profile
		r := newRig(t, pair("dynamixel", Position))
		r.servo(0).SetRegisters(10, 4)
		r.ready().commands["a"] = joint.Command{Move: true, Position: 3, Velocity: speed}
		r.each = func() { near(t, "a's speed", r.shafts["a"].State().Velocity, 0, 1.01*speed) }
		r.run(time.Duration(3/speed*float64(time.Second)) + 300*ms)
		near(t, "a", r.state("a").Position, 3, 0.003)
	}
}

func TestADynamixelFlagThatCutsNoTorqueOnlyDegrades(t *testing.T) {
	r := newRig(t, pair("dynamixel", Position))
	r.servo(0).SetRegisters(70, 1)
	r.start().await(device.Degraded, "a reports input voltage", time.Second)
	r.move().shafts["a"].Stall(true)
	r.await(device.Degraded, "a reports input voltage, overload", 2300*ms)
	r.neverLost()

	r = newRig(t, pair("dynamixel", Position))
	r.servo(0).SetRegisters(63, 53)
	r.servo(0).SetRegisters(70, 1)
	r.start().await(device.Lost, "cut its torque for input voltage", time.Second)
}

func TestADynamixelWithoutAWatchdogCanStillBeReleased(t *testing.T) {
	r := newRig(t, pair("dynamixel", Position))
	r.servo(0).SetRegisters(6, 37)
	r.servo(0).SetRegisters(64, 1)
	if err := Release(r.env, "bus", r.config); err != nil || r.shafts["a"].State().Drive.Kind != physics.Released {
		t.Fatal(err, r.shafts["a"].State())
	}
}
