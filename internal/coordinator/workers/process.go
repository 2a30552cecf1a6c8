package workers

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/time/rate"
)

const (
	stopGrace = time.Second // from SIGTERM to SIGKILL

	maxLine        = 4096
	linesPerSecond = 100
	lineBurst      = 1000
)

// guardScript leads a worker's process group, and kills all of it when its
// input closes. Only we hold the other end, so that happens however we die. The
// kernel's parent-death signal would miss the worker's own children.
const guardScript = `trap '' HUP INT TERM; echo; read -r _; kill -KILL 0`

// runProcess runs cmd until it exits, ctx ends or hung fires. When it returns,
// everything in the command's process group has been killed.
func runProcess(ctx context.Context, cmd *exec.Cmd, hung <-chan struct{}, log *slog.Logger) error {
	group, endGroup, err := startGuard()
	if err != nil {
		return fmt.Errorf("starting its guard: %w", err)
	}
	output, written, err := os.Pipe()
	if err != nil {
		endGroup()
		return err
	}
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		showLines(output, log)
	}()
	defer func() {
		endGroup()
		_ = output.SetReadDeadline(time.Now().Add(stopGrace)) // a daemon that it left may hold the pipe
		<-shown
		output.Close()
	}()

	cmd.Stdout, cmd.Stderr = written, written
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	err = inheritNothing(cmd).Start()
	written.Close()
	if err != nil {
		return err
	}
	log.Info("worker started", "pid", cmd.Process.Pid)
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		return err
	case <-hung:
		err = errHung
	case <-ctx.Done():
		_ = syscall.Kill(-group, syscall.SIGTERM)
		select {
		case <-exited: //nolint:errcheck // It was told to end, so how it did is no news.
			return nil
		case <-time.After(stopGrace):
		}
	}
	_ = cmd.Process.Kill()
	<-exited //nolint:errcheck // It was killed.
	return err
}

// startGuard returns a new process group, and a function that kills it.
func startGuard() (group int, end func(), err error) {
	guard := inheritNothing(exec.Command("/bin/sh", "-c", guardScript))
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil { // Wait closes it
		return 0, nil, err
	}
	ready, err := guard.StdoutPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return 0, nil, err
	}
	end = func() {
		// Until the guard has been waited for, its number cannot be reused.
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		_ = guard.Wait()
	}
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		end()
		return 0, nil, err
	}
	return guard.Process.Pid, end, nil
}

// inheritNothing has the child close every file but its first three. Serial and
// camera libraries open theirs without close-on-exec, and a child that kept a
// motor's port would keep it locked after the robot had gone.
func inheritNothing(cmd *exec.Cmd) *exec.Cmd {
	highest := 256
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		n, _ := strconv.Atoi(entry.Name())
		highest = max(highest, n)
	}
	// A nil entry is closed. The margin is for files that are opened meanwhile.
	cmd.ExtraFiles = make([]*os.File, highest+64)
	return cmd
}

// showLines logs a worker's output. It keeps reading during a flood, so that
// the worker is not held up, and says how much it left out.
func showLines(output io.Reader, log *slog.Logger) {
	lines := bufio.NewReaderSize(output, maxLine)
	limit, dropped := rate.NewLimiter(linesPerSecond, lineBurst), 0
	for {
		line, _, err := lines.ReadLine()
		if err == nil && !limit.Allow() {
			dropped++
			continue
		}
		if dropped > 0 {
			log.Warn("the worker prints too fast", "lines_left_out", dropped)
			dropped = 0
		}
		if err != nil {
			return
		}
		log.Info(string(line))
	}
}
