package workers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	maxDiagnostics = 64 << 10 // bytes that are kept of a compiler's messages
	buildNiceness  = 5        // below a running robot, yet not starved on a busy machine
)

// findRustTool also looks where rustup installs, which only a login shell has on its PATH.
func findRustTool(name string) (string, error) {
	home, _ := os.UserHomeDir() // without one, the path below is not found
	for _, path := range []string{name, filepath.Join("/", home, ".cargo/bin", name)} {
		if program, err := findProgram(path); err == nil {
			return program, nil
		}
	}
	return "", fmt.Errorf("%w: install %s 1.%d or later (apt install %[2]s, or rustup), or name programs that were built elsewhere with workers.prebuilt",
		ErrNoCompiler, name, oldestRust)
}

// run returns what rustc or cargo prints. Its messages go in the error if it fails, and
// otherwise to the log. Like a worker it dies with us, and it yields to any robot that is running.
func (b *build) run(ctx context.Context, tool string, arguments ...string) (string, error) {
	program, err := findRustTool(tool)
	if err != nil {
		return "", err
	}
	group, endGroup, err := startGuard()
	if err != nil {
		return "", fmt.Errorf("starting the compiler's guard: %w", err)
	}
	defer endGroup()
	var printed bytes.Buffer
	var said firstBytes
	cmd := inheritNothing(exec.CommandContext(ctx, program, arguments...))
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.dir, &printed, &said
	cmd.Env = append(childEnvironment(), "CARGO_TARGET_DIR="+b.cache.path(cargoFolder))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	cmd.Cancel = func() error { return syscall.Kill(-group, syscall.SIGKILL) }
	cmd.WaitDelay = stopGrace // a daemon that it left may hold the pipes
	if err := cmd.Start(); err != nil {
		return "", err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, group, buildNiceness) // it builds either way
	switch err := cmd.Wait(); {
	case ctx.Err() != nil:
		return "", fmt.Errorf("its build was interrupted: %w", ctx.Err())
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", fmt.Errorf("it %w (%s: %s):\n%s", errDoesNotBuild, tool, err.Error(), strings.TrimSpace(string(said)))
	}
	showLines(bytes.NewReader(said), b.log)
	return printed.String(), nil
}

// firstBytes keeps the start of what is written to it, where a compiler's first error is.
type firstBytes []byte

func (f *firstBytes) Write(data []byte) (int, error) {
	*f = append(*f, data[:min(len(data), maxDiagnostics-len(*f))]...)
	return len(data), nil
}
