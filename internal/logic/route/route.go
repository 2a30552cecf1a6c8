// Package route follows drive/route: it turns a list of points and the pose from
// odometry into a command for control/drive. A base that can turn on the spot
// drives straight from point to point, and any other plans curves through them.
// docs/routes.md has the rules.
package route

import (
	"fmt"
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/drive"
)

// Name is the system's.
const Name = "control/route"

const (
	// MaxPoints is the most that a route may have.
	MaxPoints = 1000
	// furthest is the largest coordinate, in metres.
	furthest = 100_000
)

// These are ready made, so that no tick allocates.
var (
	tooManyPoints = fmt.Sprintf("it has more than %d points: give them in parts, or leave out those on straight lines", MaxPoints)
	badPoint      = fmt.Sprintf("a point is not a number, or is over %d km away: give metres from where the robot started", furthest/1000)
)

const badSpeed = "its speed is negative or not finite: give m/s, or 0 for half of drive.max_speed"

// Problem says why a route cannot be followed, or returns "".
func Problem(r drive.Route) string {
	if len(r.Points) > MaxPoints {
		return tooManyPoints
	}
	for _, p := range r.Points {
		if inRange := math.Abs(p.X) <= furthest && math.Abs(p.Y) <= furthest; !inRange {
			return badPoint
		}
	}
	if r.Speed < 0 || !geometry.Finite(r.Speed) {
		return badSpeed
	}
	return ""
}

// fingerprint tells one list of points from another, so that the world need not hold a second copy.
func fingerprint(points []drive.Waypoint) uint64 {
	sum := uint64(len(points))
	for _, p := range points {
		for _, metres := range [...]float64{p.X, p.Y} {
			if metres == 0 {
				metres = 0 // and not -0
			}
			sum = (sum ^ math.Float64bits(metres)) * 0x9e3779b97f4a7c15
			sum ^= sum >> 32
		}
	}
	return sum
}

// course is what is left of a route: its points from the next one on.
type course struct {
	points []drive.Waypoint
	next   int
	loop   bool
	speed  float64 // m/s
}

// point returns the one that comes so many after the next.
func (c course) point(after int) point { return point(c.points[(c.next+after)%len(c.points)]) }

// left counts the points that are still to come, but none of a loop's twice.
func (c course) left() int {
	if c.loop {
		return len(c.points)
	}
	return len(c.points) - c.next
}

// goesSomewhere reports whether the points are far enough apart to drive round and round them.
func goesSomewhere(points []drive.Waypoint) bool {
	for _, p := range points {
		if point(p).minus(point(points[0])).length() > 2*near {
			return true
		}
	}
	return false
}
