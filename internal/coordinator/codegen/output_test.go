package codegen

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWriteKeepsUpWithTheSourcesAndTouchesNothingElse(t *testing.T) {
	dir := project(t, map[string]string{
		"types/a/a.components.py":  "class One:\n    x: int\n",
		"generated/python/mine.py": "# mine\n",
	})
	types, out := filepath.Join(dir, "types"), filepath.Join(dir, "generated")
	_, files := generate(t, types)
	if _, err := files.Write(out); err != nil {
		t.Fatal(err)
	}
	if stale, err := files.Stale(out); len(stale) > 0 || err != nil {
		t.Fatalf("stale just after writing: %v, %v", stale, err)
	}

	if err := os.WriteFile(filepath.Join(types, "a/a.components.py"), []byte("class Two:\n    x: int\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, files = generate(t, types)
	want := []string{
		"go/a/components.go", "python/components/a.py", "rust/components.rs", "rust/components/lib.rs",
		"schema/a/one.json", "schema/a/two.json", "typescript/components/a.ts",
	}
	if touched, err := files.Write(out); err != nil || !slices.Equal(touched, want) {
		t.Errorf("touched %v, %v; want %v", touched, err, want)
	}
	if _, err := os.Stat(filepath.Join(out, "schema/a/one.json")); err == nil {
		t.Error("the schema of a type that is gone was kept")
	}
	if _, err := os.Stat(filepath.Join(out, "python/mine.py")); err != nil {
		t.Error(err)
	}
}

func TestWriteRefusesToReplaceAFileThatItDidNotWrite(t *testing.T) {
	dir := project(t, map[string]string{"rust/components.rs": "// mine\n"})
	_, files := generate(t, "")
	if _, err := files.Write(dir); err == nil || !strings.Contains(err.Error(), "rust/components.rs is in the way") {
		t.Errorf("got %v", err)
	}
	if kept, _ := os.ReadFile(filepath.Join(dir, "rust/components.rs")); string(kept) != "// mine\n" {
		t.Errorf("the file now holds %.40q", kept)
	}
}
