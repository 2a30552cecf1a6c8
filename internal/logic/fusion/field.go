package fusion

import "math"

const (
	fieldMemory   = 20.0        // s over which the known field follows the measured one
	strengthSlack = 0.1         // as a fraction; a field further from the known one is disturbed
	dipSlack      = 10 * degree // likewise
	calmAfter     = 0.5         // s within those limits that end a disturbance

	// The first field becomes the known one when it has stayed the same while the IMU
	// turned, or when it has lasted a while and then another takes its place.
	turning        = 20 * degree // rad/s
	firstFieldTime = 5.0         // s of turning
	briefestField  = 1.0         // s

	// The longer the known field has lasted, up to wellKnown, the longer a new one must.
	wellKnown                   = 30.0                              // s
	leastPatience, mostPatience = 20.0, longestRefusal / stillWorth // s
	leastProof, newFieldTime    = 7.0, 20.0                         // s of turning, which will do instead

	// The Earth's field is from 22 to 67 µT. These leave room for a sensor's error.
	weakestEarth, strongestEarth = 18e-6, 75e-6 // T
	earthPatience                = 2.0          // s, for a field within them after one that is not
)

// field is what stays the same about a magnetic field as the IMU turns in it.
type field struct {
	Strength float64 `json:"strength" unit:"T"`
	Dip      float64 `json:"dip" unit:"rad"`
}

func (f field) matches(other field) bool {
	return math.Abs(f.Strength-other.Strength) < float64(strengthSlack*f.Strength) && math.Abs(f.Dip-other.Dip) < dipSlack
}

func (f *field) follow(other field, k float64) {
	f.Strength += float64(k * (other.Strength - f.Strength))
	f.Dip += float64(k * (other.Dip - f.Dip))
}

// earthly reports whether the field is as strong as the Earth's is somewhere.
func (f field) earthly() bool { return f.Strength > weakestEarth && f.Strength < strongestEarth }

// checkField decides whether the field is the known one, and learns a new one.
func (c *compass) checkField(g gyroState, dt float64) {
	swung := c.swung(g)
	if c.Known.Strength == 0 {
		c.watchFirstField(swung, dt)
	}
	switch {
	case swung || !c.Known.matches(c.Now):
		if c.Calm >= calmAfter { // a disturbance begins, and has yet to prove anything
			c.Candidate, c.Proven, c.Held = c.Now, 0, 0
		}
		c.Calm = 0
	default:
		if c.Calm = min(c.Calm+dt, calmAfter); c.Calm >= calmAfter {
			c.Known.follow(c.Now, share(dt, fieldMemory))
			c.Seen = min(c.Seen+dt, wellKnown)
		}
	}
	if !swung && c.Calm >= calmAfter || c.Known.Strength == 0 {
		c.Bearing.follow(dt)
	} else {
		c.Bearing.hold(g, dt)
	}

	if !c.Candidate.matches(c.Now) {
		c.Candidate, c.Proven, c.Held = c.Now, 0, 0
		return
	}
	c.Candidate.follow(c.Now, share(dt, fieldMemory))
	if g.rate >= turning {
		c.Proven = min(c.Proven+dt, newFieldTime)
	}
	switch {
	case c.Known.Strength == 0 && c.Proven >= firstFieldTime:
		c.Known, c.Calm, c.Seen = c.Candidate, calmAfter, wellKnown
	case c.Known.Strength != 0 && c.Calm < calmAfter:
		c.weighNewField(dt)
	}
}

// watchFirstField runs until a field is known. Nothing shows whether the first one is the
// Earth's, but it is the better guess when a second appears.
func (c *compass) watchFirstField(swung bool, dt float64) {
	switch {
	case !swung && c.Candidate.matches(c.Now):
		c.Seen = min(c.Seen+dt, wellKnown)
	case c.Seen >= briefestField:
		c.Known, c.Calm = c.Candidate, calmAfter
	default:
		c.Seen = 0
	}
}

// weighNewField takes the refused field for the Earth's once it has lasted long enough.
func (c *compass) weighNewField(dt float64) {
	c.Held += dt
	if c.Held < c.patience() && c.Proven < max(leastProof, newFieldTime*c.Seen/wellKnown) {
		return
	}
	c.Known, c.Calm, c.Seen = c.Candidate, calmAfter, wellKnown*c.Proven/newFieldTime
	c.Evidence, c.Held, c.Bearing.Tracking = 0, 0, false // what the old field said of north no longer counts
}

// patience is how long a new field must last without a turn. Time alone is poor evidence,
// since a rover may well park beside a magnet.
func (c *compass) patience() float64 {
	known := c.Seen / wellKnown
	switch was, is := c.Known.earthly(), c.Candidate.earthly(); {
	case was == is:
		return max(leastPatience, mostPatience*known*known)
	case was:
		return mostPatience
	case known < 1:
		return earthPatience
	}
	return longestRefusal
}
