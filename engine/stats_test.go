package engine_test

import (
	"errors"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

// ticker is a system that calls run on every tick.
func ticker(name string, run func(engine.Access) error) engine.System {
	return engine.Dynamic{
		Definition: engine.Definition{Name: name, Schedule: engine.Schedule{On: []string{engine.Clock}}},
		Func:       func(_ engine.Tick, a engine.Access) error { return run(a) },
	}
}

func TestARunIsCountedOnceAsFailedWhollyOrInPart(t *testing.T) {
	var parts int
	var whole error
	w := worldOf(t, engine.Options{}, ticker("test/rules", func(a engine.Access) error {
		for range parts {
			a.NotePartFailure("part")
		}
		return whole
	}))
	for i, c := range []struct {
		parts int
		whole error
		want  engine.Stats
	}{
		{0, nil, engine.Stats{Runs: 1}},
		{2, nil, engine.Stats{Runs: 2, PartFailures: 1, Failing: true, LastError: "part"}},
		{0, nil, engine.Stats{Runs: 3, PartFailures: 1, LastError: "part"}},
		{1, errors.New("whole"), engine.Stats{Runs: 4, PartFailures: 1, Failures: 1, Failing: true, LastError: "whole"}},
		{0, errors.New("again"), engine.Stats{Runs: 5, PartFailures: 1, Failures: 2, Failing: true, LastError: "again"}},
		{0, nil, engine.Stats{Runs: 6, PartFailures: 1, Failures: 2, LastError: "again"}},
	} {
		parts, whole = c.parts, c.whole
		if step(w, 1); statsOf(w, "test/rules") != c.want {
			t.Errorf("run %d: got %+v, want %+v", i+1, statsOf(w, "test/rules"), c.want)
		}
	}
}

func TestAnOverrunGivesTheLongestRunThoughItWasNotTimed(t *testing.T) {
	var now time.Duration
	takes := func(d time.Duration) func(engine.Access) error {
		return func(engine.Access) error { now += d; return nil }
	}
	w := worldOf(t, engine.Options{Stopwatch: func() time.Duration { return now }},
		ticker("test/steady", takes(4*time.Millisecond)), ticker("test/slow", takes(time.Millisecond)))
	expect := func(why string, want time.Duration) {
		t.Helper()
		if got := statsOf(w, "test/slow"); got.MaxTime != want || got.MeanTime != time.Millisecond {
			t.Errorf("%s: got %+v, want the longest to be %v", why, got, want)
		}
	}
	step(w, 1)
	w.NoteOverrun("test/slow", time.Second)
	expect("a run that was timed keeps its time", time.Millisecond)

	step(w, 30)
	w.NoteOverrun("", time.Minute)
	w.NoteOverrun("test/slow", 2*time.Second)
	expect("the other system's time is taken off", 2*time.Second-4*time.Millisecond)
	w.NoteOverrun("test/slow", time.Second)
	expect("a shorter overrun changes nothing", 2*time.Second-4*time.Millisecond)
}
