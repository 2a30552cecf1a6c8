package robot_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

type (
	ArmWish struct{ Position float64 }
	ArmMood struct{ Angle float64 }
)

type armPolicy struct {
	Wish engine.Writes[ArmWish]
	Mood engine.Writes[ArmMood]
}

func (armPolicy) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s armPolicy) Run(engine.Tick) error {
	s.Wish.Set("elbow_flex", ArmWish{0.3})
	return nil
}

var withArmPolicy = robot.Extensions{Systems: []engine.System{armPolicy{}}}

const ledArm = `version: 1
motors:
  servos:
    protocol: feetech
    port: /dev/ttyACM0
    joints:
      elbow_flex: {id: 1, follows: lead}
      lead: {id: 2, mode: passive}
`

func TestCheckNamesAJointSourceThatCanNeverWin(t *testing.T) {
	for more, want := range map[string]string{
		"joints: {sources: [arm-wish, leader]}":                         "",
		"joints: {sources: [leader, arm-wish]}":                         "warning: joints.sources[1]: robot/arm-wish can never move a joint, since it is below leader",
		"joints: {sources: [joint/auto, leader]}":                       "warning: joints.sources[0]: joint/auto can never move a joint, since nothing keeps writing it",
		"joints: {sources: [arm-wish]}":                                 "warning: joints.sources: elbow_flex follows lead, which can never move it",
		"joints: {sources: [leader]}\ninputs: [joint/auto]":             "warning: joints.sources: input writes joint/auto, which can never move a joint",
		"inputs: [joint/auto]":                                          "warning: since each follows a leader",
		"joints: {sources: [arm-mood, leader]}":                         "error: joints.sources[0]: robot/arm-mood has no field position",
		"joints: {sources: [joint/goal]}":                               "error: joints.sources[0]: joint/goal is always above every source",
		"joints: {sources: [laeder]}":                                   `error: did you mean "leader"`,
		"joints: {sources: [arm-wish, robot/arm-wish, leader]}":         "error: joints.sources[1]: robot/arm-wish is listed twice",
		"joints: {timeout: 1ms}":                                        "error: joints.timeout: 1ms is out of range",
		"      wheel: {id: 3, mode: duty, max_accel: 1, full_speed: 1}": "error: max_accel: a wheel speeds up with the whole base",
		"      wrist: {id: 3, max_accel: -1}":                           "error: max_accel: -1 is out of range",
	} {
		config, err := robot.Parse("robot.yaml", []byte(ledArm+more), withArmPolicy)
		var r *robot.Robot
		if err == nil {
			r, err = robot.New(config, robot.Options{})
		}
		kind, got := "error", ""
		if err != nil {
			got = err.Error()
		} else {
			kind, got = "warning", strings.Join(r.Warnings(), "\n")
		}
		if text, is := strings.CutPrefix(want, kind+": "); got != want && (!is || !strings.Contains(got, text)) {
			t.Errorf("%s: got the %s %q, want %q", more, kind, got, want)
		}
	}
}

func TestAutoDependsOnTheWriterOfAJointSource(t *testing.T) {
	a := startArmWith(t, withArmPolicy, "joints.sources=[arm-wish]")
	a.clock.Sleep(2 * time.Second)
	a.expectAt("elbow_flex", 0.3)
	var paused error
	a.must(a.robot.Do(t.Context(), func(w *engine.World) { paused = w.SetPaused("arm-policy", true) }))
	a.must(paused)
	a.clock.Sleep(50 * time.Millisecond)
	a.must(a.robot.Do(t.Context(), func(w *engine.World) {
		status, _ := engine.Get[safety.Status](w, engine.Self)
		source, _ := engine.Get[joint.Source](w, "elbow_flex")
		if status.Auto || !strings.Contains(status.AutoOff, "arm-policy") || source.Name != "" {
			t.Errorf("the status is %+v, and the source %q", status, source.Name)
		}
	}))
}

func TestAnInputThatWouldSendAJointAstrayIsRefused(t *testing.T) {
	a := startArm(t, "feetech")
	for _, c := range []struct{ entity, component, value, want string }{
		{"gripper", "joint/goal", `{"duration":2}`, "a duration alone would send the joint to zero"},
		{"gripper", "joint/goal", `{"position":1,"duration":-1}`, "duration"},
		{"gripper", "joint/goal", `{"release":false}`, `unknown field "release"`},
		{"gripper", "joint/goal", `{"release":true,"position":1}`, `unknown field "release"`},
		{"gripper", "joint/trajectory", `{}`, "cannot be set on the entity"},
		{"self", "joint/trajectory", `{"joints":["elbow"],"points":[{"time":0,"positions":[1]}]}`, `"elbow" is no arm joint`},
	} {
		err := errors.Join(a.robot.Set(engine.Entity(c.entity), c.component, []byte(c.value)), errors.New("no more"))
		if !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.value, err)
		}
	}
}
