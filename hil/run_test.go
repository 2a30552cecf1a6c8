package hil

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
)

// write saves a scenario for the rover, whose first step is on line 4. The
// folders of failed runs go with the test.
func write(t *testing.T, steps ...string) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	config, err := filepath.Abs("scenarios/robots/rover.yaml")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "test.yaml")
	text := fmt.Sprintf("version: 1\nconfig: %q\nsteps:\n  - %s\n", config, strings.Join(steps, "\n  - "))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func want(t *testing.T, r Result, outcome Outcome, texts ...string) {
	t.Helper()
	if r.Outcome != outcome {
		t.Fatalf("want %s, got:\n%v", outcome, r)
	}
	for _, text := range texts {
		if !strings.Contains(r.String(), text) {
			t.Errorf("want %q in:\n%v", text, r)
		}
	}
}

const driveAhead = "{hold: drive/teleop, to: {linear: 0.3}}"

func TestUnmetExpectationsFail(t *testing.T) {
	for step, texts := range map[string][]string{
		"expect: truth.linear > 0.1":                                  {"test.yaml:5", "expected:  truth.linear > 0.1", "truth.linear = 0\n"},
		"{eventually: truth.linear > 1, within: 500ms}":               {"truth.linear > 1, within 500ms", "truth.linear = 0.29"},
		"{eventually: [pose.x > 0.05, pose.x < 0.04], within: 500ms}": {"pose.x > 0.05 and pose.x < 0.04"},
		"{always: left/joint/state.velocity < 1, for: 1s}":            {"always left/joint/state.velocity < 1"},
		"{never: [truth.pose.y > 1, truth.pose.x > 0.05], for: 1s}":   {"never truth.pose.x > 0.05"},
		"never: truth.pose.x > 0.05\n  - wait: 1s":                    {"test.yaml:5", "never truth.pose.x > 0.05"},
		"{never: safety/auto.enabled == true, for: 1s}":               {"self has no safety/auto"},
		"robot: stop\n  - {never: pose.x > 1, for: 1s}":               {"the robot is not running"},
		"exec: echo no relay; exit 3":                                 {"exit status 3", "no relay"},
		"{exec: [sleep, '60'], within: 10ms}":                         {"still running after 10ms"},
	} {
		want(t, Run(t.Context(), write(t, driveAhead, step), Options{}), Failed, append(texts, "seed:      1")...)
	}
}

func TestMistakesAreErrorsBeforeAnyStepIsTaken(t *testing.T) {
	for step, text := range map[string]string{
		"never: body/posse.x > 1":                   `did you mean`,
		"never: body/pose.z > 1":                    `has no "z": it has x, y, heading`,
		"never: lefft/joint/state.velocity > 1":     "as in left/joint/state",
		"never: joint/state.velocity > 1":           "self has no joint/state",
		"never: base/device/health.state == broken": "one of starting, ok",
		"never: drive/auto.linear > 1":              "nothing on this robot writes drive/auto",
		"never: truth.joints.elbow.position > 1":    "it has left, right",
		"{set: drive/teleop, to: {linaer: 1}}":      "linear",
		"{set: body/pose, to: {x: 1}}":              "body/pose",
		"release: drive/teleop":                     "is not held",
		"{fault: stall, on: lefft}":                 `did you mean "left"`,
		"{fault: freeze, on: base}":                 "freeze cannot strike base",
		"{fault: panic, on: control/gaurd}":         "control/guard",
		"{heal: unplug, on: base}":                  "no earlier step",
		"robot: start":                              "the robot is running",
	} {
		path := write(t, "exec: touch ran", step)
		want(t, Run(t.Context(), path, Options{}), Invalid, "test.yaml:5", text)
		if _, err := os.Stat(filepath.Join(filepath.Dir(path), "ran")); err == nil {
			t.Errorf("%s: the step before it was taken", step)
		}
	}
}

func TestMistakeUnderWithHasTheScenariosLine(t *testing.T) {
	path := write(t, "expect: truth.linear == 0\nwith:\n  tick: 10ms\n  drive.timeoot: 1s")
	want(t, Run(t.Context(), path, Options{}), Invalid, "test.yaml:7: drive.timeoot", `did you mean "timeout"`)
}

func TestFailureRepeatsFromItsSeedAndLeavesARecording(t *testing.T) {
	path := write(t, driveAhead, "{fault: corrupt, on: base, rate: 0.05}", "wait: 1s", "expect: body/attitude.yaw == 5")
	failure := func(seed uint64) Failure {
		r := Run(t.Context(), path, Options{Seed: &seed})
		want(t, r, Failed, fmt.Sprint("seed:      ", seed), "recording: cognet replay ")
		if report, err := robot.Replay(r.Recordings[0], robot.ReplayOptions{}); err != nil || !report.Identical || report.Ticks < 100 {
			t.Fatalf("the replay gave %+v, %v", report, err)
		}
		return *r.Failure
	}
	if first, again, other := failure(7), failure(7), failure(8); first != again || first == other {
		t.Fatalf("seed 7 saw %q and then %q; seed 8 saw %q", first.Seen, again.Seen, other.Seen)
	}
}

func TestPassingRunLeavesNothingBehind(t *testing.T) {
	path := write(t, "exec: test $COGNET_HIL_MODE = lockstep -a -f test.yaml")
	want(t, Run(t.Context(), path, Options{}), Passed)
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Fatalf("found %v", left)
	}
}

func TestInterruptedRunDoesNotPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	want(t, Run(ctx, write(t, "expect: truth.linear == 0"), Options{}), Invalid, "interrupted")
}

type stuck struct{ until <-chan struct{} }

func (stuck) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s stuck) Run(engine.Tick) error {
	<-s.until
	return nil
}

func TestSystemThatNeverReturnsFailsInsteadOfHangingTheRun(t *testing.T) {
	defer func(was time.Duration) { stuckLookEvery = was }(stuckLookEvery)
	stuckLookEvery = 5 * time.Millisecond
	own := robot.Extensions{Systems: []engine.System{stuck{make(chan struct{})}}}
	r := Run(t.Context(), write(t, "expect: truth.linear == 0"), Options{Extensions: own, Set: []string{"record.enabled=false"}})
	want(t, r, Failed, systemsReturn, "still running")
}

type turns struct{ Count int }

// spinner is a driver that asks to be polled again at once, until the test is over.
type spinner struct {
	polled func()
	over   *atomic.Bool
}

func (spinner) Open() error  { return nil }
func (spinner) Close() error { return nil }

func (s spinner) Poll() (time.Duration, error) {
	if s.over.Load() {
		select {} // so that the abandoned run neither spins nor writes to a folder that is gone
	}
	s.polled()
	return 0, nil
}

func TestAnInterruptEndsARunWhoseDriverHoldsTheClock(t *testing.T) {
	defer func(was time.Duration) { stuckLookEvery = was }(stuckLookEvery)
	stuckLookEvery = 5 * time.Millisecond
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	device := spinner{interrupt, new(atomic.Bool)}
	kind := drivers.Sensor("spinner", func(struct{}, drivers.Env, *drivers.Mailbox[turns]) drivers.Device { return device })
	r := Run(ctx, write(t, "expect: truth.linear == 0"), Options{Extensions: robot.Extensions{Sensors: []drivers.Kind{kind}}, Set: []string{"record.enabled=false", "sensors.top.kind=spinner"}})
	want(t, r, Invalid, "interrupted", "never waits")
	device.over.Store(true)
}

func TestRealMotorsNeedTheFlag(t *testing.T) {
	path := write(t, "expect: truth.linear == 0")
	nowhere := "motors.base.port=" + filepath.Join(t.TempDir(), "port")
	want(t, Run(t.Context(), path, Options{Real: []string{"base"}, Set: []string{nowhere}}), Invalid, "--move-real-motors")
	want(t, Run(t.Context(), path, Options{Set: []string{nowhere, "sim.real=base"}}), Invalid, "--move-real-motors")
	want(t, Run(t.Context(), path, Options{Real: []string{"bass"}}), Invalid, `did you mean "base"`)
}

func TestJUnitCountsOutcomesAndKeepsTextAsText(t *testing.T) {
	var out bytes.Buffer
	err := WriteJUnit(&out, []Result{
		{Name: "a", Outcome: Passed},
		{Name: "<b> & \"c\"\x1b", Outcome: Failed, Failure: &Failure{Expected: "x < 1", Seen: "]]>"}},
		{Name: "d", Outcome: Invalid, Error: "typo"},
		{Name: "e", Outcome: Skipped, Skips: []Skip{{Reason: "base is real"}}},
	})
	var read struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err != nil || xml.Unmarshal(out.Bytes(), &read) != nil {
		t.Fatalf("%v:\n%s", err, &out)
	}
	s := read.Suite
	if [4]int{s.Tests, s.Failures, s.Errors, s.Skipped} != [4]int{4, 1, 1, 1} || s.Cases[1].Failure.Message != "expected x < 1, but saw ]]>" ||
		!strings.Contains(s.Cases[3].Skipped.Message, "base is real") {
		t.Fatalf("got:\n%s", &out)
	}
}
