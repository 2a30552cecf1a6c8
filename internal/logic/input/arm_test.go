package input

import (
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/joint"
)

func armQueue() *Queue {
	return New(Options{
		Now: func() time.Duration { return 0 }, Commands: []string{"joint/trajectory"},
		Inputs: []Input{{Component: engine.ComponentOf(joint.Goal{})}, {Component: engine.ComponentOf(joint.Trajectory{}), Joints: []string{"elbow"}}},
	})
}

func TestOnlyAPlainReleaseHandsAJointBack(t *testing.T) {
	q := armQueue()
	for _, c := range []struct {
		field, text string
		handsBack   bool
	}{
		{"", `{"release": true}`, true}, {"release", "ON", true}, {"release", "true", true},
		{"release", "OFF", false}, {"", `{"release": false}`, false}, {"", "release", false}, {"duration", "2", false}, {"duration", "0", false},
	} {
		m, err := q.Parse("elbow", "joint/goal", c.field, []byte(c.text))
		if (err == nil) != c.handsBack || err == nil && (m.Rows[0].Value != nil || !q.IsCommand(m.Rows[0])) {
			t.Errorf("%+v: got %+v, %v", c, m, err)
		}
	}
}

func TestATrajectoryMustBeFreshAndItsCancellationNeedNot(t *testing.T) {
	q := armQueue()
	for text, isCommand := range map[string]bool{`{"joints":["elbow"],"points":[{"time":1,"positions":[1]}]}`: true, `{}`: false} {
		if m, err := q.Parse(engine.Self, "joint/trajectory", "", []byte(text)); err != nil || q.IsCommand(m.Rows[0]) != isCommand {
			t.Errorf("%s: got %+v, %v", text, m, err)
		}
	}
	if q.IsCommand(engine.Row{Component: "joint/trajectory"}) {
		t.Error("a removal could be refused as late")
	}
}
