package source

import "testing"

func TestAStringDefaultIsWhatItsLanguageMakesOfItOrIsRefused(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct{ file, written, want string }{
		{"a.py", `"a\n\\d\u00e9\"'"`, "a\n\\d\u00e9\"'"},
		{"a.py", `r"\d+\n"`, `\d+\n`},
		{"a.py", `R"""\d"""`, `\d`},
		{"a.py", `r""`, ""},
		{"a.py", `"\d+"`, refused},
		{"a.py", `f"{HOME}/a"`, refused},
		{"a.ts", "`a{b}`", "a{b}"},
		{"a.ts", "`${home}/a`", refused},
		{"a.ts", `"\u{e9}"`, refused},
	} {
		text := "export default system({ settings: { a: " + c.written + " }, run() {} });"
		if c.file == "a.py" {
			text = "class S:\n  a: str = " + c.written + "\n@system(settings=S)\ndef run(tick, s): pass\n"
		}
		var got any = refused
		if settings, problems := ParseSystem(c.file, text); len(problems) == 0 {
			got = settings[0].Tunables[0].Default
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.written, got, c.want)
		}
	}
}
