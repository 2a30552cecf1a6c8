// Package control turns what people and behaviours ask for into joint
// commands. Three systems run on every tick: control/guard decides whether the
// robot may move, control/drive picks and limits the base's motion, and
// control/joints limits every joint. Each takes silence from the one before it
// as a stop. docs/safety.md has the rules.
package control

import (
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/alike"
	"github.com/cognet-robot/cognet/systems/base"
	"github.com/cognet-robot/cognet/types/safety"
)

// Settings describes the robot to be controlled.
type Settings struct {
	Safety SafetyConfig
	Drive  *DriveConfig // nil without wheels
	Joints []Joint
	// Vital lists the devices, such as motor controllers and stop buttons,
	// without which the robot must not move.
	Vital []engine.Entity
	// Bases are the program's own kinds of base.
	Bases []base.Kind
	// Avoids leaves drive/twist to control/avoid, which the caller adds. It is for cognet's own use.
	Avoids bool
	// Sources are the components that may drive the base under auto, best first. With none, it is drive/auto.
	// It is for cognet's own use.
	Sources []engine.Component
	// Arm is the config's joints section, or nil for its defaults.
	Arm *JointsConfig
	// EarlierArm replays a recording from before arms were smoothed, or handed back gently. It is for cognet's own use.
	EarlierArm bool
}

// Joint is a motor and its limits.
type Joint struct {
	Key      engine.Entity
	Position bool          // it goes to positions; if not, it moves only as a wheel of the drive
	Min, Max *float64      // rad; nil is no limit
	MaxSpeed float64       // rad/s; 0 is no limit. For a wheel, the lowest of all that cap its speed.
	Follows  engine.Entity // the joint whose position it copies, if any
	MaxAccel float64       // rad/s², of a joint that goes to positions; 0 is no limit
}

// New returns control/guard and, if the robot has them to control,
// control/drive and control/joints. With a drive of an unknown kind, which
// [base.Check] reports, it returns only the guard, and nothing moves.
func New(s Settings) []engine.System {
	systems := []engine.System{newGuard(s)}
	var b base.Base
	if s.Drive != nil {
		var err error
		if b, err = base.New(base.Config(*s.Drive), s.Bases...); err != nil {
			return systems
		}
		if s.Avoids {
			systems = []engine.System{
				engine.Named("control/guard", avoidingGuard{guard: newGuard(s)}),
				engine.Named("control/drive", avoidingDrive{driver: newDriver(s, b)}),
			}
		} else {
			systems = append(systems, drive{driver: newDriver(s, b)})
		}
	}
	if len(s.Joints) > 0 {
		systems = append(systems, newJoints(s, b))
	}
	return systems
}

func everyTick() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

// thisTick returns the value on "self" only if it was written in this tick.
func thisTick[T any](r engine.Reads[T]) (T, bool) {
	value, _ := r.Get(engine.Self)
	return value, r.Fresh(engine.Self)
}

// sinceStop returns a command only if it was made after the last stop ended.
func sinceStop[T any](r engine.Reads[T], e engine.Entity, status safety.Status) (T, bool) {
	value, _ := r.Get(e)
	stamp, ok := r.Stamp(e)
	return value, ok && madeSinceStop(stamp, status)
}

func madeSinceStop(stamp engine.Stamp, status safety.Status) bool {
	return alike.MadeAt(stamp) > status.Since
}
