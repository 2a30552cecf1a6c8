package avoid

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
)

// point is a place or a velocity on the floor. Each product that is added to
// something is written float64(a*b), so that every CPU gives the same bits.
type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{float64(p.x * k), float64(p.y * k)} }
func (p point) dot(q point) float64   { return float64(p.x*q.x) + float64(p.y*q.y) }
func (p point) cross(q point) float64 { return float64(p.x*q.y) - float64(p.y*q.x) }
func (p point) length() float64       { return math.Sqrt(p.dot(p)) }
func (p point) bearing() float64      { return portable.Atan2(p.y, p.x) }
func (p point) quarterTurn() point    { return point{-p.y, p.x} }
func (p point) turned(angle float64) point {
	sin, cos := portable.Sincos(angle)
	return p.times(cos).plus(p.quarterTurn().times(sin))
}

// frame is where the body was at some time, as seen from where it is now.
type frame struct {
	origin  point
	heading float64
}

func frameOf(then, now body.Pose) frame {
	return frame{point{then.X - now.X, then.Y - now.Y}.turned(-now.Heading), geometry.Wrap(then.Heading - now.Heading)}
}

// towards returns the frame a share of the way to another, or beyond it.
func (f frame) towards(g frame, share float64) frame {
	return frame{f.origin.plus(g.origin.minus(f.origin).times(share)), f.heading + float64(geometry.Wrap(g.heading-f.heading)*share)}
}

// carry returns where a point is that was given in the body's axes at that time.
func (f frame) carry(p point) point { return f.origin.plus(p.turned(f.heading)) }

// place returns where something is that a sensor saw from this frame.
func (f frame) place(m Mount, angle, distance float64) point {
	return f.carry(m.at()).plus(point{distance, 0}.turned(f.heading + m.Yaw + angle))
}
