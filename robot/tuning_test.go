package robot_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/tuning"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/robot"
)

var writeTuningSample = flag.Bool("write-tuning-sample", false, "add the sample of a new format of tuning to testdata")

type integral struct{ Sum float64 }

// integrator adds its gain and its bias to a sum on every tick.
type integrator struct {
	Gain, Bias float64
	Last       engine.Recalls[integral]
	Out        engine.Writes[integral]
}

func (integrator) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s integrator) Run(engine.Tick) error {
	last, _ := s.Last.Get(engine.Self)
	s.Out.Set(engine.Self, integral{last.Sum + s.Gain + s.Bias})
	return nil
}

var integrating = robot.Extensions{Systems: []engine.System{engine.Named("test/integrator", integrator{})}}

// startOnVirtualClock returns a robot without devices, and a function that tunes it and lets time pass.
func startOnVirtualClock(t *testing.T, config *robot.Config, stateDir string) (*robot.Robot, func(set string, then time.Duration)) {
	t.Helper()
	virtual := clock.NewVirtual()
	t.Cleanup(virtual.Close)
	r, err := robot.New(config, robot.Options{Clock: virtual, StateDir: stateDir})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Stop() })
	virtual.Sleep(105 * time.Millisecond)
	return r, func(set string, then time.Duration) {
		t.Helper()
		var change tuning.Change
		if err := errors.Join(json.Unmarshal([]byte(set), &change.Set), r.Tune(t.Context(), change, "a test")); err != nil {
			t.Fatal(err)
		}
		virtual.Sleep(then)
	}
}

// recordIntegrator has 10 ticks with a saved bias of 0.5 and the config's gain of 1, and then a gain of 3.
func recordIntegrator(t *testing.T, moreConfig string, length time.Duration) []string {
	config, dir, err := loadProject(t, map[string]string{
		"robot.yaml":    "name: r\nsystems: {integrator: {gain: 1}}\n" + moreConfig,
		"tuning.r.yaml": "version: 1\nsettings: {systems.integrator.bias: {value: 0.5}}",
	}, integrating)
	if err != nil {
		t.Fatal(err)
	}
	r, tune := startOnVirtualClock(t, config, dir)
	tune(`{"systems.integrator.gain": 3}`, length)
	if err := r.Stop(); err != nil {
		t.Fatal(err)
	}
	return r.Recordings()
}

func replayIntegrator(t *testing.T, file string) (sum float64) {
	t.Helper()
	report, err := robot.Replay(file, robot.ReplayOptions{Extensions: integrating, AfterTick: func(w *engine.World) {
		last, _ := engine.Get[integral](w, engine.Self)
		sum = last.Sum
	}})
	if err != nil || !report.Identical || len(report.Warnings) > 0 || !strings.Contains(strings.Join(report.Rerun, " "), "test/integrator") {
		t.Fatalf("%s: %+v, %v", file, report, err)
	}
	return sum
}

// The sample is never rewritten: it stands for the files that people already have.
func TestAGainTunedInMidRunReplaysIdentically(t *testing.T) {
	const sample = "testdata/tuning-v1.mcap"
	fresh := recordIntegrator(t, "", 100*time.Millisecond)[0]
	if _, missing := os.Stat(sample); *writeTuningSample && missing != nil {
		data, err := os.ReadFile(fresh)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(sample), 0o755), os.WriteFile(sample, data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{fresh, sample} {
		if sum := replayIntegrator(t, file); sum != 10*1.5+10*3.5 {
			t.Errorf("%s: the sum is %v", file, sum)
		}
	}
}

func TestAFileThatBeginsAfterATuneReplaysAlone(t *testing.T) {
	files := recordIntegrator(t, "record: {file_age: 1s}", 2*time.Second)
	if len(files) < 2 {
		t.Fatalf("only %v", files)
	}
	replayIntegrator(t, files[1])
}

func TestARobotDoesNotStartWithoutTheLimitsThatMayBeSaved(t *testing.T) {
	config, dir, err := loadProject(t, map[string]string{"robot.yaml": "name: r", "tuning.r.yaml": "version: 1\nsettings: oops"}, robot.Extensions{})
	if err == nil {
		_, err = robot.New(config, robot.Options{StateDir: dir})
	}
	if err == nil || !strings.Contains(err.Error(), "tuning.r.yaml:2: settings") {
		t.Errorf("got %v", err)
	}
}

func TestSavedTuningBelongsToOneRobotAndNotToItsSimulation(t *testing.T) {
	for _, c := range []struct {
		name       string
		sim, takes bool
	}{{"one", false, true}, {"one", true, false}, {"two", false, false}} {
		config, dir, err := loadProject(t, map[string]string{
			"robot.yaml":      "name: " + c.name,
			"tuning.one.yaml": "version: 1\nsettings: {systems.integrator.bias: {value: 0.5}}",
		}, integrating)
		if err != nil {
			t.Fatal(err)
		}
		r, err := robot.New(config, robot.Options{StateDir: dir, Sim: c.sim})
		if err != nil {
			t.Fatal(err)
		}
		if warnings := strings.Join(r.Warnings(), "\n"); strings.Contains(warnings, "the saved 0.5 is used") != c.takes {
			t.Errorf("%+v: %s", c, warnings)
		}
	}
}

func TestCheckHoldsAConfigToTheSettingsInAWorkersFile(t *testing.T) {
	python := func(fields string) string {
		return "class Settings:\n" + fields + "\n@system(on=['10hz'], settings=Settings)\ndef run(tick, settings): pass\n"
	}
	_, _, err := loadProject(t, map[string]string{
		"robot.yaml": `workers: {start: [a/one.system.py, a/two.system.ts, a/plain.system.py, a/bad.system.py, a/worse.system.py, a/lost.system.ts]}
systems:
  one: {speed: 2, count: 1.5, mode: nearer, sped: 1}
  a/two: {max_speed: fast, side: up}
  plain: {gain: 1}`,
		"a/one.system.py":   python("  speed: float = .5  # @max 1\n  count: int = -3\n  mode: Literal['near', 'far'] = 'far'\n"),
		"a/two.system.ts":   `export default system({ settings: { maxSpeed: 0.2, side: "left" as "left" | "right" }, run() {} });`,
		"a/plain.system.py": "@system(on=['10hz'])\ndef run(tick): pass\n",
		"a/bad.system.py":   python("  gain: float\n  angle: float = math.pi\n  pose: body.Pose = 0\n  other = 1\n"),
		"a/worse.system.py": python("  gain: float = 3  # @max 1\n  unit: Literal['M', 'm'] = 'm'\n"),
		"a/lost.system.ts":  `export default system({ settings: load(), run() {} });`,
	}, robot.Extensions{})
	for _, want := range []string{
		`robot.yaml:5: systems.one.speed: "2" is too large`, "systems.one.count: \"1.5\" is not a whole number", `"nearer" is not one of near, far`,
		"systems.one.sped: unknown key", `systems.a/two.max_speed: "fast" is not a number`, `"up" is not one of left, right`,
		"systems.plain: no settings were read from the file of a/plain",
		"bad.system.py:2: settings.gain: it needs a default", "bad.system.py:3: settings.angle: the default `math.pi` must be written out",
		"bad.system.py:4: settings.pose: a setting is a boolean", "bad.system.py:5: settings.other: write name: type = default",
		`worse.system.py:3: settings.unit: the choice "m" has a comma, or differs from another only in case`,
		`worse.system.py:2: the default of settings.gain: "3" is too large`, "lost.system.ts:1: settings are read without running the file",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in:\n%v", want, err)
		}
	}
}

func TestLogAndWhyShowATune(t *testing.T) {
	const sample = "testdata/tuning-v1.mcap"
	var log string
	_, err := inquiry.Log(sample, inquiry.Filter{Components: []string{"cognet/tuning"}}, func(w *inquiry.Write, _ json.RawMessage) error {
		log += fmt.Sprintln(w.Tick, w.Entity, string(w.Value), w.Origin)
		return nil
	})
	want := `1 test/integrator {"settings":{"bias":0.5}} the saved tuning
11 test/integrator {"settings":{"bias":0.5,"gain":3}} a test
`
	if err != nil || log != want {
		t.Errorf("got %s%v", log, err)
	}
	for tick, want := range map[uint64]string{10: "came from the saved tuning", 11: "came from a test"} {
		why, err := inquiry.Scope{}.Why(sample, "integral", "", &tick)
		if err != nil {
			t.Fatal(err)
		}
		if first := why.Values[0].Inputs[0]; first.How != "tuned" || first.End != want {
			t.Errorf("at tick %d: %+v", tick, first)
		}
	}
}
