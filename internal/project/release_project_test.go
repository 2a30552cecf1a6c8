//go:build integration

package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A project builds against the source that cognet's package installs, and an upgrade
// replaces that source. The project has checksums only for the modules of its own day, so
// this also fails if a package that users build on imports a new module, or a newer version.
func TestAReleasedProjectBuildsAndPassesUnchanged(t *testing.T) {
	source, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, release := range releases(t) {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(release, "project"))); err != nil {
			t.Fatal(err)
		}
		goCommand := func(args ...string) string {
			command := exec.CommandContext(t.Context(), "go", args...)
			command.Dir = dir
			said, err := command.CombinedOutput()
			if err != nil {
				t.Fatalf("%s: go %s: %v\n%s", release, strings.Join(args, " "), err, said)
			}
			return string(said)
		}
		goCommand("mod", "edit", "-replace", strings.TrimSuffix(module, "/")+"="+source)
		if said := goCommand("run", "-mod=readonly", ".", "hil", "run", "scenarios"); !strings.Contains(said, "scenarios: 2 passed") {
			t.Errorf("%s:\n%s", release, said)
		}
	}
}
