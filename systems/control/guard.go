package control

import (
	"cmp"

	"github.com/cognet-robot/cognet/types/safety"
)

// facts is what the guard found in one tick. A reason is empty if there is none.
type facts struct {
	latching  string // a reason to stop that a person must clear afterwards
	temporary string // a reason to stop for as long as it lasts
	noAuto    string // a reason why only a person may move the robot
	release   bool   // the newest safety/stop of this tick has engaged: false
	autoSet   bool   // safety/auto was written in this tick
	autoOn    bool   // the value that was written
}

// decide is the whole rule for when the robot may move.
func decide(last safety.Status, f facts, tick uint64) safety.Status {
	switch {
	case f.latching != "":
		return safety.Status{Stopped: true, Latched: true, Reason: f.latching}
	case last.Latched && !f.release:
		return last
	case f.temporary != "":
		return safety.Status{Stopped: true, Reason: f.temporary}
	case last.Stopped:
		// What arrived for this tick was written during the stop, so it does not count.
		return safety.Status{Since: tick}
	case f.noAuto != "":
		last.Auto = false
	case f.autoSet:
		last.Auto = f.autoOn
	}
	return last
}

// withCauses adds why the robot last stopped and why it last lost auto, which
// would otherwise be gone before anyone looked.
func withCauses(next, last safety.Status, f facts) safety.Status {
	next.LastStop, next.AutoOff = cmp.Or(next.Reason, last.LastStop), last.AutoOff
	lost := last.Auto && !next.Auto
	refused := f.autoSet && f.autoOn && !next.Auto
	switch {
	case lost:
		next.AutoOff = cmp.Or(next.Reason, f.noAuto, "safety/auto was turned off")
	case refused:
		next.AutoOff = cmp.Or(next.Reason, f.noAuto, next.LastStop) // or it came on the stop's last tick
	}
	return next
}
