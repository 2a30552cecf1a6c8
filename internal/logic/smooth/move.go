package smooth

import (
	"math"
	"time"
)

const (
	// planAccel is how hard a move is planned for a joint that has no limit of its own.
	planAccel = servoBraking
	// planShare is the share of max_accel that a plan uses. The rest is for corrections.
	planShare = 0.9
)

func (l Limits) planned() float64 {
	if math.IsInf(l.Accel, 1) {
		return planAccel
	}
	return planShare * l.Accel
}

// Timing works out one length and one shape for the moves of joints that go together,
// so that they arrive at once, along a straight line. The zero value has no joints.
type Timing struct {
	cruise  float64 // s that the furthest would take at its top speed
	push    float64 // s², the most that any has of distance over acceleration
	braking float64 // s, the longest that any takes to lose the speed that it has
}

// Add takes in a joint that is to go to a position.
func (t *Timing) Add(from Follower, to float64, l Limits) {
	braking := math.Abs(from.Velocity) / l.planned()
	distance := math.Abs(to - from.Position - float64(from.Velocity*braking/2))
	t.cruise, t.push, t.braking = max(t.cruise, distance/l.Speed), max(t.push, distance/l.planned()), max(t.braking, braking)
}

// Least is the shortest time in which every joint can keep to its limits.
func (t Timing) Least() float64 {
	if t.cruise*t.cruise > t.push {
		return max(t.cruise+t.push/t.cruise, t.braking)
	}
	return max(2*math.Sqrt(t.push), t.braking)
}

// Plan returns one joint's move. It takes as long as is asked, or Least if that is longer.
// A third of it is spent speeding up, and a third slowing down, unless a limit needs another share.
func (t Timing) Plan(now time.Duration, asked float64, from Follower, to float64, l Limits) Move {
	length := max(asked, t.Least(), 0.001)
	leastShare := (1 - math.Sqrt(max(0, 1-4*t.push/(length*length)))) / 2
	ramp := length * max(leastShare, min(1.0/3, 1-t.cruise/length), 1e-6)
	m := Move{Began: now, From: from, Length: length, Ramp: ramp, Fade: math.Abs(from.Velocity) / l.planned()}
	if way := to - from.Position; way*from.Velocity > 0 { // it is on its way, and need not brake first
		m.Fade = max(m.Fade, min(ramp, way/from.Velocity))
	}
	return m
}

// Move takes a joint to a goal in a set time. The zero value is no move.
type Move struct {
	Began  time.Duration `json:"began"`
	From   Follower      `json:"from"`
	Length float64       `json:"length" unit:"s"`
	Ramp   float64       `json:"ramp" unit:"s"` // spent speeding up, and again slowing down
	Fade   float64       `json:"fade" unit:"s"` // in which the speed that it began with dies away
}

// Left is the time until the move ends, which is negative afterwards.
func (m Move) Left(now time.Duration) float64 { return m.Length - (now - m.Began).Seconds() }

// At returns the reference on the way to the goal that the move was planned for.
func (m Move) At(now time.Duration, to float64) Reference {
	t, left := (now - m.Began).Seconds(), m.Left(now)
	if left <= 0 {
		return Rest(to)
	}
	coast := float64(m.From.Velocity * m.Fade / 2)
	top := (to - m.From.Position - coast) / (m.Length - m.Ramp)
	ref := Reference{Position: m.From.Position + coast, End: to}
	switch {
	case t < m.Ramp:
		ref.Velocity = top * t / m.Ramp
		ref.Position += float64(ref.Velocity * t / 2)
	case left < m.Ramp:
		ref.Velocity = top * left / m.Ramp
		ref.Position = to - float64(ref.Velocity*left/2)
	default:
		ref.Velocity = top
		ref.Position += float64(top * (t - float64(m.Ramp/2)))
	}
	if fading := m.Fade - t; fading > 0 {
		velocity := m.From.Velocity * fading / m.Fade
		ref.Velocity += velocity
		ref.Position -= float64(velocity * fading / 2)
	}
	if ref.Velocity*(to-ref.Position) < 0 { // it has yet to turn round
		ref.End = math.Copysign(math.Inf(1), ref.Velocity)
	}
	return ref
}
