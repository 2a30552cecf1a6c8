package hil

import (
	"math"
	"slices"

	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

// geometry is what the referee expects of a base. Its methods are those of base.Base.
type geometry interface {
	Limit(want drive.Twist, ceilings []float64) drive.Twist
	Fastest(drive.Twist) float64
	Inverse(t drive.Twist, commands []joint.Command)
}

// geometryOf works a built-in kind out apart from the robot's code, so that a
// mistake there is not expected too. Of a user's own kind, only its code can tell.
func geometryOf(d base.Config, b base.Base, own []base.Kind) geometry {
	if slices.ContainsFunc(own, func(k base.Kind) bool { return k.Name == d.Kind }) {
		return b
	}
	return builtInGeometry(d)
}

// builtInGeometry is the geometry of one of cognet's own kinds of base.
type builtInGeometry base.Config

func (d builtInGeometry) isCar() bool      { return d.Kind == "ackermann" }
func (d builtInGeometry) hasRollers() bool { return d.Kind == "mecanum" || d.Kind == "omni" }

// rims returns the speed in m/s of each group that rolls, from the velocity of the
// body at the place where its wheels stand.
func (d builtInGeometry) rims(t drive.Twist) (speeds []float64) {
	at := func(x, y float64) (ahead, left float64) { return t.Linear - t.Angular*y, t.Lateral + t.Angular*x }
	switch {
	case d.Kind == "omni":
		for _, angle := range d.Angles {
			ahead, left := at(d.BaseRadius*math.Cos(angle), d.BaseRadius*math.Sin(angle))
			speeds = append(speeds, left*math.Cos(angle)-ahead*math.Sin(angle))
		}
	case d.Kind == "mecanum":
		for _, side := range []float64{1, -1} {
			for _, end := range []float64{1, -1} {
				ahead, left := at(end*d.Wheelbase/2, side*d.Track/2)
				speeds = append(speeds, ahead-side*end*left)
			}
		}
	case len(d.Wheels) > 0:
		speeds = []float64{t.Linear}
	default:
		onTheLeft, _ := at(0, d.Track/2)
		onTheRight, _ := at(0, -d.Track/2)
		speeds = []float64{onTheLeft, onTheRight}
	}
	return speeds
}

// possible returns the motion nearest to a command that the base can make at some speed.
func (d builtInGeometry) possible(t drive.Twist) drive.Twist {
	cut := func(x, most float64) float64 { return math.Copysign(min(math.Abs(x), most), x) }
	switch {
	case d.hasRollers():
		return t
	case d.isCar():
		tightestRadius := d.Wheelbase / math.Tan(d.MaxSteer)
		return drive.Twist{Linear: t.Linear, Angular: cut(t.Angular, math.Abs(t.Linear)/tightestRadius)}
	}
	return drive.Twist{Linear: cut(t.Linear, d.MaxSpeed), Angular: cut(t.Angular, d.MaxTurn)}
}

func (d builtInGeometry) Limit(want drive.Twist, ceilings []float64) drive.Twist {
	t := d.possible(want)
	share := min(1, d.MaxSpeed/math.Hypot(t.Linear, t.Lateral), d.MaxTurn/math.Abs(t.Angular))
	for i, speed := range d.rims(t) {
		share = min(share, min(d.MaxSpeed, ceilings[i]*d.WheelRadius)/math.Abs(speed))
	}
	return drive.Twist{Linear: share * t.Linear, Angular: share * t.Angular, Lateral: share * t.Lateral}
}

// Fastest counts the middle of a car's front axle too, or a wrong turn would measure nothing.
func (d builtInGeometry) Fastest(t drive.Twist) float64 {
	fastest := math.Hypot(t.Linear, t.Lateral)
	if d.isCar() {
		fastest = math.Hypot(fastest, t.Angular*d.Wheelbase)
	}
	for _, speed := range d.rims(t) {
		fastest = max(fastest, math.Abs(speed))
	}
	return fastest
}

func (d builtInGeometry) Inverse(t drive.Twist, commands []joint.Command) {
	rims := d.rims(t)
	for i, speed := range rims {
		commands[i] = joint.Command{Move: true, Velocity: speed / d.WheelRadius}
	}
	if d.isCar() && t.Linear != 0 {
		commands[len(rims)] = joint.Command{Move: true, Position: math.Atan(d.Wheelbase * t.Angular / t.Linear)}
	}
}
