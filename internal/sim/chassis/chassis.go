// Package chassis has the mechanics of the built-in bases. It shares no code with
// systems/base, or both could be wrong together.
package chassis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/hil/emulate"
)

// bases is the table of built-in chassis. One that is not given its keys returns
// no Move, for the config is then that of a user's own base with the same name.
var bases = []emulate.BaseEmulator{
	{Kind: "differential", New: differential},
	{Kind: "mecanum", New: mecanum},
	{Kind: "omni", New: omni},
	{Kind: "ackermann", New: ackermann},
}

// New makes the chassis for a config's drive section.
func New(c emulate.Drive, own ...emulate.BaseEmulator) (emulate.Chassis, error) {
	kind := cmp.Or(c.Kind, "differential")
	for i, e := range slices.Concat(own, bases) {
		if e.Kind != kind || e.New == nil {
			continue
		}
		chassis := e.New(c)
		if chassis.Move != nil {
			return chassis, nil
		}
		if i < len(own) {
			return emulate.Chassis{}, fmt.Errorf("the emulator of the %s base has no Move function: set it in the Chassis", kind)
		}
	}
	return emulate.Chassis{}, fmt.Errorf("the %s base has no emulator: add an emulate.BaseEmulator to the Bases of cli.Emulators", kind)
}

func differential(c emulate.Drive) emulate.Chassis {
	return emulate.Chassis{
		Wheels: slices.Concat(c.Left, c.Right),
		Move: func(rolled, _ []float64) (ahead, left, turn float64) {
			leftSide, rightSide := meanTravel(rolled[:len(c.Left)]), meanTravel(rolled[len(c.Left):])
			return (leftSide + rightSide) / 2, 0, (rightSide - leftSide) / c.Track
		},
	}
}

// ackermann is a car whose origin is the middle of its rear axle. Its front tyres
// grip, so they alone decide the curve, even if the rear wheels disagree.
func ackermann(c emulate.Drive) emulate.Chassis {
	if c.Steering == "" || c.Wheelbase == 0 {
		return emulate.Chassis{}
	}
	return emulate.Chassis{
		Wheels: slices.Concat(c.Wheels, c.Left, c.Right), Steering: []string{c.Steering},
		Move: func(rolled, angles []float64) (ahead, left, turn float64) {
			ahead = meanTravel(rolled)
			if len(c.Wheels) == 0 {
				ahead = (meanTravel(rolled[:len(c.Left)]) + meanTravel(rolled[len(c.Left):])) / 2
			}
			// The body circles the point where the lines through the two axles meet.
			radius := c.Wheelbase / math.Tan(angles[0])
			return ahead, 0, ahead / radius
		},
	}
}

func meanTravel(wheels []float64) (metres float64) {
	for _, rolled := range wheels {
		metres += rolled / float64(len(wheels))
	}
	return metres
}
