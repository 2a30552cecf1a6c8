// Package bumper emulates a straight bar on a switch, across its sensor's mount. The contact bounces.
package bumper

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
)

const (
	// proud is how far ahead of the mount the bar is when its switch works, and travel how far behind it can be pushed.
	proud, travel = 0.004, 0.02
	bounce        = 150 * time.Microsecond
)

// bar is the bumper. It is an emulate.Device.
type bar struct {
	look  func(angle, spread float64) float64
	pin   func(at time.Duration, high bool)
	width float64

	held, tapped bool // by a hand: now, and since the last Advance
	pressed      bool
}

// newBar returns a bar that nothing touches. Look gives the distance to the nearest thing
// within a beam. In either wiring the pin is low while the bar is pressed.
func newBar(look func(angle, spread float64) float64, pin func(at time.Duration, high bool), width float64) *bar {
	pin(0, true)
	return &bar{look: look, pin: pin, width: width}
}

// Attach connects a bumper as its settings say.
func Attach(wiring emulate.Wiring) error {
	s := struct {
		Pin, Switch, Pull string
		Width             float64
	}{Width: 0.1}
	if err := wiring.Settings(&s); err != nil {
		return err
	}
	w := wiring.(emulate.BusWiring)
	w.Power(newBar(w.Range, w.Input(s.Pin), s.Width))
	return nil
}

// Press pushes the bar by hand, or lets it go.
func (b *bar) Press(on bool) { b.held, b.tapped = on, b.tapped || on }

// Reset implements emulate.Device. A switch has nothing to forget.
func (*bar) Reset(time.Duration) {}

// Advance implements emulate.Device.
func (b *bar) Advance(now time.Duration) {
	pressed := b.held || b.tapped || b.touches()
	b.tapped = false
	if pressed == b.pressed {
		return
	}
	b.pressed = pressed
	b.pin(now-2*bounce, !pressed)
	b.pin(now-bounce, pressed)
	b.pin(now, !pressed)
}

// touches looks ahead and behind from the bar's middle, and along each of its halves.
func (b *bar) touches() bool {
	half := b.width / 2
	sliver := math.Atan2(proud, half)
	along := (math.Pi - sliver) / 2
	return b.look(0, math.Pi) <= proud || b.look(math.Pi, math.Pi) <= travel || min(b.look(along, sliver), b.look(-along, sliver)) <= half
}
