package hil

import (
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/internal/expect"
	"github.com/cognet-robot/cognet/hil/internal/scenario"
)

// conditionWatch is the conditions of a step, for as long as they are being looked at.
type conditionWatch struct {
	step  scenario.Step
	tests []*expect.Test
	met   bool // all have held at one moment
}

func (r *run) afterTick(w *engine.World) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ticks++
	r.view.copyFrom(w)
	for _, change := range r.betweenTicks {
		change(w)
	}
	r.betweenTicks = nil
	r.referee.ticked(r.view.status)
	if r.result.Mode != lockstep { // there, pass looks between every two ticks
		r.look()
	}
}

// look needs the lock.
func (r *run) look() {
	for _, w := range r.watches {
		want := w.step.Verb != scenario.Never
		broken := slices.IndexFunc(w.tests, func(t *expect.Test) bool {
			holds, err := t.Holds()
			return holds != want || err != nil
		})
		w.met = w.met || broken < 0
		if broken >= 0 && w.step.Within == 0 && r.failure == nil {
			r.failure = r.unmet(w.step, w.tests[broken:broken+1])
		}
	}
}

// unmet needs the lock.
func (r *run) unmet(step scenario.Step, tests []*expect.Test) *Failure {
	var expected, seen []string
	for _, t := range tests {
		expected, seen = append(expected, t.Text), append(seen, t.Seen())
	}
	text := strings.Join(expected, " and ")
	switch {
	case step.Within > 0:
		text += ", within " + step.Within.String()
	case step.Verb != scenario.Expect:
		text = string(step.Verb) + " " + text
	}
	if r.view.ticked && r.view.status.Stopped && !strings.Contains(text, "status.reason") {
		seen = append(seen, "with the robot stopped ("+r.view.status.Reason+")")
	}
	return r.fail(step.Line, text, strings.Join(seen, ", "))
}

// check takes a step that has conditions.
func (r *run) check(step scenario.Step, tests []*expect.Test) error {
	w := &conditionWatch{step: step, tests: tests}
	r.mu.Lock()
	r.watches = append(r.watches, w)
	r.mu.Unlock()
	err := r.pass(max(step.For, step.Within), func() bool { return step.Within > 0 && w.met })
	if step.For == 0 && (step.Verb == scenario.Always || step.Verb == scenario.Never) {
		return err // it stays to the end
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watches = slices.DeleteFunc(r.watches, func(other *conditionWatch) bool { return other == w })
	if err == nil && !w.met {
		return r.unmet(step, tests)
	}
	return err
}
