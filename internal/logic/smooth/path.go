package smooth

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/cognet-robot/cognet/types/joint"
)

// Limits on a trajectory.
const (
	MaxPoints = 10_000
	MaxBytes  = 1 << 20 // of its JSON, as an input
	maxTime   = 24 * 3600
	// shortestStep keeps the speed between two points finite.
	shortestStep = 1e-6
	// pointsAhead bounds the search for where a joint next turns round.
	pointsAhead = 64
)

// Check says what is wrong with a trajectory, or returns nil. Known lists the joints that it may move.
func Check(t joint.Trajectory, known []string) error {
	if len(t.Points) > MaxPoints {
		return fmt.Errorf("%d points are more than the %d that a trajectory may have: space them wider, or split it", len(t.Points), MaxPoints)
	}
	if len(t.Points) > 0 && len(t.Joints) == 0 {
		return fmt.Errorf("joints is empty: list those that the positions are for, out of %v", known)
	}
	for i, name := range t.Joints {
		if !slices.Contains(known, name) {
			return fmt.Errorf("joints[%d]: %.64q is no arm joint: name one of %v", i, name, known)
		}
		if slices.Contains(t.Joints[:i], name) {
			return fmt.Errorf("joints[%d]: %s is listed twice: list it once", i, name)
		}
	}
	for i, p := range t.Points {
		switch {
		case !(p.Time >= 0 && p.Time <= maxTime):
			return fmt.Errorf("points[%d].time: %g is out of range: give the seconds since the trajectory began, 0 to %d", i, p.Time, maxTime)
		case i > 0 && p.Time-t.Points[i-1].Time < shortestStep:
			return fmt.Errorf("points[%d].time: %g is not after the %g before it: give the seconds since the trajectory began, in order", i, p.Time, t.Points[i-1].Time)
		case len(p.Positions) != len(t.Joints):
			return fmt.Errorf("points[%d].positions: there are %d, and %d joints: give one for each joint", i, len(p.Positions), len(t.Joints))
		case slices.ContainsFunc(p.Positions, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }):
			return fmt.Errorf("points[%d].positions: one is not a finite number: give angles in radians", i)
		}
	}
	return nil
}

// Digest tells one trajectory from another. It is FNV-1a over whole numbers, with each step's high bits folded in.
func Digest(t joint.Trajectory) uint64 {
	sum := uint64(14695981039346656037)
	add := func(x uint64) {
		sum = (sum ^ x) * 1099511628211
		sum ^= sum >> 32
	}
	for _, name := range t.Joints {
		for i := range len(name) {
			add(uint64(name[i]))
		}
		add(0)
	}
	for _, p := range t.Points {
		add(math.Float64bits(p.Time))
		for _, position := range p.Positions {
			add(math.Float64bits(position))
		}
	}
	return sum
}

// Path is the curve through the points of a checked trajectory. It is at rest at both
// ends, and between two points no joint goes beyond them: it is a monotone cubic.
type Path struct {
	Points []joint.Point
	Limits []Limits // of each joint, in the order of the positions
}

// End is the time of the last point.
func (p Path) End() float64 { return p.Points[len(p.Points)-1].Time }

// Position is that of a joint at a point, within its limits.
func (p Path) Position(point, j int) float64 { return p.Limits[j].Within(p.Points[point].Positions[j]) }

// Advance moves the path's clock on by some real time. The clock runs slow between two
// points where any joint would pass a limit, so that they all stay on the path.
// It returns the new time, and how fast the clock now runs.
func (p Path) Advance(clock, elapsed float64) (now, rate float64) {
	for i := p.before(clock); i < len(p.Points)-1; i++ {
		rate = p.rate(i)
		needed := (p.Points[i+1].Time - clock) / rate
		if elapsed < needed {
			return clock + float64(elapsed*rate), rate
		}
		clock, elapsed = p.Points[i+1].Time, elapsed-needed
	}
	return p.End(), 0
}

// At returns one joint's reference.
func (p Path) At(clock, rate float64, j int) Reference {
	i, last := p.before(clock), len(p.Points)-1
	if i == last {
		return Rest(p.Position(last, j))
	}
	c, t := p.piece(i, j), clock-p.Points[i].Time
	way, turn := p.slope(i, j), i+1
	for turn < min(last, i+pointsAhead) && p.slope(turn, j)*way > 0 {
		turn++
	}
	position := p.Position(i, j) + float64(t*(c.first+float64(t*(c.second+float64(t*c.third)))))
	return Reference{Position: position, Velocity: float64(rate * c.speed(t)), End: p.Position(turn, j)}
}

// before returns the last point that is not after a time.
func (p Path) before(clock float64) int {
	return max(0, sort.Search(len(p.Points), func(i int) bool { return p.Points[i].Time > clock })-1)
}

func (p Path) span(i int) float64 { return p.Points[i+1].Time - p.Points[i].Time }

func (p Path) slope(i, j int) float64 { return (p.Position(i+1, j) - p.Position(i, j)) / p.span(i) }

// speedAt is a joint's speed as it passes a point: Fritsch and Butland's mean of the slopes on both sides.
func (p Path) speedAt(i, j int) float64 {
	if i == 0 || i == len(p.Points)-1 {
		return 0
	}
	in, out := p.slope(i-1, j), p.slope(i, j)
	if in*out <= 0 {
		return 0
	}
	both := p.span(i-1) + p.span(i)
	return 3 * both / ((both+p.span(i))/in + (both+p.span(i-1))/out)
}

// cubic is the factors of t, t² and t³ between two points.
type cubic struct{ first, second, third float64 }

func (p Path) piece(i, j int) cubic {
	span, slope, start, end := p.span(i), p.slope(i, j), p.speedAt(i, j), p.speedAt(i+1, j)
	excess := (start - slope) + (end - slope)
	return cubic{first: start, second: (slope - start - excess) / span, third: excess / (span * span)}
}

func (c cubic) speed(t float64) float64 {
	return c.first + float64(t*(float64(2*c.second)+float64(3*c.third*t)))
}

func (p Path) rate(i int) float64 {
	rate, span := 1.0, p.span(i)
	for j, l := range p.Limits {
		c := p.piece(i, j)
		fastest := max(math.Abs(c.first), math.Abs(c.speed(span)))
		if peak := -c.second / (3 * c.third); peak > 0 && peak < span {
			fastest = max(fastest, math.Abs(c.speed(peak)))
		}
		hardest := 2 * max(math.Abs(c.second), math.Abs(c.second+float64(3*c.third*span)))
		rate = min(rate, l.Speed/fastest, math.Sqrt(planShare*l.Accel/hardest))
	}
	return rate
}
