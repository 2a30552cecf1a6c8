// Package physics moves what the emulators drive and feel: shafts, a wheeled
// body on a flat floor, and a battery. It reads no clock, so the
// same steps give the same motion.
package physics

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	gravity      = 9.81
	tipRate      = 3.0  // rad/s, falling over and being set upright
	wheelsLiftAt = 0.35 // rad of tilt; beyond it the wheels turn in the air
	springTime   = 0.02 // s; tyres and chassis spread a jolt over this long
	fieldNorth   = 20e-6
	fieldDown    = 44e-6
	remembered   = 512 // steps; a chip's FIFO asks about the recent past
)

// Inertial is what an ideal inertial sensor at the middle of the axle
// measures, in the body's axes.
type Inertial struct {
	Accel body.Vec3 // specific force, m/s²
	Gyro  body.Vec3 // rad/s
	Mag   body.Vec3 // T
}

// Body is a robot on a flat floor, steered by the difference between its two
// sides unless Move is set. It starts level at the origin, facing along x, which
// is east. With no wheels it stands still, but can be tipped.
type Body struct {
	Left, Right []*Wheel
	// Track is the distance between the sides, in metres. The tyres of a
	// skid-steered base scrub, so it turns as if its track were wider.
	Track float64
	// Move, if not nil, takes the place of Left, Right and Track. It returns the
	// metres ahead and to the left, and the radians of turn, since its last call.
	Move func() (ahead, left, turn float64)

	// Pose and the fields below are the truth after the last Step.
	Pose            body.Pose
	Roll, Pitch     float64 // rad
	Linear, Angular float64 // m/s, rad/s
	Lateral         float64 // m/s, to the left
	Travel          float64 // m, in all directions together

	rollTo, pitchTo float64
	sprung          body.Vec3 // the velocity of the chassis, which lags Linear and Lateral
	past            [remembered]moment
	steps           int
	now             time.Duration
}

type moment struct {
	until time.Duration
	Inertial
}

// Tip makes the body fall until it lies at a roll and a pitch, in radians.
// Tip(0, 0) sets it upright.
func (b *Body) Tip(roll, pitch float64) { b.rollTo, b.pitchTo = roll, pitch }

// Step moves the body by as much as its wheels turned since the last Step.
func (b *Body) Step(step time.Duration) {
	dt := step.Seconds()
	ahead, left, turn := b.moved()
	if math.Hypot(b.Roll, b.Pitch) >= wheelsLiftAt {
		ahead, left, turn = 0, 0, 0
	}
	b.Pose = plane.Advance(b.Pose, ahead, left, turn)
	b.Linear, b.Lateral, b.Angular = ahead/dt, left/dt, turn/dt
	b.Travel += math.Hypot(ahead, left)

	rollRate := min(max((b.rollTo-b.Roll)/dt, -tipRate), tipRate)
	pitchRate := min(max((b.pitchTo-b.Pitch)/dt, -tipRate), tipRate)
	b.Roll += rollRate * dt
	b.Pitch += pitchRate * dt
	surge := (b.Linear - b.sprung.X) / max(springTime, dt)
	sway := (b.Lateral - b.sprung.Y) / max(springTime, dt)
	b.sprung.X += surge * dt
	b.sprung.Y += sway * dt

	b.now += step
	b.past[b.steps%remembered] = moment{b.now, b.feel(surge, sway, rollRate, pitchRate)}
	b.steps++
}

func (b *Body) moved() (ahead, left, turn float64) {
	if b.Move != nil {
		return b.Move()
	}
	if b.Track <= 0 {
		return 0, 0, 0
	}
	leftSide, rightSide := rolled(b.Left), rolled(b.Right)
	return (leftSide + rightSide) / 2, 0, (rightSide - leftSide) / b.Track
}

// Felt returns the motion at a time, counted from before the first Step. A
// time that is not remembered gets the nearest that is.
func (b *Body) Felt(at time.Duration) Inertial {
	if b.steps == 0 {
		return b.feel(0, 0, 0, 0)
	}
	i := b.steps - 1
	for i > max(b.steps-remembered, 0) && b.past[(i-1)%remembered].until >= at {
		i--
	}
	return b.past[i%remembered].Inertial
}

func (b *Body) feel(surge, sway, rollRate, pitchRate float64) Inertial {
	sinRoll, cosRoll := math.Sincos(b.Roll)
	sinPitch, cosPitch := math.Sincos(b.Pitch)
	sinHeading, cosHeading := math.Sincos(b.Pose.Heading)
	// tilted takes a vector from level axes that face the heading into the body's.
	tilted := func(x, y, z float64) body.Vec3 {
		up := sinPitch*x + cosPitch*z
		return body.Vec3{X: cosPitch*x - sinPitch*z, Y: cosRoll*y + sinRoll*up, Z: cosRoll*up - sinRoll*y}
	}
	gyro := tilted(0, pitchRate, b.Angular)
	gyro.X += rollRate
	return Inertial{
		Accel: tilted(surge-b.Lateral*b.Angular, sway+b.Linear*b.Angular, gravity),
		Gyro:  gyro,
		Mag:   tilted(fieldNorth*sinHeading, fieldNorth*cosHeading, -fieldDown),
	}
}
