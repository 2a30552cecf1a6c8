// Command behavior measures the behaviour machine.
//
// Expressions: each of five conditions is evaluated for 1,000 entities with different values. Ours is a
// whole Exec of a rule scoped to those entities, so it includes dealing out jobs, finding each component
// and counting the hits in a variable. The baseline is expr-lang/expr as its manual advises for speed:
// compiled once against a struct, optimised, and run on a reused VM with a pointer to a ready-made
// struct. Both must count the same hits. The row shows the condition with the lowest ratio, and the mean.
//
// Scaling and allocations: a scoped rule with a local, a branch and a component write runs as a system on
// the engine, tracing as it does on a robot, for 1,000 and for 10,000 entities. The time is a whole tick.
//
// Times are the process's processor time, garbage collection included, as medians of 21 alternating rounds.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"syscall"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/behaviorsystem"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/joint"
)

func main() { report.Main(expressions, instances) }

const (
	entities = 1000
	rounds   = 21
)

var conditions = []string{
	"probe.x < 0.3",
	"probe.x < 0.3 && !probe.stopped",
	"(probe.x - 0.5) * (probe.x - 0.5) + probe.y * probe.y < limit * limit",
	"abs(probe.x - probe.y) > 0.25 || probe.n % 3 == 0 && probe.n > 10",
	"(probe.stopped ? 0.0 : min(limit, 1.5 * probe.x)) > max(probe.y / 2, 0.1)",
}

type probe struct {
	X       float64 `json:"x" expr:"x"`
	Y       float64 `json:"y" expr:"y"`
	N       int     `json:"n" expr:"n"`
	Stopped bool    `json:"stopped" expr:"stopped"`
}

type environment struct {
	Probe probe   `expr:"probe"`
	Limit float64 `expr:"limit"`
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// timed returns a trial that gives the nanoseconds of one call, over a number of them.
func timed(calls int, f func()) func() float64 {
	return func() float64 {
		start := processorTime()
		for range calls {
			f()
		}
		return float64(processorTime()-start) / float64(calls)
	}
}

func expressions() ([]report.Row, error) {
	rng := rand.New(rand.NewPCG(1, 2))
	inputs := make([]environment, entities)
	for i := range inputs {
		inputs[i] = environment{probe{rng.Float64(), rng.Float64(), rng.IntN(100), rng.IntN(4) == 0}, 0.6}
	}
	var ours, theirs, sum float64
	worst := math.Inf(1)
	for _, condition := range conditions {
		runOurs, err := ourPass(condition, inputs)
		if err != nil {
			return nil, err
		}
		runTheirs, err := theirPass(condition, inputs)
		if err != nil {
			return nil, err
		}
		if a, b := runOurs(), runTheirs(); a != b || a <= 0 {
			return nil, fmt.Errorf("%s: we count %d hits and expr %d", condition, a, b)
		}
		t := report.Medians(rounds, timed(20, func() { runOurs() }), timed(20, func() { runTheirs() }))
		sum += t[1] / t[0]
		if t[1]/t[0] < worst {
			worst, ours, theirs = t[1]/t[0], t[0]/entities, t[1]/entities
		}
	}
	return []report.Row{{
		Work: fmt.Sprintf("A behaviour's condition, the least favourable of %d", len(conditions)), Ours: fmt.Sprintf("%.0f ns", ours),
		Baseline: fmt.Sprintf("expr-lang/expr's VM: %.0f ns", theirs),
		Result:   fmt.Sprintf("%.1f× faster (mean %.1f×)", worst, sum/float64(len(conditions))), Target: "2× faster", Met: worst >= 2,
	}}, nil
}

// ourPass returns a function that counts the inputs for which a condition holds, or gives -1.
func ourPass(condition string, inputs []environment) (func() int64, error) {
	schema := behavior.Schema{Components: []behavior.Component{{Name: "bench/probe", Type: reflect.TypeFor[probe]()}}}
	text := fmt.Sprintf("variables: {limit: 0.6}\nrules: {r: {on: tick, scope: probe, do: {if: %q, then: {add: {hits: 1}}}}}", condition)
	program, err := behavior.Compile(schema, behavior.Source{Name: "bench", Text: text})
	if err != nil {
		return nil, err
	}
	machine, err := behavior.NewMachine(program, behavior.Host{})
	if err != nil {
		return nil, err
	}
	view := program.NewView()
	slot := slices.IndexFunc(program.Slots(), func(s behavior.Slot) bool { return s.Name == "bench/probe" })
	for i, in := range inputs {
		view.Apply(behavior.Effect{Slot: slot, Entity: fmt.Sprintf("e%05d", i), Value: reflect.ValueOf(in.Probe)})
	}
	var effects []behavior.Effect
	return func() int64 {
		effects, _ = machine.Exec(view, effects[:0])
		for _, e := range effects {
			if e.Entity == "var:hits" {
				return e.Value.FieldByName("Int").Int()
			}
		}
		return -1
	}, nil
}

func theirPass(condition string, inputs []environment) (func() int64, error) {
	program, err := expr.Compile(condition, expr.Env(&environment{}), expr.AsBool())
	var machine vm.VM
	return func() (hits int64) {
		for i := range inputs {
			out, err := machine.Run(program, &inputs[i])
			if err != nil {
				return -1
			}
			if out.(bool) {
				hits++
			}
		}
		return hits
	}, err
}

const sweep = `
rules:
  sweep:
    on: tick
    scope: joint/state
    locals: {phase: 0.0}
    do:
      - add: {phase: dt}
      - if: joint.state.position < 1
        then: {set: {joint.auto: {position: joint.state.position + phase}}}
        else: {add: {past: 1}}
`

// ticker returns one tick of a world in which the rule has n instances, and a check that they all ran.
func ticker(n int) (tick func(), check func() error, err error) {
	options := engine.Options{Components: engine.Exported(joint.Exports...), Constants: []string{"joint/state"}}
	system, _, err := behaviorsystem.New(
		behaviorsystem.Spec{Sources: []behavior.Source{{Name: "bench", Text: sweep}}, Trace: true},
		behaviorsystem.Graph{Components: options.Components, Constants: options.Constants}, nil)
	if err != nil {
		return nil, nil, err
	}
	w, err := engine.New(options, system)
	if err != nil {
		return nil, nil, err
	}
	rows := make([]engine.Row, n)
	for i := range rows {
		rows[i] = engine.Row{Component: "joint/state", Entity: engine.Entity(fmt.Sprintf("j%05d", i)), Value: joint.State{Position: float64(i % 2)}}
	}
	if err := w.Seed(rows...); err != nil {
		return nil, nil, err
	}
	tick = func() { w.Step(w.Now().Time + 10*time.Millisecond) }
	for range 5 {
		tick()
	}
	return tick, func() error {
		if moved, err := w.Query("joint/auto"); err != nil || len(moved) != n/2 {
			return fmt.Errorf("the rule moved %d of %d joints, not half", len(moved), n)
		}
		return nil
	}, nil
}

func instances() ([]report.Row, error) {
	small, _, err := ticker(entities)
	if err != nil {
		return nil, err
	}
	large, check, err := ticker(10 * entities)
	if err != nil {
		return nil, err
	}
	t := report.Medians(rounds, timed(100, small), timed(10, large))
	const ticks = 20
	allocations := alloctest.Count(ticks, large)
	return []report.Row{{
		Work: "A tick of 10,000 scoped behaviour instances", Ours: fmt.Sprintf("%.0f µs", t[1]/1e3),
		Baseline: fmt.Sprintf("1,000 instances: %.0f µs", t[0]/1e3),
		Result:   fmt.Sprintf("%.1f× the time", t[1]/t[0]), Target: "at most 12×", Met: t[1] <= 12*t[0],
	}, {
		Work: "Allocations per steady tick of those behaviours", Ours: fmt.Sprintf("%d in %d ticks", allocations, ticks),
		Result: fmt.Sprintf("%.2g", float64(allocations)/ticks), Target: "0", Met: allocations == 0,
	}}, check()
}
