package emulate

import (
	"cmp"
	"fmt"
	"slices"
)

// bases is the table of built-in chassis.
var bases = []BaseEmulator{
	{Kind: "differential", New: differential},
}

// BaseEmulator makes the chassis of one kind of base. Write it from the
// mechanics, and share no code with the base.Base, or both can be wrong together.
type BaseEmulator struct {
	Kind string // as written after "kind:" under "drive"
	New  func(Drive) Chassis
}

// Drive is the geometry in a config's drive section.
type Drive struct {
	Kind               string
	Left, Right        []string // the wheels
	WheelRadius, Track float64  // m
}

// Chassis is how a base's joints move its body.
type Chassis struct {
	Wheels   []string // the joints that roll
	Steering []string // the joints that point the wheels, if any
	// Move takes the metres that each wheel has rolled in a few milliseconds, and
	// each steering joint's angle. It returns the body's travel ahead and to the
	// left in metres, and its turn in radians.
	Move func(rolled, angles []float64) (ahead, left, turn float64)
}

// NewChassis makes the chassis for a config's drive section. It is for cognet's own use.
func NewChassis(c Drive, own ...BaseEmulator) (Chassis, error) {
	kind := cmp.Or(c.Kind, "differential")
	for _, e := range slices.Concat(own, bases) {
		if e.Kind != kind || e.New == nil {
			continue
		}
		chassis := e.New(c)
		if chassis.Move == nil {
			return Chassis{}, fmt.Errorf("the emulator of the %s base has no Move function: set it in the Chassis", kind)
		}
		return chassis, nil
	}
	return Chassis{}, fmt.Errorf("the %s base has no emulator: add an emulate.BaseEmulator to the Bases of cli.Emulators", kind)
}

func differential(c Drive) Chassis {
	mean := func(side []float64) (metres float64) {
		for _, rolled := range side {
			metres += rolled / float64(len(side))
		}
		return metres
	}
	return Chassis{
		Wheels: slices.Concat(c.Left, c.Right),
		Move: func(rolled, _ []float64) (ahead, left, turn float64) {
			leftSide, rightSide := mean(rolled[:len(c.Left)]), mean(rolled[len(c.Left):])
			return (leftSide + rightSide) / 2, 0, (rightSide - leftSide) / c.Track
		},
	}
}
