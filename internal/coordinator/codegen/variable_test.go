package codegen

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestADeclarationThatNeedsTheFileToRunIsToldSo(t *testing.T) {
	catalog, err := Load("")
	if err != nil {
		t.Fatal(err)
	}
	const (
		python     = "from components import drive\nfrom settings import BEAT\nRATE = '10hz'\n@system(on=[ENTRY])\ndef run(tick): pass\n"
		typescript = "import { BEAT } from './settings';\nconst RATE = '10hz';\nexport default system({ on: [ENTRY], run() {} });\n"
		computed   = "declarations are read without running the file"
	)
	for _, c := range []struct{ file, text, entry, want string }{
		{"a.system.py", python, "RATE", computed},
		{"a.system.py", python, "BEAT", computed},
		{"a.system.py", python, "Rates.FAST", computed},
		{"a.system.py", python, `f"{N}hz"`, computed},
		{"a.system.py", python, "drive.Autoo", `did you mean`},
		{"a.system.ts", typescript, "RATE", computed},
		{"a.system.ts", typescript, "BEAT", computed},
		{"a.system.ts", typescript, "`${N}hz`", computed},
	} {
		file := filepath.Join(t.TempDir(), c.file)
		if err := os.WriteFile(file, []byte(strings.Replace(c.text, "ENTRY", c.entry, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := catalog.ReadSystem(file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s in %s: got %v", c.entry, c.file, err)
		}
	}
}
