package base_test

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/hil"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

// wheelbase is the distance between the front and rear axles, in metres.
const wheelbase = 0.16

// rollers has four mecanum wheels. Its config lists each side from the front.
type rollers struct{ base.Config }

var rollersKind = base.Kind{
	Name: "rollers",
	New:  func(c base.Config) base.Base { return rollers{c} },
	Check: func(c base.Config, report func(key, problem string)) {
		if len(c.Left) != 2 || len(c.Right) != 2 {
			report("kind", "this base has four wheels: list the front and the rear one under left and under right")
		}
		if !(c.Track > 0) {
			report("track", "it is not given: set the distance between the sides in metres")
		}
	},
}

func (r rollers) Groups() (groups []base.Group) {
	for _, wheel := range r.Left {
		groups = append(groups, base.Group{Key: "left", Wheels: []string{wheel}})
	}
	for _, wheel := range r.Right {
		groups = append(groups, base.Group{Key: "right", Wheels: []string{wheel}})
	}
	return groups
}

// speeds returns each wheel's speed over the ground, in the order of Groups.
func (r rollers) speeds(t drive.Twist) [4]float64 {
	turn := float64(t.Angular * (r.Track + wheelbase) / 2)
	return [4]float64{
		t.Linear - t.Lateral - turn, t.Linear + t.Lateral - turn,
		t.Linear + t.Lateral + turn, t.Linear - t.Lateral + turn,
	}
}

func (r rollers) Limit(want drive.Twist, ceilings []float64) drive.Twist {
	want = r.Clamp(want)
	for i, ceiling := range ceilings {
		want = base.Slow(want, r.speeds(want)[i], min(r.MaxSpeed, ceiling*r.WheelRadius))
	}
	return want
}

func (r rollers) Fastest(t drive.Twist) (fastest float64) {
	for _, speed := range r.speeds(t) {
		fastest = max(fastest, math.Abs(speed))
	}
	return fastest
}

func (r rollers) Inverse(t drive.Twist, commands []joint.Command) {
	for i, speed := range r.speeds(t) {
		commands[i] = joint.Command{Move: true, Velocity: speed / r.WheelRadius}
	}
}

func (r rollers) Forward(rolled []float64) (dx, dy, turn float64) {
	frontLeft, rearLeft, frontRight, rearRight := rolled[0], rolled[1], rolled[2], rolled[3]
	dx = (frontLeft + rearLeft + frontRight + rearRight) / 4
	dy = (rearLeft + frontRight - frontLeft - rearRight) / 4
	return dx, dy, (frontRight + rearRight - frontLeft - rearLeft) / (2 * (r.Track + wheelbase))
}

// In the simulator, each diagonal pair of wheels pushes the body along its rollers' axis.
var rollersEmulator = emulate.BaseEmulator{
	Kind: "rollers",
	New: func(c emulate.Drive) emulate.Chassis {
		return emulate.Chassis{
			Wheels: slices.Concat(c.Left, c.Right),
			Move: func(rolled, _ []float64) (ahead, left, turn float64) {
				toTheRight, toTheLeft := (rolled[0]+rolled[3])/2, (rolled[1]+rolled[2])/2
				leftSide, rightSide := (rolled[0]+rolled[1])/2, (rolled[2]+rolled[3])/2
				return (toTheLeft + toTheRight) / 2, (toTheLeft - toTheRight) / 2, (rightSide - leftSide) / (c.Track + wheelbase)
			},
		}
	},
}

// A base of your own drives sideways in the simulator. A program passes the same
// two values to cli.Main, through cli.Bases and cli.Emulators.
func Example() {
	result := hil.Run(context.Background(), "testdata/sideways.yaml", hil.Options{
		Extensions: robot.Extensions{Bases: []base.Kind{rollersKind}},
		Emulators:  emulate.Own{Bases: []emulate.BaseEmulator{rollersEmulator}},
	})
	fmt.Printf("%s: %s\n", result.Name, result.Outcome)
	// Output: It drives to the left, and knows where it is: passed
}
