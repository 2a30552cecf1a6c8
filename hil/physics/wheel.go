package physics

// Wheel turns the rotation of a shaft into travel over the floor.
type Wheel struct {
	// Angle is how far the wheel has turned forwards since the start, in radians.
	Angle  func() float64
	Radius float64 // m
	// Slip is the fraction of its turning that moves nothing: 0 grips, 1 spins freely.
	Slip float64

	last float64
}

// Rolled returns how far the wheel has moved over the floor since the last call.
// It is for cognet's own use.
func (w *Wheel) Rolled() (metres float64) {
	angle := w.Angle()
	metres = (angle - w.last) * w.Radius * (1 - w.Slip)
	w.last = angle
	return metres
}

// rolled returns how far one side of a body has moved since the last call.
func rolled(side []*Wheel) (metres float64) {
	for _, w := range side {
		metres += w.Rolled() / float64(len(side))
	}
	return metres
}
