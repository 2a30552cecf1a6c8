package control

import (
	"math"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	motion "github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

// Dock is a user's command: without lateral, in other types, and with a field of its own.
type Dock struct {
	Note    string
	Angular int
	Linear  float32
}

// ranked returns a robot under auto on which Dock outranks drive/auto.
func ranked(t *testing.T) *rig {
	s := rover()
	s.Sources = []engine.Component{{Name: "dock"}, engine.ComponentOf(motion.Auto{})}
	r := newRig(t, s, engine.ComponentOf(Dock{}))
	r.set(self, safety.Auto{Enabled: true})
	return r
}

// sources writes the values before every tick, and returns each source that took charge, and the speed on its first tick.
func (r *rig) sources(d time.Duration, values ...any) (names []string, speeds []float64) {
	for range d / tick {
		r.set(self, values...)
		r.run(tick)
		if source, _ := engine.Get[motion.Source](r.world, self); len(names) == 0 || names[len(names)-1] != source.Name {
			names, speeds = append(names, source.Name), append(speeds, r.twist().Linear)
		}
	}
	return names, speeds
}

func (r *rig) expectHandover(to string, speed float64, values ...any) {
	r.Helper()
	names, speeds := r.sources(time.Second, values...)
	n := len(names)
	if n < 2 || names[n-1] != to || names[n-2] != "" || speeds[n-2] != 0 || math.Abs(speeds[n-1]) > 0.021 || r.twist().Linear != speed {
		r.Fatalf("want %s to start from a standstill and reach %g: got %q, starting at %v, and %+v", to, speed, names, speeds, r.twist())
	}
}

func TestTheFirstFreshSourceDrivesAndEveryHandoverPassesThroughZero(t *testing.T) {
	r := ranked(t)
	auto, dock := motion.Auto{Linear: 0.5}, Dock{Linear: 0.25}
	if names, _ := r.sources(time.Second, auto); len(names) != 1 || names[0] != "drive/auto" || r.twist().Linear != 0.5 {
		t.Fatalf("got %q and %+v", names, r.twist())
	}
	r.expectHandover("control/dock", 0.25, auto, dock)
	r.expectHandover("drive/auto", 0.5, auto)

	if names, _ := r.sources(time.Second, auto, dock, motion.Teleop{Linear: -0.1}); len(names) != 1 || names[0] != "drive/teleop" || r.twist().Linear != -0.1 {
		t.Fatalf("teleop did not take over at once: %q and %+v", names, r.twist())
	}
	r.expectHandover("control/dock", 0.25, auto, dock)
}

func TestASourceNeedsAutoAndMustBeNewerThanTheLastStop(t *testing.T) {
	r := ranked(t)
	r.keep(10*tick, Dock{Linear: 0.25})
	r.set(self, safety.Auto{})
	if names, _ := r.sources(10*tick, Dock{Linear: 0.25}); len(names) != 1 || names[0] != "" || r.twist() != (motion.Twist{}) {
		t.Fatalf("without auto: %q and %+v", names, r.twist())
	}
	r.sources(tick, safety.Stop{Engaged: true})
	r.sources(tick, safety.Stop{}, Dock{Linear: 0.25})
	r.set(self, safety.Auto{Enabled: true})
	r.expectStill(10 * tick)
	if !r.status().Auto {
		t.Fatalf("auto is off, so that showed nothing: %+v", r.status())
	}
}

func TestASourceThatIsNotANumberStopsTheBaseAndKeepsThoseBelowItOut(t *testing.T) {
	r := ranked(t)
	r.sources(time.Second, motion.Auto{Linear: 0.5}, Dock{Linear: 0.25})
	r.sources(tick, motion.Auto{Linear: 0.5}, Dock{Linear: float32(math.NaN())})
	r.expectStill(20 * tick)
}
