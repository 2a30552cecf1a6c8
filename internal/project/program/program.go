// Package program gives tests the repository's programs. It gets them from
// scripts/test-program, so that all tests and checks share one build of each.
package program

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Build returns the path of the program in a folder of the repository, such as
// "cmd/cognet". Other tests use the same file, so it must not be changed.
func Build(t testing.TB, folder string) string {
	t.Helper()
	return BuildFor(t, folder, runtime.GOARCH)
}

// BuildFor is Build for a CPU, named as in GOARCH.
func BuildFor(t testing.TB, folder, arch string) string {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	script := filepath.Join(filepath.Dir(thisFile), "../../../scripts/test-program")
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), script, folder)
	command.Env, command.Stderr = append(os.Environ(), "GOARCH="+arch), &complaints
	path, err := command.Output()
	if err != nil {
		t.Fatalf("%s cannot be built for %s: %v\n%s", folder, arch, err, &complaints)
	}
	return strings.TrimSpace(string(path))
}
