package hil

import (
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/safety"
)

func TestSoakPassesAndRepeats(t *testing.T) {
	for _, config := range []string{"scenarios/robots/rover.yaml", "scenarios/robots/slow.yaml", "scenarios/robots/arm.yaml", "scenarios/robots/feetech.yaml"} {
		o := SoakOptions{Seeds: 3, Out: t.TempDir()}
		first, err := Soak(t.Context(), config, o)
		if err != nil || first.Seeds != 3 || len(first.Findings) > 0 || first.Faults == 0 || first.Commands == 0 {
			t.Fatalf("%s: got %+v, %v", config, first, err)
		}
		if again, _ := Soak(t.Context(), config, o); !reflect.DeepEqual(first, again) {
			t.Errorf("%s: got %+v, and then %+v", config, first, again)
		}
	}
}

type tally struct{ Stops int64 }

// impure keeps a count outside the world, which no replay can reproduce.
type impure struct {
	Stop  engine.Reads[safety.Stop]
	Tally engine.Writes[tally]
}

var impureCount atomic.Int64

func (s impure) Run(engine.Tick) error {
	if stop, _ := s.Stop.Get(engine.Self); stop.Engaged {
		s.Tally.Set(engine.Self, tally{impureCount.Add(1)})
	}
	return nil
}

func TestFailingSeedIsReducedToAScenarioThatFailsAlike(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	own := robot.Extensions{Systems: []engine.System{impure{}}}
	result, err := Soak(t.Context(), "../configs/arm.yaml", SoakOptions{Extensions: own, Seeds: 1, FirstSeed: 1, Set: []string{"tick=50ms"}, Out: t.TempDir()})
	if err != nil || len(result.Findings) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	file := result.Findings[0].File
	text, err := os.ReadFile(file)
	if steps := strings.Count(string(text), "\n  - "); err != nil || steps > 2 || !strings.Contains(string(text), `"engaged":true`) {
		t.Errorf("want the stop and at most one more step, got %v:\n%s", err, text)
	}
	want(t, Run(t.Context(), file, Options{Extensions: own}), Failed, "replays identically", "hil/tally")
	want(t, Run(t.Context(), file, Options{}), Passed)
}

func TestSoakRefusesARobotThatCannotBeMoved(t *testing.T) {
	_, err := Soak(t.Context(), "../configs/arm.yaml", SoakOptions{Seeds: 1, Set: []string{"inputs=[]"}})
	if err == nil || !strings.Contains(err.Error(), "would prove nothing") {
		t.Fatal(err)
	}
}
