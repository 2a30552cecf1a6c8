package avoid

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/body"
	ranging "github.com/cognet-robot/cognet/types/range"
)

const (
	// window is how far to either side of a direction a lidar must see for it to count as
	// seen, and how far beyond its beam a range sensor is taken to stand for it: 30°.
	window = math.Pi / 6
	// blindSpots is how much of that window may be invalid, in all: just over 3°.
	blindSpots = 0.055
	// arcStep is the angle between the places in a range sensor's beam where an obstacle is assumed.
	arcStep = 0.05
)

// view is what one sensor has seen, and where the body was at the time.
type view struct {
	Sensor
	reasons        *reasons
	anchor         anchor
	before, latest frame
	scan           ranging.Scan // of a lidar
	memory         memory       // likewise
	current        bool         // the reading is recent and valid, and so shows where there is room
}

func (v *view) locate(now body.Pose) {
	v.before, v.latest = frameOf(v.anchor.Before.Pose, now), frameOf(v.anchor.Latest.Pose, now)
}

// frameAt returns where the body was at a time near the anchor's, as seen from where it is now.
func (v *view) frameAt(measured time.Duration) frame {
	if measured == 0 {
		return v.latest
	}
	return v.frameBefore(min(max(v.anchor.Latest.Time-measured, 0), staleAfter))
}

// frameBefore returns where the body was some time before the reading came.
func (v *view) frameBefore(ago time.Duration) frame {
	span := v.anchor.Latest.Time - v.anchor.Before.Time
	if span <= 0 {
		return v.latest
	}
	return v.latest.towards(v.before, ago.Seconds()/span.Seconds())
}

// freeUntil narrows the room on a path to where the body would be too near to
// something that the sensor has seen.
func (v *view) freeUntil(free room, p path) room {
	// A return from beyond this cannot matter, which spares the trigonometry for most.
	moved := v.latest.origin.length() + v.frameBefore(staleAfter).origin.length()
	beyond := p.body.extent() + p.margin + float64(p.speed*free.until) + v.Mount.at().length() + moved
	consider := func(angle, distance float64, measured time.Duration) {
		if distance < beyond { // which NaN is not
			free = p.narrow(free, v.frameAt(measured).place(v.Mount, angle, distance))
		}
	}
	for i, distance := range v.scan.Ranges {
		if isReturn(distance) {
			consider(v.angleOf(i), distance, v.timeOf(i))
		}
	}
	if d := v.anchor.Distance; !v.Scans && v.anchor.Tick != 0 && d.Distance >= 0 {
		// The sensor does not say where in its beam the obstacle is.
		half := beamHalf(d)
		if d.Contact { // what presses a bumper is at the outline, wherever the config has its mount
			half, d.Distance = 0, p.body.wayOut(v.Mount.at(), v.Mount.Yaw)+d.Distance
		}
		steps := math.Ceil(half / arcStep)
		for i := -steps; i <= steps; i++ {
			consider(half*i/max(steps, 1), d.Distance, d.Time)
		}
	}
	return free
}

func (v *view) angleOf(i int) float64 { return v.scan.AngleMin + float64(float64(i)*v.scan.AngleStep) }

// timeOf is when a range was measured, or zero if that is not known.
func (v *view) timeOf(i int) time.Duration {
	if v.scan.Time == 0 {
		return 0
	}
	return v.scan.Time + time.Duration(i)*v.scan.TimeStep
}

func (v *view) frameOfRange(i int) frame { return v.frameAt(v.timeOf(i)) }

// isReturn takes zero for invalid: no lidar sees that near, and some say it for nothing.
func isReturn(distance float64) bool { return distance > 0 }

func beamHalf(d ranging.Distance) float64 {
	if !(d.Spread > 0) {
		return 0
	}
	return min(d.Spread/2, math.Pi)
}

// reach returns how far the sensor now sees in a direction from the body, which is zero if it does not.
func (v *view) reach(bearing float64) float64 {
	bearing -= v.latest.heading + v.Mount.Yaw
	d := v.anchor.Distance
	switch {
	case !v.current:
		return 0
	case v.Scans && covers(v.scan, bearing):
		return rangeOrAny(v.scan.RangeMax)
	case !v.Scans && !d.Contact && math.Abs(geometry.Wrap(bearing)) <= beamHalf(d)+window:
		return rangeOrAny(d.RangeMax)
	}
	return 0
}

func rangeOrAny(rangeMax float64) float64 {
	if rangeMax > 0 {
		return rangeMax
	}
	return math.Inf(1)
}

// covers reports whether a scan has all but a few of its ranges within the window round a bearing.
func covers(s ranging.Scan, bearing float64) bool {
	step := s.AngleStep
	if !usable(s) {
		return false
	}
	perTurn := int(math.Round(2 * math.Pi / step))
	middle, half := int(math.Round(geometry.Wrap(bearing-s.AngleMin)/step)), int(window/step)
	blind := 0
	for i := middle - half; i <= middle+half; i++ {
		if at := (i + perTurn) % perTurn; at >= len(s.Ranges) || !isReturn(s.Ranges[at]) {
			blind++
		}
	}
	return float64(blind)*step <= blindSpots
}

// usable reports whether a scan's angles can be looked up. Added to a huge angle, a step is lost.
func usable(s ranging.Scan) bool {
	return s.AngleStep >= 1e-4 && s.AngleStep <= window && math.Abs(s.AngleMin) <= 1e6
}
