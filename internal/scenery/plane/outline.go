package plane

import (
	"math"
	"math/cmplx"

	"github.com/cognet-robot/cognet/types/body"
)

const (
	// skin is the gap, in metres, at which a body is stopped. It never moves by more
	// than is sure to leave a half of that, so no speed takes it through a wall.
	skin = 1e-4
	// noChange is the change of a gap, in metres, that is only rounding.
	noChange = 1e-12
)

// Outline is a body's edge in its own axes: a polygon, or without Corners a circle.
type Outline struct {
	Corners []complex128
	Radius  float64
}

// Gap is the way from an outline to an obstacle.
type Gap struct {
	Metres   float64    // 0 if they touch, and +Inf if there is no obstacle
	Obstacle int        // counting a scene's walls, and then its posts
	At       complex128 // the obstacle's nearest point
}

// Clearance returns the gap from a body to the nearest obstacle.
func (s *Scene) Clearance(o Outline, at body.Pose) Gap {
	nearest := Gap{Metres: math.Inf(1)}
	for i := range len(s.Walls) + len(s.Posts) {
		if gap := s.gap(i, o, at); gap.Metres < nearest.Metres {
			nearest = gap
		}
	}
	if nearest.Metres < 2*skin {
		nearest.Metres = 0
	}
	return nearest
}

// Free returns the share of a step that a body can make, and what stops it if that
// is not all. It does not slide along an obstacle, but may always move away from
// one.
func (s *Scene) Free(o Outline, from body.Pose, ahead, left, turn float64) (share float64, stop Gap) {
	share = 1
	sweep := o.Sweep(ahead, left, turn)
	if sweep == 0 {
		return share, stop
	}
	for i := range len(s.Walls) + len(s.Posts) {
		gap := s.gap(i, o, from)
		for done := 0.0; done < share && gap.Metres-skin < sweep*(share-done); {
			next := min(done+max(gap.Metres-skin, skin/2)/sweep, share)
			there := s.gap(i, o, Advance(from, next*ahead, next*left, next*turn))
			if there.Metres < skin-noChange && there.Metres < gap.Metres-noChange {
				share, stop = done, gap
			}
			done, gap = next, there
		}
	}
	return share, stop
}

// Sweep is the furthest that a step moves any corner.
func (o Outline) Sweep(ahead, left, turn float64) float64 {
	furthest := math.Hypot(ahead, left)
	for _, c := range o.Corners {
		furthest = max(furthest, length(complex(ahead, left)+c*complex(0, turn)))
	}
	return furthest
}

// Extent is how far the outline reaches from the body's origin.
func (o Outline) Extent() float64 { return o.Sweep(0, 0, 1) + o.Radius }

// gap is negative for an obstacle that was put inside the outline, and then grows on the way out.
func (s *Scene) gap(obstacle int, o Outline, at body.Pose) Gap {
	origin, facing := complex(at.X, at.Y), cmplx.Rect(1, at.Heading)
	var core Wall
	var radius float64
	if obstacle < len(s.Walls) {
		core = s.Walls[obstacle]
	} else {
		p := s.Posts[obstacle-len(s.Walls)]
		core, radius = Wall{p.At, p.At}, p.Radius
	}
	core = Wall{(core.From - origin) * cmplx.Conj(facing), (core.To - origin) * cmplx.Conj(facing)}
	ours, theirs := o.nearest(core)
	metres := length(ours - theirs)
	if o.overlaps(core) {
		theirs = core.nearestTo(0)
		metres = length(theirs) - o.Extent()
	} else if metres > 0 {
		theirs += (ours - theirs) * complex(radius/metres, 0)
	}
	return Gap{metres - radius - o.Radius, obstacle, origin + theirs*facing}
}

func (o Outline) side(i int) Wall { return Wall{o.Corners[i], o.Corners[(i+1)%len(o.Corners)]} }

// nearest returns the nearest two points of the polygon, or the circle's centre, and a wall that does not cross it.
func (o Outline) nearest(w Wall) (ours, theirs complex128) {
	if len(o.Corners) == 0 {
		return 0, w.nearestTo(0)
	}
	least := math.Inf(1)
	try := func(a, b complex128) {
		if squared := dot(a-b, a-b); squared < least {
			least, ours, theirs = squared, a, b
		}
	}
	for i, corner := range o.Corners {
		try(corner, w.nearestTo(corner))
		try(o.side(i).nearestTo(w.From), w.From)
		try(o.side(i).nearestTo(w.To), w.To)
	}
	return ours, theirs
}

// overlaps reports whether a wall crosses the polygon or lies in it.
func (o Outline) overlaps(w Wall) (inside bool) {
	outwards := Wall{w.From, w.From + complex(1e3, math.Pi)} // at an angle that passes through no round number
	for i := range o.Corners {
		if o.side(i).crosses(w) {
			return true
		}
		inside = inside != o.side(i).crosses(outwards)
	}
	return inside
}
