package tuning

import (
	"reflect"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/engine"
)

// capped has a Check that writes into its lists, maps and sections.
type capped struct {
	Most   float64
	List   []pid
	ByName map[string][]float64
	Inner  *pid

	Degrees float64

	seen *capped
}

func (s *capped) Check(report func(key, problem string)) {
	for _, gain := range []*float64{&s.List[0].Kp, &s.ByName["a"][0], &s.Inner.Kp} {
		*gain = min(*gain, s.Most)
	}
	if s.Degrees /= 57.3; s.Most < 0 {
		report("most", "it is negative")
	}
}

func (capped) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s capped) Run(engine.Tick) error {
	*s.seen = s
	return nil
}

func startCapped(t *testing.T, degrees float64) (*rig, capped) {
	first := capped{Most: 9, List: []pid{{Kp: 5}}, ByName: map[string][]float64{"a": {5}}, Inner: &pid{Kp: 5}, Degrees: degrees, seen: &capped{}}
	world, err := engine.New(engine.Options{Retune: Retune}, engine.Named("my/capped", first))
	if err != nil {
		t.Fatal(err)
	}
	return &rig{TB: t, Tuner: New(world, []Target{{System: "my/capped"}}, ""), world: world}, first
}

func TestACheckCannotWriteIntoTheSettingsThatOthersHold(t *testing.T) {
	r, first := startCapped(t, 0)
	for _, c := range []struct {
		change string
		want   float64
	}{
		{`{"set": {"systems.capped.most": -1}}`, 5},
		{`{"set": {"systems.capped.most": 2}}`, 2},
		{`{"reset_all": true}`, 5},
	} {
		_ = r.change(c.change) // the first is refused
		r.world.Step(r.world.Now().Time + 1e6)
		gains := func(s capped) []float64 { return []float64{s.List[0].Kp, s.ByName["a"][0], s.Inner.Kp} }
		if got := gains(*first.seen); !reflect.DeepEqual(got, []float64{c.want, c.want, c.want}) {
			t.Errorf("after %s a run has %v", c.change, got)
		}
		if got := gains(first); !reflect.DeepEqual(got, []float64{5, 5, 5}) {
			t.Errorf("after %s the declared system has %v", c.change, got)
		}
	}
}

func TestACheckThatConvertsASettingInPlaceIsNotRunOverItAgain(t *testing.T) {
	for degrees, set := range map[float64]string{1.57: `"systems.capped.most": 8`, 0: `"systems.capped.degrees": 90`} {
		r, _ := startCapped(t, degrees)
		if err := r.change(`{"set": {` + set + `}}`); err == nil || !strings.Contains(err.Error(), "systems.capped.degrees: the Check of my/capped changes") {
			t.Errorf("%s: got %v", set, err)
		}
	}
}

// counting keeps a count in one of its settings.
type counting struct{ Counts map[string]int }

func (counting) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s counting) Run(engine.Tick) error {
	s.Counts["runs"]++
	return nil
}

// A tune reads the first settings while an async run may be in flight.
func TestNoRunWritesIntoTheFirstSettings(t *testing.T) {
	world, err := engine.New(engine.Options{Retune: Retune}, engine.Named("my/counting", counting{map[string]int{"runs": 0}}))
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{TB: t, Tuner: New(world, []Target{{System: "my/counting"}}, ""), world: world}
	for _, change := range []string{`{}`, `{"set": {"systems.counting.counts.runs": 7}}`, `{"reset_all": true}`} {
		r.must(r.change(change))
		world.Step(world.Now().Time + 1e6)
		if first := world.FirstSettings("my/counting").(*counting); first.Counts["runs"] != 0 {
			t.Fatalf("after %s: %v", change, first)
		}
	}
}
