package sim

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/types/body"
)

// gotClear is how far the body must get from everything, in metres, before it can bump into the same thing anew.
const gotClear = 0.01

// always is how long a wall has stood.
const always time.Duration = math.MaxInt64

// Bump is the body running into an obstacle.
type Bump struct {
	Number   int // counting from 1
	Obstacle string
	At       complex128    // the place on the floor, as x + iy
	Speed    float64       // m/s, of the body's fastest corner
	Stood    time.Duration // for which the obstacle had not moved
}

// collide cuts a step of the wheels short where the body meets something. The wheels then slip.
func (r *Rig) collide(ahead, left, turn float64) (float64, float64, float64) {
	s := &r.scene
	share, stop := s.solid.Free(s.outline, r.body.Pose, ahead, left, turn)
	if share == 1 {
		s.leaning = s.leaning && r.clearanceAt(r.body.Pose) < gotClear
		return ahead, left, turn
	}
	bump := Bump{s.bump.Number + 1, fmt.Sprint("wall ", stop.Obstacle+1), stop.At, s.outline.Sweep(ahead, left, turn) / s.step.Seconds(), always}
	if post := stop.Obstacle - len(s.solid.Walls); post >= 0 {
		bump.Obstacle, bump.Stood = s.posts[post].key, s.posts[post].stood
	}
	if !s.leaning || bump.Obstacle != s.bump.Obstacle {
		s.bump, s.leaning = bump, true
	}
	return share * ahead, share * left, share * turn
}

// LastBump returns the latest, or the zero Bump.
func (r *Rig) LastBump() Bump {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.scene.bump
}

// AllStood is the time for which no obstacle has moved or appeared.
func (r *Rig) AllStood() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	least := always
	for _, o := range r.scene.posts {
		least = min(least, o.stood)
	}
	return least
}

// MovesBody reports whether a joint is one of the base's wheels, or steers them.
func (r *Rig) MovesBody(joint string) bool { return slices.Contains(r.baseJoints, joint) }

// Outline returns the body's.
func (r *Rig) Outline() plane.Outline { return r.scene.outline }

// ClearanceAt is what Truth.Clearance would be with the body at a pose.
func (r *Rig) ClearanceAt(pose body.Pose) float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.clearanceAt(pose)
}

func (r *Rig) clearanceAt(pose body.Pose) float64 {
	return min(r.scene.solid.Clearance(r.scene.outline, pose).Metres, floorSize)
}

// Sight returns where a place lies for a sensor on the body at a pose, and whether
// something hides it. The angle is anticlockwise from the sensor's front.
func (r *Rig) Sight(sensor string, pose body.Pose, place complex128) (distance, angle float64, hidden bool) {
	const ray, grazing = 1e-6, 0.01 // rad, m
	mount := r.mounts[sensor]
	from := plane.Advance(pose, mount.X, mount.Y, 0)
	distance, bearing := cmplx.Polar(place - complex(from.X, from.Y))
	angle = math.Remainder(bearing-pose.Heading-mount.Heading, 2*math.Pi)
	r.mu.Lock()
	defer r.mu.Unlock()
	return distance, angle, r.scene.rangeFrom(pose, mount, angle, ray) < distance-grazing
}
