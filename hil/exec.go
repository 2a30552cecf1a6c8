package hil

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/cognet-robot/cognet/hil/internal/scenario"
)

// exec runs a program in the scenario's folder. In real time the robot, the
// repeated inputs and the watches go on meanwhile; in lockstep no time passes.
func (r *run) exec(step scenario.Step) error {
	ctx, cancel := context.WithTimeout(r.ctx, step.Within)
	defer cancel()
	var output outputTail
	command := exec.CommandContext(ctx, step.Command[0], step.Command[1:]...)
	command.Dir, command.Stdout, command.Stderr = filepath.Dir(r.scenario.File), &output, &output
	command.Env = append(os.Environ(), "COGNET_HIL_MODE="+r.result.Mode)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	var err error
	running, ended := context.WithCancel(context.Background())
	go func() {
		defer ended()
		err = command.Run()
	}()
	if r.result.Mode != lockstep {
		if err := r.pass(step.Within, func() bool { return running.Err() != nil }); err != nil {
			cancel()
			<-running.Done()
			return err
		}
	}
	<-running.Done()
	// ErrWaitDelay is a program that succeeded, and left another running.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) || r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	if ctx.Err() != nil {
		err = fmt.Errorf("it was still running after %v", step.Within)
	}
	return r.fail(step.Line, strings.Join(step.Command, " ")+" to succeed", strings.TrimSpace(fmt.Sprintf("%v\n%s", err, output)))
}

// outputTail keeps the end of a program's output.
type outputTail []byte

func (t *outputTail) Write(p []byte) (int, error) {
	const kept = 2000
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-kept, 0):]
	return len(p), nil
}
