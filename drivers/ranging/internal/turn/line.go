package turn

// lineFit is a least-squares fit of y to x. It evens out the bursts in which samples arrive.
type lineFit struct{ n, x, y, xx, xy float64 }

func (l *lineFit) add(x, y float64) {
	l.n++
	l.x += x
	l.y += y
	l.xx += x * x
	l.xy += x * y
}

func (l *lineFit) slope() float64 {
	spread := l.n*l.xx - l.x*l.x
	if spread <= 0 {
		return 0
	}
	return (l.n*l.xy - l.x*l.y) / spread
}

func (l *lineFit) at(x float64) float64 { return l.y/l.n + l.slope()*(x-l.x/l.n) }
