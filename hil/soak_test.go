package hil

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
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

// A stall_power below the dead band has a healthy robot stopped, but only with the motors that a seed draws.
func TestAFalseStopIsFoundAndReducedWithTheMotorsThatWereDrawn(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	set := []string{"motors.base.stall_power=0.2", "sim.joints.left.backlash=0.3", "record.enabled=false"}
	result, err := Soak(t.Context(), "scenarios/robots/arduino.yaml", SoakOptions{Seeds: 1, FirstSeed: 2, Set: set, Out: t.TempDir()})
	if err != nil || len(result.Findings) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	finding := result.Findings[0]
	again := Run(t.Context(), finding.File, Options{})
	if want(t, again, Failed, falseFault); again.Failure.At != finding.Failure.At {
		t.Errorf("the soak failed at %v, and its scenario at %v", finding.Failure.At, again.Failure.At)
	}
	if text, _ := os.ReadFile(finding.File); strings.Count(string(text), "backlash") != 2 || strings.Count(string(text), "inertia") != 2 {
		t.Errorf("want each value once for each wheel, whether it was set or drawn:\n%s", text)
	}
	want(t, Run(t.Context(), finding.File, Options{Set: []string{"sim.joints.left.dead_band=0", "sim.joints.right.dead_band=0"}}), Passed)
}

func TestServosAreDrawnInertiaAndBacklashAndNoDeadBand(t *testing.T) {
	d, err := newSoakSubject("scenarios/robots/feetech.yaml", SoakOptions{})
	if err != nil {
		t.Fatal(err)
	}
	first, second := d.drawMotors(1), d.drawMotors(2)
	for key := range d.joints {
		a, b := first.Get(key), second.Get(key)
		if !slices.Equal(a.Keys, []string{"inertia", "backlash"}) || a.Get("backlash").Text == b.Get("backlash").Text {
			t.Errorf("%s: drew %s and %s", key, yamlfile.Marshal(a), yamlfile.Marshal(b))
		}
	}
}

func TestSoakRefusesARobotThatCannotBeMoved(t *testing.T) {
	_, err := Soak(t.Context(), "../configs/arm.yaml", SoakOptions{Seeds: 1, Set: []string{"inputs=[]"}})
	if err == nil || !strings.Contains(err.Error(), "would prove nothing") {
		t.Fatal(err)
	}
}
