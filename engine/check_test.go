package engine_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var everyTick = engine.Schedule{On: []string{engine.Clock}}

// declared is a system that does nothing, with a number component for each name in has.
func declared(d engine.Definition, has ...string) engine.System {
	s := engine.Dynamic{Definition: d, Func: func(engine.Tick, engine.Access) error { return nil }}
	for _, name := range has {
		s.Components = append(s.Components, engine.Component{Name: name, Type: reflect.TypeFor[numberFields]()})
	}
	return s
}

func list(names ...string) []string { return names }

type clocked struct{}

func (clocked) Schedule() engine.Schedule { return everyTick }
func (clocked) Run(engine.Tick) error     { return nil }

type Model interface{ Predict() int }

type Blocking struct {
	clocked
	Model engine.Uses[Model]
}

type Pointy struct{ Next *int }

type Secretive struct {
	Shown  int
	hidden int //nolint:unused // The check must refuse it.
}

type BadComponents struct {
	clocked
	A engine.Writes[Pointy]
	B engine.Writes[Secretive]
}

type BadFields struct {
	clocked
	hidden engine.Reads[Speed]   //nolint:unused // The check must refuse it.
	Tagged engine.Recalls[Speed] `engine:"optional,sometimes"`
	Many   []engine.Reads[Speed]
}

type notAStruct func()

func (notAStruct) Run(engine.Tick) error { return nil }

var faultyGraphs = []struct {
	systems []engine.System
	want    []engine.Problem
}{
	{
		[]engine.System{
			declared(engine.Definition{Name: "w/one", Writes: list("w/x"), Schedule: everyTick}, "w/x"),
			declared(engine.Definition{Name: "w/two", Writes: list("w/x"), Schedule: everyTick}),
		},
		[]engine.Problem{{Code: "two_writers", Message: "w/x is written by both w/one and w/two: keep one writer, and let the other write a component of its own"}},
	},
	{
		[]engine.System{declared(engine.Definition{Name: "r/reader", Reads: list("r/ghost"), Recalls: list("r/past", "r/maybe"), Optional: list("maybe")}, "r/ghost", "r/past", "r/maybe")},
		[]engine.Problem{
			{Code: "never_written", Message: "r/reader reads r/ghost, which nothing writes: add its writer, list it under inputs, or mark the read optional"},
			{Code: "never_written", Message: "r/reader recalls r/past, which nothing writes: add its writer, list it under inputs, or mark the read optional"},
		},
	},
	{
		[]engine.System{
			declared(engine.Definition{Name: "t/waiter", Schedule: engine.Schedule{On: list("t/bell")}}, "t/bell"),
			declared(engine.Definition{Name: "t/sleeper"}),
		},
		[]engine.Problem{
			{Code: "never_triggered", Message: `t/sleeper reads and streams nothing, so nothing would run it: give it a Schedule with On "clock" or a beat`},
			{Code: "never_triggered", Message: "t/waiter runs on t/bell, which nothing writes: add its writer, or run it on something else"},
		},
	},
	{
		[]engine.System{declared(engine.Definition{Name: "n/typist", Reads: list("n/pozition", "twin", "qqqqqqqq"), Schedule: engine.Schedule{After: list("typst")}}, "n/position", "a/twin", "b/twin")},
		[]engine.Problem{
			{Code: "unknown_name", Message: `n/typist reads n/pozition, but there is no component "n/pozition": did you mean "n/position"?`},
			{Code: "ambiguous_name", Message: `n/typist reads twin, but "twin" is ambiguous: write one of a/twin, b/twin`},
			{Code: "unknown_name", Message: `n/typist reads qqqqqqqq, but there is no component "qqqqqqqq": check the spelling, or add the component`},
			{Code: "unknown_name", Message: `n/typist runs after typst, but there is no system "typst": did you mean "n/typist"?`},
		},
	},
	{
		[]engine.System{
			engine.Named("d/same", clocked{}), engine.Named("d/same", clocked{}),
			declared(engine.Definition{Name: "d/first", Schedule: everyTick}, "d/x"),
			engine.Dynamic{Definition: engine.Definition{Name: "d/second", Schedule: everyTick}, Components: []engine.Component{{Name: "d/x", Type: reflect.TypeFor[struct{ N int }]()}}},
		},
		[]engine.Problem{
			{Code: "duplicate_name", Message: "two components are named d/x (one built at run time and one built at run time): rename one, or register it under another name"},
			{Code: "bad_system", Message: "d/second has nothing to run: give it a Func"},
			{Code: "duplicate_name", Message: "two systems are named d/same: give one another name with engine.Named"},
		},
	},
	{
		[]engine.System{Blocking{}},
		[]engine.Problem{
			{Code: "missing_service", Message: "engine/blocking uses a engine_test.Model, but no such service was given: add one to the robot's services"},
			{Code: "uses_without_async", Message: "engine/blocking uses engine_test.Model, which could block the tick: set Async in its Schedule"},
		},
	},
	{
		[]engine.System{
			declared(engine.Definition{Name: "c/a", Reads: list("c/y"), Writes: list("c/x")}, "c/x", "c/y", "c/z"),
			declared(engine.Definition{Name: "c/b", Streams: list("c/x"), Writes: list("c/y")}),
			declared(engine.Definition{Name: "c/self", Reads: list("c/z"), Writes: list("c/z")}),
			declared(engine.Definition{Name: "c/u", Schedule: engine.Schedule{On: list("clock"), After: list("c/v"), Before: list("c/v")}}),
			declared(engine.Definition{Name: "c/v", Schedule: everyTick}),
		},
		[]engine.Problem{
			{Code: "cycle", Message: "cycle: c/a reads c/y from c/b, c/b streams c/x from c/a: turn c/a's read of c/y into a recall"},
			{Code: "cycle", Message: "cycle: c/self reads c/z from c/self: turn c/self's read of c/z into a recall"},
			{Code: "cycle", Message: "cycle: c/u runs after c/v, c/u runs before c/v: take c/v out of c/u's After"},
		},
	},
	{
		[]engine.System{BadComponents{}},
		[]engine.Problem{
			{Code: "bad_component", Message: "component engine/pointy: field Next is a *int: use exported fields that are booleans, numbers, strings, or structs, arrays and slices of those"},
			{Code: "bad_component", Message: "component engine/secretive: field hidden is hidden, so it could not be recorded: use exported fields that are booleans, numbers, strings, or structs, arrays and slices of those"},
		},
	},
	{
		[]engine.System{BadFields{}, notAStruct(nil)},
		[]engine.Problem{
			{Code: "bad_system", Message: "engine/bad-fields: the engine cannot fill in the unexported field hidden: start its name with a capital"},
			{Code: "bad_system", Message: `engine/bad-fields: field Tagged has the unknown tag "sometimes": use "optional" or "depth=N"`},
			{Code: "bad_system", Message: "engine/bad-fields: field Many holds handles in a slice: make each handle a field of its own"},
			{Code: "bad_system", Message: "engine_test.notAStruct is not a struct: make a system a struct whose fields declare what it touches"},
		},
	},
	{
		[]engine.System{
			engine.Named("has space", clocked{}),
			declared(engine.Definition{Name: "s/all", Schedule: engine.Schedule{On: list("0hz"), Worker: true, Lag: 10_001, Edge: "side"}}),
			declared(engine.Definition{
				Name: "s/deep", Streams: list("s/in"), Optional: list("s/in"), Depths: map[string]int{"s/in": 1 << 20},
				Writes: list("s/out", "out"), Schedule: engine.Schedule{Timeout: time.Second},
			}, "s/in", "s/out", "s/#"),
		},
		[]engine.Problem{
			{Code: "bad_component", Message: `component "s/#" needs a type and a proper name: use up to 128 letters, digits, '-', '_' and '.', in parts joined by '/'`},
			{Code: "bad_system", Message: `"has space" is no name for a system: use up to 128 letters, digits, '-', '_' and '.', in parts joined by '/'`},
			{Code: "bad_system", Message: "s/all runs on 0hz, which is no rate: use a beat such as 10hz or 0.5hz"},
			{Code: "bad_system", Message: "s/all is more than one of worker, lagged and async: keep one"},
			{Code: "bad_system", Message: "s/all has a lag of 10001: use 0 to 10000 ticks"},
			{Code: "bad_system", Message: `s/all has the edge "side": use engine.Sensor or engine.Actuator`},
			{Code: "bad_system", Message: "s/deep streams s/in with depth 1048576: use 1 to 65536"},
			{Code: "bad_system", Message: "s/deep has a timeout of 1s: only async and lagged systems have one, and it is positive"},
			{Code: "two_writers", Message: "s/deep declares twice that it writes s/out: keep one"},
		},
	},
}

func problemsOf(systems []engine.System) engine.Problems {
	_, err := engine.New(engine.Options{}, systems...)
	problems, _ := errors.AsType[engine.Problems](err)
	return problems
}

func TestEachProblemNamesItsCauseAndFix(t *testing.T) {
	for _, graph := range faultyGraphs {
		if got := problemsOf(graph.systems); !slices.Equal(got, graph.want) {
			t.Errorf("got\n%v\nwant\n%v", got, engine.Problems(graph.want))
		}
	}
}

func TestAllProblemsComeAtOnce(t *testing.T) {
	var systems []engine.System
	var want []engine.Problem
	for _, graph := range faultyGraphs {
		systems, want = append(systems, graph.systems...), append(want, graph.want...)
	}
	got := problemsOf(systems)
	byMessage := func(a, b engine.Problem) int { return strings.Compare(a.Message, b.Message) }
	slices.SortFunc(got, byMessage)
	slices.SortFunc(want, byMessage)
	if !slices.Equal(got, want) {
		t.Errorf("got\n%v\nwant\n%v", got, engine.Problems(want))
	}
}

type (
	IMUState  struct{}
	Range2D   struct{}
	WheelSlip struct{}
)

func TestNamesComeFromFolderAndType(t *testing.T) {
	for want, value := range map[string]any{"engine/imu-state": IMUState{}, "engine/range2d": Range2D{}, "engine/wheel-slip": WheelSlip{}, "time/time": time.Time{}} {
		if got := engine.ComponentOf(value).Name; got != want {
			t.Errorf("%T is named %s, want %s", value, got, want)
		}
	}
}

func TestAComponentCanBeRenamed(t *testing.T) {
	renamed := engine.ComponentOf(Speed{})
	renamed.Name = "wheel/speed"
	w, err := engine.New(engine.Options{Components: []engine.Component{renamed}, Constants: list("wheel/speed")}, Odometer{})
	must(t, err)
	got := w.Components()[1]
	if got.Name != "wheel/speed" || got.WrittenBy != "config" || !slices.Equal(got.ReadBy, list("engine/odometer")) {
		t.Errorf("got %+v", got)
	}
}
