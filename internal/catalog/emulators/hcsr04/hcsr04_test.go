package hcsr04

import (
	"encoding/json"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/scenery/plane"
)

// ping returns the width of the pulse for a wall straight ahead, to a sensor that is turned by an angle.
func ping(wall, turned float64, trigger time.Duration) (width time.Duration) {
	scene := plane.Scene{Walls: []plane.Wall{{From: complex(wall, -9), To: complex(wall, 9)}}}
	s := New(func(spread float64) float64 { return scene.Range(0, turned, spread) }, func(at time.Duration, _ bool) { width = at - width }, 20, 1)
	s.Trigger(0, true)
	s.Trigger(trigger, false)
	return width
}

func TestPulsesAreThoseOfLinuxsDriver(t *testing.T) {
	var file struct {
		Vectors []struct {
			Echo time.Duration `json:"echo_ns"`
			MM   float64       `json:"expect_mm"`
		}
	}
	data, err := os.ReadFile("../../../../drivers/ranging/hcsr04/testdata/vectors.json")
	if err := errors.Join(err, json.Unmarshal(data, &file)); err != nil || len(file.Vectors) == 0 {
		t.Fatal("no vectors", err)
	}
	for _, v := range file.Vectors {
		if v.MM == 0 {
			v.MM = 5000
		}
		if got := ping(v.MM/1000, 0, shortestTrigger); (got - v.Echo).Abs() > v.Echo/500+10*time.Microsecond {
			t.Errorf("%v mm gives %v, want %v", v.MM, got, v.Echo)
		}
	}
}

func TestItMissesAShortTriggerASlantedWallAndOneThatCoversIt(t *testing.T) {
	if got := ping(1, 0, 9*time.Microsecond); got != 0 {
		t.Errorf("a short trigger gives %v", got)
	}
	mild, slanted, covered := ping(1, 45*degree, time.Millisecond), ping(1, 70*degree, time.Millisecond), ping(0.002, 0, time.Millisecond)
	if mild > 7*time.Millisecond || slanted != givesUpAfter || covered != givesUpAfter {
		t.Errorf("they give %v, %v and %v", mild, slanted, covered)
	}
}
