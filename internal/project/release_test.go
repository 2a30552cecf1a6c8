package project

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/safety"
)

const firstRelease = "testdata/release-0eca040"

// releases lists the folders that hold what each release made.
func releases(t *testing.T) []string {
	folders, _ := filepath.Glob("testdata/release-*")
	if !slices.Contains(folders, firstRelease) {
		t.Fatalf("%s is missing", firstRelease)
	}
	return folders
}

// correction is a wrong result of a release that has since been put right, with
// the place where a recording first shows it.
type correction struct {
	what           string
	first          string // as a replay prints it
	differingTicks uint64
}

var releasedRecordings = []struct {
	path      string
	ticks     uint64
	rerun     string // the systems that must be run again
	corrected *correction
}{
	{path: "recordings/arm.mcap", ticks: 256, rerun: "control/guard control/joints estimate/battery"},
	{path: "recordings/rover.mcap", ticks: 435, rerun: roverSystems},
	{path: "recordings/patrol.mcap", ticks: 537, rerun: "behavior/rules " + roverSystems},
	{path: "recordings/limited.mcap", ticks: 141, rerun: withoutAnIMU, corrected: &correction{
		what:  "limiting the twist by the wheels' ceilings before the ramp",
		first: "tick 23, system control/drive, entity self, drive/twist, field linear: recorded 0.04, replayed 0.039999999999999994", differingTicks: 96,
	}},
	{path: "recordings/open-loop.mcap", ticks: 102, rerun: withoutAnIMU, corrected: &correction{
		what:  "taking wheels without encoders to stop when their commands expire",
		first: "tick 73, system estimate/odometry, entity self, body/pose, field x: recorded 0.24900000000000005, replayed 0.17400000000000004", differingTicks: 30,
	}},
	{path: "saved/recordings/rover_000001_20261225T201626Z.sim.mcap", ticks: 172, rerun: "behavior/rules " + roverSystems},
	{path: "saved/recordings/rover_000002_20261225T201628Z.mcap", ticks: 135, rerun: "behavior/rules " + roverSystems},
}

const roverSystems = "control/drive control/guard control/joints estimate/attitude estimate/battery estimate/odometry"

const withoutAnIMU = "control/drive control/guard control/joints estimate/battery estimate/odometry"

func TestReleasedRecordingsReplayBitForBit(t *testing.T) {
	for _, want := range releasedRecordings {
		t.Run(want.path, func(t *testing.T) {
			report, err := robot.Replay(filepath.Join(firstRelease, want.path), robot.ReplayOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if rerun := strings.Join(report.Rerun, " "); report.Ticks != want.ticks || rerun != want.rerun || len(report.Warnings) > 0 {
				t.Errorf("ran %d ticks of %s, with the warnings %q", report.Ticks, rerun, report.Warnings)
			}
			switch c := want.corrected; {
			case c == nil && !report.Identical:
				t.Errorf("%d ticks differ, first at %v: undo that, or if the recorded result was wrong, name the correction here", report.DifferingTicks, report.Difference)
			case c != nil && (report.Identical || report.Difference.String() != c.first || report.DifferingTicks != c.differingTicks):
				t.Errorf("%s explains %d ticks from %s, but %d differ, first at %v", c.what, c.differingTicks, c.first, report.DifferingTicks, report.Difference)
			}
		})
	}
}

func TestAReleasedStateFolderOpensWhole(t *testing.T) {
	for saved, simulated := range map[string]bool{"saved": false, "saved/sim": true} {
		t.Run(saved, func(t *testing.T) {
			r := startOnReleasedState(t, simulated)
			var status safety.Status
			for deadline := time.Now().Add(time.Minute); status.Reason == "" && time.Now().Before(deadline); {
				look(t, r, func(w *engine.World) { status, _ = engine.Get[safety.Status](w, engine.Self) })
			}
			if !status.Latched || status.Reason != "safety/stop was engaged" {
				t.Errorf("the latch was lost: %+v", status)
			}
			look(t, r, func(w *engine.World) {
				if !w.Enabled("lab/count") || w.Enabled("estimate/odometry") {
					t.Error("the registered system or the disable was lost")
				}
			})
			if !slices.ContainsFunc(r.Endpoints(), func(e robot.Endpoint) bool { return strings.HasSuffix(e.Address, "?token=KONWX5VD3L4M64QS4DWCGZNT7C") }) {
				t.Errorf("the token was lost: %v", r.Endpoints())
			}
			if err := r.Stop(); err != nil {
				t.Fatal(err)
			}

			var state struct{ Variables map[string]struct{ Int int } }
			text, _ := os.ReadFile(filepath.Join(saved, "behaviors.json"))
			if err := json.Unmarshal(text, &state); err != nil || state.Variables["starts"].Int != 2 {
				t.Errorf("the rules did not count on from their saved state: %s", text)
			}
			file, err := recording.Open(r.Recordings()[0])
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			if calibrated := strings.Contains(file.Header.Config, "-0.000031"); calibrated != simulated {
				t.Errorf("only the simulator was calibrated, yet the robot ran with:\n%s", file.Header.Config)
			}
			if kept, _ := filepath.Glob("saved/recordings/*.mcap"); len(kept) != 3 {
				t.Errorf("the two recordings did not gain a third: %q", kept)
			}
		})
	}
}

// startOnReleasedState runs a robot in a copy of the release's folder, which becomes the working directory.
func startOnReleasedState(t *testing.T, simulated bool) *robot.Robot {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(firstRelease)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	config, err := robot.Load("robot.yaml", robot.Extensions{})
	if err != nil {
		t.Fatal(err)
	}
	now := clock.NewReal()
	rig, err := sim.New(config, sim.Options{Clock: now, InMemory: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(rig.Close)
	r, err := robot.New(config, robot.Options{Buses: rig, Clock: now, Sim: simulated})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Stop() })
	return r
}

func look(t *testing.T, r *robot.Robot, f func(*engine.World)) {
	if err := r.Do(t.Context(), f); err != nil {
		t.Fatal(err)
	}
}
