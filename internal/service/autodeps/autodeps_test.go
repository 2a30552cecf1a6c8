package autodeps

import (
	"errors"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/power"
	"github.com/cognet-robot/cognet/types/safety"
)

// newWorld has plan steer by locate and by the guard, which alone reads battery.
func newWorld(t *testing.T, failing *string) *engine.World {
	system := func(name, writes string, reads ...string) engine.System {
		return engine.Dynamic{
			Definition: engine.Definition{Name: name, Schedule: engine.Schedule{On: []string{engine.Clock}}, Reads: reads, Writes: []string{writes}},
			Func: func(engine.Tick, engine.Access) error {
				if name == *failing {
					return errors.New("injected")
				}
				return nil
			},
		}
	}
	w, err := engine.New(engine.Options{Components: engine.Exported(body.Pose{}, drive.Auto{}, power.Battery{}, safety.Status{})},
		system("locate", "body/pose"), system("battery", "power/battery"),
		system("control/guard", "safety/status", "power/battery"), system("plan", "drive/auto", "body/pose", "safety/status"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

func TestOnlyWhatAutoSteersByCounts(t *testing.T) {
	for system, want := range map[string]string{
		"plan": "auto depends on plan, which is paused", "locate": "auto depends on locate, which is paused", "control/guard": "", "battery": "",
	} {
		w := newWorld(t, new(string))
		if err := w.SetPaused(system, true); err != nil {
			t.Fatal(err)
		}
		if got := New(time.Second, []string{"drive/auto"}).Check(w, 0, 0); got != want {
			t.Errorf("with %s paused: got %q", system, got)
		}
	}
}

func TestAFailureCountsAfterTheTimeoutThoughTheSystemsAreListedAgain(t *testing.T) {
	failing := "locate"
	w, watcher := newWorld(t, &failing), New(2*time.Second, []string{"drive/auto"})
	for tick, wantOff := range []bool{false, false, true, false} {
		if tick == 3 {
			failing = ""
		}
		now := time.Duration(tick+1) * time.Second
		w.Step(now)
		if got := watcher.Check(w, uint64(tick), now); (got != "") != wantOff {
			t.Errorf("at %v: got %q", now, got)
		}
	}
}
