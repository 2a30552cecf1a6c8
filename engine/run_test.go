package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
)

const period = 10 * time.Millisecond

func step(w *engine.World, ticks int) {
	for range ticks {
		w.Step(w.Now().Time + period)
	}
}

// stepUntil ticks without letting time pass, while goroutines catch up.
func stepUntil(w *engine.World, done func() bool) {
	for !done() {
		runtime.Gosched()
		w.Step(w.Now().Time)
	}
}

// Relay does whatever a test wants between an input and an output.
type Relay[In, Out any] struct {
	In   engine.Reads[In]
	Out  engine.Writes[Out]
	When engine.Schedule
	Work func(engine.Tick, Relay[In, Out]) error
}

func (r Relay[In, Out]) Schedule() engine.Schedule { return r.When }
func (r Relay[In, Out]) Run(t engine.Tick) error   { return r.Work(t, r) }

type meter = Relay[Speed, Distance]

func worldOf(t *testing.T, options engine.Options, systems ...engine.System) *engine.World {
	t.Helper()
	options.Outside = map[string][]string{engine.Input: {"speed"}}
	options.Components = append(options.Components, engine.ComponentOf(Speed{}))
	w, err := engine.New(options, systems...)
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func statsOf(w *engine.World, name string) engine.Stats {
	s, _ := w.System(name)
	return s.Stats
}

func TestAFailedRunLandsNothingAndKeepsWhatItRead(t *testing.T) {
	var stolen engine.Writes[Distance]
	failures := map[string]func(meter) error{
		"broken":       func(meter) error { return errors.New("broken") },
		"panic: boom":  func(meter) error { panic("boom") },
		"not a field":  func(meter) error { stolen.Set("x", Distance{}); return nil },
		"1 to 128 byt": func(r meter) error { defer func() { _ = recover() }(); r.Out.Set("", Distance{}); return nil },
	}
	for want, fail := range failures {
		for _, when := range []engine.Schedule{{}, {Worker: true}, {Async: true}, {Lag: 1}} {
			var got []*engine.Failure
			w := worldOf(t, engine.Options{Await: await, OnFailure: func(f *engine.Failure) { got = append(got, f) }},
				meter{When: when, Work: func(_ engine.Tick, r meter) error {
					r.Out.Set("left", Distance{1})
					return fail(r)
				}}, engine.Named("z/later", clocked{}))
			const rounds = 20 // past the runs that are always timed, so that the fast path fails too
			for i := range rounds {
				must(t, w.Set("left", Speed{float64(i)}))
				step(w, 2)
			}
			if _, landed := engine.Get[Distance](w, "left"); landed || len(got) != rounds || statsOf(w, "later").Runs != 2*rounds {
				t.Fatalf("%s, %+v: landed %v after %d failures", want, when, landed, len(got))
			}
			if last := got[rounds-1]; !strings.Contains(last.Error, want) || last.Reads[0].Value != (Speed{rounds - 1}) {
				t.Errorf("%s, %+v: got %+v", want, when, last)
			}
		}
	}
}

func TestTouchingWhatIsUndeclaredFailsTheRunEvenIfSwallowed(t *testing.T) {
	w := worldOf(t, engine.Options{}, engine.Dynamic{
		Definition: engine.Definition{Name: "sly", Writes: list("distance"), Schedule: everyTick},
		Components: []engine.Component{engine.ComponentOf(Distance{})},
		Func: func(_ engine.Tick, a engine.Access) error {
			_, _ = a.Reads("speed")
			out, _ := a.Writes("distance")
			return out.Set("left", Distance{1})
		},
	})
	step(w, 1)
	if _, landed := engine.Get[Distance](w, "left"); landed || !strings.Contains(statsOf(w, "sly").LastError, `did not declare that it reads "speed"`) {
		t.Errorf("landed %v: %+v", landed, statsOf(w, "sly"))
	}
}

type Mixed struct {
	Flag   bool
	Ratio  float32
	Label  string
	Counts [3]int16
}

type Picture struct{ Pixels []byte }

type (
	Flag  struct{ On bool }
	Empty struct{}
	Level struct{ Value float64 }
)

// countWakes writes a value a tick. It does so from outside and from a system,
// whose writes land by a shorter way, and the two must agree.
func countWakes[T any](t *testing.T, values ...T) uint64 {
	reader := Relay[T, Distance]{Work: func(engine.Tick, Relay[T, Distance]) error { return nil }}
	outside, err := engine.New(engine.Options{Outside: map[string][]string{engine.Input: {engine.ComponentOf(values[0]).Name}}}, reader)
	must(t, err)
	var next T
	inside := worldOf(t, engine.Options{}, reader, engine.Named("writer", Relay[Speed, T]{Work: func(_ engine.Tick, r Relay[Speed, T]) error {
		r.Out.Set(engine.Self, next)
		return nil
	}}))
	for i := range values {
		next = values[i]
		must(t, outside.Set(engine.Self, next))
		must(t, inside.Set(engine.Self, Speed{float64(i)}))
		for _, w := range []*engine.World{outside, inside} {
			step(w, 1)
			if got, _ := engine.Get[T](w, engine.Self); fmt.Sprint(got) != fmt.Sprint(next) {
				t.Errorf("stored %v as %v", next, got)
			}
		}
	}
	wakes := statsOf(outside, "relay").Runs
	if got := statsOf(inside, "relay").Runs; got != wakes {
		t.Errorf("%v woke it %d times from outside, and %d times from a system", values, wakes, got)
	}
	return wakes
}

func TestOnlyAChangeWakesAReader(t *testing.T) {
	nan := float32(math.NaN())
	if got := countWakes(t, Mixed{Ratio: nan, Label: "ab"}, Mixed{Ratio: -nan, Label: strings.Clone("ab")}); got != 1 {
		t.Errorf("equal values woke it %d times", got)
	}
	if got := countWakes(t, Mixed{}, Mixed{Flag: true}, Mixed{}, Mixed{Ratio: 1}, Mixed{}, Mixed{Label: "x"}, Mixed{}, Mixed{Counts: [3]int16{2: 1}}); got != 8 {
		t.Errorf("8 different values woke it %d times", got)
	}
	if same := (Picture{[]byte{1}}); countWakes(t, same, same) != 2 {
		t.Error("a value with a slice counted as unchanged")
	}
	// There are enough runs for some to be timed and some not.
	const rounds = 50
	for name, c := range map[string]struct{ got, want uint64 }{
		"one byte":  {countWakes(t, slices.Repeat([]Flag{{}, {true}, {true}}, rounds)...), 2 * rounds},
		"no bytes":  {countWakes(t, make([]Empty, rounds)...), 1},
		"one float": {countWakes(t, slices.Repeat([]Level{{1}, {1}, {math.NaN()}, {-math.NaN()}}, rounds)...), 2 * rounds},
	} {
		if c.got != c.want {
			t.Errorf("values of %s woke it %d times, not %d", name, c.got, c.want)
		}
	}
}

func TestAnEmptyNameIsRefusedAsARunsFirstWrite(t *testing.T) {
	w := worldOf(t, engine.Options{}, meter{When: everyTick, Work: func(t engine.Tick, r meter) error {
		if t.Number() == 1 {
			r.Out.Remove("left")
		} else {
			r.Out.Set("", Distance{})
		}
		return nil
	}})
	if step(w, 2); !strings.Contains(statsOf(w, "relay").LastError, "1 to 128 bytes") {
		t.Errorf("got %+v", statsOf(w, "relay"))
	}
}

func TestAnEqualValueStillCountsAsWritten(t *testing.T) {
	var got []string
	w := worldOf(t, engine.Options{}, meter{When: everyTick, Work: func(_ engine.Tick, r meter) error {
		age, _ := r.In.Age("left")
		got = append(got, fmt.Sprint(age, r.In.Fresh("left")))
		return nil
	}})
	for range 2 {
		must(t, w.Set("left", Speed{1}))
		step(w, 2)
	}
	if want := list("10ms true", "20ms false", "10ms true", "20ms false"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAHungRunNeverDelaysATickAndTimesOut(t *testing.T) {
	for _, when := range []engine.Schedule{{Async: true, Timeout: time.Second}, {Lag: 2, Timeout: time.Second}} {
		release, cause := make(chan struct{}), make(chan error, 2)
		w := worldOf(t, engine.Options{}, meter{When: when, Work: func(t engine.Tick, r meter) error {
			speed, _ := r.In.Get("left")
			if speed.Value == 1 {
				<-t.Context().Done()
				cause <- context.Cause(t.Context())
				<-release
			}
			r.Out.Set(engine.Entity(fmt.Sprint(speed.Value)), Distance{})
			return nil
		}})
		must(t, w.Set("left", Speed{1}))
		step(w, 1)
		must(t, w.Set("left", Speed{2}))
		step(w, 200)
		if s := statsOf(w, "relay"); !s.Hung || s.Failures != 1 || s.Late != uint64(when.Lag/2) || !errors.Is(<-cause, context.DeadlineExceeded) {
			t.Fatalf("%+v: got %+v", when, s)
		}
		close(release)
		stepUntil(w, func() bool { _, ok := engine.Get[Distance](w, "2"); return ok })
		if _, landed := engine.Get[Distance](w, "1"); landed {
			t.Errorf("%+v: the answer that timed out landed", when)
		}
	}
}

func TestIndependentWorkersRunAtTheSameTime(t *testing.T) {
	meet := make(chan struct{})
	worker := func(name string, work func()) []engine.System {
		return []engine.System{
			engine.Dynamic{
				Definition: engine.Definition{Name: name + "/1", Schedule: engine.Schedule{On: list(engine.Clock), Worker: true}},
				Func:       func(engine.Tick, engine.Access) error { work(); return nil },
			},
			declared(engine.Definition{Name: name + "/2", Schedule: engine.Schedule{On: list(engine.Clock), After: list(name + "/1")}}),
		}
	}
	// Each can finish only while the other runs, although a/2 comes between them in the order.
	w := worldOf(t, engine.Options{}, slices.Concat(worker("a", func() { meet <- struct{}{} }), worker("b", func() { <-meet }))...)
	step(w, 3)
	if got := statsOf(w, "b/1").Runs; got != 3 {
		t.Errorf("b/1 ran %d times", got)
	}
}

func TestRunningNamesTheHungSystem(t *testing.T) {
	hanging, release := make(chan struct{}), make(chan struct{})
	w := worldOf(t, engine.Options{}, meter{When: everyTick, Work: func(engine.Tick, meter) error {
		close(hanging)
		<-release
		return nil
	}})
	var seen string
	go func() {
		<-hanging
		seen = w.Running()
		close(release)
	}()
	step(w, 1)
	if seen != "engine/relay" || w.Running() != "" {
		t.Errorf("saw %q during the tick and %q after it", seen, w.Running())
	}
}

func TestARefusedChangeLeavesTheWorldAsItWas(t *testing.T) {
	reader := declared(engine.Definition{Name: "reader", Reads: list("distance")})
	w := worldOf(t, engine.Options{}, Odometer{})
	must(t, w.Set("left", Speed{1}))
	step(w, 2)
	must(t, w.Apply(engine.Change{Add: []engine.System{reader}}))
	before := w.Snapshot()
	err := w.Apply(engine.Change{Remove: list("odometer", "nobody"), Add: []engine.System{reader}})
	if problems, _ := errors.AsType[engine.Problems](err); len(problems) != 3 || !reflect.DeepEqual(before, w.Snapshot()) {
		t.Fatalf("got %v", err)
	}
	step(w, 1)
	if d, _ := engine.Get[Distance](w, "left"); d.Metres != 0.02 || statsOf(w, "reader").Runs != 1 {
		t.Errorf("got %v, and the reader has %+v", d, statsOf(w, "reader"))
	}
	must(t, w.Apply(engine.Change{Remove: list("odometer", "reader")}))
	if _, ok := engine.Get[Distance](w, "left"); ok {
		t.Error("a value outlived its writer")
	}
}

func TestAComponentChangesTypeOnlyWithAllItsUsers(t *testing.T) {
	w := worldOf(t, engine.Options{},
		declared(engine.Definition{Name: "writer", Writes: list("x"), Schedule: everyTick}, "x"),
		declared(engine.Definition{Name: "reader", Reads: list("x")}))
	change := engine.Change{Components: []engine.Component{{Name: "x", Type: reflect.TypeFor[struct{ N int }]()}}}
	if err := w.Apply(change); err == nil || !strings.Contains(err.Error(), "x would change its fields while reader uses it") {
		t.Fatalf("got %v", err)
	}
	change.Remove = list("reader", "writer")
	must(t, w.Apply(change))
}

func TestTheTwoSwitchesAreIndependentAndForceOverridesBoth(t *testing.T) {
	w := worldOf(t, engine.Options{}, Odometer{}, declared(engine.Definition{Name: "act", Schedule: engine.Schedule{On: list(engine.Clock), Edge: engine.Actuator}}))
	must(t, errors.Join(w.Set("left", Speed{1}), w.SetPaused("odometer", true), w.SetDisabled("odometer", true), w.SetPaused("odometer", false)))
	step(w, 3)
	var results []engine.Result
	note := func(r engine.Result) { results = append(results, r) }
	must(t, errors.Join(w.Force("odometer", note), w.Force("act", note)))
	w.Idle(time.Second)
	if len(results) != 2 || results[0].Error == "" || results[1] != (engine.Result{Tick: 4, Entities: 1, Writes: 1}) {
		t.Errorf("got %+v", results)
	}
	if statsOf(w, "odometer").Runs != 1 || statsOf(w, "act").Runs != 3 || w.Busy() {
		t.Errorf("got %+v", w.Systems())
	}
}

func TestAMutationAppliesWholeOrNotAtAll(t *testing.T) {
	w := worldOf(t, engine.Options{}, Odometer{})
	speed, stale := engine.Row{Component: "speed", Value: &Speed{1}}, uint64(7)
	for want, m := range map[string]engine.Mutation{
		"engine/distance is not one of the components that input writes":     {Rows: []engine.Row{speed, {Component: "distance", Value: Distance{}}}},
		"engine/speed holds a engine_test.Speed, not a engine_test.Distance": {Rows: []engine.Row{speed, {Component: "speed", Value: Distance{}}}},
		"Version conflict: expected 7, found 0":                              {Rows: []engine.Row{speed}, Expected: &stale},
	} {
		m.Writer, m.Entity = engine.Input, "left"
		if _, err := w.Mutate(m); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	must(t, w.Set("right", Speed{2}))
	if got, _ := w.Query("speed"); !slices.Equal(got, []engine.Entity{"right"}) || w.Version("left") != 0 || w.Version("right") != 1 {
		t.Errorf("entities %v, versions %d and %d", got, w.Version("left"), w.Version("right"))
	}
}

type Pairs struct {
	Speed    engine.Reads[Speed]
	Distance engine.Reads[Distance]
	Got      *[]string
}

func (s Pairs) Run(engine.Tick) error {
	*s.Got = nil
	for e, pair := range engine.Join(s.Speed, s.Distance) {
		speed, distance := pair.Values()
		*s.Got = append(*s.Got, fmt.Sprintf("{%s %v %v}", e, speed, distance))
	}
	return nil
}

func TestJoinFollowsEntitiesThatComeAndGo(t *testing.T) {
	var got []string
	w, err := engine.New(engine.Options{Outside: map[string][]string{engine.Input: {"speed", "distance"}}}, Pairs{Got: &got})
	must(t, err)
	must(t, errors.Join(w.Set("c", Speed{3}), w.Set("a", Speed{1}), w.Set("b", Distance{2}), w.Set("c", Distance{4})))
	step(w, 1)
	must(t, w.Set("a", Distance{5}))
	first := got
	step(w, 1)
	if fmt.Sprint(first, got) != "[{c {3} {4}}] [{a {1} {5}} {c {3} {4}}]" {
		t.Errorf("got %v, then %v", first, got)
	}
}

func TestAMirrorThatIsBeingViewedIsCaughtUpLater(t *testing.T) {
	w := worldOf(t, engine.Options{}, Odometer{})
	m := engine.NewMirror(func(c engine.Component) bool { return c.Name == "engine/speed" })
	must(t, w.Set("left", Speed{1}))
	m.View(func(engine.Stamp, []engine.Table) { w.Publish(m) }) // must not block
	w.Publish(m)
	<-m.Changed()
	must(t, w.Set("left", Speed{2}))
	m.View(func(_ engine.Stamp, tables []engine.Table) {
		if len(tables) != 1 || tables[0].Value(0).Interface() != (Speed{1}) {
			t.Errorf("got %v", tables)
		}
	})
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	w := worldOf(t, engine.Options{Stopwatch: func() time.Duration { return 0 }}, Odometer{})
	must(t, errors.Join(w.Set("left", Speed{1}), w.Set("right", Speed{2})))
	journal, mirror := &engine.Journal{}, engine.NewMirror(func(engine.Component) bool { return true })
	w.SwapJournal(journal)
	if allocs := alloctest.Count(3, func() {
		step(w, 500)
		w.Publish(mirror)
		journal.Reset()
	}); allocs != 0 {
		t.Errorf("%v allocations in 1,500 ticks", allocs)
	}
}
