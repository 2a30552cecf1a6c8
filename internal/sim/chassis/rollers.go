package chassis

import (
	"math"
	"slices"

	"github.com/cognet-robot/cognet/hil/emulate"
)

// contact is where a wheel with rollers meets the floor. The roller that is down
// spins freely, so the floor holds the wheel only along that roller's axis.
type contact struct {
	x, y    float64 // m, ahead of and to the left of the body's centre
	heading float64 // rad, the way that the wheel rolls when it turns forwards
	axis    float64 // rad, the way that the roller's axis lies
}

// mecanum has its rollers at 45°. Those on the floor form a diamond, which is the X
// on top of the wheels seen from below.
func mecanum(c emulate.Drive) emulate.Chassis {
	if len(c.Left) != 2 || len(c.Right) != 2 || c.Wheelbase == 0 {
		return emulate.Chassis{}
	}
	front, side := c.Wheelbase/2, c.Track/2
	return onRollers(slices.Concat(c.Left, c.Right), []contact{
		{x: front, y: side, axis: -math.Pi / 4},
		{x: -front, y: side, axis: math.Pi / 4},
		{x: front, y: -side, axis: math.Pi / 4},
		{x: -front, y: -side, axis: -math.Pi / 4},
	})
}

// omni has its axles pointing at the centre, and its rollers along each rim.
func omni(c emulate.Drive) emulate.Chassis {
	if len(c.Wheels) < 3 || len(c.Angles) != len(c.Wheels) || c.BaseRadius == 0 {
		return emulate.Chassis{}
	}
	var contacts []contact
	for _, angle := range c.Angles {
		along := angle + math.Pi/2
		contacts = append(contacts, contact{c.BaseRadius * math.Cos(angle), c.BaseRadius * math.Sin(angle), along, along})
	}
	return onRollers(c.Wheels, contacts)
}

// onRollers moves a body so that its tyres' forces balance. Each pushes along its
// roller's axis, in proportion to how much it slips there.
func onRollers(wheels []string, contacts []contact) emulate.Chassis {
	return emulate.Chassis{Wheels: wheels, Move: func(rolled, _ []float64) (ahead, left, turn float64) {
		var balance [3][4]float64 // of the two forces and the moment: three equations in the three unknowns
		for i, c := range contacts {
			sin, cos := math.Sincos(c.axis)
			slip := [4]float64{cos, sin, c.x*sin - c.y*cos, rolled[i] * math.Cos(c.axis-c.heading)}
			for row := range balance {
				for column := range slip {
					balance[row][column] += slip[row] * slip[column]
				}
			}
		}
		return eliminate(balance)
	}}
}

// eliminate solves three equations whose matrix is positive definite, so that no pivot is zero.
func eliminate(m [3][4]float64) (x, y, z float64) {
	for pivot := range m {
		for row := range m {
			if row == pivot {
				continue
			}
			factor := m[row][pivot] / m[pivot][pivot]
			for column := range m[row] {
				m[row][column] -= factor * m[pivot][column]
			}
		}
	}
	return m[0][3] / m[0][0], m[1][3] / m[1][1], m[2][3] / m[2][2]
}
