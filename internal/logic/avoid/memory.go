package avoid

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// sectors is how many returns are remembered round a lidar: one in every 5°.
const sectors = 72

// nearSlack is how far beyond a lidar's least range, in metres, a remembered return may really be within it.
const nearSlack = 0.02

// memory is the nearest return in each sector round a lidar, in the body's axes at
// the time of its anchor. Without it, each scan that lost a packet would let the
// body creep on towards what all the others saw.
type memory struct {
	Returns [sectors][2]float32 `json:"returns" unit:"m"` // zero for none
	Hidden  [sectors]bool       `json:"hidden"`           // the return is from an earlier scan, and the latest cannot show it
}

func (m *memory) at(sector int) point {
	return point{float64(m.Returns[sector][0]), float64(m.Returns[sector][1])}
}

// remember replaces the view's memory on the tick of a new scan. Then is where the body was at the scan before.
func (v *view) remember(then frame) {
	old := v.memory
	v.memory = memory{}
	var distances [sectors]float64
	var indices [sectors]int
	for i, distance := range v.scan.Ranges {
		if s := i * sectors / len(v.scan.Ranges); isReturn(distance) && geometry.Finite(distance) && (distances[s] == 0 || distance < distances[s]) {
			distances[s], indices[s] = distance, i
		}
	}
	keep := func(sector int, p point) { v.memory.Returns[sector] = [2]float32{float32(p.x), float32(p.y)} }
	for s, i := range indices {
		if distances[s] > 0 {
			keep(s, v.frameOfRange(i).place(v.Mount, v.angleOf(i), distances[s]))
		}
	}
	if !usable(v.scan) {
		return
	}
	for sector := range sectors {
		if old.at(sector) == (point{}) {
			continue
		}
		p := then.carry(old.at(sector))
		i, _ := v.rangeTowards(p, v.latest)
		i, distance := v.rangeTowards(p, v.frameOfRange(i)) // the body moves while the lidar turns
		if i >= len(v.scan.Ranges) || v.wouldShow(i, distance) {
			continue
		}
		if s := i * sectors / len(v.scan.Ranges); distances[s] == 0 || distance < distances[s] {
			distances[s], v.memory.Hidden[s] = distance, true
			keep(s, p)
		}
	}
}

// wouldShow reports whether a range would show something at a distance. A lidar gives no return for what is too near.
func (v *view) wouldShow(i int, distance float64) bool {
	tooNear := v.scan.RangeMin > 0 && distance < v.scan.RangeMin+nearSlack
	return isReturn(v.scan.Ranges[i]) && (geometry.Finite(v.scan.Ranges[i]) || !tooNear)
}

// rangeTowards returns the index of the range that points at a place from a frame, and how far that place is.
func (v *view) rangeTowards(p point, from frame) (index int, distance float64) {
	way := p.minus(from.carry(v.Mount.at()))
	angle := geometry.Wrap(way.bearing() - from.heading - v.Mount.Yaw - v.scan.AngleMin)
	if !geometry.Finite(angle) { // odometry has failed
		return len(v.scan.Ranges), 0
	}
	perTurn := int(math.Round(2 * math.Pi / v.scan.AngleStep))
	return (int(math.Round(angle/v.scan.AngleStep)) + perTurn) % perTurn, way.length()
}

// freeOfHidden is freeUntil for what the lidar saw earlier, and cannot see now.
func (v *view) freeOfHidden(free room, p path) room {
	for sector, hidden := range &v.memory.Hidden {
		if hidden {
			free = p.narrow(free, v.latest.carry(v.memory.at(sector)))
		}
	}
	return free
}
