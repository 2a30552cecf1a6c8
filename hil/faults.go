package hil

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/sim"
)

// fault is one that has been injected and has not healed.
type fault struct {
	kind, target string
	toggle       sim.Switch
	heals        time.Duration // zero if it waits for a step
}

func (p *planner) planFault(step scenario.Step) (action, error) {
	p.injected[[2]string{step.Subject, step.On}], p.injected[[2]string{step.Subject}] = true, true
	toggle, err := p.findSwitch(step.Subject, step.On)
	if err != nil {
		return nil, err
	}
	return func() error {
		f := &fault{kind: step.Subject, target: step.On, toggle: toggle}
		if step.For > 0 {
			f.heals = p.clock.Now() + step.For
		}
		p.faults = append(slices.DeleteFunc(p.faults, func(old *fault) bool { return old.kind == f.kind && old.target == f.target }), f)
		if err := toggle(true, step.Amount); err != nil {
			return err
		}
		return p.pass(0, nil) // so that the referee sees even the shortest
	}, nil
}

func (p *planner) findSwitch(kind, target string) (sim.Switch, error) {
	switch kind {
	case "broker_down":
		return sim.Toggle(p.link.cut), nil
	case "disk_full":
		if !p.config.Record.Enabled {
			return nil, errors.New("this robot records nothing, so a full disk would not touch it: set record.enabled")
		}
		return sim.Toggle(p.processFaults.diskFull.Store), nil
	case "pause":
		system, err := p.world.System(target)
		return sim.Toggle(func(on bool) { p.pause(system.Name, on) }), err
	case "panic", "hang":
		system, err := p.world.System(target)
		if err != nil {
			return nil, err
		}
		if kind == "hang" && p.result.Mode == lockstep && !onTheTick(system) {
			return nil, wrongModeError{system.Name + " runs beside the tick, where it cannot hang on a virtual clock: use --realtime"}
		}
		return sim.Toggle(func(on bool) { p.processFaults.set(kind, system.Name, on) }), nil
	}
	return p.rig.Fault(kind, target)
}

// pause switches a system off or on after the next tick, as "cognet system pause" would.
func (r *run) pause(system string, paused bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.betweenTicks = append(r.betweenTicks, func(w *engine.World) {
		_ = w.SetPaused(system, paused) // planning the step has found the system
	})
}

func (p *planner) planHeal(step scenario.Step) (action, error) {
	if step.Subject != scenario.All && !p.injected[[2]string{step.Subject, step.On}] {
		return nil, errors.New("no earlier step injects this fault: correct it, or remove the step")
	}
	return func() error {
		return p.heal(func(f *fault) bool {
			return step.Subject == scenario.All || f.kind == step.Subject && (step.On == "" || f.target == step.On)
		})
	}, nil
}

const longestBoot = 3500 * time.Millisecond // of a motor controller

// onALine reports whether a fault is on the way to a motor controller.
func (r *run) onALine(f *fault) bool {
	_, is := r.config.Motors[f.target]
	return is
}

func (r *run) healDue() error {
	now := r.clock.Now()
	return r.heal(func(f *fault) bool { return f.heals != 0 && now >= f.heals })
}

func (r *run) heal(which func(*fault) bool) (err error) {
	r.faults = slices.DeleteFunc(r.faults, func(f *fault) bool {
		if !which(f) {
			return false
		}
		if r.onALine(f) {
			r.lineSettles = r.clock.Now() + longestBoot
		}
		if failed := f.toggle(false, 0); failed != nil {
			err = fmt.Errorf("healing %s on %s: %w", f.kind, f.target, failed)
		}
		return true
	})
	return err
}
