//go:build integration

package hil

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// removals each take one piece of the stopping out of a copy of the source. In
// the replacement, GONE is true only while that piece is being tested, so that
// one build serves them all.
var removals = []struct {
	name, file, old, replacement string
	scenarios                    []string // each must fail
	soak                         string   // the rule that a soak must find broken, if it is run
}{
	{"1 timeout", "systems/control/drive.system.go", "case overdue < 0:", "case overdue < 0 || GONE:",
		[]string{"rover-layer1-timeout", "rover-broker-down"}, pastTime},
	{"1 stale status or twist", "systems/control/control.go", "r.Fresh(engine.Self)", "r.Fresh(engine.Self) || GONE",
		[]string{"rover-layer1-panic"}, ""},
	{"1 stale command", "drivers/motor/act.system.go", "s.Command.Fresh(e)", "s.Command.Fresh(e) || GONE",
		[]string{"rover-layer1-panic", "arm-layer1-panic"}, ""},
	{"1 speed limits", "systems/control/drive.go", "if !geometry.Finite(want.Linear)", "if GONE { return want }; if !geometry.Finite(want.Linear)",
		[]string{"rover-layer1-limits"}, overLimit},
	{"1 wheel ceilings", "systems/control/drive.go", "if ceiling > 0 {", "if ceiling > 0 && !GONE {",
		[]string{"slow-brakes", "slow-steers", "slow-odometry", "rover-controller-ceiling"}, pathDriven},
	{"odometry", "systems/estimate/odometry.system.go", "	s.Pose.Set(", "	if GONE { dx *= 1.25 }; s.Pose.Set(",
		[]string{"slow-odometry"}, poseIsTrue},
	{"patience with a dead band", "drivers/motor/runaway.go", "return w.power.mustTurn()", "return w.power.mustTurn() || GONE",
		[]string{"arduino-dead-band"}, falseFault},
	{"1 position limits", "systems/control/joints.go", "groups []base.Group) actuator {", "groups []base.Group) actuator { if GONE { j.Max = nil };",
		[]string{"arm-layer1-limits"}, overLimit},
	{"2 guard", "systems/control/guard.go", "tick uint64) safety.Status {", "tick uint64) safety.Status { if GONE { f.latching, f.temporary = \"\", \"\" }",
		[]string{"rover-layer2-stop", "rover-layer2-button", "rover-layer2-tip", "rover-layer2-battery", "arm-layer2-stop", "arm-layer2-button", "arm-layer2-battery"}, duringStop},
	{"2 latch", "systems/control/guard.go", "last.Latched && !f.release:", "last.Latched && !f.release && !GONE:",
		[]string{"rover-layer2-button", "arm-layer2-button"}, ""},
	{"2 saved latch", "internal/service/latch/file.go", "errors.Is(err, fs.ErrNotExist)", "errors.Is(err, fs.ErrNotExist) || GONE",
		[]string{"rover-layer2-restart"}, ""},
	{"2 nothing resumes", "systems/control/control.go", "> status.Since", "> status.Since || GONE",
		[]string{"rover-layer2-stop", "arm-layer2-stop"}, noCommand},
	{"3 hung tick", "drivers/motor/orders.go", "if now >= o.expires ||", "if now >= o.expires && !GONE ||",
		[]string{"rover-layer3-hang", "arm-layer3-hang"}, ""},
	{"3 shutdown", "drivers/motor/port.go", "	if controller == nil {", "	if controller == nil || GONE {",
		[]string{"rover-layer3-shutdown", "arm-layer3-shutdown"}, ""},
	{"4 watchdog", "drivers/motor/roboclaw/board.go", "	has, err := b.insist(clawTimeout, 1)", "	if GONE { want = 0 }; has, err := b.insist(clawTimeout, 1)",
		[]string{"rover-layer4-kill", "rover-unplug"}, ""},
	{"4 guardian", "internal/board/guardian/stop.go", "	return w.Stop(key)", "	if GONE { return nil }; return w.Stop(key)",
		[]string{"feetech-guardian-kill", "feetech-guardian-unplug", "feetech-guardian-referee"}, ""},

	{"avoid: a scan's direction", "internal/logic/avoid/view.go", "func (v *view) angleOf(i int) float64 {", "func (v *view) angleOf(i int) float64 { if GONE { i = -i };",
		[]string{"avoid-rover-stops"}, keepsItsMargin},
	{"avoid: a mount's turn", "internal/logic/avoid/plane.go", "distance float64) point {", "distance float64) point { if GONE { m.Yaw = 0 };",
		[]string{"avoid-mecanum-stops"}, keepsItsMargin},
	{"avoid: a mount's place", "internal/logic/avoid/plane.go", "return f.carry(", "if GONE { m.X, m.Y = 0, 0 }; return f.carry(",
		[]string{"avoid-car-stops", "avoid-mecanum-stops"}, keepsItsMargin},
	{"avoid: braking", "internal/logic/avoid/path.go", "	return p\n", "	if GONE { p.delay, p.slowing = 0.001, 0 }; return p\n",
		[]string{"avoid-car-coasts"}, neverTouches},
	{"avoid: the way since a scan", "internal/logic/avoid/view.go", "locate(now body.Pose) {", "locate(now body.Pose) { if GONE { now = v.anchor.Latest.Pose };",
		[]string{"avoid-lidar-lost", "avoid-lidar-frozen"}, neverTouches},
	{"avoid: a scan's age", "internal/logic/avoid/avoid.system.go", "v.current = age < staleAfter", "v.current = age < staleAfter || GONE",
		[]string{"avoid-lidar-lost"}, creepsWhenBlind},
	{"avoid: stale is not free", "internal/logic/avoid/limit.go", "	share, why.reason =", "	if GONE && !s.views[0].current { return 1, cause{} }; share, why.reason =",
		[]string{"avoid-lidar-lost", "avoid-lidar-frozen"}, creepsWhenBlind},
	{"avoid: memory", "internal/logic/avoid/memory.go", "		if hidden {", "		if hidden && !GONE {",
		[]string{"avoid-lidar-lossy"}, ""},
	{"avoid: letting go", "internal/logic/avoid/avoid.system.go", "	if share > 0 {", "	if share > 0 && !GONE {",
		[]string{"avoid-rover-doorway"}, holdsForAReason},
}

// buildWithRemovals leaves the source as it is: the compiler reads the changed
// copies through an overlay.
func buildWithRemovals(t *testing.T) (binary string) {
	dir := t.TempDir()
	overlay := map[string]string{}
	for i, r := range removals {
		path, _ := filepath.Abs(filepath.Join("..", r.file))
		from, changed := overlay[path]
		if !changed {
			from, overlay[path] = path, filepath.Join(dir, fmt.Sprintf("%d.go", i))
		}
		data, err := os.ReadFile(from)
		if err != nil || strings.Count(string(data), r.old) != 1 {
			t.Fatalf("%s: %s should hold %q once (%v): bring this table up to date", r.name, r.file, r.old, err)
		}
		gone := fmt.Sprintf(`(environment.Getenv("REMOVED") == %q)`, r.name)
		source := strings.Replace(string(data), r.old, strings.ReplaceAll(r.replacement, "GONE", gone), 1)
		if clause := "package " + filepath.Base(filepath.Dir(path)) + "\n"; !changed {
			source = strings.Replace(source, clause, clause+"import environment \"os\"\n", 1)
		}
		if err := os.WriteFile(overlay[path], []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	listing, _ := json.Marshal(map[string]any{"Replace": overlay})
	if err := os.WriteFile(filepath.Join(dir, "overlay.json"), listing, 0o600); err != nil {
		t.Fatal(err)
	}
	binary = filepath.Join(dir, "cognet")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-buildvcs=false", "-overlay", filepath.Join(dir, "overlay.json"), "-o", binary, "../cmd/cognet")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return binary
}

func TestRemovingAnyStoppingLayerFailsAScenario(t *testing.T) {
	binary := buildWithRemovals(t)
	run := func(removed string, args ...string) (output string) {
		command := exec.CommandContext(t.Context(), binary, args...)
		command.Env = append(os.Environ(), "REMOVED="+removed, "TMPDIR="+t.TempDir())
		out, _ := command.CombinedOutput() // the callers read the verdict
		return string(out)
	}
	var all []string
	for _, r := range removals {
		t.Run(r.name, func(t *testing.T) {
			args := []string{"hil", "run"}
			for _, name := range r.scenarios {
				args = append(args, "scenarios/"+name+".yaml")
			}
			all = append(all, args[2:]...)
			if out := run(r.name, args...); !strings.Contains(out, fmt.Sprintf("scenarios: 0 passed, %d failed\n", len(r.scenarios))) {
				t.Errorf("without %s:\n%s", r.name, out)
			}
			if r.soak == "" {
				return
			}
			robot, rest, _ := strings.Cut(r.scenarios[0], "-")
			if robot == "avoid" {
				robot = "avoid-rover"
				if strings.HasPrefix(rest, "car-") {
					robot = "avoid-car"
				}
			}
			out := run(r.name, "hil", "soak", "scenarios/robots/"+robot+".yaml", "--seeds", "6", "--set", "record.enabled=false", "--out", t.TempDir())
			if !strings.Contains(out, "expected:  "+r.soak) {
				t.Errorf("a soak without %s should break %q:\n%s", r.name, r.soak, out)
			}
		})
	}
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	if out := run("", append([]string{"hil", "run"}, all...)...); !strings.Contains(out, fmt.Sprintf("scenarios: %d passed\n", len(all))) {
		t.Errorf("with nothing removed:\n%s", out)
	}
}
