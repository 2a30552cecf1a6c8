package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckAndRunSayWhyARustSystemIsNotBuilt(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, dir)
	}
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	write("a/b.system.rs", "cognet::system! { run: |_| () }")
	config := write("robot.yaml", "mqtt: {broker: off}\napi: {listen: off}\nworkers: {start: a/b.system.rs}")
	want := func(status int, text string, args ...string) {
		t.Helper()
		if _, stderr := runCommandLine(t, status, args...); !strings.Contains(stderr, text) {
			t.Errorf("%v said %q, want %q", args, stderr, text)
		}
	}
	want(0, "apt install rustc", "check", config)
	want(1, "apt install rustc", "run", config, "--sim", "--for", "1ms")
	write("rustc", "#!/bin/sh\n[ \"$1\" = -vV ] || { printf 'error: \\033[2J' >&2; false; }")
	want(1, `error: \u001b[2J`, "check", config)
	want(1, "msg=building", "check", config)
}
