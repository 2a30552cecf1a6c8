package robot

import (
	"cmp"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/unattended"
	"github.com/cognet-robot/cognet/internal/service/autostart"
	"github.com/cognet-robot/cognet/internal/service/latch"
	"github.com/cognet-robot/cognet/types/safety"
)

const turnedOff = "safety/auto was turned off"

// killable buses are a scenario's, which shuts a robot down even to act out its death.
type killable interface{ Killed() bool }

// unattendedPart turns auto on by itself, where the config allows that. It comes before
// the inputs, so that a person's halt in the same tick has the last word.
type unattendedPart struct {
	basePart
	robot  *Robot
	hold   *holdPart
	policy *unattended.Policy // nil if the config allows nothing
	file   autostart.File     // empty without safety.auto_start

	due      unattended.Wait // turns auto on before the next tick
	stops    uint64          // how many had been queued when last seen
	autoTick uint64          // of the last write to safety/auto that was seen
}

func (p *unattendedPart) start(r *Robot) error {
	c := r.config.Safety
	if !c.AutoStart && !c.AutoResume {
		return nil
	}
	p.robot, p.hold = r, partOf[*holdPart](r)
	var barred string
	if c.AutoStart {
		p.file = autostart.In(r.savedDir(), r.config.Name)
		if barred = p.file.Open(); barred != "" {
			r.log.Warn(`auto does not start by itself until a person has set safety/auto to {"enabled": true}`, "reason", barred)
		} else {
			r.log.Warn("auto will start by itself once the robot is ready")
		}
	}
	p.policy = unattended.New(c.AutoStart, c.AutoResume, entities(r.config.devices.Vital().Keys()), barred, r.clock.Now())
	return nil
}

func (p *unattendedPart) beforeTick() {
	if p.due != unattended.None && p.robot.loop.ticking {
		on := []engine.Row{{Component: "safety/auto", Value: safety.Auto{Enabled: true}}}
		// This cannot fail, since safety/auto is always an input.
		_, _ = p.robot.world.Mutate(engine.Mutation{Writer: engine.Input, Entity: engine.Self, Rows: on, Time: p.robot.clock.Now(), Origin: string(p.due)})
	}
	p.due = unattended.None
}

func (p *unattendedPart) afterTick() {
	if p.policy == nil {
		return
	}
	r := p.robot
	sight := unattended.Sight{Now: r.clock.Now(), Halt: p.halt()}
	sight.Status, _ = engine.Get[safety.Status](r.world, engine.Self)
	sight.Hold, _ = engine.Get[safety.Hold](r.world, engine.Self)
	switch ended, givenUp := p.policy.See(sight); {
	case ended == unattended.None:
	case givenUp == "":
		p.due = ended
		r.clock.Go(func() { r.log.Warn("auto turns on by itself", "allowed_by", ended) })
	default:
		r.clock.Go(func() { r.log.Warn("auto stays off until a person turns it on", "reason", givenUp) })
	}
}

// halt says how a person has halted the robot since the last call, if one has.
func (p *unattendedPart) halt() (how string) {
	world := p.robot.world
	table, _ := world.Table("safety/auto")
	if row, written := table.Find(engine.Self); written && table.Stamp(row).Tick != p.autoTick {
		p.autoTick = table.Stamp(row).Tick
		if auto, _ := engine.Get[safety.Auto](world, engine.Self); !auto.Enabled {
			how = turnedOff
		}
	}
	if !p.robot.loop.ticking {
		how = coordinatorStopped
	}
	if stops := p.hold.keeper.Queued(); stops != p.stops { // even one that was released within its tick
		p.stops, how = stops, latch.Engaged.Reason
	}
	return how
}

// stop allows the next start only after a shutdown in which everything stopped when told to.
func (p *unattendedPart) stop(hung bool) {
	if p.file == "" || hung || p.robot.stopErr != nil {
		return
	}
	if buses, inScenario := p.robot.options.Buses.(killable); inScenario && buses.Killed() {
		return
	}
	barred := cmp.Or(p.halt(), p.policy.Barred())
	if p.robot.inputs.LostHalt() { // it came after the last tick; halt has counted it if it was a stop
		barred = cmp.Or(barred, turnedOff)
	}
	if err := p.file.Close(barred); err != nil {
		p.robot.log.Warn("auto will not start by itself next time: make state_dir writable", "error", err)
	}
}
