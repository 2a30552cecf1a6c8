package robot

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

const behaviorStateFile = "behaviors.json"

// rulesBench is a folder with a robot that has behaviours and no devices.
type rulesBench struct {
	t     *testing.T
	dir   string
	clock *clock.Virtual
	robot *Robot

	mu  sync.Mutex
	log strings.Builder
}

func newRulesBench(t *testing.T, section, rules string) *rulesBench {
	b := &rulesBench{t: t, dir: t.TempDir()}
	b.write("robot.yaml", "mqtt: {broker: off}\napi: {listen: off}\n"+section)
	b.write("rules.yaml", rules)
	return b
}

func (b *rulesBench) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.log.Write(line)
}

func (b *rulesBench) wantLogged(text string, times int) {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if got := strings.Count(b.log.String(), text); got != times {
		b.t.Errorf("%q was logged %d times, want %d:\n%s", text, got, times, b.log.String())
	}
}

func (b *rulesBench) write(name, text string) {
	if err := os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o600); err != nil {
		b.t.Fatal(err)
	}
}

func (b *rulesBench) load() (*Config, error) {
	return Load(filepath.Join(b.dir, "robot.yaml"), Extensions{})
}

// run starts the robot, calls during after its first few ticks, and stops it.
func (b *rulesBench) run(during func()) {
	b.t.Helper()
	b.clock = clock.NewVirtual()
	defer b.clock.Close()
	config, err := b.load()
	if err == nil {
		b.robot, err = New(config, Options{Clock: b.clock, StateDir: b.dir, Log: slog.New(slog.NewTextHandler(b, nil))})
	}
	if err == nil {
		err = b.robot.Start()
	}
	if err != nil {
		b.t.Fatal(err)
	}
	b.clock.Sleep(55 * time.Millisecond)
	during()
	if err := b.robot.Stop(); err != nil {
		b.t.Fatal(err)
	}
}

func (b *rulesBench) want(variable string, want int64) {
	b.t.Helper()
	got := int64(-1)
	err := b.robot.Do(context.Background(), func(w *engine.World) {
		table, _ := w.Table("behavior/variable")
		if row, ok := table.Find(engine.Entity("var:" + variable)); ok {
			got = table.Value(row).FieldByName("Int").Int()
		}
	})
	if err != nil || got != want {
		b.t.Errorf("%s = %d, want %d (%v)", variable, got, want, err)
	}
}

func adding(n int) string { return fmt.Sprintf("rules: {r: {on: start, do: [add: {n: %d}, save]}}", n) }

func TestAnEditedBehaviourFileIsReloadedAndABadEditChangesNothing(t *testing.T) {
	b := newRulesBench(t, "behaviors: rules.yaml", adding(1))
	b.run(func() {
		for i, bad := range []string{"", "rules: {r: {on: start", "rules: {r: {on: tick, do: {set: {safety.auto: {enabled: true}}}}}"} {
			b.write("rules.yaml", bad)
			b.clock.Sleep(time.Second)
			b.want("n", 1)
			b.wantLogged("were not loaded", i+1)
		}
		if err := os.Remove(filepath.Join(b.dir, "rules.yaml")); err != nil {
			t.Fatal(err)
		}
		b.clock.Sleep(time.Second)
		b.want("n", 1)
		b.write("rules.yaml", adding(10))
		b.clock.Sleep(time.Second)
		b.want("n", 11)
		b.wantLogged("behaviours reloaded", 1)
	})
}

func TestBehaviourFilesAreLeftAloneWithoutWatch(t *testing.T) {
	b := newRulesBench(t, "behaviors: {files: rules.yaml, watch: no}", adding(1))
	b.run(func() {
		b.write("rules.yaml", adding(10))
		b.clock.Sleep(time.Second)
		b.want("n", 1)
	})
}

func TestSavedBehaviourStateSurvivesARestartAndADamagedFileIsKept(t *testing.T) {
	b := newRulesBench(t, "behaviors: [rules.yaml]", adding(1))
	b.run(func() { b.want("n", 1) })
	b.run(func() { b.want("n", 2) })
	for aside, damage := range [][2]string{{".damaged", `{"version":1,"vari`}, {".damaged-2", ""}, {".damaged-3", "\x00\x00"}} {
		b.write(behaviorStateFile, damage[1])
		b.run(func() { b.want("n", 1) })
		b.wantLogged("kept aside", aside+1)
		if kept, err := os.ReadFile(filepath.Join(b.dir, behaviorStateFile+damage[0])); err != nil || string(kept) != damage[1] {
			t.Errorf("kept %q, %v", kept, err)
		}
	}
}

func TestAFailingBehaviourIsLoggedOnceAndOthersGoOn(t *testing.T) {
	b := newRulesBench(t, `behaviors:
  rules:
    bad: {on: tick, do: {set: {a: 1 % zero}}}
    good: {on: {every: 100ms}, do: {add: {n: 1}}}`, "")
	b.run(func() {
		b.clock.Sleep(time.Second)
		b.want("n", 10)
		b.wantLogged(`path=rules.bad.do cause="division by zero"`, 1)
		b.wantLogged("robot.yaml:5: behaviors.rules.bad.do.set.a: the variable", 1)
	})
}

func TestBehaviourProblemsComeWithFileLineAndPath(t *testing.T) {
	b := newRulesBench(t, `behaviors:
  files: [rules.yaml, absent.yaml]
  trase: true
  rules:
    # a comment, which the inline text does not keep
    inline:
      on: tick
      do:
        - set:
            drive.auto:
              linear: 0.1
              angular: power.battery.volts
`, "rules:\n  filed:\n    on: {when: body.pose.x > 1}\n    do: []")
	_, err := b.load()
	got := strings.Split(strings.ReplaceAll(fmt.Sprint(err), b.dir+"/", ""), "\n")
	want := []string{
		"robot.yaml:4: behaviors.files: absent.yaml: cannot be read",
		`robot.yaml:5: behaviors.trase: unknown key; did you mean "trace"?`,
		`robot.yaml:14: behaviors.rules.inline.do[0].set.drive.auto.angular: there is no field "volts"`,
		"rules.yaml:3: rules.filed.on.when: nothing on this robot writes body/pose",
	}
	for i := range want {
		if len(got) != len(want) || !strings.HasPrefix(got[i], want[i]) {
			t.Fatalf("got:\n%v\nwant at line %d: %s", err, i+1, want[i])
		}
	}
}

func TestBehavioursSeeEntitiesPlacedByTheConfig(t *testing.T) {
	b := newRulesBench(t, "behaviors: rules.yaml\nworld: {dock: {position: {x: 3}}, door: {behavior/position: {y: 4}}}",
		"rules: {r: {on: start, do: {set: {n: 'round(distance(dock, door))'}}}}")
	b.run(func() { b.want("n", 5) })
}

const busyRules = `
variables: {speed: 0.0}
templates: {crumb: {}}
rules:
  boot: {on: start, do: [add: {boots: 1}, save]}
  first: {on: start, once: true, do: {add: {firsts: 1}}}
  drop: {on: {every: 70ms}, delay: 200ms, do: {spawn: crumb, at: [elapsed, boots], lifetime: 300ms}}
  age:
    on: tick
    scope: crumb
    locals: {ticks: 0}
    do: [add: {ticks: 1, speed: sin(self.x) / (ticks - 5)}]
  steer: {on: tick, do: {set: {drive.auto: {linear: speed * 2, angular: dt}}}}
`

func TestARecordingOfBehavioursReplaysAloneThroughReloadsAndRotation(t *testing.T) {
	b := newRulesBench(t, "record: {file_age: 1s}\nbehaviors: rules.yaml", busyRules)
	b.run(func() {}) // so that the next run starts from saved state
	b.run(func() {
		b.clock.Sleep(700 * time.Millisecond)
		b.write("rules.yaml", strings.Replace(busyRules, "speed * 2", "speed * 3", 1))
		b.clock.Sleep(2 * time.Second)
		b.want("boots", 2)
		b.wantLogged("behaviours reloaded", 1)
		b.wantLogged("division by zero", 2) // once before the reload, and once after
	})
	files := b.robot.Recordings()
	if len(files) < 2 {
		t.Fatalf("recordings: %v", files)
	}

	edited, err := b.load()
	if err != nil {
		t.Fatal(err)
	}
	report, err := Replay(files[0], ReplayOptions{Config: edited})
	if err != nil || report.Identical || report.Difference.Component != "drive/auto" {
		t.Errorf("with the edit from the start: %+v, %v", report, err)
	}

	for _, name := range []string{"rules.yaml", behaviorStateFile} {
		if err := os.Remove(filepath.Join(b.dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range files {
		report, err := Replay(file, ReplayOptions{})
		if err != nil || !report.Identical || report.Ticks == 0 || strings.Contains(fmt.Sprint(report.StandIns), "behavior") {
			t.Errorf("%s: %+v, %v", file, report, err)
		}
	}
}

func TestTheBehavioursManualsExamplesCompile(t *testing.T) {
	manual, err := os.ReadFile("../docs/behaviors.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(string(manual), "```yaml\n")[1:]
	if len(blocks) == 0 {
		t.Fatal("no examples")
	}
	for _, block := range blocks {
		text, _, _ := strings.Cut(block, "```")
		if !strings.HasPrefix(text, "extends:") {
			text = "extends: rover.yaml\nbehaviors:\n  " + strings.ReplaceAll(text, "\n", "\n  ")
		}
		if _, err := Parse("../configs/example.yaml", []byte(text), Extensions{}); err != nil {
			t.Errorf("%v\nin:\n%s", err, text)
		}
	}
}
