package tuning

import (
	"encoding/json"
	"log/slog"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

type pid struct{ Kp, Ki float64 }

type chase struct {
	Speed   float64       `min:"0" max:"1" unit:"m/s" doc:"How fast."`
	Slow    float64       `required:"true"`
	Wait    time.Duration `min:"10ms"`
	Mode    string        `enum:"near,far"`
	Label   string
	Count   uint64
	Small   float32
	Level   slog.Level
	Pid     *pid
	Gains   map[string]float64
	Points  []pid
	Reach   float64
	Token   string `secret:"true"`
	Model   string `path:"true"`
	Hook    func()
	Skipped int `yaml:"-"`

	seen *chase
}

func (s *chase) SetDefaults() { s.Label = "default" }

func (s *chase) Check(report func(key, problem string)) {
	if s.Slow > s.Speed {
		report("slow", "it is above speed")
	}
	if s.Label == "boom" {
		panic("boom")
	}
}

func (chase) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s chase) Run(engine.Tick) error {
	*s.seen = s
	return nil
}

type wheels struct {
	MaxSpeed float64 `min:"0.001"`
	MaxTurn  float64 `min:"0.001"`
	Track    float64
}

func (wheels) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }
func (wheels) Run(engine.Tick) error     { return nil }

type rig struct {
	testing.TB
	*Tuner
	world *engine.World
	first chase
	notes string
}

// start makes a world whose config gives a speed to the system and to the drive.
func start(t testing.TB, file string, speed float64) *rig {
	r := &rig{TB: t, first: chase{
		Speed: speed, Mode: "near", Label: "configured", Wait: time.Second, Pid: &pid{1, 2},
		Gains: map[string]float64{"left": 1, "right": 1}, Reach: math.Inf(1), Token: "hunter2", seen: &chase{},
	}}
	var err error
	r.world, err = engine.New(engine.Options{Retune: Retune}, engine.Named("my/chase", r.first), engine.Named("control/drive", wheels{speed, 4, 1}))
	r.must(err)
	r.Tuner = New(r.world, []Target{{"control/drive", "drive", []string{"max_speed", "max_turn"}}, {System: "my/chase"}}, file)
	notes, err := r.Restore(r.world)
	r.must(err)
	r.notes = strings.Join(notes, "\n")
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) change(text string) error {
	var change Change
	r.must(json.Unmarshal([]byte(text), &change))
	result, err := r.Apply(r.world, change, "a test")
	if err == nil && change.Save {
		err = r.Save(result)
	}
	return err
}

func (r *rig) seen() chase {
	r.world.Step(r.world.Now().Time + time.Millisecond)
	return *r.first.seen
}

// wantTuned is given "key=value" for each setting that differs from the config.
func (r *rig) wantTuned(want ...string) {
	r.Helper()
	var got []string
	for _, s := range r.List() {
		if string(s.Value) != string(s.Config) {
			got = append(got, s.Key+"="+string(s.Value))
		}
	}
	if !reflect.DeepEqual(got, want) {
		r.Fatalf("tuned: %q, want %q\n%s", got, want, r.notes)
	}
}

func TestTheListHasTypesAndBoundsAndNothingPrivate(t *testing.T) {
	all, keys := start(t, "", 0.5).List(), ""
	for _, s := range all {
		keys += strings.TrimPrefix(s.Key, "systems.chase") + ":" + s.Type + " "
	}
	if want := "drive.max_speed:number drive.max_turn:number .speed:number .slow:number .wait:duration .mode:string .label:string .count:integer " +
		".small:number .level:string .pid.kp:number .pid.ki:number .gains.left:number .gains.right:number .points:list .reach:number "; keys != want {
		t.Errorf("got  %s\nwant %s", keys, want)
	}
	text, _ := json.Marshal(all)
	for _, want := range []string{
		`"value":0.5,"config":0.5,"min":0.001,"max":0.5,"limit":true`, `"min":0,"max":1,"unit":"m/s","doc":"How fast."`,
		`"value":"1s","config":"1s","min":"10ms"`, `"enum":["near","far"]`, `"value":"+Inf"`,
	} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %s in %s", want, text)
		}
	}
}

func TestAChangeIsPartialAndLeavesTheFirstSettingsAlone(t *testing.T) {
	r := start(t, "", 0.5)
	r.must(r.change(`{"set": {"systems.chase.pid.kp": 0.30000000000000004, "systems.my/chase.gains.left": "2", "systems.chase.count": 18446744073709551615}}`))
	r.must(r.change(`{"set": {"systems": {"chase": {"wait": "1500ms", "small": 0.1, "level": "warn", "points": [{"kp": 1}], "mode": "FAR"}}}}`))
	want := r.first
	want.Pid, want.Gains, want.Count = &pid{0.30000000000000004, 2}, map[string]float64{"left": 2, "right": 1}, math.MaxUint64
	want.Wait, want.Small, want.Level, want.Points, want.Mode = 1500*time.Millisecond, 0.1, slog.LevelWarn, []pid{{Kp: 1}}, "far"
	if got := r.seen(); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	r.must(r.change(`{"reset_all": true}`))
	if got := r.seen(); *got.Pid != (pid{1, 2}) || got.Gains["left"] != 1 || !reflect.DeepEqual(got, r.first) {
		t.Errorf("after a reset: %+v", got)
	}
}

func TestARefusedChangeSaysWhyAndChangesNothing(t *testing.T) {
	r := start(t, "", 0.5)
	for set, want := range map[string]string{
		`"drive.max_speed": 0.5000001`:     "drive.max_speed: 0.5000001 is above the 0.5 that the robot started with",
		`"drive.max_speed": 0`:             "give at least 0.001",
		`"drive.max_speed": -1`:            "give at least 0.001",
		`"drive.max_speed": "NaN"`:         "not a finite number",
		`"drive.max_speed": null`:          "the value is missing",
		`"drive.max_speed": {}`:            "expected a single value",
		`"drive.track": 0.5`:               "drive.track: this is not among what can be tuned",
		`"safety.max_tilt": 0`:             "(drive.max_speed, drive.max_turn, systems",
		`"systems.control/drive.track": 2`: "no such setting",
		`"systems.chase.sped": 1`:          `did you mean "systems.chase.speed"`,
		`"chase.speed": 1`:                 `did you mean "systems.chase.speed"`,
		`"systems.chase.speed": 2`:         `systems.chase.speed: "2" is too large`,
		`"systems.chase.slow": 0.9`:        "systems.chase.slow: it is above speed",
		`"systems.chase.label": "boom"`:    "my/chase panics",
		`"systems.chase.wait": 5`:          "has no unit",
		`"systems.chase.token": "x"`:       "no such setting",
		`"systems.chase.points[0].kp": 1`:  "a list is tuned as a whole",
		`"systems.my/chase.count": 1`:      "given twice",

		`"systems.chase.label": "` + strings.Repeat("x", maxValue) + `"`: "over 16 KiB",
	} {
		err := r.change(`{"set": {"drive.max_turn": 1, "systems.chase.count": 7, ` + set + `}}`)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", set, err, want)
		}
		if r.wantTuned(); r.seen().Count != 0 {
			t.Fatalf("%.60s: a part of it was applied", set)
		}
	}
}

func TestASavedLimitCanGoBackUpToTheConfig(t *testing.T) {
	file := FileIn(t.TempDir(), "r")
	r := start(t, file, 0.5)
	r.must(r.change(`{"set": {"systems.chase.count": 7}}`))
	r.must(r.change(`{"set": {"drive.max_speed": 0.2}, "save": true}`))

	r = start(t, file, 0.5)
	r.wantTuned("drive.max_speed=0.2")
	r.must(r.change(`{"set": {"drive.max_speed": 0.4, "systems.chase.label": "a: \"b\" #${C}\u00a0<\n"}}`))
	r.must(r.change(`{"save": true}`))

	r = start(t, file, 0.5)
	if got := r.seen().Label; got != "a: \"b\" #${C}\u00a0<\n" || !strings.Contains(r.notes, "the saved 0.4 is used in place of the config's 0.5") {
		t.Errorf("the label is %q, with the notes %s", got, r.notes)
	}
	r.must(r.change(`{"reset": ["systems.chase.label"], "set": {"drive.max_speed": 0.5}, "save": true}`))
	if _, err := os.Stat(file); err == nil {
		t.Error("a file is left with nothing to save")
	}
}

// The sample stands for the files that people already have, and is never rewritten.
func TestWhatIsSavedMeetsAConfigThatHasChanged(t *testing.T) {
	const sample = "testdata/v1.yaml"
	others := []string{`systems.chase.wait="250ms"`, `systems.chase.points=[{"ki":0.5,"kp":1}]`}
	start(t, sample, 0.5).wantTuned(append([]string{"drive.max_speed=0.2", "drive.max_turn=1", "systems.chase.speed=0.3"}, others...)...)

	r := start(t, sample, 0.4) // an edited setting wins, but the lower limit holds
	r.wantTuned(append([]string{"drive.max_speed=0.2", "drive.max_turn=1"}, others...)...)
	if !strings.Contains(r.notes, "the config has changed to 0.4") || !strings.Contains(r.notes, "systems.gone.gain: this robot has no such setting") {
		t.Error(r.notes)
	}
	start(t, sample, 0.1).wantTuned(append([]string{"drive.max_turn=1"}, others...)...)
}

func TestSavingAllKeepsALimitThatALowerConfigHides(t *testing.T) {
	file := FileIn(t.TempDir(), "r")
	r := start(t, file, 0.5)
	r.must(r.change(`{"set": {"drive.max_speed": 0.2, "systems.chase.speed": 0.3}, "save": true}`))

	r = start(t, file, 0.1)
	for _, s := range r.List() {
		if s.Saved != nil {
			t.Errorf("a restart would not bring back %s = %s", s.Key, s.Saved)
		}
	}
	r.must(r.change(`{"set": {"systems.chase.count": 7}}`))
	r.must(r.change(`{"save": true}`))
	start(t, file, 0.5).wantTuned("drive.max_speed=0.2", "systems.chase.speed=0.3", "systems.chase.count=7")
}

func TestTheValueOfASystemThatIsGoneCanBeForgottenAlone(t *testing.T) {
	file := FileIn(t.TempDir(), "r")
	if err := os.WriteFile(file, []byte("version: 1\nsettings: {drive.max_speed: {value: 0.2}, systems.gone.gain: {value: 2}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	r := start(t, file, 0.5)
	r.must(r.change(`{"set": {"systems.chase.count": 7}}`))
	r.must(r.change(`{"reset": ["systems.gone.gain"], "save": true}`))
	r = start(t, file, 0.5)
	if r.wantTuned("drive.max_speed=0.2"); strings.Contains(r.notes, "gone") {
		t.Error(r.notes)
	}
}

func TestASavedLimitThatMakesNoSenseIsAnError(t *testing.T) {
	file := FileIn(t.TempDir(), "r")
	for _, value := range []string{"0", "0.2 m/s", "[0.2]"} {
		r := start(t, "", 0.5)
		r.must(os.WriteFile(file, []byte("version: 1\nsettings: {drive.max_speed: {value: "+value+"}}"), 0o600))
		r.store.path = file
		if _, err := r.Restore(r.world); err == nil || !strings.Contains(err.Error(), "drive.max_speed") {
			t.Errorf("%s: got %v", value, err)
		}
	}
}

func TestAFileThatCannotBeReadIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2\nwhatever: 1":                     "t.yaml:1: version: this cognet reads version 1",
		"settings: {}":                                "version: this key is required",
		"version: 1\nsettings:\n  drive.max_speed: 1": "t.yaml:3:",
		"version: 1\nsettings: {a: {config: 1}}":      "value: this key is required",
		"version: [":                                  "not valid YAML",
	} {
		if _, err := parseFile("t.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzSavedFile(f *testing.F) {
	sample, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		saved, _ := parseFile("t.yaml", data)
		r := start(t, "", 0.5)
		for key, entry := range saved {
			_, _ = r.Apply(r.world, Change{Set: map[string]json.RawMessage{key: entry.value}}, "") // most are refused
		}
		var speed float64
		if err := json.Unmarshal(r.List()[0].Value, &speed); err != nil || speed < 0.001 || speed > 0.5 {
			t.Fatalf("the top speed is %v: %v", speed, err)
		}
	})
}
