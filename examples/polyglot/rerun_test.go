//go:build integration

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/hil"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/robot"
)

const detector = "src/vision/detect.system.py"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// copyProject makes a copy in which one piece of the detector's text is replaced.
func copyProject(t *testing.T, example, old, replacement string) string {
	t.Helper()
	project := t.TempDir()
	for _, name := range []string{"src", "types"} {
		check(t, os.CopyFS(filepath.Join(project, name), os.DirFS(filepath.Join(example, name))))
	}
	text, err := os.ReadFile(filepath.Join(project, detector))
	check(t, err)
	if !strings.Contains(string(text), old) {
		t.Fatalf("the detector has no %q", old)
	}
	check(t, os.WriteFile(filepath.Join(project, detector), []byte(strings.Replace(string(text), old, replacement, 1)), 0o600))
	return project
}

// recordOnAnotherMachine records a short chase with a project that is then deleted.
func recordOnAnotherMachine(t *testing.T, example string) string {
	t.Helper()
	project := copyProject(t, example, "", "")
	config, err := os.ReadFile(filepath.Join(example, "robot.yaml"))
	check(t, err)
	check(t, os.WriteFile(filepath.Join(project, "robot.yaml"), config, 0o600))
	scenario := filepath.Join(project, "short.yaml")
	check(t, os.WriteFile(scenario, []byte(`{version: 1, config: robot.yaml, steps: [{set: safety/auto, to: {enabled: true}},
  {eventually: truth.balls.ball.distance < 0.9, within: 5s}]}`), 0o600))
	result := hil.Run(t.Context(), scenario, hil.Options{Extensions: inGo, Keep: t.TempDir(), Set: []string{"sim.balls.ball={x: 1.1, y: 0.1}", "cameras.front.fps=15"}})
	if result.Outcome != hil.Passed {
		t.Fatal(result)
	}
	check(t, os.RemoveAll(project))
	return result.Recordings[0]
}

func TestRerunCatchesABrokenDetector(t *testing.T) {
	example, err := filepath.Abs(".")
	check(t, err)
	t.Setenv("NODE_PATH", filepath.Join(example, "node_modules"))
	file := recordOnAnotherMachine(t, example)
	t.Chdir(t.TempDir())

	t.Run("at the first frame that it affects", func(t *testing.T) {
		var first struct {
			Frame    uint64
			Distance float64
			Found    bool
			tick     uint64
		}
		_, err := inquiry.Log(file, inquiry.Filter{Components: []string{"sighting"}}, func(w *inquiry.Write, _ json.RawMessage) error {
			if first.Found && first.Distance < 1 {
				return nil
			}
			first.tick = w.Tick
			return json.Unmarshal(w.Value, &first)
		})
		check(t, err)
		t.Chdir(copyProject(t, example, "tick.set(camera, find_ball(frame))",
			"seen = find_ball(frame)\n        tick.set(camera, seen if seen.distance >= 1 else target.Sighting(frame=frame.sequence))"))
		report, err := robot.Replay(file, robot.ReplayOptions{Extensions: inGo, Rerun: true})
		check(t, err)
		d := report.Difference
		if first.Frame < 5 || d == nil || d.System != "vision/detect" || d.Tick != first.tick || d.Unsteady ||
			!strings.Contains(d.String(), fmt.Sprintf("took frame %d of front", first.Frame)) {
			t.Errorf("the difference is %v, want one at %+v", d, first)
		}
	})

	t.Run("but passes one that is whole", func(t *testing.T) {
		report, err := robot.Replay(file, robot.ReplayOptions{Extensions: inGo, Strict: true, Project: example})
		if check(t, err); !report.Identical || len(report.Runs) != 4 || !slices.Contains(report.Rerun, "ball/arrive") {
			t.Errorf("got %+v, %v", report, report.Difference)
		}
	})

	t.Run("or a tracker with another gain", func(t *testing.T) {
		options := robot.ReplayOptions{Extensions: inGo, Strict: true, Project: example, Overrides: []string{"systems.track.gain=0.5"}}
		report, err := robot.Replay(file, options)
		if check(t, err); report.Difference == nil || report.Difference.System != "ball/track" {
			t.Errorf("got %+v, %v", report, report.Difference)
		}
	})

	const imports, body = "import math\n", "    for camera, frame in"
	for name, c := range map[string]struct{ old, replacement, want string }{
		"that cannot start": {imports, "import math, no_such_module\n", "No module named 'no_such_module'"},
		"that dies":         {body, "    __import__('os')._exit(1)\n" + body, "the worker disconnected"},
		"that hangs":        {body, "    __import__('time').sleep(60)\n" + body, "no answer within"},
	} {
		t.Run(name, func(t *testing.T) {
			options := robot.ReplayOptions{Extensions: inGo, Rerun: true, Project: copyProject(t, example, c.old, c.replacement), Overrides: []string{"workers.hang_limit=1s"}}
			report, err := robot.Replay(file, options)
			if check(t, err); report.Complete || !strings.Contains(fmt.Sprint(report.Difference), c.want) {
				t.Errorf("got %v, want %q", report.Difference, c.want)
			}
		})
	}

	t.Run("or says what it could not run", func(t *testing.T) {
		for want, options := range map[string]robot.ReplayOptions{
			"detect.system.py was not found": {Strict: true},
			"workers.python=PATH":            {Strict: true, Project: example, Overrides: []string{"workers.python=/no/python", "workers.node=/no/node"}},
		} {
			options.Extensions = inGo
			report, err := robot.Replay(file, options)
			if !errors.Is(err, robot.ErrPartial) || !report.Identical || !strings.Contains(fmt.Sprint(report.Partial), want) {
				t.Errorf("got %+v, %v; want %q", report, err, want)
			}
		}
	})

	t.Run("and a plain replay starts nothing", func(t *testing.T) {
		mark := filepath.Join(t.TempDir(), "started")
		t.Chdir(copyProject(t, example, imports, fmt.Sprintf("%sopen(%q, 'w')\n", imports, mark)))
		report, err := robot.Replay(file, robot.ReplayOptions{Extensions: inGo})
		check(t, err)
		if _, err := os.Stat(mark); err == nil || !report.Identical || !strings.Contains(fmt.Sprint(report.Partial), "vision/detect was not run: it is a worker") {
			t.Errorf("the mark: %v; the report: %+v", err, report)
		}
	})
}
