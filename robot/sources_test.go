package robot

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
)

// withOwnCommands returns the stock rover with a command and a request declared in Python.
func withOwnCommands(t *testing.T, overrides ...string) (*Robot, error) {
	dir := inFolder(t, map[string]string{
		"dock/dock.components.py":   "class Command:\n    linear: float\n    angular: float\n",
		"cliff/cliff.components.py": "class Request:\n    stop: bool\n    max_speed: float\n    reason: str\n",
	})
	config, err := Load("../configs/rover.yaml", Extensions{}, append(overrides, "cameras=null", "battery={chemistry: lipo, cells: 3}", "types="+filepath.ToSlash(dir))...)
	if err != nil {
		return nil, err
	}
	return New(config, Options{StateDir: t.TempDir()})
}

func TestMistakesInSourcesAndRequests(t *testing.T) {
	const writesRequest = "behaviors={rules: {r: {on: tick, do: [set: {self.safety.request: {stop: true}}]}}}"
	for override, want := range map[string]string{
		"drive.sources=[dock/comand]":            `drive.sources[0] … "dock/command"`,
		"drive.sources=[drive/auto, pose]":       "drive.sources[1] … body/pose has no field linear",
		"drive.sources=[drive/teleop]":           "drive.sources[0] … always above",
		"drive.sources=[drive/twist]":            "drive.sources[0] … cannot be one",
		"drive.sources=[drive/auto, drive/auto]": "drive.sources[1] … twice",
		"safety.requests=[dock/command]":         "safety.requests[0] … has no field stop",
		"safety.requests=[request]":              "safety.requests[0] … nothing keeps writing cliff/request",
		writesRequest:                            "safety.requests … behavior/rules writes safety/request, which would stop nothing",
	} {
		_, err := withOwnCommands(t, override)
		wantProblems(t, err, want)
	}
	_, err := withOwnCommands(t, "safety.requests=["+strings.Repeat("request,", maxListed)+"request]")
	if !strings.Contains(fmt.Sprint(err), "more than 32 components") {
		t.Errorf("got %v", err)
	}
}

func TestCheckWarnsOfASourceThatCannotWinAndOfWheelsThatNothingDrives(t *testing.T) {
	for want, overrides := range map[string][]string{
		"": {"drive.sources=[dock/command, drive/auto]", "inputs=[drive/auto]", "mqtt.import=[{topic: a, entity: self, component: dock/command}]"},
		"dock/command can never drive, since it is read": {"drive.sources=[dock/command]", "mqtt.import=[{topic: a, entity: dock, component: dock/command}]"},
		"drive/route can never drive, since it is read":  {"mqtt.import=[{topic: a, entity: dock, component: drive/route}]"},
		"drive.sources[0]: dock/command can never drive": {"drive.sources=[dock/command]"},
		"dock/command can never drive":                   {"drive.sources=[dock/command]", "world.self.dock/command={linear: 1}"},
		"input writes drive/auto, which can never drive": {"drive.sources=[dock/command]", "inputs=[dock/command, drive/auto]"},
		"nothing drives these wheels":                    {"inputs=[]"},
		"nothing drives left and right":                  {"drive=null"},
	} {
		r, err := withOwnCommands(t, overrides...)
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Warnings(); len(got) != min(len(want), 1) || want != "" && !strings.Contains(got[0], want) {
			t.Errorf("%q: got %q, want %q", overrides, got, want)
		}
	}
}

func TestASourceThatIsAnInputFollowsTheRulesOfACommand(t *testing.T) {
	r, err := withOwnCommands(t, "drive.sources=[dock/command]", "inputs=[dock/command]")
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Set("left", "dock/command", []byte(`{"linear": 1}`)); err == nil {
		t.Error("it was taken on an entity where it has no effect")
	}
	late, err := r.inputs.Parse(engine.Self, "dock/command", "", []byte(`{"linear": 1}`))
	if err != nil {
		t.Fatal(err)
	}
	var result input.Result
	if err := r.inputs.Put(late, input.Source{Late: true}, func(got input.Result) { result = got }); err != nil {
		t.Fatal(err)
	}
	if r.inputs.Apply(r.world); !errors.Is(result.Err, input.ErrLate) {
		t.Errorf("a late one got %v", result.Err)
	}
}

func TestAutoDependsOnTheWriterOfEverySource(t *testing.T) {
	r, err := withOwnCommands(t, "drive.sources=[dock/command]", "behaviors={rules: {r: {on: tick, do: [set: {self.dock.command: {linear: 1}}]}}}")
	if err == nil {
		err = r.world.SetPaused("behavior/rules", true)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := partOf[*holdPart](r).auto.Check(r.world, 0, time.Second); !strings.Contains(got, "behavior/rules") {
		t.Errorf("got %q", got)
	}
}

func TestARouteMustBeFreshAndAnEmptyOneNeedNot(t *testing.T) {
	r, err := withOwnCommands(t, "inputs=[drive/route]")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]error{`{"points": [{"x": 1}]}`: input.ErrLate, `{"points": []}`: nil} {
		late, err := r.inputs.Parse(engine.Self, "drive/route", "", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		var result input.Result
		if err := r.inputs.Put(late, input.Source{Late: true}, func(got input.Result) { result = got }); err != nil {
			t.Fatal(err)
		}
		if r.inputs.Apply(r.world); !errors.Is(result.Err, want) {
			t.Errorf("%s got %v", text, result.Err)
		}
	}
	if r.inputs.IsCommand(engine.Row{Component: "drive/route"}) {
		t.Error("removing the route must be fresh")
	}
}

func TestARequestedStopIsNotHiddenByTheNextValueInItsTick(t *testing.T) {
	for _, stop := range []string{`{"stop": true, "reason": "a drop"}`, `{"max_speed": -1, "reason": "a drop"}`} {
		r, err := withOwnCommands(t, "safety.requests=[cliff/request]", "inputs=[cliff/request]")
		if err != nil {
			t.Fatal(err)
		}
		afterRound := func(texts ...string) string {
			for _, text := range texts {
				if err := r.Set(engine.Self, "cliff/request", []byte(text)); err != nil {
					t.Fatal(err)
				}
			}
			r.inputs.Apply(r.world)
			table, _ := r.world.Table("cliff/request")
			return fmt.Sprint(table.Value(0))
		}
		const carryOn = `{"reason": "clear"}`
		if got := afterRound(carryOn, stop, carryOn); !strings.Contains(got, "a drop") {
			t.Errorf("%s was replaced by %s", stop, got)
		}
		if got := afterRound(carryOn); !strings.Contains(got, "clear") {
			t.Errorf("a round later it is still %s", got)
		}
	}
}
