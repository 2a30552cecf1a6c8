//go:build linux

package workers

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

// family is a worker with a child, neither of which heeds a polite signal.
const family = `trap '' TERM HUP; sleep 1000 & echo "family $$ $!"; wait`

var familyLine = regexp.MustCompile(`family (\d+) (\d+)`)

func (r *rig) untilDead(pids []string) {
	r.Helper()
	for _, pid := range pids {
		r.until("process "+pid+" has ended", func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestWorkerAndItsChildrenDieWithAKilledRobot(t *testing.T) {
	if os.Getenv("COGNET_TEST_AS_ROBOT") != "" {
		t.Fatal(runProcess(t.Context(), exec.Command("/bin/sh", "-c", family), nil, slog.New(slog.NewTextHandler(os.Stdout, nil))))
	}
	r := &rig{T: t}
	robot := exec.Command(os.Args[0], "-test.run", t.Name())
	robot.Env = append(os.Environ(), "COGNET_TEST_AS_ROBOT=1")
	output, err := robot.StdoutPipe()
	r.must(err)
	r.must(robot.Start())
	var pids []string
	for lines := bufio.NewScanner(output); pids == nil && lines.Scan(); {
		pids = familyLine.FindStringSubmatch(lines.Text())
	}
	r.must(robot.Process.Kill())
	if _ = robot.Wait(); pids == nil {
		t.Fatal("the worker never started")
	}
	r.untilDead(pids[1:])
}

func TestStoppingEndsAWorkerThatIgnoresSignals(t *testing.T) {
	t.Parallel()
	r := &rig{T: t}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		ended <- runProcess(ctx, exec.Command("/bin/sh", "-c", family), nil, slog.New(slog.NewTextHandler(&r.log, nil)))
	}()
	r.until("it has started", func() bool { return familyLine.MatchString(r.log.String()) })
	cancel()
	r.must(<-ended)
	r.untilDead(familyLine.FindStringSubmatch(r.log.String())[1:])
}

func TestWorkerThatNeverAttachesIsRestartedWithBackoff(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := newRig(t, steering(), 0)
	r.hub.startLimit = time.Millisecond
	stuck := filepath.Join(dir, "python")
	catalog, err := codegen.Load("")
	r.must(errors.Join(err, os.WriteFile(stuck, []byte("#!/bin/sh\nexec sleep 1000\n"), 0o755)))
	r.must(r.hub.Launch(&Launcher{Catalog: catalog, Scratch: filepath.Join(dir, "sdk"), Python: stuck, Log: r.hub.options.Log}, []string{"test/steer.system.py"}))
	r.until("it has been killed twice", func() bool {
		return regexp.MustCompile(`(?s)restart_in=200ms.*cause="the worker hung" restart_in=`).MatchString(r.log.String())
	})
	if !strings.Contains(r.log.String(), "restart_in=400ms") {
		t.Error("the second restart came as quickly as the first")
	}
}

func TestWorkerInheritsNoSerialPort(t *testing.T) {
	r := &rig{T: t}
	controller, device, err := pty.Open()
	r.must(err)
	defer controller.Close()
	defer device.Close()
	port, err := syscall.Open(device.Name(), syscall.O_RDWR|syscall.O_NOCTTY, 0) // as serial libraries do
	r.must(err)
	defer syscall.Close(port)

	// The guard leads the group, so the fifth field of stat is its id.
	list := exec.Command("/bin/sh", "-c", `read -r _ _ _ _ guard _ </proc/$$/stat; ls -l /proc/$$/fd /proc/$guard/fd`)
	r.must(runProcess(t.Context(), list, nil, slog.New(slog.NewTextHandler(&r.log, nil))))
	if open := r.log.String(); strings.Contains(open, device.Name()) || strings.Count(open, "1 -> pipe:") != 2 {
		t.Errorf("the worker and its guard have these open:\n%s", open)
	}
}

func TestAFloodOfOutputIsCutAndCounted(t *testing.T) {
	var log mqtttest.Output
	flood := strings.Repeat("x", 3*maxLine) + strings.Repeat("\nline", 100_000)
	showLines(strings.NewReader(flood), slog.New(slog.NewTextHandler(&log, nil)))
	shown, left := strings.Count(log.String(), "msg=line"), 0
	for _, m := range regexp.MustCompile(`lines_left_out=(\d+)`).FindAllStringSubmatch(log.String(), -1) {
		var n int
		_, _ = fmt.Sscan(m[1], &n)
		left += n
	}
	if shown < lineBurst/2 || shown > 10*lineBurst || shown+left != 100_000 || strings.Contains(log.String(), strings.Repeat("x", maxLine+1)) {
		t.Errorf("%d lines were shown and %d left out", shown, left)
	}
}
