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
	offset := x.Minus(l.Value)
	if age < tiltTime {
		*l = lowPass{Value: l.Value.PlusScaled(dt/age, offset)}
		return
	}
	// The trapezoid rule on y″ = 2(x-y)/τ² - 2y′/τ, which is stable for any dt.
	h := dt / tiltTime
	meanRate := scaled(1/(1+h+float64(h*h/2)), l.Rate.PlusScaled(h/tiltTime, offset))
	l.Value = l.Value.PlusScaled(dt, meanRate)
	l.Rate = scaled(2, meanRate).Minus(l.Rate)
}
