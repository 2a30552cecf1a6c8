package route

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
)

// arc is a stretch of one curvature, which is zero for a straight line.
type arc struct {
	Curvature float64 `json:"curvature" unit:"rad/m"`
	Length    float64 `json:"length" unit:"m"`
}

// from returns where the arc ends. The heading is not wrapped.
func (a arc) from(p body.Pose) body.Pose {
	half, chord := float64(a.Curvature*a.Length/2), a.Length
	if math.Abs(half) > 1e-6 {
		chord = 2 * portable.Sin(half) / a.Curvature
	}
	end := placeOf(p).plusScaled(chord, direction(p.Heading+half))
	return body.Pose{X: end.X, Y: end.Y, Heading: p.Heading + half + half}
}

// path is a straight run-up, and then a turn, a line and a turn. Any of them may have no length. The last three
// are a path of Dubins, the shortest for a car that drives forwards, but never the kind that is three turns.
type path [4]arc

var noPath = path{{Length: math.Inf(1)}}

func (p path) length() float64 { return p[0].Length + p[1].Length + p[2].Length + p[3].Length }

func shorter(a, b path) path {
	if b.length() < a.length() {
		return b
	}
	return a
}

// pathToPose returns the shortest that ends at a place with a heading.
func pathToPose(from, to body.Pose, radius float64) path {
	best := noPath
	for _, first := range [...]float64{radius, -radius} {
		for _, last := range [...]float64{radius, -radius} {
			between := centre(to, last).minus(centre(from, first))
			if between.length() >= math.Abs(first-last) {
				heading, line := tangent(between, first-last)
				best = shorter(best, path{{}, turn(from.Heading, heading, first), line, turn(heading, to.Heading, last)})
			}
		}
	}
	return best
}

// pathToPoint returns the shortest that ends within slack metres of a place. One
// inside the turning circle on one side is reached by turning to the other.
func pathToPoint(from body.Pose, to point, radius, slack float64) path {
	best := noPath
	for _, first := range [...]float64{radius, -radius} {
		if between := to.minus(centre(from, first)); between.length() >= radius-slack {
			heading, line := tangent(between, first)
			best = shorter(best, path{{}, turn(from.Heading, heading, first), line})
		}
	}
	return best
}

// centre is that of a turning circle, whose radius is negative to the right.
func centre(p body.Pose, radius float64) point {
	ahead := direction(p.Heading)
	return placeOf(p).plusScaled(radius, point{-ahead.Y, ahead.X})
}

// tangent returns the line that touches two circles, given the way between their
// centres and the difference of their radii.
func tangent(between point, difference float64) (heading float64, line arc) {
	apart := between.length()
	line.Length = math.Sqrt(max(0, float64(apart*apart)-float64(difference*difference)))
	return between.bearing() + portable.Atan2(difference, line.Length), line
}

// turn goes round a circle from one heading to another.
func turn(from, to, radius float64) arc {
	const rounding = 1e-6 // rad; it must not make a whole circle of no turn
	angle := geometry.Wrap(to - from)
	if radius < 0 {
		angle = -angle
	}
	if angle < -rounding {
		angle += 2 * math.Pi
	}
	return arc{1 / radius, float64(max(angle, 0) * math.Abs(radius))}
}
