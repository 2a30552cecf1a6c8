package yamlfile

import (
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

type wheel struct {
	ID      uint8 `required:"true"`
	Radius  float64
	Reverse bool
	Mode    string `enum:"velocity,position"`
}

func (w *wheel) SetDefaults() { w.Mode = "velocity" }

func (w *wheel) Check(report func(key, problem string)) {
	if w.Radius <= 0 {
		report("radius", "must be positive")
	}
}

type login struct {
	Password string `secret:"true"`
	PIN      int    `secret:"true"`
}

type config struct {
	login
	Name     string
	Tick     time.Duration `min:"1ms"`
	StateDir string        `path:"true"`
	Inputs   []string
	Wheels   map[string]wheel
	Host     netip.Addr
	Sim      *Node
	Hidden   int `yaml:"-"`
}

const sample = `name: rover
tick: 10ms
inputs: teleop
wheels:
  left: &wheel {id: 0x10, radius: 0.035}
  right:
    <<: *wheel
    id: 017
    reverse: yes
`

func env(name string) (string, bool) {
	v, ok := map[string]string{"ID": "7", "TRICK": "a\nhidden: {x: 1}"}[name]
	return v, ok
}

func load(text string) (config, Problems) {
	var c config
	n, problems := Parse("etc/robot.yaml", []byte(text))
	if n == nil {
		return c, problems
	}
	problems = append(problems, n.Expand(env)...)
	problems = append(problems, Decode(n, &c)...)
	return c, problems
}

func TestFilesAsPeopleSaveThemGiveTheCleanResult(t *testing.T) {
	want := config{Name: "rover", Tick: 10 * time.Millisecond, Inputs: []string{"teleop"}, Wheels: map[string]wheel{
		"left": {16, 0.035, false, "velocity"}, "right": {17, 0.035, true, "velocity"},
	}}
	wide := []byte{0xff, 0xfe}
	for _, u := range utf16.Encode([]rune(sample)) {
		wide = append(wide, byte(u), byte(u>>8))
	}
	for name, text := range map[string]string{
		"clean":              sample,
		"BOM":                "\ufeff" + sample,
		"UTF-16":             string(wide),
		"CRLF":               strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(sample, "\n", "\r"),
		"non-breaking space": strings.ReplaceAll(sample, " ", "\u00a0"),
		"tab after colon":    strings.ReplaceAll(sample, "name: ", "name:\t"),
		"document marks":     "%YAML 1.2\n---\n" + sample + "---\n",
		"spaced unit":        strings.ReplaceAll(sample, "10ms", "10 MS"),
		"enum in capitals":   sample + "    mode: Velocity\n",
	} {
		if got, problems := load(text); problems != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, problems)
		}
	}
}

func TestEachMistakeIsExplainedOnce(t *testing.T) {
	bomb := "sim:\n  a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("  a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for _, c := range [][2]string{
		{"name: a\nname: b", `:2: the key "name" is already given on line 1`},
		{"wheels:\n\tleft: {id: 1}", ":2: this line is indented with a tab"},
		{"wheels:\n  left:\n  \tid: 1", ":3: this line is indented with a tab"},
		{"name: a\n---\nname: b", ":3: a second YAML document"},
		{"name: “rover”", ":1: curly quotes"},
		{"name:rover\ntick: 1s", ":1: a key needs a colon and then a space"},
		{"```yaml\nname: rover\n```", ":1: this line is a Markdown code fence"},
		{"Name: rover", `:1: Name: unknown key; did you mean "name"?`},
		{"hidden: 1", "unknown key; the keys here are password, pin, name"},
		{"tick: 10", "tick: \"10\" has no unit: write 10ms or 10s"},
		{"tick: 1us", "give at least 1ms"},
		{"tick:", "the value is missing"},
		{"name: !a && b", "as a tag"},
		{"name: [a]", "expected a single value"},
		{"host: nowhere", "host: ParseAddr"},
		{"state_dir: ~/x", "${HOME}"},
		{"pin: hunter2", "pin: the value is not a number"},
		{"tick: ${UNSET}", "UNSET is not set"},
		{"tick: *none", "no anchor &none"},
		{"wheels: {a: {id: 1, radius: 0,035}}", `wheels.a.radius: "0,035" has a comma`},
		{"wheels:\n  a:\n    id: 1\n    radius: 0,035", `:4: wheels.a.radius: "0,035" has a comma`},
		{"wheels: {a: {id: 1, radius: .nan}}", "not a finite number"},
		{"wheels: {a: {id: 1, radius: -.inf}}", "not a finite number"},
		{"wheels: {a: {id: 1, radius: 1e999}}", "too large"},
		{"wheels: {a: {id: 1, raduis: 1}}", `did you mean "radius"?`},
		{"wheels: {a: {id: 256, radius: 1}}", "give 0 to 255"},
		{"wheels: {a: {id: 1.5, radius: 1}}", "not a whole number"},
		{"wheels: {a: {radius: 1}}", "wheels.a.id: this key is required"},
		{"wheels: {a: {id: 1, radius: 1, mode: positon}}", `did you mean "position"?`},
		{"wheels: {a: {id: 1, radius: 1, reverse: maybe}}", "neither true nor false"},
		{"wheels:\n  a:\n    id: 1\n    radius: -1", ":4: wheels.a.radius: must be positive"},
		{bomb, "aliases expanded"},
		{"sim: " + strings.Repeat("[", 50_000), "nested more than"},
		{strings.Repeat("- ", 50_000), "nested more than"},
		{strings.Repeat("a: 1\n", maxKeys+1), "keys at one indentation"},
		{strings.Repeat("#", MaxSize+1), "over 512 KiB"},
	} {
		if _, problems := load(c[0]); len(problems) != 1 || !strings.Contains(problems.Error(), c[1]) {
			t.Errorf("%.60q: got %v, want only %q", c[0], problems, c[1])
		}
	}
}

func TestCheckRunsBesideBadSiblings(t *testing.T) {
	if _, problems := load("nmae: x\nwheels:\n  a: {id: x, radius: 0, colour: red}"); len(problems) != 4 {
		t.Errorf("want four problems, got:\n%v", problems)
	}
}

func TestVariablesAreTextAndNeverStructure(t *testing.T) {
	c, problems := load("name: ${TRICK}\nwheels: {a: {id: ${ID}, radius: ${R:-0.5}}}\ninputs: [$${ID}]")
	if problems != nil || c.Name != "a\nhidden: {x: 1}" || c.Wheels["a"] != (wheel{7, 0.5, false, "velocity"}) || c.Inputs[0] != "${ID}" {
		t.Errorf("got %+v, %v", c, problems)
	}
}

func TestLayersKeepTheirOwnFilesAndLoseTheirSecrets(t *testing.T) {
	base, _ := Parse("fleet/base.yaml", []byte(sample+"state_dir: state\npassword: hunter2\nsim: {seed: x}"))
	over, _ := Parse("robot.yaml", []byte("wheels: {left: null, right: {radius: 2}}"))
	n := Merge(base, over)
	var c config
	if problems := append(n.Set("name", "#1"), Decode(n, &c)...); problems != nil {
		t.Fatal(problems)
	}
	if c.StateDir != "fleet/state" || c.Name != "#1" || len(c.Wheels) != 1 || c.Wheels["right"] != (wheel{17, 2, true, "velocity"}) {
		t.Errorf("got %+v", c)
	}
	if got := Decode(c.Sim, &struct{ Seed int }{}).Error(); !strings.HasPrefix(got, "fleet/base.yaml:12: sim.seed:") {
		t.Errorf("a raw node lost its place: %s", got)
	}
	if text := string(Marshal(n.WithoutSecrets())); strings.Contains(text, "hunter2") || !strings.Contains(text, "radius: 2") {
		t.Errorf("marshalled:\n%s", text)
	}
	if n.Set("name.first", "x") == nil {
		t.Error("a key was set under a single value")
	}
}

func FuzzMarshalParsesBack(f *testing.F) {
	for _, seed := range []string{sample, "- [a, {b: [], c: {}}]\n- - ~\n- |\n  x: y\n", `{"a b": "\t\u00e9\"${X}", "": 'null', c: }`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = load(text)
		n, problems := Parse("f", []byte(text))
		if problems != nil {
			return
		}
		once := Marshal(n)
		back, problems := Parse("f", once)
		if problems != nil || !reflect.DeepEqual(n.Any(), back.Any()) {
			t.Fatalf("%q became %q: %v", text, once, problems)
		}
	})
}
