// Package smooth is the arithmetic of an arm that moves smoothly. A stream of
// goals, a timed move or a trajectory gives a Reference for each tick, and a
// Follower turns that into the goal and the speed that a servo takes.
//
// Positions are in radians and times in seconds. Each product that feeds a sum is
// wrapped in float64, so that every CPU gives the same bits.
package smooth

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

const (
	// closeGain is the speed, for each radian, with which a follower closes a small gap to its reference.
	closeGain = 8
	// closeAccel shapes the closing of a large gap, for a joint that has no limit of its own.
	closeAccel = 10
	// trustGain is the share of its disagreement with the encoder that a follower gives up in a second.
	trustGain = 6
	// servoLag is how far a reading is behind the command, beyond the reading's age.
	servoLag = 0.02
	// servoBraking is a little less than the softest ramp among servos, a Feetech's from the factory.
	servoBraking = 7
	// spareTime is how much longer than a tick a servo can keep its speed before it brakes for its goal.
	spareTime = 0.04
	// creep is the least speed that is sent, since zero would mean the joint's top speed.
	creep = 0.02
	// near is a distance that a servo hardly resolves.
	near = 0.005
)

// Limits are a joint's. One that it does not have is infinite.
type Limits struct{ Min, Max, Speed, Accel float64 }

// Within brings a position inside the limits.
func (l Limits) Within(position float64) float64 { return max(l.Min, min(position, l.Max)) }

// Gentle returns the limits for a move that nobody asked for as such: to catch up with a new source.
func (l Limits) Gentle() Limits {
	l.Speed, l.Accel = min(l.Speed, 0.5), min(l.Accel, 2)
	return l
}

// Reference is where a joint should be now, and how it should be moving.
type Reference struct {
	Position, Velocity float64
	// End is where the motion next comes to rest. It is infinite if that is not known.
	End float64
}

// Rest is the reference of a joint that should stand at a position.
func Rest(position float64) Reference { return Reference{Position: position, End: position} }

// Reading is what a joint's encoder said, Age ago.
type Reading struct{ Position, Velocity, Age float64 }

// Follower is where a joint's commands have taken it, and the speed that it was last given.
//
// A servo that is sent each point of a motion rushes there and waits. So it is sent a
// goal further on, which it never reaches, and is steered by its speed.
type Follower struct {
	Position float64 `json:"position" unit:"rad"`
	Velocity float64 `json:"velocity" unit:"rad/s"`
}

// Join returns the follower of a joint that is moving as its encoder says.
func Join(r Reading, l Limits) Follower {
	velocity := geometry.Clamp(r.Velocity, l.Speed)
	return Follower{Position: r.Position + float64(velocity*(r.Age+servoLag)), Velocity: velocity}
}

// Advance accounts for the time since the last command, and leans towards the reading.
func (f *Follower) Advance(r Reading, elapsed float64) {
	f.Position += float64(f.Velocity * elapsed)
	measured := r.Position + float64(f.Velocity*(r.Age+servoLag))
	f.Position += float64((measured - f.Position) * min(trustGain*elapsed, 0.5))
}

// Steer returns the goal and the top speed for the next tick, which is taken to be as long as the last.
func (f *Follower) Steer(ref Reference, r Reading, l Limits, elapsed float64) (goal, speed float64) {
	ref.Position, ref.End = l.Within(ref.Position), l.Within(ref.End)
	least := min(creep, l.Speed)
	if ref.Velocity == 0 && math.Abs(r.Position-ref.Position) < near && math.Abs(f.Velocity) <= creep {
		*f = Follower{Position: ref.Position}
		return ref.Position, least
	}
	wanted := geometry.Clamp(ref.Velocity+closing(ref.Position-f.Position, l, elapsed), l.Speed)
	if !math.IsInf(l.Accel, 1) {
		room := max(0, math.Copysign(1, wanted)*(ref.endFor(wanted)-f.Position))
		wanted = geometry.Clamp(wanted, math.Sqrt(2*l.Accel*room))
		wanted = f.Velocity + geometry.Clamp(wanted-f.Velocity, l.Accel*elapsed)
	}
	f.Velocity = wanted
	return l.Within(f.goal(ref, l, elapsed)), max(math.Abs(wanted), least)
}

// closing is the speed that closes a gap: in proportion to a small one, and such that it can brake for a large one.
func closing(gap float64, l Limits, elapsed float64) float64 {
	accel := l.Accel
	if math.IsInf(accel, 1) {
		accel = closeAccel
	}
	knee := accel / min(closeGain, 0.4/elapsed) // a long tick needs a lower gain
	return math.Copysign(math.Sqrt(float64(2*accel*math.Abs(gap))+float64(knee*knee))-knee, gap)
}

// endFor is the furthest that a joint should go at a velocity.
func (ref Reference) endFor(velocity float64) float64 {
	if ref.Velocity*velocity > 0 {
		return ref.End
	}
	return ref.Position
}

// goal is far enough ahead that the servo does not brake for it. It is not past the
// end of the motion, unless max_accel leaves no way to stop there: then it is where the joint can stop.
func (f *Follower) goal(ref Reference, l Limits, elapsed float64) float64 {
	way, speed, end := math.Copysign(1, f.Velocity), math.Abs(f.Velocity), ref.endFor(f.Velocity)
	lead := float64(speed*(elapsed+spareTime)) + float64(speed*speed/(2*servoBraking))
	ahead := max(way*ref.Position, way*f.Position) + lead
	braking := speed * speed / (2 * l.Accel)
	if overruns := braking > 0 && speed > creep && braking > float64(way*(end-f.Position))+4*near; overruns {
		return way * min(ahead, float64(way*f.Position)+braking+float64(speed*elapsed))
	}
	if speed == 0 {
		return ref.Position
	}
	return way * min(ahead, way*end)
}
