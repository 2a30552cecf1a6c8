package route

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
)

// planSlack is how far from a point a plan may pass, in metres. The rest of near is for the car's errors.
const planSlack = 0.015

// leg is a car's plan as far as one of the points.
type leg struct {
	From  body.Pose `json:"from"`
	Path  path      `json:"path"`
	Along float64   `json:"along" unit:"m"` // how much of it is behind the car
	Until int       `json:"until"`          // it is over when so many points have been reached
	// Onward is about how the way curves after it, so that the car can steer in time.
	Onward    float64 `json:"onward" unit:"rad/m"`
	BendsNext bool    `json:"bends_next"`
}

// at returns the planned pose after some metres, which may be past the end.
func (l leg) at(metres float64) body.Pose {
	pose := l.From
	for _, a := range l.Path {
		a.Length = max(0, min(a.Length, metres))
		pose, metres = a.from(pose), metres-a.Length
	}
	return arc{l.Onward, max(0, metres)}.from(pose)
}

// levelWith returns how far along the leg a place is, given a guess that is close.
func (l leg) levelWith(p point, guess float64) float64 {
	for range 2 {
		guess = max(0, guess+p.seenFrom(l.at(guess)).X)
	}
	return guess
}

// plan returns the next leg, and how many points it takes in. Points that lie close together
// share one where they can, since no car could steer for each of them by itself.
func (c chassis) plan(from body.Pose, way course) (l leg, points int) {
	last := 0
	for span := 0.0; last+1 < way.left(); last++ {
		if span += way.point(last + 1).minus(way.point(last)).length(); span > 2*c.radius {
			break
		}
	}
	for ; ; last /= 2 {
		for _, p := range c.pathsTo(from, way, last) {
			if l = (leg{From: from, Path: p}); l.passes(way, last) {
				l.lookBeyond(way, last, c.radius)
				return l, last + 1
			}
		}
	}
}

// pathsTo returns two paths to a point, the better first. That one is already turning
// towards the next point as it arrives, unless this would take a detour.
func (c chassis) pathsTo(from body.Pose, way course, index int) [2]path {
	goal := way.point(index)
	direct := pathToPoint(from, goal, c.radius, planSlack)
	after, goesOn := way.beyond(index, near)
	if !goesOn {
		return [2]path{direct, direct}
	}
	before := placeOf(from)
	for i := index - 1; i >= 0; i-- {
		if goal.minus(way.point(i)).length() >= near {
			before = way.point(i)
			break
		}
	}
	// The heading lies between those of the two lines, and nearer to that of a short one.
	in, out := goal.minus(before), after.minus(goal)
	inRoom, outRoom := min(in.length(), float64(2*c.radius)), min(out.length(), float64(2*c.radius))
	heading := in.bearing() + geometry.Wrap(out.bearing()-in.bearing())*inRoom/(inRoom+outRoom)
	turning := pathToPose(from, body.Pose{X: goal.X, Y: goal.Y, Heading: heading}, c.radius)
	if turning.length() > direct.length()+float64(2*c.radius) {
		turning = direct
	}
	return [2]path{turning, direct}
}

// passes reports whether the leg goes by each point before the one that it ends at, in order.
func (l leg) passes(way course, last int) bool {
	along, before := 0.0, placeOf(l.From)
	for i := range last {
		p := way.point(i)
		next := l.levelWith(p, along+p.minus(before).length())
		if next < along-planSlack || next > l.Path.length()+planSlack || p.minus(placeOf(l.at(next))).length() > planSlack {
			return false
		}
		along, before = next, p
	}
	return true
}

func (l *leg) lookBeyond(way course, last int, radius float64) {
	if after, goesOn := way.beyond(last, max(near, radius/2)); goesOn {
		seen := after.seenFrom(l.at(l.Path.length()))
		l.Onward, l.BendsNext = geometry.Clamp(curvatureTo(seen), 1/radius), math.Abs(seen.bearing()) > slightBend
	}
}

// beyond returns the first point after the given one that is some metres away from it.
func (c course) beyond(index int, metres float64) (point, bool) {
	end := c.left()
	if c.loop {
		end += index
	}
	for i := index + 1; i < end; i++ {
		if c.point(i).minus(c.point(index)).length() >= metres {
			return c.point(i), true
		}
	}
	return point{}, false
}
