package overlay

import (
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

func TestAJointGetsWhatItsConfigLeavesOutAndTheNarrowerLimits(t *testing.T) {
	saved := calibration.File{Joints: map[string]calibration.Joint{"elbow": {ID: 3, CountsPerTurn: 4096, Zero: 0.25, Low: -0.5, High: 0.75}}}
	for _, c := range []struct{ joints, want, said string }{ // want is offset, min and max
		{"elbow: {id: 3}", "0.25 -0.75 0.5", ""},
		{"elbow: {id: 3, min: -0.1, max: 0.1}", "0.25 -0.1 0.1", ""},
		{"elbow: {id: 3, max: 2}", "0.25 -0.75 0.5", "warning motors.arm.joints.elbow.max"},
		{"elbow: {id: 3, offset: 0.5}", "0.5 -1 0.25", "warning motors.arm.joints.elbow.offset"},
		{"elbow: {id: 4}", "", "problem motors.arm.joints.elbow"},
		{"wrist: {id: 3}", "", "warning state_dir"},
	} {
		root, problems := yamlfile.Parse("arm.yaml", []byte("motors: {arm: {protocol: any, port: any, joints: {"+c.joints+"}}}"))
		var arm motor.Config
		if problems = append(problems, yamlfile.Decode(root.Find("motors.arm"), &arm)...); len(problems) > 0 {
			t.Fatal(problems)
		}
		for key, j := range arm.Joints { // as a protocol would
			j.Mode, j.CountsPerTurn = motor.Position, 4096
			arm.Joints[key] = j
		}
		before, said := string(yamlfile.Marshal(root)), ""
		calibrated, problems := Apply(Config{
			Root: root, Motors: map[string]motor.Config{"arm": arm},
			Report: func(key, _ string) { said += "problem " + key },
			Warn:   func(key, _ string) { said += "warning " + key },
		}, saved, "calibration.json")
		var got []string
		for _, key := range []string{"offset", "min", "max"} {
			if node := calibrated.Find("motors.arm.joints").Get("elbow").Get(key); node != nil {
				got = append(got, node.Text)
			}
		}
		if strings.Join(got, " ") != c.want || said != c.said || len(problems) > 0 {
			t.Errorf("%s: got %v, %q and %v", c.joints, got, said, problems)
		}
		if after := string(yamlfile.Marshal(root)); after != before {
			t.Errorf("%s: the config itself became\n%s", c.joints, after)
		}
	}
}
