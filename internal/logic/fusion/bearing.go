package fusion

import (
	"math"

	"github.com/cognet-robot/cognet/portable"
)

const (
	bearingSmoothing = 0.2          // s
	bearingMemory    = 4.0          // s; a swing slower than bearingSlack in this time passes for the gyro's drift
	bearingSlack     = 8 * degree   // a field that swings further than this, while the gyro sees no turn, is disturbed
	sidewaysSlack    = 0.05         // or, if that is more, as far as this fraction of its strength can push it
	magLag           = 0.1          // s by which a magnetometer may be behind the gyro
	refusedDrift     = 0.2 * degree // rad/s that the gyro may drift while the field is refused
	tooFastToTrack   = 120 * degree // rad/s
)

// bearing is where the field points in the gyro's level frame. Turning the IMU does not
// change that, so it shows a magnet that leaves the field's strength and dip as they were.
type bearing struct {
	Tracking bool    `json:"tracking"` // false has it start again from the next reading
	Now      float64 `json:"now" unit:"rad"`
	Usual    float64 `json:"usual" unit:"rad"`
}

func (b *bearing) update(north, rate, dt float64) {
	if !b.Tracking || rate > tooFastToTrack {
		*b = bearing{Tracking: true, Now: north, Usual: north}
	}
	b.Now = towards(b.Now, north, share(dt, bearingSmoothing))
}

// follow takes the present bearing for an undisturbed one.
func (b *bearing) follow(dt float64) { b.Usual = towards(b.Usual, b.Now, share(dt, bearingMemory)) }

// towards moves an angle by the share k of the shorter way to another.
func towards(from, to, k float64) float64 { return wrap(from + float64(k*wrap(to-from))) }

// swung reports whether the field points neither where it did lately, nor to what is
// taken for north. Doubt is a rate by which the gyro may be wrong.
func (c *compass) swung(rate, doubt float64) bool {
	_, level := portable.Sincos(c.Now.Dip)
	slack := max(bearingSlack, sidewaysSlack/max(level, 0.01))
	slack += float64(magLag*rate) + float64(bearingMemory*doubt) + float64(refusedDrift*c.Refused)
	return math.Abs(wrap(c.Bearing.Now-c.Bearing.Usual)) > slack && math.Abs(wrap(c.Bearing.Now-c.Turn)) > slack
}
