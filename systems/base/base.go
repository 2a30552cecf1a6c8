// Package base holds the geometry of wheeled bases: how fast a base can go,
// what a motion asks of each wheel, and how far the wheels have moved the body.
// control/drive, control/joints and estimate/odometry know a base only through
// [Base], so a new one is a file like differential.go and a row in the table of
// kinds. A program adds its own with cli.Bases.
package base

import (
	"math"

	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
)

// MaxGroups is the most groups of wheels that a base may have.
const MaxGroups = 8

// Base is the geometry of one robot's wheels. Its methods run on the tick, so
// they must not allocate or keep state. To replay alike on every CPU, they write
// each product that is added to something as float64(a*b).
type Base interface {
	// Groups lists the wheels. The slices of the other methods have an element
	// for each group, in this order.
	Groups() []Group
	// Limit returns the motion that the base makes when it is asked for a finite
	// one: within the drive's max_speed and max_turn, and within the ceilings. A
	// ceiling is the most that a group can turn at, in rad/s, or +Inf. The ramp
	// comes after Limit, and nothing later slows a wheel.
	Limit(want drive.Twist, ceilings []float64) drive.Twist
	// Fastest returns the speed over the ground of the fastest wheel, in m/s. The
	// ramp measures a change of motion with it.
	Fastest(drive.Twist) float64
	// Inverse fills in the command that gives a motion, for each group. It is not
	// called for a standstill, when no joint of the base gets a command.
	Inverse(t drive.Twist, commands []joint.Command)
	// Forward takes how many metres each group has rolled in a short time, or the
	// angle of one that steers. It returns the body's travel ahead and to the left
	// in metres, and its turn in radians.
	Forward(rolled []float64) (dx, dy, turn float64)
}

// Group is wheels that always turn alike, such as one side of a skid-steer base.
type Group struct {
	Key    string // the key under "drive" that lists them
	Wheels []string
	// Steers is set for position joints that point the wheels, as on a car. Their
	// command is a Position, and they obey nothing but the base.
	Steers bool
}

// Slow scales a motion down if some speed that it causes is over a limit, in
// either direction. All of its parts are scaled together, so a curve keeps its shape.
func Slow(t drive.Twist, speed, limit float64) drive.Twist {
	if math.Abs(speed) <= limit {
		return t
	}
	share := limit / math.Abs(speed)
	return drive.Twist{Linear: float64(share * t.Linear), Angular: float64(share * t.Angular), Lateral: float64(share * t.Lateral)}
}
