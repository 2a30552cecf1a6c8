package route

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	// A car that is so many metres or radians off its plan, as after teleop, makes a new one.
	offPlan, offHeading = 0.1, 0.6
	// slightBend is the turn, in radians, that a car need not slow down for.
	slightBend = 0.15
	// steerDelay is how long a command takes to reach the steering, in seconds.
	steerDelay = 0.06
)

// keepPlanned brings a car's leg up to date. Reached counts the points so far.
func (c chassis) keepPlanned(l leg, way course, pose body.Pose, reached int, moving float64) leg {
	from := pose
	if l.Until > 0 {
		l.Along = l.levelWith(placeOf(pose), l.Along)
		planned, length := l.at(l.Along), l.Path.length()
		onPlan := placeOf(pose).minus(placeOf(planned)).length() < offPlan && math.Abs(geometry.Wrap(pose.Heading-planned.Heading)) < offHeading
		switch {
		case !onPlan, l.Along > length+2*near: // it has missed a point
		case reached < l.Until:
			return l
		case l.Along > length-2*near:
			// From the car's own pose, a millimetre could put the next point inside its turning circle.
			from = l.at(length)
			from.Heading = geometry.Wrap(from.Heading)
		}
	}
	// Without encoders, the steering's lag puts the heading out as a bend begins. That is undone
	// as it ends only if the speed is the same, so from rest the car first gets up to speed.
	var runUp float64
	if c.noEncoders && moving < creep && way.point(0).minus(placeOf(from)).length() > 2*c.radius {
		speed := min(way.speed, c.speedInBends())
		runUp = float64(speed * (speed/(4*c.braking) + float64(c.swingTime()/2)))
	}
	l, points := c.plan(arc{Length: runUp}.from(from), way)
	l.From, l.Path[0].Length = from, runUp
	l.Until = reached + points
	return l
}

// alongCurves steers a base that cannot turn on the spot along its leg, forwards only.
// Moving is the base's speed now.
func (c chassis) alongCurves(l leg, way course, pose body.Pose, moving float64) Command {
	// The steering takes some metres to swing over, so it is led by the plan's mean curvature over those.
	swing := max(near, float64(c.swingTime()*moving))
	start := max(0, l.Along+float64(steerDelay*moving)-float64(swing/2))
	curvature := (l.at(start+swing).Heading - l.at(start).Heading) / swing

	// An error is steered out over a distance that the steering can keep up with.
	planned, settle := l.at(l.Along), max(2*near, c.radius/3, swing)
	aside := placeOf(pose).seenFrom(planned).Y + float64(settle*portable.Sin(pose.Heading-planned.Heading))
	curvature = geometry.Clamp(curvature-2*aside/(settle*settle), curveSlack/c.radius)

	speed := max(c.curveSpeed(l, way, pose), min(creep, way.speed))
	return Command{Linear: speed, Angular: speed * curvature}
}

// swingTime is the seconds over which a change of curve is spread.
func (c chassis) swingTime() float64 {
	if c.noEncoders {
		return float64(2 * c.steerTime) // a servo follows a slow swing more evenly
	}
	return float64(0.75 * c.steerTime)
}

// speedInBends is what the steering keeps up with, and the wheels grip at.
func (c chassis) speedInBends() float64 {
	speed := c.radius / 2 / c.steerTime
	if c.noEncoders {
		speed = c.radius / 5 / c.steerTime // the steering's lag goes unmeasured, and costs less the slower it drives
	}
	return min(speed, math.Sqrt(c.braking*c.radius))
}

// curveSpeed is the highest that the bends ahead and the route's end allow.
func (c chassis) curveSpeed(l leg, way course, pose body.Pose) float64 {
	inBends := c.speedInBends()
	speed, room := way.speed, -l.Along
	slight, margin := slightBend, 0.0
	if c.noEncoders { // it keeps one speed for all the time that the steering moves
		slight, margin = slightBend/8, float64(inBends*c.swingTime())
	}
	for _, a := range l.Path {
		if room+a.Length+margin > 0 && math.Abs(a.Curvature*a.Length) > slight {
			speed = min(speed, c.slowingTo(inBends, room-margin))
		}
		room += a.Length
	}
	if l.BendsNext {
		speed = min(speed, c.slowingTo(inBends, room))
	}
	if way.loop {
		return speed
	}
	return min(speed, c.slowingTo(0, way.roomToEnd(pose, c.stoppingRoom(way.speed))))
}

// roomToEnd returns the least metres that a body must still drive, or something over enough. It goes
// by no plan, since the last points may be passed, and so reached, sooner than a plan has it.
func (c course) roomToEnd(pose body.Pose, enough float64) (room float64) {
	for i := 0; i < c.left() && room <= enough; i++ {
		seen := c.point(i).seenFrom(pose)
		room = max(room, point{seen.X, max(0, math.Abs(seen.Y)-near)}.length())
	}
	return room
}
