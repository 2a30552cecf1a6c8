package robot

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/safety"
)

// stockSafetyPath is what an assembly's safetyPath starts with.
func stockSafetyPath() []string {
	return []string{
		"robot/hold", "drivers/watch", "imu/sense", "motor/sense", "gpio/sense", "estimate/attitude", "estimate/battery",
		"control/guard", "control/drive", "control/joints", "motor/act",
	}
}

// longestGap is the pause between two ticks after which the motors will have
// stopped by themselves, so that what was asked for before it is discarded.
func longestGap(period time.Duration) time.Duration { return max(150*time.Millisecond, 3*period) }

// holdPart tells the guard what only the loop knows, and keeps a latched stop
// across restarts.
type holdPart struct {
	robot       *Robot
	path        []pathSystem
	interrupted string // why, until a tick has been told
	owed        latch  // a latch that the guard knows nothing of, until it has latched it
	buttons     []engine.Entity
	keeper      *latchKeeper
	stops       uint64 // how many had been queued when this round began
	auto        autoInputs
	log         *stopLog

	pressed    bool   // a button, as of the last tick
	latchedFor string // the guard's reason then, if it was latched
}

type pathSystem struct{ name, reason string }

// hold is the system robot/hold.
type hold struct {
	Hold engine.Writes[safety.Hold]
	part *holdPart
}

func (hold) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Sensor}
}

func (s hold) Run(t engine.Tick) error {
	verdict := s.part.verdict(t.Elapsed())
	verdict.NoAuto = s.part.auto.trouble
	s.Hold.Set(engine.Self, verdict)
	return nil
}

func (p *holdPart) verdict(sinceLastTick time.Duration) safety.Hold {
	if p.owed.Latched {
		return safety.Hold{Active: true, Latch: true, Reason: p.owed.Reason}
	}
	for _, s := range p.path {
		if !p.robot.world.Enabled(s.name) {
			p.interrupted = s.reason
			return safety.Hold{Active: true, Reason: s.reason}
		}
	}
	reason := p.interrupted
	if reason == "" && sinceLastTick > p.longestGap() {
		reason = "the tick was held up"
	}
	if p.robot.loop.ticking {
		p.interrupted = ""
	}
	return safety.Hold{Active: reason != "", Reason: reason}
}

// longestGap does not grow with a slower tick than the config's, because the
// motors' own patience does not.
func (p *holdPart) longestGap() time.Duration {
	period, config := p.robot.loop.period, p.robot.config
	if len(config.Motors) > 0 {
		period = min(period, config.Tick)
	}
	return longestGap(period)
}

func (p *holdPart) interrupt(reason string) { p.interrupted = reason }

func (p *holdPart) declare(a *assembly) {
	a.add(hold{part: p})
	next := a.engine.OnFailure
	a.engine.OnFailure = func(f *engine.Failure) {
		if f.System == "motor/act" { // the one system that the guard cannot see fall silent
			p.interrupt("motor/act failed")
		}
		next(f)
	}
}

func (p *holdPart) bind(r *Robot) {
	p.robot, p.buttons = r, entities(sortedKeys(r.config.Buttons))
	p.keeper = newLatchKeeper(newLatchFile(r.savedDir(), r.config.Name), r.log)
	p.auto, p.log = newAutoInputs(r.config), newStopLog(r)
}

// watchPath keeps the robot stopped while any of these systems is switched off.
func (p *holdPart) watchPath(w *engine.World, systems []string) {
	for _, name := range systems {
		if w.Enabled(name) {
			p.path = append(p.path, pathSystem{name, name + " was switched off"})
		}
	}
}

func (p *holdPart) start(r *Robot) error {
	if p.owed = p.keeper.start(); p.owed.Latched {
		r.log.Warn(`the stop is still latched: clear it by setting safety/stop to {"engaged": false}`, "reason", p.owed.Reason)
	}
	p.log.start()
	return nil
}

// beforeTick comes before the inputs are applied, so every stop that it counts is among them.
func (p *holdPart) beforeTick() {
	p.stops = p.keeper.queued.Load()
	p.auto.check(p.robot.world, p.robot.loop.callsRun, p.robot.clock.Now())
}

func (p *holdPart) afterTick() {
	status, _ := engine.Get[safety.Status](p.robot.world, engine.Self)
	hold, _ := engine.Get[safety.Hold](p.robot.world, engine.Self)
	pressed := slices.ContainsFunc(p.buttons, func(key engine.Entity) bool {
		button, _ := engine.Get[safety.Button](p.robot.world, key)
		return button.Pressed
	})
	p.keeper.update(p.latch(status, pressed), p.stops)
	p.noteOwnStop(status, pressed)
	p.log.note(status, hold)
}

// noteOwnStop tells the inputs of a latch that came by none of their routes, so
// that no release that was already on its way clears it.
func (p *holdPart) noteOwnStop(status safety.Status, pressed bool) {
	latchedFor := ""
	if status.Latched && status.Reason != engaged.Reason {
		latchedFor = status.Reason
	}
	if pressed && !p.pressed || latchedFor != "" && latchedFor != p.latchedFor {
		p.robot.inputs.NoteStop()
	}
	p.pressed, p.latchedFor = pressed, latchedFor
}

// latch is the guard's, or else what it would be if the guard were running.
func (p *holdPart) latch(status safety.Status, pressed bool) latch {
	if status.Latched {
		p.owed = latch{}
		return latch{Latched: true, Reason: status.Reason}
	}
	if pressed {
		p.owed = latch{Latched: true, Reason: "the stop button was pressed"}
	}
	if stop, _ := engine.Get[safety.Stop](p.robot.world, engine.Self); stop.Engaged && !p.owed.Latched {
		return engaged
	}
	return p.owed
}

func (p *holdPart) stop(bool) {
	p.log.stop()
	p.keeper.stop()
}
