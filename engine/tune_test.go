package engine_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

type amplified struct{ Gain, Twice, Runs int }

// amplifier keeps a count between runs, as an async system may keep a model.
type amplifier struct {
	Gain        int
	twice, runs int
	proceed     chan struct{} // nil unless it is async
	Out         engine.Writes[amplified]
}

func (s *amplifier) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Async: s.proceed != nil, Priority: s.Gain / 100}
}

func (s *amplifier) Run(engine.Tick) error {
	if s.proceed != nil {
		<-s.proceed
	}
	s.runs++
	s.Out.Set(engine.Self, amplified{s.Gain, s.twice, s.runs})
	return nil
}

func tunableWorld(t *testing.T, s amplifier, await func(<-chan struct{})) *engine.World {
	w, err := engine.New(engine.Options{Await: await, Retune: func(values string, settings any) (err error) {
		if values == "" {
			return nil
		}
		s := settings.(*amplifier)
		s.Gain, err = strconv.Atoi(values)
		s.twice = 2 * s.Gain * s.Gain / s.Gain
		return err
	}}, engine.Named("test/amplifier", &s))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func stepAndWant(t *testing.T, w *engine.World, want amplified) {
	t.Helper()
	w.Step(w.Now().Time + time.Millisecond)
	if got, _ := engine.Get[amplified](w, engine.Self); got != want {
		t.Fatalf("at tick %d got %+v, want %+v", w.Now().Tick, got, want)
	}
}

func gain(values string) engine.Tuning { return engine.Tuning{System: "amplifier", Values: values} }

func TestATuneAppliesWholeFromTheNextTickAndIsInASnapshot(t *testing.T) {
	w := tunableWorld(t, amplifier{Gain: 1}, nil)
	stepAndWant(t, w, amplified{1, 0, 1})
	if err := w.Tune(gain("3")); err != nil {
		t.Fatal(err)
	}
	stepAndWant(t, w, amplified{3, 6, 2})
	for values, want := range map[string]string{"0": "panics", "500": "would change when test/amplifier runs"} {
		if err := w.Tune(gain("4"), gain(values)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a gain of %s: got %v, want %q", values, err, want)
		}
	}
	stepAndWant(t, w, amplified{3, 6, 3})

	later := tunableWorld(t, amplifier{Gain: 1}, nil)
	if err := errors.Join(later.Restore(w.Snapshot()), w.Tune(gain(""))); err != nil {
		t.Fatal(err)
	}
	stepAndWant(t, later, amplified{3, 6, 1})
	stepAndWant(t, w, amplified{1, 0, 4})
}

func TestARunInFlightKeepsTheSettingsThatItStartedWith(t *testing.T) {
	proceed := make(chan struct{})
	w := tunableWorld(t, amplifier{Gain: 1, proceed: proceed}, func(done <-chan struct{}) {
		proceed <- struct{}{}
		<-done
	})
	t.Cleanup(func() { close(proceed) })
	stepAndWant(t, w, amplified{})
	if err := w.Tune(gain("3")); err != nil {
		t.Fatal(err)
	}
	stepAndWant(t, w, amplified{1, 0, 1})
	stepAndWant(t, w, amplified{3, 6, 2})
}
