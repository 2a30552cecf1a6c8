package workers

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
)

func TestUpdateChangesOnlyTheKeysGiven(t *testing.T) {
	var d Definition
	if err := d.Update([]byte(`{"name":"a/b","has_all":["x","y"],"priority":3}`)); err != nil {
		t.Fatal(err)
	}
	before := d
	if err := d.Update([]byte(`{"has_all":["z"]}`)); err != nil {
		t.Fatal(err)
	}
	if d.Name != "a/b" || d.Priority != 3 || d.TimeoutMS != 1000 || len(d.HasAll) != 1 || before.HasAll[0] != "x" {
		t.Errorf("%+v became %+v", before, d)
	}
	for object, want := range map[string]string{
		`null`:                       "is a JSON object",
		`{"priority":9,"hasall":[]}`: `did you mean "has_all"`,
		`{"priority":9,"on":"x"}`:    "on: expected a list, found this string",
		`{"timeout_ms":1.5}`:         "timeout_ms: expected a whole number",
	} {
		if err := d.Update([]byte(object)); err == nil || !strings.Contains(err.Error(), want) || d.Priority != 3 {
			t.Errorf("%s: got %v and %+v, want %q", object, err, d, want)
		}
	}
}

func TestSystemReportsEveryProblemOfADefinition(t *testing.T) {
	var d Definition
	if err := d.Update([]byte(`{"timeout_ms":-1,"components":{"a/b":{"type":"number"}}}`)); err != nil {
		t.Fatal(err)
	}
	_, err := NewHub(Options{}).System(d)
	for _, want := range []string{"needs a name", "timeout_ms of -1", "a component is an object"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func readSystem(t *testing.T, name, text string) (Definition, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "my_vision", name)
	catalog, err := codegen.Load("")
	if err := errors.Join(err, os.Mkdir(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	return ReadFile(file, catalog)
}

func TestReadFileFindsDeclarationsAmongOtherCode(t *testing.T) {
	want := Definition{
		Name: "my-vision/find-ball", HasAll: []string{"vision/frame", "body/imu"}, Writes: []string{"drive/auto"},
		On: []string{"10hz", "vision/frame"}, Priority: -2, TimeoutMS: 1500,
	}.withDefaults()
	for name, text := range map[string]string{
		"find_ball.system.py": `
import cognet, components.body
from components import vision as v
from components.drive import (Auto as Go,)
raise SystemExit(f"never run: {1 @ 2} ( @system()")  # @system(

@cognet.system(
    has_all=[v.Frame, components.body.IMU],  # a comment )
    writes=(Go,), on=["10hz", v.Frame], priority=-2, timeout_ms=1_500)
def run(tick): pass
`,
		"find-ball.system.ts": "import { system as define, type Tick } from 'cognet'\nimport * as all from 'components';\n" +
			"import { Auto as Go } from \"components/drive\"\nconst odd = /[/'(]/.test(`${`{`}(`) ? 4 / 2 : (1) / 3\n" + `
export default define({
  hasAll: [all.vision.Frame, all.body.IMU],
  async run(tick: Tick): Promise<void> { if (1 < 2) { throw new Map<string, number>(); } },
  writes: [Go], on: ["10hz", all.vision.Frame], priority: -2, "timeoutMs": 1500,
});
`,
	} {
		if got, err := readSystem(t, name, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestReadFileSaysWhatItCannotRead(t *testing.T) {
	for _, c := range [][3]string{
		{"a.py", "", "ends with .system.py"},
		{"a.system.py", "def run(tick): pass", "exactly one system"},
		{"a.system.py", "\n@system(has_all=INPUTS)\ndef run(t): pass", "a.system.py:2: `has_all=INPUTS` must be written out"},
		{"a.system.py", "@system(\nwrites=[drive.Autto])\ndef run(t): pass", `:2: drive.Autto is not a component: import a stock one, or one declared under types/, from components; did you mean "drive.Auto"`},
		{"a.system.ts", "export default system({ ...base, run() {} })", "must be written out"},
		{"a.system.ts", "export default system({\n\nwrite: [], run() {} })", `:3: a definition has no key "write"; did you mean "writes"`},
	} {
		if _, err := readSystem(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %q", c[1], err, c[2])
		}
	}
}
