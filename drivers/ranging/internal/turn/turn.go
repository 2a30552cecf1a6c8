// Package turn is what the drivers of spinning lidars share: their settings, the
// reading of their port, and the gathering of samples into one ranging.Scan a turn.
package turn

import (
	"errors"
	"math"
	"time"

	ranging "github.com/cognet-robot/cognet/types/range"
)

// slotsPerTurn is how many ranges a scan has: one for each degree.
const slotsPerTurn = 360

const (
	degree = math.Pi / 180
	// widestStep is the most degrees between two samples with none lost between them.
	widestStep = 3
	// slowestTurn is the longest that a turn may take and still show one moment.
	slowestTurn = 250 * time.Millisecond
	// mostLost is how many ranges a scan may lack. With more, the scan before it says more.
	mostLost = slotsPerTurn / 4
)

var (
	errLost = errors.New("some of its data is lost or damaged on the way: check its cable and its power")
	errSlow = errors.New("its head is stuck, or turns less than 4 times a second: check that nothing rubs on it, and its motor's power")
)

// Optics is what a model of lidar can see.
type Optics struct {
	RangeMin, RangeMax float64
	// Parallax is how many degrees a sample's angle may shift with its distance, as
	// it does in a lidar that triangulates.
	Parallax float64
}

// Sample is one measurement.
type Sample struct {
	Angle    float64 // degrees from the lidar's front, clockwise as seen from its top
	Distance float64 // m, or +Inf for no return
	Time     time.Duration
}

// gatherer sorts samples into slots of one degree, in the order in which the head passes them.
type gatherer struct {
	optics     Optics
	upsideDown bool
	hidden     [slotsPerTurn]bool // by index in the scan

	// slots has this turn and then the next, whose first samples may come before this one's last.
	slots    [2 * slotsPerTurn]float64
	running  bool    // last and position are set
	whole    bool    // the turn has been followed from its start
	last     Sample  // the latest
	position float64 // of that sample, in slots
	began    time.Duration
	timing   lineFit // seconds since began, by position
}

func newGatherer(s Settings, optics Optics) gatherer {
	return gatherer{optics: optics, upsideDown: s.UpsideDown, hidden: s.hidden()}
}

// indexOf returns where a slot goes in the scan. The range at the front is the
// last of a turn that is clockwise from above, and the first of one that is not.
func (g *gatherer) indexOf(slot int) int {
	if g.upsideDown {
		return slot % slotsPerTurn
	}
	return slotsPerTurn - 1 - slot%slotsPerTurn
}

// abandon forgets the turn so far. The next scan is of the next whole turn.
func (g *gatherer) abandon() { g.running = false }

func (g *gatherer) start(s Sample) {
	edge := 0.5 // of the first slot, since a range is centred on its angle
	if g.upsideDown {
		edge = -0.5
	}
	for i := range g.slots {
		g.slots[i] = math.NaN()
	}
	g.position = math.Mod(s.Angle-edge+slotsPerTurn, slotsPerTurn)
	g.running, g.whole, g.last, g.began, g.timing = true, false, s, s.Time, lineFit{}
}

// add takes the next sample. It returns a scan with Ranges if that ends a turn
// which is fit to use, and an error if something is amiss; it may return both.
func (g *gatherer) add(s Sample) (scan ranging.Scan, err error) {
	if !g.running {
		g.start(s)
	} else if s.Time-g.began > slowestTurn {
		g.start(s)
		err = errSlow
	}
	// A step is forwards, unless it is a small one back.
	back := widestStep + g.optics.Parallax
	step := math.Mod(s.Angle-g.last.Angle+back+2*slotsPerTurn, slotsPerTurn) - back
	from := slotAt(g.position)
	g.position += step
	if g.position < -back { // the head is being turned backwards
		g.start(s)
		return scan, errSlow
	}
	to := slotAt(g.position)
	if g.hidden[g.indexOf(to)] {
		s.Distance = math.Inf(1) // or the robot's own part would spread to the slots beside it
	}
	g.keepNearest(to, s.Distance)
	g.bridge(from, to, step, s.Distance)
	g.last = s
	g.timing.add(g.position, (s.Time - g.began).Seconds())
	if g.position < slotsPerTurn+g.optics.Parallax {
		return scan, err
	}
	if g.whole {
		scan, err = g.scan()
	}
	g.nextTurn()
	return scan, err
}

func slotAt(position float64) int { return min(max(int(position), 0), 2*slotsPerTurn-1) }

func (g *gatherer) keepNearest(slot int, distance float64) {
	if !(g.slots[slot] <= distance) { // it may be NaN
		g.slots[slot] = distance
	}
}

// bridge gives the slots between two samples the nearer of their distances, unless samples were lost there.
func (g *gatherer) bridge(from, to int, step, distance float64) {
	nearer, further := min(g.last.Distance, distance), max(g.last.Distance, distance)
	shifted := step <= widestStep+g.optics.Parallax && further > 1.2*nearer
	if step > widestStep && !shifted {
		return
	}
	for slot := from + 1; slot < to; slot++ {
		g.keepNearest(slot, nearer)
		if step > widestStep && math.IsInf(distance, 1) {
			// With no distance to correct its angle by, the sample is reported ahead of where it looked, which is here.
			nearer = distance
		}
	}
}

func (g *gatherer) scan() (ranging.Scan, error) {
	ranges, lost := make([]float64, slotsPerTurn), 0
	for slot, distance := range g.slots[:slotsPerTurn] {
		i := g.indexOf(slot)
		if ranges[i] = distance; g.hidden[i] {
			ranges[i] = math.NaN()
		} else if math.IsNaN(distance) {
			lost++
		}
	}
	if lost > mostLost {
		return ranging.Scan{}, errLost
	}
	front, step := slotsPerTurn-0.5, -max(seconds(g.timing.slope()), 1)
	if g.upsideDown {
		front, step = 0.5, -step
	}
	scan := ranging.Scan{
		AngleStep: degree, Ranges: ranges, RangeMin: g.optics.RangeMin, RangeMax: g.optics.RangeMax,
		Time: min(g.began+seconds(g.timing.at(front)), g.last.Time), TimeStep: step,
	}
	if lost > 0 {
		return scan, errLost
	}
	return scan, nil
}

func (g *gatherer) nextTurn() {
	copy(g.slots[:], g.slots[slotsPerTurn:])
	for i := slotsPerTurn; i < len(g.slots); i++ {
		g.slots[i] = math.NaN()
	}
	g.position -= slotsPerTurn
	g.whole, g.began, g.timing = true, g.last.Time, lineFit{}
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
