package robot

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/unattended"
	"github.com/cognet-robot/cognet/internal/service/autodeps"
	"github.com/cognet-robot/cognet/internal/service/latch"
	"github.com/cognet-robot/cognet/internal/service/stoplog"
	"github.com/cognet-robot/cognet/systems/control"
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

// holdPart writes safety/hold, which tells the guard of the causes for a stop
// that only the loop can see. It also saves a latched stop and logs every stop.
type holdPart struct {
	robot       *Robot
	path        []pathSystem
	interrupted string      // why the robot must stop, until a tick has been told
	pending     latch.State // a stop that the guard has yet to latch
	noAuto      string      // why auto must be off, or empty
	buttons     []engine.Entity
	stops       uint64 // how many had been queued when this round began

	keeper *latch.Keeper
	auto   *autodeps.Watcher
	log    *stoplog.Log

	pressed    bool   // a button, as of the last tick
	latchedFor string // the guard's reason then, if it was latched
}

// pathSystem is a system of the safety path, with the reason to give while it is off.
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
	verdict.NoAuto = s.part.noAuto
	s.Hold.Set(engine.Self, verdict)
	return nil
}

func (p *holdPart) verdict(sinceLastTick time.Duration) safety.Hold {
	if p.pending.Latched {
		return safety.Hold{Active: true, Latch: true, Reason: p.pending.Reason}
	}
	for _, s := range p.path {
		if !p.robot.world.Enabled(s.name) {
			p.interrupted = s.reason
			return safety.Hold{Active: true, Reason: s.reason}
		}
	}
	reason := p.interrupted
	if reason == "" && sinceLastTick > p.longestGap() {
		reason = unattended.HeldUp
	}
	if p.robot.loop.ticking {
		p.interrupted = ""
	}
	return safety.Hold{Active: reason != "", Reason: reason}
}

// longestGap does not grow with a slower tick than the config's, because the
// motors' own timeout does not.
func (p *holdPart) longestGap() time.Duration {
	period, config := p.robot.loop.period, p.robot.config
	if len(config.Motors) > 0 {
		period = min(period, config.Tick)
	}
	return longestGap(period)
}

// interrupt stops the robot for the next tick, without latching.
func (p *holdPart) interrupt(reason string) { p.interrupted = reason }

func (p *holdPart) declare(a *assembly) {
	a.add(hold{part: p})
	// The guard cannot see these fail: one writes nothing, and the others' devices stay healthy.
	reasons := map[string]string{"motor/act": "motor/act failed"}
	for _, d := range a.config.devices.Vital() {
		reasons[d.System] = d.System + " failed"
	}
	a.onFailure(func(f *engine.Failure) {
		if reason, vital := reasons[f.System]; vital {
			p.interrupt(reason)
		}
	})
}

func (p *holdPart) bind(r *Robot) {
	p.robot, p.buttons = r, entities(sortedKeys(r.config.Buttons))
	p.keeper = latch.NewKeeper(r.savedDir(), r.config.Name, r.log)
	p.log = stoplog.New(r.clock, r.log)
	drive := r.config.Drive
	if drive == nil {
		drive = new(control.DriveConfig)
		drive.SetDefaults()
	}
	p.auto = autodeps.New(drive.Timeout, r.autoCommands)
	p.auto.OnlyWith(r.routeCommand, r.route)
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
	p.pending = p.keeper.Start()
	if p.pending.Latched {
		r.log.Warn(`the stop is still latched: clear it by setting safety/stop to {"engaged": false}`, "reason", p.pending.Reason)
	}
	p.log.Start()
	return nil
}

// beforeTick comes before the inputs are applied, so every stop that it counts is among them.
func (p *holdPart) beforeTick() {
	p.stops = p.keeper.Queued()
	p.noAuto = p.auto.Check(p.robot.world, p.robot.loop.callsRun, p.robot.clock.Now())
}

func (p *holdPart) afterTick() {
	status, _ := engine.Get[safety.Status](p.robot.world, engine.Self)
	hold, _ := engine.Get[safety.Hold](p.robot.world, engine.Self)
	pressed := slices.ContainsFunc(p.buttons, func(key engine.Entity) bool {
		button, _ := engine.Get[safety.Button](p.robot.world, key)
		return button.Pressed
	})
	p.keeper.Update(p.stateToSave(status, pressed), p.stops)
	p.noteOwnStop(status, pressed)
	p.log.Note(status, hold)
}

// noteOwnStop tells the input queue of a stop that did not pass through it, such
// as a button's, so that a release that was sent earlier cannot clear it.
func (p *holdPart) noteOwnStop(status safety.Status, pressed bool) {
	latchedFor := ""
	if status.Latched && status.Reason != latch.Engaged.Reason {
		latchedFor = status.Reason
	}
	if pressed && !p.pressed || latchedFor != "" && latchedFor != p.latchedFor {
		p.robot.inputs.NoteStop()
	}
	p.pressed, p.latchedFor = pressed, latchedFor
}

// stateToSave is the guard's latch, or else what it would be if the guard were running.
func (p *holdPart) stateToSave(status safety.Status, pressed bool) latch.State {
	if status.Latched {
		p.pending = latch.State{}
		return latch.State{Latched: true, Reason: status.Reason}
	}
	if pressed {
		p.pending = latch.State{Latched: true, Reason: "the stop button was pressed"}
	}
	if stop, _ := engine.Get[safety.Stop](p.robot.world, engine.Self); stop.Engaged && !p.pending.Latched {
		return latch.Engaged
	}
	return p.pending
}

func (p *holdPart) stop(bool) {
	p.log.Close()
	p.keeper.Close()
}
