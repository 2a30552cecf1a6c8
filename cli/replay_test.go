package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/robot"
)

const (
	tourScenario = "testdata/recording/tour.yaml"
	tourConfig   = "testdata/recording/everything.yaml"
)

// runCommandLine runs a command, and fails the test unless it exits as wanted.
func runCommandLine(t *testing.T, wantStatus int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	if status := (&app{stdout: &out, stderr: &errs}).execute(t.Context(), args); status != wantStatus {
		t.Fatalf("%v: status %d, want %d\n%.2000s%s", args, status, wantStatus, out.String(), errs.String())
	}
	return out.String(), errs.String()
}

func keptRecording(t *testing.T, dir string) string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(dir, "*", "recordings", "*.mcap"))
	if len(files) != 1 {
		t.Fatalf("the scenario left %v", files)
	}
	return files[0]
}

func recordTour(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	runCommandLine(t, 0, "hil", "run", tourScenario, "--keep", dir)
	return keptRecording(t, dir)
}

// cutCopy copies the first two thirds of a file.
func cutCopy(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	cut := filepath.Join(t.TempDir(), "cut.mcap")
	if err != nil || os.WriteFile(cut, data[:len(data)*2/3], 0o600) != nil {
		t.Fatal("cannot copy", file, err)
	}
	return cut
}

func replayReport(t *testing.T, wantStatus int, args ...string) robot.ReplayReport {
	t.Helper()
	var result struct{ Data robot.ReplayReport }
	stdout, _ := runCommandLine(t, wantStatus, append([]string{"replay", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatal(stdout, err)
	}
	return result.Data
}

// wantEveryStockSystem fails if a replay is identical only because it ran too little.
func wantEveryStockSystem(t *testing.T, report robot.ReplayReport) {
	t.Helper()
	want := []string{"behavior/rules", "control/drive", "control/guard", "control/joints", "control/route", "estimate/attitude", "estimate/battery", "estimate/odometry"}
	if !report.Identical || report.Ticks < 400 || !slices.Equal(report.Rerun, want) || report.Warnings != nil || !report.Simulated {
		t.Errorf("got %+v, with the difference %v", report, report.Difference)
	}
}

func TestRecordingCommands(t *testing.T) {
	file := recordTour(t)
	cut := cutCopy(t, file)

	t.Run("replay", func(t *testing.T) {
		wantEveryStockSystem(t, replayReport(t, 0, file))
		dir := t.TempDir()
		runCommandLine(t, 0, "hil", "run", tourScenario, "--keep", dir, "--set", "record.full=[vision/frame]")
		whole := keptRecording(t, dir)
		if report := replayReport(t, 0, whole, "--strict"); !report.Complete || !slices.Contains(report.Rerun, "perceive/blobs") {
			t.Errorf("got %+v", report)
		}
		runCommandLine(t, 1, "replay", cutCopy(t, whole), "--strict")
		wantEveryStockSystem(t, replayReport(t, 0, file, "--config", tourConfig))
		changed := replayReport(t, 1, file, "--config", tourConfig, "--set", "drive.track=0.2")
		if d := changed.Difference; changed.Identical || d.System != "control/drive" || d.Entity != "self" || d.Field != "linear" {
			t.Errorf("got %+v", d)
		}
		if d := replayReport(t, 1, file, "--config", tourConfig, "--set", "behaviors=null").Difference; d.System != "behavior/rules" {
			t.Errorf("without the behaviours: %+v", d)
		}
	})

	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"replay FILE", 0, "recorded outputs used: camera/encode (async), perceive/blobs (async)\nidentical: ", ""},
		{"replay FILE --set drive.wheel_radius=0.04", 1, "different: ", "first difference at tick"},
		{"replay FILE --set drive.wheel_radus=0.04", 1, "", "wheel_radius"},
		{"replay FILE --set mqtt.broker=off", 1, "", "takes no override of mqtt"},
		{"replay FILE", 0, "but the replay is partial:\n  perceive/blobs was not run: it ran beside the tick, and the file has only a digest of its vision/frame", ""},
		{"replay FILE --rerun --json", 0, `"complete":false`, ""},
		{"replay FILE --strict", 1, "partial", "perceive/blobs was not run"},
		{"replay FILE --strict --json", 1, `"code":"partial"`, ""},
		{"replay FILE --project .", 2, "", "use it with --rerun"},
		{"replay FILE --set drive.wheel_radius=0.035", 0, "identical: ", ""},
		{"replay FILE --set safety.max_tilt=1.2", 0, "identical: ", ""},
		{"replay FILE --set tracker.min_area=0.2", 1, "", "can have no effect: perceive/blobs was not run"},
		{"replay FILE --set systems.chase.speed=1", 1, "", "neither the recording nor this program has a system chase"},
		{"replay FILE --set systems.guard.speed=1", 1, "", "guard is a stock system"},
		{"replay FILE --set motors.base.joints.left.counts_per_turn=100", 1, "", "no system that a replay runs reads it"},
		{"replay FILE --set drive.max_speed=0.9 --set name=other", 1, "", "--set name can have no effect"},
		{"replay FILE --set tick=20ms", 1, "", "keeps its recorded time"},
		{"replay FILE --set workers.python=python3", 1, "", "add --rerun"},
		{"replay FILE --config " + tourConfig + " --set mqtt.keep_alive=7s", 1, "", "can have no effect"},
		{"replay CUT", 0, "the file is unfinished or damaged after tick", ""},
		{"debug why joint/command FILE --entity left --tick 180", 0, "after drive/teleop of self", ""},
		{"debug why joint/command FILE --entity left --depth 2", 0, "\n  after safety/button of estop: pressed false → true", ""},
		{"debug why joint/command FILE --filter tleop", 1, "", "in its name"},
		{"debug why joint/command FILE --depth -1", 2, "", "is negative"},
		{"replay " + tourConfig, 1, "", "does not start like an MCAP file"},
		{"replay CUT", 0, "identical: ", "cut short"},
		{"debug log FILE --component goal", 0, `"entity":"pan","component":"joint/goal","value":{"position":0.7`, ""},
		{"debug log FILE --component pose --from 100 --to 1.01s --format csv", 0, "tick,time,entity,component,x,y,heading\n100,1,self,body/pose,0,0,", ""},
		{"debug log CUT --entity front --component frame --json", 0, `"pixels":{"kind":"u8","length":57600}`, ""},
		{"debug log FILE --component pos", 1, "", `did you mean "pose"?`},
		{"debug log FILE --from soon", 2, "", "a tick such as 1200"},
		{"debug log FILE --from 2s --to 1s", 2, "", "swap them"},
		{"debug world FILE --tick 50", 0, "at the end of tick 50", ""},
		{"debug world CUT", 0, "body/pose", "cut short"},
		{"debug world CUT --tick 99999", 1, "", "cut short"},
		{"debug why status FILE", 0, `read safety/button of estop = {"pressed":true`, ""},
		{"debug why joint/command FILE --entity left --tick 250", 0, "came from", ""},
		{"debug why CUT pose", 0, "a sensor's sample", "cut short"},
		{"debug failures CUT", 0, "failed runs: 0", "cut short"},
		{"debug config FILE", 0, "wheel_radius: 0.035", ""},
		{"debug repair CUT", 0, "cut.repaired.mcap", "cut short"},
	} {
		t.Run(c.args, func(t *testing.T) {
			args := strings.Fields(c.args)
			for i, arg := range args {
				args[i] = strings.NewReplacer("FILE", file, "CUT", cut).Replace(arg)
			}
			if stdout, stderr := runCommandLine(t, c.status, args...); !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) {
				t.Errorf("want %q and %q in\n%.3000s\n%s", c.stdout, c.stderr, stdout, stderr)
			}
		})
	}
}
