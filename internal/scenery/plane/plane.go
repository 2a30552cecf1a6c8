// Package plane is the geometry of the simulator's floor: walls and posts, the outline
// of a body that moves among them, and beams that measure the way to them.
package plane

import (
	"math"

	"github.com/cognet-robot/cognet/types/body"
)

// Advance returns a pose after a short step.
func Advance(p body.Pose, ahead, left, turn float64) body.Pose {
	sin, cos := math.Sincos(p.Heading + turn/2)
	p.X += ahead*cos - left*sin
	p.Y += ahead*sin + left*cos
	p.Heading = math.Remainder(p.Heading+turn, 2*math.Pi)
	return p
}
