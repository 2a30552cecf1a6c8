package route

import (
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

// point is a place on the floor, or the way from one to another.
type point drive.Waypoint

func placeOf(p body.Pose) point { return point{p.X, p.Y} }

func (p point) minus(q point) point { return point{p.X - q.X, p.Y - q.Y} }

func (p point) plusScaled(k float64, q point) point {
	return point{p.X + float64(k*q.X), p.Y + float64(k*q.Y)}
}

func (p point) length() float64 { return portable.Hypot(p.X, p.Y) }

func (p point) bearing() float64 { return portable.Atan2(p.Y, p.X) }

// seenFrom returns how far ahead of a body the place is, and how far to its left.
func (p point) seenFrom(pose body.Pose) point {
	way := p.minus(placeOf(pose))
	sin, cos := portable.Sincos(pose.Heading)
	return point{float64(way.X*cos) + float64(way.Y*sin), float64(way.Y*cos) - float64(way.X*sin)}
}

func direction(angle float64) point {
	sin, cos := portable.Sincos(angle)
	return point{cos, sin}
}

// curvatureTo is that of the arc from a body to a place that it sees, in rad/m.
func curvatureTo(seen point) float64 {
	return 2 * seen.Y / (float64(seen.X*seen.X) + float64(seen.Y*seen.Y))
}
