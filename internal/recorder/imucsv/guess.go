package imucsv

import (
	"math"
	"slices"
)

// enoughRows is the fewest from which a unit is guessed.
const enoughRows = 20

// settleUnits scales the rows ahead to SI, and notes how to scale the rest. It goes against
// no unit that the log states: there it only warns.
func (r *Reader) settleUnits() {
	for column := range columns {
		r.scale[column] = 1
	}
	r.settleMag()
	if len(r.ahead) >= enoughRows {
		inG := r.settleAccel()
		r.settleGyro(inG)
	}
	if mag := r.tables[mx]; mag != nil && mag.header.logger.magTurned {
		asLogged := r.misfit(1, mx)
		r.rescale(-1, my, mz)
		if r.misfit(1, mx) > 2*asLogged { // a program has turned it already
			r.rescale(-1, my, mz)
		}
	}
}

func (r *Reader) rescale(scale float64, which ...int) {
	for _, column := range which {
		r.scale[column] *= scale
		for i := range r.ahead {
			r.ahead[i][column] *= scale
		}
	}
}

// lengths lists how strong a sensor's readings are in the rows ahead.
func (r *Reader) lengths(sensor int) (lengths []float64) {
	for i := range r.ahead {
		if length := r.ahead[i].vector(sensor).Length(); length > 0 && !math.IsInf(length, 0) {
			lengths = append(lengths, length)
		}
	}
	return lengths
}

// settleMag brings a field in any unit to about the Earth's strength, which an emulated chip can measure.
func (r *Reader) settleMag() {
	lengths := r.lengths(mx)
	switch strength := median(lengths[:min(len(lengths), enoughRows)]); {
	case math.IsNaN(strength), strength > 5e-6 && strength < 1e-3:
	case strength > 10 && strength < 150:
		r.rescale(1e-6, mx, my, mz)
	default:
		r.rescale(50e-6/strength, mx, my, mz)
	}
}

// settleAccel goes by gravity, which is most of what any accelerometer reads. It reports
// whether it has found the readings to be in g or mg.
func (r *Reader) settleAccel() (inG bool) {
	lengths := r.lengths(ax)
	usual := median(lengths)
	if math.IsNaN(usual) || usual > gravity/2 && usual < 3*gravity {
		return false
	}
	for _, unit := range []string{"g", "mg"} {
		scale := units[ax][unit]
		near := slices.DeleteFunc(slices.Clone(lengths), func(length float64) bool { return math.Abs(length*scale/gravity-1) > 0.25 })
		if 2*len(near) > len(lengths) && !r.tables[ax].states(ax) {
			r.warn(`the accelerometer reads about %.4g, so it is taken to be in %s: name its unit, as in "ax (%[2]s)"`, usual, unit)
			r.rescale(scale, ax, ay, az)
			return true
		}
	}
	advice := `name its true unit, as in "ax (g)" or "ax (m/s²)", and convert raw counts`
	if usual < gravity/2 {
		advice = `log the acceleration with gravity in it, not the linear one, or name its true unit, as in "ax (g)"`
	}
	r.warn("the accelerometer reads about %.3g m/s², where gravity alone is 9.81: %s", usual, advice)
	return false
}

// settleGyro decides between radians and degrees. A log whose accelerometer is in g is likely to have degrees.
func (r *Reader) settleGyro(inG bool) {
	asRead, asDegrees := r.misfit(1, ax, mx), r.misfit(degree, ax, mx)
	const clearly = 3 // times better
	if clearly*asRead < asDegrees || clearly*r.misfit(1, mx) < r.misfit(degree, mx) {
		return
	}
	spins, jitters := r.signsOfDegrees()
	sure, why := true, ""
	switch {
	case clearly*asDegrees < asRead:
		// A magnetometer that is stuck, or has a large offset, also turns less than the gyro.
		sure = spins || jitters || inG || clearly*asDegrees < 2*r.misfit(0, ax, mx)
		why = "turns far more than gravity and the magnetic field do"
		if !sure && clearly*r.misfit(degree, ax) >= r.misfit(1, ax) {
			r.warn(`the magnetic field turns far less than the gyro: calibrate the magnetometer or, if the gyro is not in rad/s, name its unit, as in "gx (deg/s)"`)
			return
		}
	case r.lastsAbove(fastestGyro):
		why = "turns faster than a gyro can measure"
	case spins:
		sure, why = jitters || inG, "spins more than once a second while the accelerometer feels nothing"
	case jitters:
		sure, why = inG, "is far noisier than gyros are"
	case clearly*r.misfit(1/degree, ax, mx) < asRead:
		r.warn(`the gyro turns far less than gravity and the magnetic field do: check its unit, which may be rad/s and not deg/s`)
		return
	case inG && !r.tables[gx].states(gx):
		r.warn(`the gyro is taken to be in rad/s, though most loggers that write g write deg/s: name its unit, as in "gx (deg/s)"`)
		return
	default:
		return
	}
	switch {
	case r.tables[gx].states(gx):
		if sure {
			r.warn("in the unit that the log gives, the gyro %s: check whether it is in deg/s, or in raw counts", why)
		}
	case sure:
		r.warn(`in rad/s the gyro %s, so it is taken to be in deg/s: name its unit, as in "gx (deg/s)"`, why)
		r.rescale(degree, gx, gy, gz)
		if spins, _ := r.signsOfDegrees(); spins {
			r.warn("even in deg/s the gyro spins more than once a second while the accelerometer feels nothing: if it is in raw counts, convert them")
		}
	default:
		r.warn(`the gyro is taken to be in rad/s, yet it %s: name its unit, as in "gx (deg/s)" or "gx (rad/s)"`, why)
	}
}

// lastsAbove reports whether the gyro reads more than a rate for too many rows in a row to be a glitch.
func (r *Reader) lastsAbove(rate float64) bool {
	run := 0
	for i := range r.ahead {
		if run++; !(r.ahead[i].vector(gx).Largest() > rate) {
			run = 0
		}
		if run == enoughRows/2 {
			return true
		}
	}
	return false
}
