package hil

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
)

// resendEvery is the pace of a repeated input, unless the drive's timeout needs a faster one.
const resendEvery = 100 * time.Millisecond

// message is a value for one entity's input.
type message struct {
	entity    engine.Entity
	component string
	json      string
}

// repeat is a message that a hold step sends again and again.
type repeat struct {
	message
	due time.Duration
}

// checkInputs offers every value to a robot that is never started, which
// validates it as the running one will.
func checkInputs(s *scenario.Scenario, config *robot.Config) error {
	idle, err := robot.New(config, robot.Options{})
	if err != nil {
		return err
	}
	var problems yamlfile.Problems
	err = idle.Do(context.Background(), func(w *engine.World) {
		for _, step := range s.Steps {
			if step.JSON == "" {
				continue
			}
			entity, table, err := locate(w, step.Subject)
			if err == nil {
				err = idle.Set(entity, table.Component().Name, []byte(step.JSON))
			}
			if err != nil && !errors.Is(err, input.ErrFull) {
				problems.Add(yamlfile.Problem{File: s.File, Line: step.Line, Message: err.Error()})
			}
		}
	})
	if err != nil {
		return err
	}
	return problems.Err()
}

func (p *planner) planInput(step scenario.Step) (action, error) {
	entity, table, err := locate(p.world, step.Subject)
	if err != nil {
		return nil, err
	}
	m := message{entity, table.Component().Name, step.JSON}
	name := string(entity) + "/" + m.component
	if step.Verb == scenario.Release && !p.repeating[name] {
		return nil, fmt.Errorf("%s is not held here: remove this step, or hold it first", step.Subject)
	}
	p.repeating[name] = step.Verb == scenario.Hold
	return func() error {
		p.release(m)
		if step.Verb == scenario.Release {
			return nil
		}
		p.repeats = append(p.repeats, &repeat{message: m})
		if step.Verb == scenario.Set {
			defer p.release(m)
		}
		return p.pass(step.For, nil)
	}, nil
}

func (r *run) release(m message) {
	r.repeats = slices.DeleteFunc(r.repeats, func(old *repeat) bool { return old.entity == m.entity && old.component == m.component })
}

func (r *run) sendDue() error {
	every := resendEvery
	if d := r.config.Drive; d != nil {
		every = min(every, d.Timeout/3)
	}
	for _, m := range r.repeats {
		if now := r.clock.Now(); now >= m.due {
			m.due = now + every
			if err := r.send(m.message); err != nil {
				return err
			}
		}
	}
	return nil
}

// send loses the message if the robot or the broker is down, as MQTT would.
func (r *run) send(m message) error {
	if r.robot == nil {
		return nil
	}
	sent, err := r.link.send(r.robot, m)
	if sent {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.referee.sent(m)
	}
	return err
}
