package imucsv

import (
	"iter"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

const (
	spanTime = 0.5 // s over which the gyro is compared with the other sensors
	spanRows = 5   // at the least
	// allowedMisfit is, in radians for each span, what noise and a gyro's bias may well cause.
	allowedMisfit = 0.01

	quietAccel  = 0.03 // of gravity: the most noise of an IMU that is not shaken
	steadyAccel = 0.25 // of gravity: how far it strays on average in a span, on a rover
	fastSpin    = 7    // rad/s
	loudGyro    = 0.05 // rad/s of noise, some ten times what gyros have
)

// spans cuts the rows ahead into short runs, in which the gyro and accelerometer miss no reading.
func (r *Reader) spans() iter.Seq[[]sample] {
	return func(yield func([]sample) bool) {
		start := 0
		for i := range r.ahead {
			v := &r.ahead[i]
			switch {
			case !(v.vector(gx).Largest() < 1e6 && v.vector(ax).Largest() < 1e6):
				start = i + 1
			case i > start && v[t]-r.ahead[i-1][t] > slowestIMU.Seconds():
				start = i
			case i-start >= spanRows && v[t]-r.ahead[start][t] >= spanTime:
				if !yield(r.ahead[start : i+1]) {
					return
				}
				start = i
			}
		}
	}
}

// misfit is how badly the gyro, at some scale, explains where the vectors of other
// sensors move. It is a sum over the spans, in about radians.
func (r *Reader) misfit(scale float64, others ...int) float64 {
	sum := 0.0
	for span := range r.spans() {
		sum += allowedMisfit
		for _, sensor := range others {
			sum += spanMisfit(span, scale, sensor)
		}
	}
	return sum
}

// spanMisfit is the mean distance between a sensor's direction and where the gyro has carried its first.
func spanMisfit(span []sample, scale float64, sensor int) float64 {
	var carried geometry.Vector
	sum, n := 0.0, 0.0
	for i := range span {
		if n > 0 {
			carried = turned(carried, span[i].vector(gx).Times(-scale*(span[i][t]-span[i-1][t])))
		}
		reading := span[i].vector(sensor)
		if length := reading.Length(); length > 0 && !math.IsInf(length, 0) {
			direction := reading.Times(1 / length)
			if n++; n == 1 {
				carried = direction
			}
			sum += direction.Minus(carried).Length()
		}
	}
	return sum / max(n, 1)
}

// turned rotates v about an axis by the axis's length.
func turned(v, axis geometry.Vector) geometry.Vector {
	angle := axis.Length()
	if angle == 0 {
		return v
	}
	k := axis.Times(1 / angle)
	sin, cos := math.Sincos(angle)
	return v.Times(cos).PlusScaled(sin, k.Cross(v)).PlusScaled((1-cos)*k.Dot(v), k)
}

// signsOfDegrees looks for what a gyro in deg/s does when it is read as rad/s. Gravity
// cannot show that of a rover, which turns only about the vertical.
func (r *Reader) signsOfDegrees() (spins, jitters bool) {
	var jitter []float64
	for span := range r.spans() {
		weight := span[0].vector(ax).Length()
		var rate geometry.Vector
		strayed, share := 0.0, 1/float64(len(span))
		for i := range span {
			rate = rate.PlusScaled(share, span[i].vector(gx))
			strayed += share * span[i].vector(ax).Minus(span[0].vector(ax)).Length()
		}
		steady := strayed < steadyAccel*weight
		spins = spins || steady && rate.Length() > fastSpin
		if steady && roughness(span, ax) < quietAccel*weight {
			jitter = append(jitter, roughness(span, gx))
		}
	}
	// The quietest quarter, since a motor shakes a gyro too.
	slices.Sort(jitter)
	return spins, len(jitter) > 0 && jitter[len(jitter)/4] > loudGyro
}

// roughness is the RMS of what a sensor's readings do beyond a steady change.
func roughness(span []sample, sensor int) float64 {
	sum := 0.0
	for i := 2; i < len(span); i++ {
		bend := span[i].vector(sensor).PlusScaled(-2, span[i-1].vector(sensor)).PlusScaled(1, span[i-2].vector(sensor))
		sum += bend.Dot(bend) / 6 // white noise on three rows has six times the variance
	}
	return math.Sqrt(sum / float64(len(span)-2))
}
