// Package fusion estimates orientation from a gyro, an accelerometer and, if
// there is one, a magnetometer. It is pure, and its whole state is one plain
// value, so that the state can be a component.
//
// The method is VQF's: D. Laidig and T. Seel, "VQF: Highly accurate IMU
// orientation estimation with bias estimation and magnetic disturbance
// rejection", Information Fusion 91, 2023. docs/attitude.md lists where this
// filter departs from it.
//
// # Before you change the filter
//
// Recordings leave a Filter's state out, and their reader works it out again with
// Update. So Filter's fields and every bit that Update gives are part of recording
// format 2. To change either, or what they use of geometry and portable:
//
//  1. Copy this package, with recorded_test.go, to one that only the reader uses.
//  2. Raise recording.Format, and have internal/recorder/recording/filter.go restore
//     the files of format 2 with that copy.
//  3. Change the filter here, and only then the checksum in this recorded_test.go.
package fusion

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/portable"
	"github.com/cognet-robot/cognet/types/body"
)

const (
	tiltTime = 3.0 // s over which gravity is told apart from other acceleration

	maxGyro  = 200  // rad/s; no IMU reads more, and squaring less cannot overflow
	maxAccel = 5000 // m/s²

	longGap     = 0.1  // s without samples, beyond which wheels know the turn better
	longestStep = 1.0  // s that the gyro is ever trusted to bridge
	lostTurn    = 0.5  // rad that a gap may hide before the estimate starts afresh
	restartAge  = 0.05 // s of samples that the old estimate is then worth
)

// Motion is what the robot knows of its own movement without the IMU.
type Motion int

// A gyro cannot tell a slow, steady turn from its own bias; the wheels can.
const (
	Unknown Motion = iota
	Parked
	Driving
)

// Filter is the state of the estimate for one IMU. The zero value is ready.
//
// The orientation is three rotations in turn: Strapdown, which integrates the
// gyro and drifts slowly; Tilt, which levels that by gravity; and Compass,
// which turns it about the vertical to face north. A magnetic disturbance
// therefore never reaches roll or pitch.
type Filter struct {
	Started   bool          `json:"started"`
	Time      time.Duration `json:"time" unit:"ns"` // of the last usable sample
	Period    float64       `json:"period" unit:"s"`
	Age       float64       `json:"age" unit:"s"` // since the start or a restart, up to tiltTime
	Gaps      uint32        `json:"gaps"`
	Gyro      vector        `json:"gyro" unit:"rad/s"` // the last reading
	Strapdown rotation      `json:"strapdown"`
	Gravity   lowPass       `json:"gravity"` // acceleration in Strapdown's frame, where all but gravity averages out
	Tilt      rotation      `json:"tilt"`
	Rest      rest          `json:"rest"`
	Bias      bias          `json:"bias"`
	Compass   compass       `json:"compass"`
}

// Usable reports whether a sample's gyro and accelerometer are finite, and not absurdly large.
func Usable(sample body.IMU) bool {
	return geometry.From(sample.Gyro).Largest() < maxGyro && geometry.From(sample.Accel).Largest() < maxAccel
}

// Update takes the next sample and reports whether it was used. One that is not Usable changes nothing.
func (f *Filter) Update(sample body.IMU, motion Motion) bool {
	if !Usable(sample) {
		return false
	}
	gyro, accel := geometry.From(sample.Gyro), geometry.From(sample.Accel)
	dt, gaps := (sample.Time - f.Time).Seconds(), f.Gaps
	switch {
	case !f.Started && accel.Length() == 0:
		return false // some chips give zeros while they wake
	case !f.Started:
		*f = Filter{
			Started: true, Strapdown: rotation{W: 1}, Tilt: upright(accel), Gravity: lowPass{Value: accel},
			Rest: rest{Gyro: gyro, Accel: accel}, Bias: newBias(),
		}
		dt = 0
	case dt == 0:
		return true
	case dt < 0 || dt > longestStep:
		f.Gaps++
		f.restart()
		dt = 0
	default:
		f.step(gyro, accel, dt, motion)
	}
	if sample.Clipped {
		f.Gaps++
	}
	f.Time, f.Gyro = sample.Time, gyro
	f.Compass.Waited += dt
	if f.Gaps != gaps || f.Age < tiltTime {
		f.Compass.Bearing.Tracking = false // the gyro may have missed a turn, or the tilt is still settling
	}
	if sample.MagFresh {
		f.Compass.update(f.level().apply(geometry.From(sample.Mag)), f.gyroState(motion))
	}
	return true
}

// restart lets gravity and north be found quickly, after a turn that the gyro missed.
func (f *Filter) restart() {
	f.Age, f.Rest.Time, f.Compass.Evidence = restartAge, 0, 0
	f.Compass.Seen = min(f.Compass.Seen, briefestField) // the gyro no longer has a heading to defend
}

func (f *Filter) step(gyro, accel vector, dt float64, motion Motion) {
	rate, before := gyro.Minus(f.Bias.Value), f.Gyro.Minus(f.Bias.Value)
	if f.Period > 0 && dt > float64(2.5*f.Period) { // samples are missing: bridge them from both ends
		if dt > longGap {
			f.Gaps++
		}
		if float64(rate.Minus(before).Length()*dt) > lostTurn {
			f.restart()
		}
		rate = rate.PlusScaled(float64((1-f.Period/dt)/2), before.Minus(rate))
	}
	if f.Period == 0 {
		f.Period = dt
	}
	f.Period += float64((dt - f.Period) / 16)

	// The cross product is the coning correction, for an axis that moves during the step.
	turn := scaled(dt, rate.PlusScaled(dt/12, before.Cross(rate)))
	f.Strapdown = f.Strapdown.after(about(turn)).unit()

	// A chip's reading describes a moment between the middle of the step and its
	// end, so the acceleration is turned back by a quarter of the step.
	f.Age = min(f.Age+dt, tiltTime)
	f.Gravity.step(f.Strapdown.apply(accel.PlusScaled(-0.25, turn.Cross(accel))), dt, f.Age)
	correction := rotation{W: 1}
	if f.Gravity.Value.Length() > 1e-6 {
		correction = upright(f.Tilt.apply(f.Gravity.Value))
	}
	f.Tilt = correction.after(f.Tilt).unit()

	f.Rest.update(gyro, accel, dt, motion)
	f.Bias.update(&f.Rest, motion, f.level(), scaled(-2/dt, correction.V), dt, f.Age)
}

// level is the orientation without the magnetometer.
func (f *Filter) level() rotation { return f.Tilt.after(f.Strapdown) }

// Attitude returns the estimate. With a magnetometer the world's axes are east,
// magnetic north and up; without one, yaw starts near zero.
func (f *Filter) Attitude() body.Attitude {
	if !f.Started {
		return body.Attitude{Orientation: body.Quaternion{W: 1}}
	}
	q := about(vector{0, 0, f.Compass.Turn}).after(f.level())
	forward, up := q.apply(vector{1, 0, 0}), q.inverse().apply(vector{0, 0, 1})
	return body.Attitude{
		Roll:        portable.Atan2(up[1], up[2]),
		Pitch:       portable.Atan2(0-up[0], math.Sqrt(float64(up[1]*up[1])+float64(up[2]*up[2]))),
		Yaw:         portable.Atan2(forward[1], forward[0]),
		Orientation: body.Quaternion{W: q.W, X: q.V[0], Y: q.V[1], Z: q.V[2]},
		Compass:     f.Compass.Turn,
		Gaps:        f.Gaps,
	}
}
