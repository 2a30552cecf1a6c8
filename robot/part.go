package robot

import (
	"slices"
)

// part is one area of a robot beyond its devices and stock systems, such as
// the bridge or the recorder. Each robot has parts of its own. They are called
// in the order of newParts, and stopped in reverse.
type part interface {
	// declare adds systems and components, before the world exists. It also runs
	// for a config that has mistakes, and for a replay.
	declare(a *assembly)
	// bind checks the part against the finished world. It opens nothing.
	bind(r *Robot)
	// start opens what the part needs, before the first tick.
	start(r *Robot) error
	// beforeTick and afterTick run on the loop's goroutine once every period,
	// even while the robot is stopped and no tick comes between them. They must
	// neither block nor allocate.
	beforeTick()
	afterTick()
	// stop follows a start that worked, once the motors have stopped. If a
	// system is hung, the tick is not over and the world must be left alone.
	stop(hung bool)
}

// basePart does nothing, for parts to embed.
type basePart struct{}

func (basePart) declare(*assembly)  {}
func (basePart) bind(*Robot)        {}
func (basePart) start(*Robot) error { return nil }
func (basePart) beforeTick()        {}
func (basePart) afterTick()         {}
func (basePart) stop(bool)          {}

// newParts lists the parts. The recorder starts after everything that changes the world at start-up.
// The guardian is last, so that it is the first to be stopped after the motors.
func newParts() []part {
	return []part{
		&stateLockPart{},
		&holdPart{},
		&unattendedPart{},
		&inputsPart{},
		&driveWarningsPart{},
		&workersPart{},
		&tuningPart{},
		&mqttPart{},
		&behaviorPart{},
		&apiPart{},
		&videoPart{},
		&recordingPart{},
		&systemdPart{},
		&guardianPart{},
	}
}

// partOf returns the robot's part of type P.
func partOf[P part](r *Robot) P {
	return r.parts[slices.IndexFunc(r.parts, func(p part) bool {
		_, is := p.(P)
		return is
	})].(P)
}
