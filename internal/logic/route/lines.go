package route

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	// sharp is the bend, in radians, at which the base stops and turns on the spot.
	sharp = 0.6
	// bendRate is the most that speed times bend may be at a gentler one, in rad·m/s. It is then cut by under 2 cm.
	bendRate = 0.08
	// The base aims at the place that is so many seconds further on, and so many metres at least.
	aimTime, leastAim = 0.4, 0.08
	// It has its full speed if it faces within so many radians of that place, and none beyond so many.
	facing, turnedAway = 0.15, 0.4
	// fastestSpin keeps a turn on the spot within what wheels grip and a lidar follows, in rad/s.
	fastestSpin = 2
	// samePlace is the distance, in metres, below which two points have no direction between them.
	samePlace = 0.001
)

// alongLines steers a base that can turn on the spot. It keeps no plan, so it goes
// on from wherever a person has left the robot. Moving is the base's speed now.
func (c chassis) alongLines(way course, pose body.Pose, moving float64) Command {
	aim, speed := c.lookAhead(way, pose, max(leastAim, aimTime*moving))
	seen := aim.seenFrom(pose)
	if seen.length() < near {
		seen.X = leastAim // it would swing round to a point that it is about to reach anyway
	}
	off := seen.bearing()
	speed = max(speed, min(creep, way.speed))
	speed = float64(speed * max(0, min(1, (turnedAway-math.Abs(off))/(turnedAway-facing))))

	turn := min(approach(0, math.Abs(off), c.braking/c.spinReach), way.speed/c.spinReach, fastestSpin)
	turn = max(turn, math.Abs(speed*curvatureTo(seen)))
	return Command{Linear: speed, Angular: math.Copysign(turn, off)}
}

// lookAhead walks the course as far as it matters. It returns the place that is reach metres
// on, or the first stop if that is sooner, and the speed that the bends ahead allow.
func (c chassis) lookAhead(way course, pose body.Pose, reach float64) (aim point, speed float64) {
	aim, speed = way.point(0), way.speed
	first := aim.minus(placeOf(pose))
	room, heading := first.length(), first.bearing()
	if seen := aim.seenFrom(pose); seen.X > 0 && seen.X < reach && math.Abs(seen.Y) < near/2 {
		room, heading = seen.X, pose.Heading // from so close, a centimetre to one side would look like a bend
	}
	from, horizon := aim, max(reach, c.stoppingRoom(way.speed))
	for i := 1; i < way.left() || way.loop && i == way.left(); i++ {
		if room > horizon {
			return aim, speed
		}
		line := way.point(i).minus(from)
		length := line.length()
		if length < samePlace {
			continue
		}
		bend := math.Abs(geometry.Wrap(line.bearing() - heading))
		if bend > sharp {
			break
		}
		speed = min(speed, c.slowingTo(c.bendSpeed(bend, length), room))
		if room < reach {
			aim = from.plusScaled(min(1, (reach-room)/length), line)
		}
		from, room, heading = way.point(i), room+length, line.bearing()
	}
	return aim, min(speed, c.slowingTo(0, room))
}

// bendSpeed is the highest for a gentle bend that leads into a line of some length.
// Many short lines make a curve, which the base must be able to turn along.
func (c chassis) bendSpeed(bend, length float64) float64 {
	if bend == 0 {
		return c.maxSpeed
	}
	radius := min(length, leastAim) / bend
	return min(bendRate/bend, math.Sqrt(c.braking*radius), float64(brakingShare*c.maxTurn*radius))
}
