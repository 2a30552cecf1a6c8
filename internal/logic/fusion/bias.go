package fusion

import "github.com/cognet-robot/cognet/internal/logic/geometry"

const (
	restSmoothing = 0.5        // s
	restAfter     = 1.5        // s without movement
	parkedAfter   = 1.0        // s, when the wheels agree
	restGyro      = 2 * degree // rad/s that a resting gyro may wander
	restAccel     = 0.5        // m/s² that a resting accelerometer may wander
	restCreep     = 0.15       // m/s² that its mean may move in all: more is a slow tilt

	usualBias   = 2 * degree  // rad/s; a steady rate above it is taken for a turn
	largestBias = 25 * degree // rad/s, believed only of a parked robot; an MPU-6050 is allowed 20°/s

	// Variances, in (rad/s)².
	biasAtStart  = (0.5 * degree) * (0.5 * degree)
	biasAtRest   = (0.03 * degree) * (0.03 * degree) // where the estimate settles at rest
	biasInMotion = (0.1 * degree) * (0.1 * degree)   // and in motion
	biasWander   = biasInMotion / 100                // added each second

	// Gravity says nothing about the vertical axis, so that is pulled to zero, this much more weakly.
	verticalWeakening = 1e4
)

// rest detects that the IMU's readings are steady.
type rest struct {
	Gyro  vector  `json:"gyro" unit:"rad/s"` // smoothed
	Accel vector  `json:"accel" unit:"m/s²"` // smoothed
	Began vector  `json:"began" unit:"m/s²"` // Accel when Time was 0
	Mean  vector  `json:"mean" unit:"rad/s"` // of the gyro since then
	Time  float64 `json:"time" unit:"s"`     // how long they have been steady, up to restAfter
}

func (r *rest) update(gyro, accel vector, dt float64, motion Motion) {
	gyroOffset, accelOffset := gyro.Minus(r.Gyro), accel.Minus(r.Accel)
	r.Gyro = r.Gyro.PlusScaled(share(dt, restSmoothing), gyroOffset)
	r.Accel = r.Accel.PlusScaled(share(dt, restSmoothing), accelOffset)
	r.Time = min(r.Time+dt, restAfter)
	r.Mean = r.Mean.PlusScaled(dt/r.Time, gyro.Minus(r.Mean))
	shaken := gyroOffset.Length() > restGyro || accelOffset.Length() > restAccel
	tilting := r.Accel.Minus(r.Began).Length() > restCreep
	if motion == Driving || shaken || tilting {
		r.Time, r.Began = 0, r.Accel
	}
}

// bias is a Kalman filter for the gyro's offset. At rest it measures the offset
// directly; in motion, from how fast gravity has to correct the tilt.
type bias struct {
	Value      vector    `json:"value" unit:"rad/s"`
	Limit      float64   `json:"limit" unit:"rad/s"`
	Covariance [3]vector `json:"covariance"`
	// Tilt corrections lag by the gravity filter, so what explains them must lag alike.
	Axes    [2]lowPass `json:"axes"`    // the world's x and y in the IMU's frame
	Applied lowPass    `json:"applied"` // Value in the world's frame
}

func newBias() bias {
	return bias{Limit: usualBias, Covariance: diagonal(biasAtStart)}
}

func diagonal(x float64) [3]vector { return [3]vector{{x, 0, 0}, {0, x, 0}, {0, 0, x}} }

// update takes the rate, in the world's frame, at which the tilt was seen to drift.
func (b *bias) update(r *rest, motion Motion, level rotation, drift vector, dt, age float64) {
	unit := diagonal(1)
	toIMU := level.inverse()
	for i := range b.Axes {
		b.Axes[i].step(toIMU.apply(unit[i]), dt, age)
	}
	applied := level.apply(b.Value)
	b.Applied.step(vector{applied[0], applied[1]}, dt, age)
	for i := range b.Covariance {
		if b.Covariance[i][i] < biasAtStart {
			b.Covariance[i][i] += float64(biasWander * dt)
		}
	}

	steady, rate := r.Time >= restAfter, r.Gyro.Largest()
	switch {
	case motion == Parked && r.Time >= parkedAfter && rate < largestBias && (b.unsure() || r.Mean.Minus(b.Value).Largest() > usualBias/2):
		// The mean replaces the estimate at once, because the filter would take too long to reach
		// an uncalibrated gyro's bias.
		b.Value, b.Limit = r.Mean, max(usualBias, r.Mean.Largest()+usualBias/2)
		b.Covariance = diagonal(biasAtRest)
	case steady && rate < b.Limit && r.Gyro.Minus(b.Value).Largest() < 2*usualBias:
		for i, axis := range unit {
			b.measure(axis, r.Gyro[i], noise(biasAtRest, dt))
		}
	case age >= tiltTime:
		for i, axis := range b.Axes {
			b.measure(axis.Value, drift[i]+b.Applied.Value[i], noise(biasInMotion, dt))
		}
		if b.Limit == usualBias {
			b.measure(toIMU.apply(unit[2]), 0, float64(verticalWeakening*noise(biasInMotion, dt)))
		}
	}
}

// unsure reports whether the bias has not been measured lately about some axis.
func (b *bias) unsure() bool {
	return vector{b.Covariance[0][0], b.Covariance[1][1], b.Covariance[2][2]}.Largest() > 4*biasInMotion
}

// noise is the measurement variance at which the estimate's own settles at the one given.
func noise(settled, dt float64) float64 {
	return float64(settled*settled)/float64(biasWander*dt) + settled
}

// measure takes one measurement of the bias along an axis.
func (b *bias) measure(axis vector, measured, variance float64) {
	spread := vector{b.Covariance[0].Dot(axis), b.Covariance[1].Dot(axis), b.Covariance[2].Dot(axis)}
	total := spread.Dot(axis) + variance
	surprise := geometry.Clamp(measured-axis.Dot(b.Value), usualBias)
	for i := range spread {
		b.Value[i] = geometry.Clamp(b.Value[i]+spread[i]*surprise/total, b.Limit)
		for j := range spread {
			b.Covariance[i][j] -= spread[i] * spread[j] / total
		}
	}
}
