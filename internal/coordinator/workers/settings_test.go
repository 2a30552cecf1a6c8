package workers

import (
	"testing"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
)

const (
	pythonSettings = `
@dataclass(frozen=True)
class Settings:
    """What can be tuned."""
    max_speed: float = 1  # @min 0
    count: int = -1_000
    on: bool = True
    """Whether to move."""
    def helper(self) -> None:
        x: int = 1
    corner: tuple[float, float] = (.5, 2e-3)
    names: list[str] = ["a", 'b"']

@system(on=["10hz"], settings=Settings)
def run(tick, settings): pass`
	typescriptSettings = `
const settings = { maxSpeed: 1, count: -1000 as int32, on: true, rows: [[0.5], []], names: [] as string[] };
export default system({ settings, run(tick, { on }) {} });`
	rustSettings = `
cognet::system! { settings: Tuned, run: |tick: &mut Tick, settings: &Tuned| if 1 < 2 {} }
cognet::settings! {
    /// What can be tuned.
    pub struct Tuned {
        /// @min 0
        pub max_speed: f32 = 0.1_f32,
        count: i64 = -1_000i64, // @max 0
        mask: u16 = 0x0f32,
        padded: u8 = 010,
        r#type: Side = Side::FarRight,
        corner: [f64; 2] = [1., 2e-3],
        rows: Vec<Vec<Side>> = vec![vec![Side::Left], Vec::new()],
        names: Vec<String> = vec!["a\n".into(), String::from(r#"b"\d"#), String::new(), "c".to_string()],
    }
    enum Side { Left, FarRight }
}`
)

// sentSettings returns a file's settings as a run has them.
func sentSettings(file, text string) (string, source.Problems) {
	arguments, problems := source.ParseSystem(file, text)
	r := &request{json: []byte("{")}
	for _, a := range arguments {
		if a.Key == settingsKey {
			r.settings(settingsOf(file, a.Tunables, &problems))
		}
	}
	return string(r.json[1:]), problems
}

func TestARunHasEverySettingUnderItsNameInTheFile(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.system.py", pythonSettings, `"settings":{"max_speed":1e+00,"count":-1000,"on":true,"corner":[5e-01,2e-03],"names":["a","b\""]}`},
		{"a.system.ts", typescriptSettings, `"settings":{"maxSpeed":1e+00,"count":-1000,"on":true,"rows":[[5e-01],[]],"names":[]}`},
		{"a.system.rs", rustSettings, `"settings":{"max_speed":1e-01,"count":-1000,"mask":3890,"padded":10,"type":"far_right",` +
			`"corner":[1e+00,2e-03],"rows":[["left"],[]],"names":["a\n","b\"\\d","","c"]}`},
	} {
		if got, problems := sentSettings(c.file, c.text); got != c.want || len(problems) > 0 {
			t.Errorf("%s: got %s, %v", c.file, got, problems)
		}
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(pythonSettings)
	f.Add(typescriptSettings)
	f.Add(rustSettings)
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{"a.system.py", "a.system.ts", "a.system.rs"} {
			_, problems := sentSettings(file, text)
			for _, p := range problems {
				if p.File != file || p.Message == "" {
					t.Errorf("%+v", p)
				}
			}
		}
	})
}
