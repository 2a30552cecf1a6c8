package fusion

import (
	"math"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/portable"
)

const (
	bearingSmoothing = 0.2          // s
	shortestMemory   = 4.0          // s; a swing slower than bearingSlack in the memory passes for the gyro's drift
	bearingSlack     = 8 * degree   // a field that swings further than this, while the gyro sees no turn, is disturbed
	sidewaysSlack    = 0.05         // or, if that is more, as far as this fraction of its strength can push it
	magLag           = 0.1          // s by which a magnetometer may be behind the gyro
	refusedDrift     = 0.2 * degree // rad/s; the most that the gyro is taken to drift while the field is refused
	tooFastToTrack   = 120 * degree // rad/s

	// How fast the bearing may move with no magnet near.
	restingDrift = 0.03 * degree // rad/s
	movingDrift  = 0.1 * degree  // rad/s
	turningDrift = 0.2           // of the rate of a turn, for a magnetometer is seldom well calibrated
)

// bearing is where the field points in the gyro's level frame. Turning the IMU does not
// change that, so it shows a magnet that leaves the field's strength and dip as they were.
type bearing struct {
	Tracking bool    `json:"tracking"` // false has it start again from the next reading
	Now      float64 `json:"now" unit:"rad"`
	Usual    float64 `json:"usual" unit:"rad"`
	Memory   float64 `json:"memory" unit:"s"`    // over which Usual follows Now
	Strayed  float64 `json:"strayed" unit:"rad"` // how far the gyro may have drifted while it did not
}

// gyroState is what the compass needs to know of the gyro, in rad/s.
type gyroState struct {
	rate  float64 // of the turn
	doubt float64 // how much of that may be a bias that the filter has yet to learn
	drift float64 // how fast the bearing may move with no magnet near
}

func (f *Filter) gyroState(motion Motion) gyroState {
	g := gyroState{rate: f.Gyro.Minus(f.Bias.Value).Length(), drift: movingDrift}
	switch {
	case f.Bias.unsure():
		g.doubt, g.drift = min(g.rate, largestBias), usualBias
	case f.Rest.Time >= restAfter:
		g.drift = restingDrift
	}
	if motion == Unknown { // what was learnt as bias may be a slow turn
		g.drift = max(g.drift, math.Abs(f.level().apply(f.Bias.Value)[2]))
	}
	g.drift = max(g.drift, float64(turningDrift*f.Rest.Gyro.Minus(f.Bias.Value).Length()))
	return g
}

func (b *bearing) update(north float64, g gyroState, dt float64) {
	if !b.Tracking || g.rate > tooFastToTrack {
		*b = bearing{Tracking: true, Now: north, Usual: north}
	}
	b.Now = towards(b.Now, north, share(dt, bearingSmoothing))
	b.Memory = max(shortestMemory, min(b.Memory+dt, bearingSlack/2/g.drift)) // so that drift takes half the slack
}

// follow takes the present bearing for an undisturbed one.
func (b *bearing) follow(dt float64) {
	k := share(dt, b.Memory)
	b.Usual, b.Strayed = towards(b.Usual, b.Now, k), b.Strayed-float64(k*b.Strayed)
}

// hold keeps the usual bearing through a disturbance.
func (b *bearing) hold(g gyroState, dt float64) {
	b.Strayed = min(b.Strayed+float64(min(g.drift, refusedDrift)*dt), math.Pi)
}

// towards moves an angle by the share k of the shorter way to another.
func towards(from, to, k float64) float64 {
	return geometry.Wrap(from + float64(k*geometry.Wrap(to-from)))
}

// swung reports whether the field no longer points where it did lately. If that was not
// north, it may also point north.
func (c *compass) swung(g gyroState) bool {
	_, level := portable.Sincos(c.Now.Dip)
	slack := max(bearingSlack, sidewaysSlack/max(level, 0.01))
	slack += float64(magLag*g.rate) + float64(shortestMemory*g.doubt) + c.Bearing.Strayed
	apart := func(a, b float64) bool { return math.Abs(geometry.Wrap(a-b)) > slack }
	now, usual := c.Bearing.Now, c.Bearing.Usual
	return apart(now, usual) && (apart(now, c.Turn) || !apart(usual, c.Turn))
}
