package input_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

var stopForms = []string{
	`ON`, `on`, `true`, `True`, `1`, `1.0`, `"yes"`, `STOP`, `Stop!`, `STOPPED`, `EMERGENCY`, `PRESS`, `engaged`, "\uFEFFON\r\n", "O\x00N\x00",
	`engaged: true`, `engaged=1`, `{'engaged': True}`, `{"Engaged":"ON"}`, `{"engage":true}`, `{"engaged":true`, `[{"engaged":true}]`,
	`{"engaged":true,"timestamp":1700000000}`, `{"retain":false,"engaged":true}`, `{"data":true}`, `{"state":"ON","level":0}`,
	`{"engaged":true,"engaged":false}`, `{"engaged":false,"engaged":true}`, `{"engaged":true,"why":"` + strings.Repeat("x", 100_000) + `"}`,
}

func TestWhatPlainlyAsksForAStopIsOne(t *testing.T) {
	for _, text := range stopForms {
		r := newRig(t)
		for _, to := range [][3]string{{"self", "safety/stop"}, {"self", "stop", "engaged"}, {"rover", "Safety/Stop"}} {
			m, err := r.Parse(engine.Entity(to[0]), to[1], to[2], []byte(text))
			if err != nil || m.Entity != engine.Self || m.Rows[0].Value != (safety.Stop{Engaged: true}) {
				t.Errorf("%.60q to %v: %+v, %v", text, to, m, err)
			}
		}
		result := r.send(request("self", "safety/stop", text))
		if r.tick(); result.Err != nil || !slices.Equal(r.seen, []bool{true}) {
			t.Errorf("%.60q in a request: %v, and the guard saw %v", text, result.Err, r.seen)
		}
	}
}

func TestWhatPlainlyTurnsAutoOffDoes(t *testing.T) {
	for _, text := range []string{`OFF`, `false`, `0`, `stop`, `enabled: false`, `{"enabled":false,"at":1}`, `{"enabled":false,"enabled":true}`} {
		if m, err := newRig(t).Parse("self", "safety/auto", "", []byte(text)); err != nil || m.Rows[0].Value != (safety.Auto{}) {
			t.Errorf("%q: %+v, %v", text, m, err)
		}
	}
	r := newRig(t)
	r.send(request("self", "safety/auto", `{"enabled":true}`))
	r.send(input.Request{Entity: "self", Remove: []string{"safety/auto"}})
	r.tick()
	if auto, written := engine.Get[safety.Auto](r.world, "self"); !written || auto.Enabled {
		t.Error("removing safety/auto left it on")
	}
}

func TestAReleaseAndAutoOnNeedTheirExactForm(t *testing.T) {
	for component, texts := range map[string][]string{
		"safety/stop": {``, `OFF`, `false`, `0`, `{}`, `banana`, `{"engaged":false,"seq":1}`, `{"stop":false}`, `engaged: false`},
		"safety/auto": {``, `ON`, `true`, `{"enabled":true,"seq":0}`, `{"enable":true}`},
	} {
		for _, text := range texts {
			if m, err := newRig(t).Parse("self", component, "", []byte(text)); err == nil {
				t.Errorf("%q gave %+v", text, m)
			} else if example := err.Error(); strings.Contains(example, `as {"engaged":false}`) || strings.Contains(example, `as {"enabled":true}`) {
				t.Errorf("%q is answered with an example that moves the robot: %v", text, err)
			}
		}
	}
}

func TestAStopIsObeyedWhateverBecomesOfItsRequest(t *testing.T) {
	conflict := request("self", "stop", `{"engaged":true}`, "teleop", `{"linear":1}`)
	conflict.Expected = new(uint64(7))
	for cause, bad := range map[string]input.Request{
		"unknown field":    request("self", "stop", `{"engaged":true}`, "teleop", `{"liner":1}`),
		"named twice":      request("self", "safety/stop", `{"engaged":true}`, "stop", `{"engaged":false}`),
		"cannot be set on": request("elbow", "goal", `{}`, "safety/stop", `{"engaged":true}`),
		"Version conflict": conflict,
	} {
		r := newRig(t)
		result := r.send(bad)
		r.tick()
		if _, set := engine.Get[drive.Teleop](r.world, "self"); set || !slices.Equal(r.seen, []bool{true}) {
			t.Errorf("%s: teleop set: %v; the guard saw %v", cause, set, r.seen)
		}
		if result.Err == nil || !strings.Contains(result.Err.Error(), cause) || !strings.Contains(result.Err.Error(), "all the same") {
			t.Errorf("%s: got %v", cause, result.Err)
		}
	}
}

func TestAutoOffGetsIntoAFullQueueHoweverLate(t *testing.T) {
	r := newRig(t)
	for range input.Capacity {
		r.send(request("self", "teleop", `{}`, "drive/auto", `{}`))
	}
	for range 200 {
		r.send(request("self", "stop", `{"engaged":true}`))
		r.send(request("self", "safety/auto", `{"enabled":false}`))
	}
	last := r.send(request("self", "safety/auto", `{"enabled":false}`))
	r.now += 10 * input.DefaultMaxWait
	if n := r.Apply(r.world); last.Err != nil || n > 66 {
		t.Errorf("%v, with %d applied", last.Err, n)
	}
}

// However a text is misread, it is never as something that moves the robot.
func FuzzHalt(f *testing.F) {
	for _, text := range stopForms[:len(stopForms)-1] {
		f.Add([]byte(`{"safety/stop": ` + text + `}`))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		r := newRig(t)
		note := r.HaltAnyway(text, "fuzz")
		r.tick()
		auto, autoSet := engine.Get[safety.Auto](r.world, "self")
		if slices.Contains(r.seen, false) || auto.Enabled || (note != "") != (autoSet || len(r.seen) > 0) {
			t.Fatalf("stops %v, auto %+v, note %q", r.seen, auto, note)
		}
	})
}
