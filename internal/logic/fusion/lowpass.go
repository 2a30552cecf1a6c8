package fusion

// share is how far a first-order low-pass filter with time constant tau moves
// towards its input in dt.
func share(dt, tau float64) float64 { return min(1, dt/(tau+float64(dt/2))) }

// lowPass is a second-order Butterworth filter with time constant tiltTime. It
// is kept as a value and a rate, not as a difference equation, so that every
// step can have its own length.
type lowPass struct {
	Value vector `json:"value"`
	Rate  vector `json:"rate"`
}

// step takes input x, which lasted dt and ended age seconds after the filter
// started. Until it has had time to settle, the plain mean is a better guess.
func (l *lowPass) step(x vector, dt, age float64) {
	offset := x.minus(l.Value)
	if age < tiltTime {
		*l = lowPass{Value: l.Value.plus(dt/age, offset)}
		return
	}
	// The trapezoid rule on y″ = 2(x-y)/τ² - 2y′/τ, which is stable for any dt.
	h := dt / tiltTime
	meanRate := l.Rate.plus(h/tiltTime, offset).times(1 / (1 + h + float64(h*h/2)))
	l.Value = l.Value.plus(dt, meanRate)
	l.Rate = meanRate.times(2).minus(l.Rate)
}
