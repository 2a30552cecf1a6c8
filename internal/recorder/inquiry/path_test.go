package inquiry_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

type Speed struct{ Value float64 }

// ramp nears the goal's speed by 0.25 a tick, and takes a goal of a second's age for zero.
// It is given the samples, which change on every tick, and ignores them.
type ramp struct {
	Samples engine.Reads[toy.Sample]
	Goal    engine.Reads[toy.Goal]
	Last    engine.Recalls[Speed]
	Speed   engine.Writes[Speed]
}

func (ramp) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s ramp) Run(engine.Tick) error {
	goal, _ := s.Goal.Get(engine.Self)
	if age, _ := s.Goal.Age(engine.Self); age > time.Second {
		goal.Speed = 0
	}
	last, _ := s.Last.Get(engine.Self)
	s.Speed.Set(engine.Self, Speed{last.Value + max(-0.25, min(0.25, goal.Speed-last.Value))})
	return nil
}

func TestThePathLeadsToWhatChangedTheValue(t *testing.T) {
	file := toy.New(t).Start(toy.Sense{}, ramp{}, toy.Integrate{Gain: 1}).Step(50).Set(toy.Goal{Speed: 15.1}).Step(200).File()
	for _, c := range []struct {
		name, component string
		tick            uint64
		want            string
	}{
		{"at rest", "speed", 40, "speed@1: it has been so since the first tick"},
		{"the command, and not the noise beside it", "speed", 51, "speed@51 goal@51: came from mqtt"},
		{"late in a ramp", "speed", 105, "speed@105 earlier goal@51: came from mqtt"},
		{"long after its end", "speed", 140, "speed@111 earlier goal@51: came from mqtt"},
		{"the ramp down after a timeout", "speed", 170, "speed@170 earlier goal@51: came from mqtt"},
	} {
		why, err := inquiry.Scope{}.Why(file, c.component, "", &c.tick)
		if err != nil {
			t.Fatal(err)
		}
		var steps []string
		for _, step := range why.Path {
			if step.Earlier {
				steps = append(steps, "earlier")
			}
			_, name, _ := strings.Cut(step.Component, "/")
			steps = append(steps, fmt.Sprintf("%s@%d", name, step.Tick))
		}
		if got := strings.Join(steps, " ") + ": " + why.Path[len(why.Path)-1].End; !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestThePathCrossesAnAsyncRunToASample(t *testing.T) {
	file := toy.New(t).Start(toy.Systems()...).Set(toy.Goal{Speed: 1}).Step(100).File()
	why, err := inquiry.Scope{}.Why(file, "idea", "", new(uint64(92)))
	if err != nil || len(why.Path) != 3 || why.Path[1].Tick != 90 || why.Path[2].End != "a sensor's sample" || why.Path[0].Was == nil {
		t.Errorf("got %+v, %v", why.Path, err)
	}
}
