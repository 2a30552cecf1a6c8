package gamepad

import (
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/internal/board/evdev"
	"github.com/cognet-robot/cognet/internal/logic/input"
)

// controls is where a pad's buttons and sticks are.
type controls struct {
	keys keys
	axes [3]axis // in the layout's order
}

// state follows a pad through its events.
type state struct {
	layout
	now      controls // as of the last whole report
	arriving controls
	// known is false until the kernel has been asked, and again once it has dropped events.
	known bool
	// stopPressed is set by any event of a press, even in a report that is not whole.
	stopPressed bool

	answer [axisSize]byte
}

// apply takes one event. It reports whether the dead-man or a stop button has
// changed, which must not be merged with what follows.
func (s *state) apply(e event) (urgent bool) {
	switch {
	case e.kind == evKey:
		s.arriving.keys.set(e.code, e.value != 0)
		if e.value != 0 && slices.Contains(s.stops, e.code) {
			s.stopPressed = true
			return true
		}
	case e.kind == evAbs:
		if i := slices.Index(s.axes, e.code); i >= 0 {
			s.arriving.axes[i].value = e.value
		}
	case e.kind == evSyn && e.code == synDropped:
		s.known = false
		return true
	case e.kind == evSyn && e.code == synReport && s.known:
		urgent = s.now.keys.isDown(s.deadMan) != s.arriving.keys.isDown(s.deadMan)
		s.now = s.arriving
	}
	return urgent
}

// ask takes the whole state from the kernel. Read every waiting event first:
// asking throws away those of the buttons, and one may be a stop.
func (s *state) ask(node evdev.Events) error {
	if err := node.Query(getKeys, s.arriving.keys[:]); err != nil {
		return err
	}
	for i, code := range s.axes {
		if err := node.Query(getAxis+uint32(code), s.answer[:]); err != nil {
			return err
		}
		a := decodeAxis(&s.answer)
		if a.most <= a.least {
			return fmt.Errorf("its axis %s goes from %d to %d, so it has no centre: name another", axisNames[code], a.least, a.most)
		}
		s.arriving.axes[i] = a
	}
	s.now, s.known = s.arriving, true
	return nil
}

// sticks returns forward, turn and sideways.
func (s *state) sticks(deadZone float64) (sticks [3]float64) {
	for i := range s.axes {
		sticks[i] = s.now.axes[i].deflection(deadZone)
	}
	return sticks
}

// reading returns the pad as it is now, and forgets a stop that has been let go.
func (s *state) reading(deadZone float64, inReach bool) input.Pad {
	stop := s.stopPressed || slices.ContainsFunc(s.stops, s.now.keys.isDown)
	s.stopPressed = false
	if !s.known || !inReach {
		return input.Pad{Stop: stop}
	}
	sticks := s.sticks(deadZone)
	return input.Pad{Live: true, Forward: sticks[0], Turn: sticks[1], Sideways: sticks[2], DeadMan: s.now.keys.isDown(s.deadMan), Stop: stop}
}
