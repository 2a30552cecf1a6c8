package fusion

import (
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/portable"
)

const (
	headingTime      = 10.0 // s over which the heading follows a fully trusted field
	unprovenTrust    = 0.17 // in any field, until one is known
	marginalDiscount = 8    // how many times less a field counts when it is only just within the slack below

	maxField       = 1e9  // in any unit: only ratios of strength matter
	fieldSmoothing = 0.05 // s

	longestRefusal = 60.0 // s of turning; after it a disturbed field is better than none
	stillWorth     = 0.2  // of such a second, for one in which the IMU hardly turns and so drifts little
	forgiveness    = 10   // s of refusal that each calm second makes up for
)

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
	Held      float64 `json:"held" unit:"s" added:"true"` // how long Candidate has held while refused
	Seen      float64 `json:"seen" unit:"s" added:"true"` // how long the trusted field has held, up to wellKnown
	Bearing   bearing `json:"bearing" added:"true"`
}

// update takes a reading in the level frame.
func (c *compass) update(mag vector, g gyroState) {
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
	north := portable.Atan2(mag[0], mag[1])
	c.Bearing.update(north, g, dt)
	c.checkField(g, dt)

	// A Kalman filter in information form. Turn is a weighted mean of the readings,
	// whose weight fades as the gyro drifts, so it settles fast at the start and
	// catches up after a disturbance.
	weight := float64(c.trust(g, dt) * dt)
	c.Evidence = c.Evidence/(1+float64(c.Evidence*dt)/(headingTime*headingTime)) + weight
	if weight > 0 {
		c.Turn = geometry.Wrap(c.Turn + weight*geometry.Wrap(north-c.Turn)/c.Evidence)
	}
}

// trust is how much the present reading counts, from 0 to 1.
func (c *compass) trust(g gyroState, dt float64) float64 {
	switch {
	case c.Known.Strength == 0:
		return unprovenTrust
	case c.Calm >= calmAfter:
		c.Refused = max(0, c.Refused-float64(forgiveness*dt))
	case c.Refused < longestRefusal:
		if g.rate < turning {
			dt = float64(stillWorth * dt)
		}
		c.Refused += dt
		return 0
	}
	// What bends the field's strength and dip probably bends its direction too.
	strength, dip := (c.Now.Strength/c.Known.Strength-1)/strengthSlack, (c.Now.Dip-c.Known.Dip)/dipSlack
	return 1 / (1 + float64(marginalDiscount*min(1, float64(strength*strength)+float64(dip*dip))))
}
