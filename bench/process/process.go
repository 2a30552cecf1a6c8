// Package process runs a program for a benchmark, and reads from the kernel what it costs.
package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// stopLimit is how long a program may take to end once it is interrupted.
const stopLimit = 20 * time.Second

// Build makes a static program in dir from a folder such as "../cmd/cognet", and returns its path.
func Build(dir, folder string) (string, error) {
	program := filepath.Join(dir, filepath.Base(folder))
	build := exec.Command("go", "build", "-o", program, folder)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w: %s", folder, err, out)
	}
	return program, nil
}

// Process is a program that has been started.
type Process struct {
	command *exec.Cmd
	started time.Time
	output  strings.Builder
	exited  chan struct{}
	err     error // of the program's end; set before exited is closed
}

// Start starts a command. It takes the outputs that the command has no use for, to explain a failure.
func Start(command *exec.Cmd) (*Process, error) {
	p := &Process{command: command, started: time.Now(), exited: make(chan struct{})}
	if command.Stdout == nil {
		command.Stdout = &p.output
	}
	if command.Stderr == nil {
		command.Stderr = &p.output
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.exited)
		if err := command.Wait(); err != nil {
			p.err = fmt.Errorf("%s: %w\n%s", command, err, &p.output)
		}
	}()
	return p, nil
}

// ID is the kernel's number for the process.
func (p *Process) ID() int { return p.command.Process.Pid }

// Wait waits for the program to end by itself.
func (p *Process) Wait() error {
	<-p.exited
	return p.err
}

// Stop asks the program to end, and kills it if it does not. Ending by that signal is no failure.
// It sends no interrupt, since a program that a shell starts in the background ignores those.
func (p *Process) Stop() error {
	_ = p.command.Process.Signal(syscall.SIGTERM) // it may have ended
	kill := time.AfterFunc(stopLimit, func() { _ = p.command.Process.Kill() })
	defer kill.Stop()
	err := p.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGTERM {
		return nil
	}
	return err
}
