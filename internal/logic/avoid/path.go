package avoid

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	// finest is the shortest step along a path, in metres. Between two steps the outline
	// can dip into a margin by half of that at most, and at any rounded part by far less.
	finest = 0.004
	// rounding is the change of a distance, in metres, that is no change.
	rounding = 1e-9
)

// path is the way that the body goes while it keeps one motion. Slowing down keeps
// the motion's shape, so it stays on the same path. A place on it is given as the
// seconds that it takes to get there at the motion's full speed.
type path struct {
	body     outline
	margin   float64
	velocity point
	turn     float64
	speed    float64 // of the fastest corner: no distance to the outline changes faster
	delay    float64 // s before the body begins to slow down
	slowing  float64 // the way that it then goes until it stands, from full speed
}

// newPath takes the speed of the base's fastest wheel, which is what has to brake.
func newPath(c Config, body outline, t drive.Twist, wheelSpeed float64) path {
	p := path{body: body, margin: c.Margin, velocity: point{t.Linear, t.Lateral}, turn: t.Angular, delay: c.Delay.Seconds()}
	for _, corner := range body.corners {
		p.speed = max(p.speed, p.velocityOf(corner).length())
	}
	p.slowing = max(wheelSpeed, p.velocity.length()) / (2 * c.Braking)
	return p
}

func (p path) velocityOf(corner point) point {
	return p.velocity.plus(corner.quarterTurn().times(p.turn))
}

// stop is where the body comes to rest from full speed.
func (p path) stop() float64 { return p.delay + p.slowing }

// shareFor returns the share of full speed from which the body comes to rest at a place.
func (p path) shareFor(place float64) float64 {
	if place >= p.stop() {
		return 1
	}
	// This solves share × delay + share² × slowing = place.
	return 2 * place / (p.delay + math.Sqrt(float64(p.delay*p.delay)+float64(4*p.slowing*place)))
}

// seenFrom returns where an obstacle lies for the body at a place on the path.
func (p path) seenFrom(place float64, obstacle point) point {
	half := p.turn * place / 2
	if half == 0 {
		return obstacle.minus(p.velocity.times(place))
	}
	chord := p.velocity.times(place * portable.Sin(half) / half).turned(half)
	return obstacle.minus(chord).turned(-2 * half)
}

// room is how far the body can go on a path, and the obstacle that ends its way there, if one does.
type room struct {
	until    float64
	obstacle point
}

// narrow returns the room that is left beside one more obstacle.
func (p path) narrow(free room, obstacle point) room {
	if until := p.freeUntil(free.until, obstacle); until < free.until {
		return room{until, obstacle}
	}
	return free
}

// freeUntil returns how far, up to a limit, the body can go and keep its margin
// from an obstacle. One that is within the margin already must come no nearer.
func (p path) freeUntil(limit float64, obstacle point) float64 {
	distance := p.body.distance(obstacle)
	if !geometry.Finite(distance) { // it has no place, and the search would never end
		return limit
	}
	keep := min(p.margin, distance)
	for place := 0.0; ; {
		spare := max(distance-keep, 0)
		sure := place + spare/p.speed // the gap cannot have closed before this
		if sure >= limit {
			return limit
		}
		place = min(place+max(spare, finest)/p.speed, limit)
		if distance = p.body.distance(p.seenFrom(place, obstacle)); distance < keep-rounding {
			return sure
		}
	}
}
