package hil

import (
	"errors"

	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/coordinator/tuning"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
)

const tuneOrigin = "a scenario"

// checkTuning makes every tune on a robot that is never started, which refuses
// what the running one would.
func (r *run) checkTuning() (problems yamlfile.Problems) {
	var idle *robot.Robot
	for _, step := range r.scenario.Steps {
		var err error
		if step.Verb == scenario.Robot { // a start forgets the tuning
			idle = nil
		}
		if step.Verb != scenario.Tune {
			continue
		}
		if idle == nil {
			idle, err = robot.New(r.config, robot.Options{Sim: r.result.Mode != bench, StateDir: r.folder.path})
		}
		if err == nil {
			err = idle.Tune(r.ctx, tuning.Change{Set: step.Settings}, tuneOrigin)
		}
		if err != nil {
			problems.Add(yamlfile.Problem{File: r.scenario.File, Line: step.Line, Message: err.Error()})
		}
	}
	return problems
}

func (p *planner) planTune(step scenario.Step) (action, error) {
	if p.down {
		return nil, errors.New("the robot is not running here: start it first")
	}
	return func() error {
		if err := p.robot.Tune(p.ctx, tuning.Change{Set: step.Settings}, tuneOrigin); err != nil {
			return p.fail(step.Line, "the settings to be taken", err.Error())
		}
		p.tuned = true
		return p.pass(0, nil)
	}, nil
}

// untune brings back the config's limits, which the checks after the last step go by.
func (r *run) untune() error {
	if !r.tuned || r.robot == nil {
		return nil
	}
	return r.robot.Tune(r.ctx, tuning.Change{ResetAll: true}, tuneOrigin)
}
