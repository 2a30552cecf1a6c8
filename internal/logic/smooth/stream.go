package smooth

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

const (
	// longestGap is the time between two goals beyond which they are separate moves, and no stream.
	longestGap = 150 * time.Millisecond
	// shortestGap thins a fast stream, so that the goals that are kept span enough time.
	shortestGap = 15 * time.Millisecond
	// window is how far back goals are fitted, if that leaves curveNeeds of them.
	window     = 260 * time.Millisecond
	curveNeeds = 5
	lineNeeds  = 3
	// leastDelay is how far behind its newest goal a fast stream is followed. A slower one is one interval behind.
	leastDelay = 0.025
	// patience is how long a stream is carried on past its newest goal, for one that is late.
	patience = 0.035
	// mostLeeway is the furthest, in radians, that a joint is led past the newest goal so as to keep up.
	mostLeeway = 0.2
)

// Stream is the latest goals of a joint, newest first, while they come in quick succession.
// They arrive with jitter, so their speed is taken from a curve that is fitted to them all.
type Stream struct {
	Count    int               `json:"count"`
	Times    [10]time.Duration `json:"times"`
	Goals    [10]float64       `json:"goals" unit:"rad"`
	Interval float64           `json:"interval" unit:"s"` // the usual time between two goals
}

// Add takes a goal that differs from the last. A pause, or a jump that the joint
// could never follow, begins a new stream.
func (s *Stream) Add(at time.Duration, goal float64, l Limits) {
	gap := at - s.Times[0]
	jumps := math.Abs(goal-s.Goals[0]) > 2*l.Speed*max(gap.Seconds(), s.Interval, leastDelay)
	if s.Count == 0 || gap < 0 || gap > longestGap || jumps {
		*s = Stream{}
	} else {
		s.Interval += float64((gap.Seconds() - s.Interval) / float64(s.Count))
	}
	if s.Count < 2 || s.Times[0]-s.Times[1] >= shortestGap { // or else the newest is replaced
		copy(s.Times[1:], s.Times[:])
		copy(s.Goals[1:], s.Goals[:])
		s.Count = min(s.Count+1, len(s.Goals))
	}
	s.Times[0], s.Goals[0] = at, goal
}

// Flows reports whether enough goals have come to tell their speed.
func (s *Stream) Flows() bool { return s.Count >= lineNeeds }

// Ended reports whether the stream has long had no goal, and its reference is at rest.
func (s *Stream) Ended(now time.Duration) bool {
	return now-s.Times[0] > longestGap+time.Duration(s.Interval*1e9)
}

// At returns the reference of a stream that flows. Soon after the newest goal, it rests there.
func (s *Stream) At(now time.Duration, l Limits) Reference {
	t := (now - s.Times[0]).Seconds() - max(s.Interval, leastDelay)
	if t > patience {
		return Rest(s.Goals[0])
	}
	position, velocity := s.fit(max(t, (s.Times[s.Count-1] - s.Times[0]).Seconds()))

	// A curve swings out where the goals halt or turn sharply, so the newest three bound it.
	a, b, c := s.Goals[0], s.Goals[1], s.Goals[2]
	step := max(math.Abs(a-b), math.Abs(b-c))
	spacing := max(s.Interval, shortestGap.Seconds())
	margin := float64(math.Abs(a-b) * min(1, patience/spacing))
	bounded := max(min(a, b, c)-margin, min(position, max(a, b, c)+margin))
	if (position-bounded)*velocity > 0 && math.Abs(position-bounded) > step {
		velocity = 0
	}
	velocity = geometry.Clamp(velocity, 2*step/spacing)

	// Any goal may be the last, so the joint must always be able to stop soon after the newest.
	// One step alone is a jump, and says nothing of a speed.
	way := math.Copysign(1, velocity)
	speed := min(math.Abs(velocity), 2*min(math.Abs(a-b), math.Abs(b-c))/spacing)
	end := way * max(float64(way*bounded), float64(way*a)+leeway(speed, l))
	return Reference{Position: bounded, Velocity: velocity, End: end}
}

// leeway is how far past the newest goal of a stream a joint may have to stop. With less, it lags to keep its distance.
func leeway(speed float64, l Limits) float64 {
	return min(max(speed*patience, speed*speed/(2*min(l.Accel, closeAccel))), mostLeeway)
}

// fit returns the value and the slope, t after the newest goal, of the parabola that fits
// the goals by least squares. It fits a line to a few.
func (s *Stream) fit(t float64) (position, velocity float64) {
	count := s.Count
	for count > curveNeeds && s.Times[0]-s.Times[count-1] > window {
		count--
	}
	var times [len(s.Times)]float64
	var middle, mean float64
	for i := range count {
		times[i] = (s.Times[i] - s.Times[0]).Seconds()
		middle, mean = middle+times[i], mean+s.Goals[i]
	}
	n := float64(count)
	middle, mean = middle/n, mean/n

	// The fit is a sum of three shapes that are orthogonal over these times: 1, x and bend(x).
	var squares, cubes, slope float64
	for i := range count {
		x := times[i] - middle
		squares += float64(x * x)
		cubes += float64(x * x * x)
		slope += float64(x * (s.Goals[i] - mean))
	}
	slope /= squares
	skew := cubes / squares
	bend := func(x float64) float64 { return float64(x*(x-skew)) - squares/n }
	var curve, bends float64
	if count >= curveNeeds {
		for i := range count {
			shape := bend(times[i] - middle)
			curve += float64(shape * (s.Goals[i] - mean))
			bends += float64(shape * shape)
		}
		curve /= bends
	}
	x := t - middle
	return mean + float64(slope*x) + float64(curve*bend(x)), slope + float64(curve*(x+x-skew))
}
