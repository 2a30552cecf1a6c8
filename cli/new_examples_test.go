//go:build integration

package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func cognetSucceeds(t *testing.T, args ...string) {
	t.Helper()
	var output bytes.Buffer
	if status := (&app{stdout: &output, stderr: &output}).execute(t.Context(), args); status != 0 {
		t.Fatalf("%v: exit %d: %s", args, status, &output)
	}
}

func TestANewProjectsPythonExampleRuns(t *testing.T) {
	for _, kind := range []string{"rover", "arm"} {
		dir := t.TempDir()
		cognetSucceeds(t, "new", dir, "--kind", kind)
		cognetSucceeds(t, "hil", "run", "--strict", filepath.Join(dir, "python/scenario.yaml"))
	}
}

func TestANewProjectsReplayTestNoticesAChangedSystem(t *testing.T) {
	dir := t.TempDir()
	cognetSucceeds(t, "new", dir)
	goTest := func() (string, error) {
		command := exec.CommandContext(t.Context(), "go", "test", "-vet=off", ".")
		command.Dir = dir
		output, err := command.CombinedOutput()
		return string(output), err
	}
	if output, err := goTest(); err != nil {
		t.Fatal(err, output)
	}
	file := filepath.Join(dir, "trip/measure.system.go")
	text, _ := os.ReadFile(file)
	if err := os.WriteFile(file, bytes.Replace(text, []byte("last.Distance +"), []byte("last.Distance -"), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := goTest(); err == nil || !strings.Contains(output, "trip/measure") {
		t.Errorf("got %v: %s", err, output)
	}
}
