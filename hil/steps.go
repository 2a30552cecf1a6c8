package hil

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/internal/expect"
	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// startPatience is how long devices may take to come up; a cold camera is slow.
const startPatience = 30 * time.Second

// action is a step whose names are all known to be real.
type action func() error

// wrongModeError is the error for what cannot be done in this run's mode.
type wrongModeError struct{ reason string }

func (i wrongModeError) Error() string { return i.reason }

func (r *run) takeSteps() error {
	if err := r.awaitHealth(startPatience, "every device to be ok before the first step"); err != nil {
		return err
	}
	var actions []action
	var problems yamlfile.Problems
	if err := r.robot.Do(r.ctx, func(w *engine.World) { actions, problems = r.plan(w) }); err != nil {
		return err
	}
	if err := append(problems, r.checkTuning()...).Err(); err != nil {
		return err
	}
	for _, act := range actions {
		if err := act(); err != nil {
			return err
		}
	}
	if r.referee == nil {
		return r.pass(0, nil)
	}
	if err := r.untune(); err != nil {
		return err
	}
	if err := r.checkRecovery(); err != nil {
		return err
	}
	return r.checkPath()
}

func (r *run) awaitHealth(patience time.Duration, expected string) error {
	var trouble string
	err := r.pass(patience, func() bool {
		trouble = r.view.trouble()
		return trouble == ""
	})
	if err == nil && trouble != "" {
		return r.fail(0, expected, trouble)
	}
	return err
}

// planner checks every step against the robot before the first is taken.
type planner struct {
	*run
	world     *engine.World
	scope     expect.Scope
	unknown   map[string]error // what could not be remembered, and why
	repeating map[string]bool
	injected  map[[2]string]bool
	down      bool // the robot is stopped at this step
}

func (r *run) plan(w *engine.World) (actions []action, problems yamlfile.Problems) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := planner{
		run: r, world: w, scope: expect.Scope{Find: r.view.finder(w)},
		unknown: map[string]error{}, repeating: map[string]bool{}, injected: map[[2]string]bool{},
	}
	var missed *scenario.Step
	for _, step := range r.scenario.Steps {
		act, err := p.plan(step)
		_, isReal := errors.AsType[sim.RealError](err)
		_, isImpossible := errors.AsType[wrongModeError](err)
		switch {
		case err != nil && !isReal && !isImpossible:
			problems.Add(yamlfile.Problem{File: r.scenario.File, Line: step.Line, Message: err.Error()})
		case missed != nil:
			r.skip(step, fmt.Sprintf("it follows the fault of line %d, which was not injected", missed.Line))
		case err != nil && step.Verb == scenario.Inject:
			missed = &step
			fallthrough
		case err != nil:
			r.skip(step, err.Error())
		}
		if act != nil && missed == nil {
			actions = append(actions, act)
		}
	}
	p.addLookout()
	if r.scenario.Invariants {
		p.addReferee()
	}
	return actions, problems
}

func (r *run) skip(step scenario.Step, reason string) {
	r.result.Skips = append(r.result.Skips, Skip{step.Line, step.String(), reason})
}

// plan may return both an action and an error, for a step that can be done in part.
func (p *planner) plan(step scenario.Step) (action, error) {
	switch step.Verb {
	case scenario.Set, scenario.Hold, scenario.Release:
		return p.planInput(step)
	case scenario.Inject:
		return p.planFault(step)
	case scenario.Heal:
		return p.planHeal(step)
	case scenario.Remember:
		return p.planMemos(step)
	case scenario.Robot:
		return p.planRobot(step)
	case scenario.Tune:
		return p.planTune(step)
	case scenario.Exec:
		return func() error { return p.exec(step) }, nil
	}
	if len(step.Conditions) == 0 {
		return func() error { return p.pass(step.For, nil) }, nil
	}
	return p.planConditions(step)
}

func (p *planner) planConditions(step scenario.Step) (action, error) {
	var tests []*expect.Test
	var unseen error
	for _, c := range step.Conditions {
		if err := p.observable(c.Operands()...); err != nil {
			unseen = err
			continue
		}
		test, err := p.scope.Bind(c)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	return func() error { return p.check(step, tests) }, unseen
}

// observable refuses the truth about what is real, unless a file tells it.
func (p *planner) observable(operands ...string) error {
	for _, operand := range operands {
		if err := p.unknown[operand]; err != nil {
			return err
		}
		if field, isTruth := strings.CutPrefix(operand, expect.Truth+"."); isTruth && p.options.Truth == "" {
			if err := p.rig.Knows(field); err != nil {
				return fmt.Errorf("%w, so %s is not known: give --truth", err, operand)
			}
		}
	}
	return nil
}

func (p *planner) planMemos(step scenario.Step) (action, error) {
	var takes []func() error
	var unseen error
	for _, m := range step.Memos {
		err := p.observable(m.Path.String())
		p.unknown["$"+m.Name] = err
		if err != nil {
			unseen = err
			continue
		}
		take, err := p.scope.Remember(m.Name, m.Path)
		if err != nil {
			return nil, err
		}
		takes = append(takes, take)
	}
	return func() error {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.view.readTruth()
		for _, take := range takes {
			if err := take(); err != nil {
				return p.fail(step.Line, "a value to remember", err.Error())
			}
		}
		return nil
	}, unseen
}

func (p *planner) planRobot(step scenario.Step) (action, error) {
	start := step.Subject == "start"
	switch {
	case start && !p.down:
		return nil, errors.New("the robot is running here: stop or kill it first")
	case !start && p.down:
		return nil, errors.New("the robot is not running here: start it first")
	}
	p.down = !start
	if !start {
		return func() error { return p.stopRobot(step.Subject == "kill") }, nil
	}
	return func() error {
		if err := p.startRobot(); err != nil {
			return err
		}
		return p.pass(time.Second, func() bool { return p.view.ticked })
	}, nil
}
