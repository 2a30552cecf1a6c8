package robot_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

const (
	routeRover   = "../hil/scenarios/robots/rover.yaml"
	routeInWorld = "world={self: {drive/route: {points: [{x: 0.2, y: 0.2}]}}}"
)

// errand gives a route once, as the program starts. It may read the progress, since the follower only recalls.
type errand struct {
	Progress engine.Reads[drive.Progress]
	Route    engine.Writes[drive.Route]
}

func (errand) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s errand) Run(t engine.Tick) error {
	if t.Number() == 1 {
		s.Route.Set(engine.Self, drive.Route{Points: []drive.Waypoint{{X: 0.2, Y: 0.2}}})
	}
	return nil
}

// routeRun is a simulated rover with auto on.
type routeRun struct {
	recordedRun
	clock  *clock.Virtual
	status safety.Status
	source drive.Source
}

func startRouted(t *testing.T, own robot.Extensions, failing string, overrides ...string) *routeRun {
	t.Helper()
	r := &routeRun{recordedRun: recordedRun{t: t}, clock: clock.NewVirtual()}
	t.Cleanup(r.clock.Close)
	config, err := robot.Load(routeRover, own, append(overrides, "api.listen=off", "mqtt.broker=off", "cameras=null", "record.min_free=0")...)
	r.must(err)
	r.rig, err = sim.New(config, sim.Options{Clock: r.clock})
	r.must(err)
	t.Cleanup(r.rig.Close)
	r.Robot, err = robot.New(config, robot.Options{
		Buses: r.rig, Clock: r.clock, Sim: true, StateDir: t.TempDir(),
		AfterTick: func(w *engine.World) {
			r.status, _ = engine.Get[safety.Status](w, engine.Self)
			r.source, _ = engine.Get[drive.Source](w, engine.Self)
		},
		BeforeRun: func(system string) {
			if system == failing {
				panic("injected")
			}
		},
	})
	r.must(err)
	r.must(r.Start())
	t.Cleanup(func() { _ = r.Stop() })
	r.clock.Sleep(500 * time.Millisecond)
	r.must(r.Set(engine.Self, "safety/auto", []byte(`{"enabled": true}`)))
	r.clock.Sleep(100 * time.Millisecond)
	return r
}

func TestARouteIsDrivenAndReplayedWhoeverGivesIt(t *testing.T) {
	for name, c := range map[string]struct {
		own robot.Extensions
		set []string
	}{
		"the config":           {set: []string{routeInWorld}},
		"a system":             {own: robot.Extensions{Systems: []engine.System{errand{}}}},
		"a rule, at the start": {set: []string{"behaviors={rules: {r: {on: start, do: [set: {drive.route: {points: [{x: 0.2, y: 0.2}]}}]}}}"}},
		"a rule, on each tick": {set: []string{"behaviors={variables: {far: [0.2, 0.2]}, rules: {r: {on: tick, do: [set: {drive.route: {points: [[0, 0], far]}}]}}}"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := startRouted(t, c.own, "", c.set...)
			r.clock.Sleep(3 * time.Second)
			if truth := r.rig.Truth(); math.Hypot(truth.Pose.X-0.2, truth.Pose.Y-0.2) > 0.02 || r.source.Name != "" {
				t.Errorf("it is at %+v, driven by %q", truth.Pose, r.source.Name)
			}
			wantReplayed(t, r.finish(), robot.ReplayOptions{Extensions: c.own}, "control/route")
		})
	}
}

func TestARouteIsTheLastSourceUnlessItIsListed(t *testing.T) {
	const rule = "behaviors={rules: {r: {on: tick, do: [set: {drive.auto: {linear: -0.1}}]}}}"
	for sources, want := range map[string]string{"null": "drive/auto", "[drive/auto]": "drive/auto", "[drive/route, drive/auto]": "drive/route"} {
		if r := startRouted(t, robot.Extensions{}, "", routeInWorld, rule, "drive.sources="+sources); r.source.Name != want {
			t.Errorf("with %s, %q drives", sources, r.source.Name)
		}
	}
}

func TestAutoDependsOnOdometryOnlyWhereSomethingGivesARoute(t *testing.T) {
	for _, failing := range []string{"estimate/odometry", "control/route"} {
		for set, wantAuto := range map[string]bool{"inputs=[drive/auto]": true, "inputs=[drive/route]": false, routeInWorld: false} {
			if r := startRouted(t, robot.Extensions{}, failing, set); r.status.Auto != wantAuto {
				t.Errorf("with %s and %s failing: %+v", set, failing, r.status)
			}
		}
	}
}

func TestCheckTellsOfARouteThatCannotBeDriven(t *testing.T) {
	for set, want := range map[string]string{
		"world={rover: {drive/route: {}}}":                           "put it under world.self",
		"world={self: {drive/route: {points: [{x: 1e6}]}}}":          "over 100 km",
		"world={self: {drive/route: {points: [{x: 1}], speed: -1}}}": "speed",
		"drive.sources=[route]":                                      "by its full name",
		"drive.sources=[drive/route]":                                "nothing gives a route",
		"inputs=[]":                                                  "nothing drives these wheels",
	} {
		if said := checkRouteRover(set); !strings.Contains(said, want) {
			t.Errorf("%s: got %q", set, said)
		}
	}
	if said := checkRouteRover("inputs=[]", routeInWorld, "drive.sources=[drive/route]"); strings.Contains(said, "drive") {
		t.Errorf("got %q", said)
	}
}

func checkRouteRover(overrides ...string) string {
	config, err := robot.Load(routeRover, robot.Extensions{}, overrides...)
	if err != nil {
		return err.Error()
	}
	r, err := robot.New(config, robot.Options{})
	if err != nil {
		return err.Error()
	}
	return strings.Join(r.Warnings(), "\n")
}

func TestAUsersOwnRouteKeepsItsName(t *testing.T) {
	for folder, name := range map[string]string{"drive": "drive/route", "nav": "route"} {
		config, _, err := loadProject(t, map[string]string{
			"robot.yaml": "motors: {base: {protocol: roboclaw, port: /dev/ttyACM0, joints: {l: {id: 1, counts_per_turn: 9}, r: {id: 2, counts_per_turn: 9}}}}\n" +
				"drive: {left: l, right: r, wheel_radius: 0.03, track: 0.2}\nworld: {lobby: {" + name + ": {label: a}}}",
			"types/" + folder + "/own.components.py": "class Route:\n    label: str\n\nclass Waypoint:\n    n: int\n\nclass Progress:\n    n: int\n",
		}, robot.Extensions{})
		if err != nil || config == nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
