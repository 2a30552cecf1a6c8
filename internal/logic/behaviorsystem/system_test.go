package behaviorsystem

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// odometer comes before the behaviours in the tick, and follower after them.
type odometer struct{ Pose engine.Writes[body.Pose] }

func (odometer) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s odometer) Run(t engine.Tick) error {
	s.Pose.Set(engine.Self, body.Pose{X: float64(t.Number())})
	return nil
}

type follower struct {
	Auto  engine.Reads[drive.Auto] `engine:"optional"`
	Twist engine.Writes[drive.Twist]
}

func (s follower) Run(engine.Tick) error {
	auto, _ := s.Auto.Get(engine.Self)
	s.Twist.Set(engine.Self, drive.Twist(auto))
	return nil
}

var options = engine.Options{Components: engine.Exported(slices.Concat(drive.Exports, joint.Exports, safety.Exports)...)}

func graph() (g Graph) {
	g.Systems, g.Components = engine.Describe(options, odometer{}, follower{})
	return g
}

func spec(text string) Spec {
	return Spec{Sources: []behavior.Source{{Name: "rules.yaml", Text: text}}, Entities: []string{"arm"}, Trace: true}
}

const steering = "rules: {r: {on: tick, do: {set: {drive.auto: {linear: self.x, angular: 'twist.linear ?? 0'}}}}}"

func run(t *testing.T, system engine.Dynamic) *engine.World {
	t.Helper()
	w, err := engine.New(options, odometer{}, follower{}, system)
	if err != nil {
		t.Fatal(err)
	}
	for i := range 3 {
		w.Step(time.Duration(i) * time.Second)
	}
	if got, _ := engine.Get[drive.Twist](w, engine.Self); got != (drive.Twist{Linear: 3, Angular: 2}) {
		t.Errorf("got %+v, want this tick's pose and the last tick's twist", got)
	}
	return w
}

func TestWhatLiesDownstreamIsRecalledAndTheRestRead(t *testing.T) {
	system, _, err := New(spec(steering), graph(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if d := system.Definition; !slices.Contains(d.Reads, "body/pose") || !slices.Contains(d.Recalls, "drive/twist") {
		t.Errorf("reads %v and recalls %v", d.Reads, d.Recalls)
	}
	w := run(t, system)
	if n := alloctest.Count(10, func() { w.Step(w.Now().Time + time.Second) }); n != 0 {
		t.Errorf("%v allocations in a steady tick", n)
	}
}

func TestAVersion1DefinitionIsRebuilt(t *testing.T) {
	var recorded engine.Definition
	data, err := os.ReadFile("testdata/definition-v1.json")
	if err == nil {
		err = json.Unmarshal(data, &recorded)
	}
	if err != nil {
		t.Fatal(err)
	}
	if now, _, _ := New(spec(steering), graph(), nil); !reflect.DeepEqual(now.Definition, recorded) {
		text, _ := json.MarshalIndent(now.Definition, "", "  ")
		t.Errorf("the definition is now\n%s", text)
	}
	system, err := Rebuild(recorded, graph().Components)
	if err != nil {
		t.Fatal(err)
	}
	run(t, system)
}

func TestBehavioursHaveNoWayRoundTheGuard(t *testing.T) {
	for _, target := range []string{"drive.teleop", "drive.twist", "safety.stop", "safety.auto", "safety.status", "arm.joint.goal", "arm.joint.command"} {
		for _, text := range []string{
			"rules: {r: {on: tick, do: {set: {" + target + ": {}}}}}",
			"templates: {t: {" + strings.TrimPrefix(target, "arm.") + ": {}}}",
		} {
			if _, _, err := New(spec(text), graph(), nil); !strings.Contains(fmt.Sprint(err), "below teleop and the stop") {
				t.Errorf("%s: got %v", text, err)
			}
		}
	}
}

func TestAnotherWritersComponentIsRefusedAtItsLine(t *testing.T) {
	_, _, err := New(spec("templates:\n  t:\n    body/pose: {x: 1}"), graph(), nil)
	if want := "rules.yaml:3: templates.t.body/pose: behaviours may not set body/pose: behaviorsystem/odometer writes it"; !strings.HasPrefix(fmt.Sprint(err), want) {
		t.Errorf("got %v", err)
	}
}

func TestARuleThatFailsIsCountedOnEachTickAndTheOthersLand(t *testing.T) {
	const broken = "broken: {on: tick, do: {let: {x: 1 / (self.x - self.x)}}}, "
	system, _, err := New(spec(strings.Replace(steering, "rules: {", "rules: {"+broken, 1)), graph(), nil)
	if err != nil {
		t.Fatal(err)
	}
	w := run(t, system)
	info, _ := w.System(Name)
	if s := info.Stats; s.PartFailures != 3 || s.Failures != 0 || !s.Failing || s.LastError != "rules.broken.do: division by zero" {
		t.Errorf("got %+v", s)
	}
	if n := alloctest.Count(10, func() { w.Step(w.Now().Time + time.Second) }); n != 0 {
		t.Errorf("%v allocations in a tick with a failure that repeats", n)
	}
}
