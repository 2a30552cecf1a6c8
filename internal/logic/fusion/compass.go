package fusion

import (
	"math"

	"github.com/cognet-robot/cognet/portable"
)

const (
	headingTime      = 10.0 // s over which the heading follows a fully trusted field
	unprovenTrust    = 0.17 // in any field, until one is known
	marginalDiscount = 8    // how many times less a field counts when it is only just within the slack below

	maxField       = 1e9         // in any unit: only ratios of strength matter
	fieldSmoothing = 0.05        // s
	fieldMemory    = 20.0        // s over which the known field follows the measured one
	strengthSlack  = 0.1         // as a fraction; a field further from the known one is disturbed
	dipSlack       = 10 * degree // likewise
	calmAfter      = 0.5         // s within those limits that end a disturbance

	// A new field is accepted once it has stayed the same while the IMU turned for long enough.
	turning        = 20 * degree // rad/s
	firstFieldTime = 5.0         // s
	newFieldTime   = 20.0        // s

	longestRefusal = 60.0 // s; after it a disturbed field is better than none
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

// compass finds the turn about the vertical that makes the magnetic field point north.
type compass struct {
	Turn      float64 `json:"turn" unit:"rad"`
	Evidence  float64 `json:"evidence" unit:"s"` // of trusted readings that Turn is worth
	Waited    float64 `json:"waited" unit:"s"`   // since the last reading
	Now       field   `json:"now"`
	Known     field   `json:"known"`
	Candidate field   `json:"candidate"`
	Proven    float64 `json:"proven" unit:"s"` // how long Candidate has held while turning
	Calm      float64 `json:"calm" unit:"s"`
	Refused   float64 `json:"refused" unit:"s"`
}

// update takes a reading in the level frame, and how fast the IMU is turning.
func (c *compass) update(mag vector, rate float64) {
	strength := mag.Length()
	if usable := strength > 0 && strength < maxField; !usable {
		return
	}
	dt := max(1e-6, min(c.Waited, longestStep))
	c.Waited = 0
	measured := field{strength, portable.Atan2(-mag[2], portable.Hypot(mag[0], mag[1]))}
	if c.Now.Strength == 0 {
		c.Now = measured
	}
	measured.Strength = min(measured.Strength, 4*c.Now.Strength) // so that a spike soon fades
	c.Now.follow(measured, share(dt, fieldSmoothing))
	c.checkField(rate, dt)

	// A Kalman filter in information form. Turn is a weighted mean of the readings,
	// whose weight fades as the gyro drifts, so it settles fast at the start and
	// catches up after a disturbance.
	weight := float64(c.trust(dt) * dt)
	c.Evidence = c.Evidence/(1+float64(c.Evidence*dt)/(headingTime*headingTime)) + weight
	if weight > 0 {
		c.Turn = wrap(c.Turn + weight*wrap(portable.Atan2(mag[0], mag[1])-c.Turn)/c.Evidence)
	}
}

// trust is how much the present reading counts, from 0 to 1.
func (c *compass) trust(dt float64) float64 {
	switch {
	case c.Known.Strength == 0:
		return unprovenTrust
	case c.Calm >= calmAfter:
		c.Refused = max(0, c.Refused-dt-dt)
	case c.Refused < longestRefusal:
		c.Refused += dt
		return 0
	}
	// What bends the field's strength and dip probably bends its direction too.
	strength, dip := (c.Now.Strength/c.Known.Strength-1)/strengthSlack, (c.Now.Dip-c.Known.Dip)/dipSlack
	return 1 / (1 + float64(marginalDiscount*min(1, float64(strength*strength)+float64(dip*dip))))
}

// checkField decides whether the field is the known one, and learns a new one.
func (c *compass) checkField(rate, dt float64) {
	if !c.Known.matches(c.Now) {
		c.Calm = 0
	} else if c.Calm = min(c.Calm+dt, calmAfter); c.Calm >= calmAfter {
		c.Known.follow(c.Now, share(dt, fieldMemory))
	}

	if !c.Candidate.matches(c.Now) {
		c.Candidate, c.Proven = c.Now, 0
		return
	}
	c.Candidate.follow(c.Now, share(dt, fieldMemory))
	if rate >= turning {
		c.Proven = min(c.Proven+dt, newFieldTime)
	}
	if c.Calm < calmAfter && (c.Proven >= newFieldTime || c.Known.Strength == 0 && c.Proven >= firstFieldTime) {
		c.Known, c.Calm = c.Candidate, calmAfter
	}
}
