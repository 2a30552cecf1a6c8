package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
)

const (
	period  = time.Millisecond
	wakeUps = 1000 // in a round
	rounds  = 15
)

// lateness takes turns between a robot that ticks at 1 kHz and cyclictest, both
// as ordinary threads, and pools each one's wake-ups.
func lateness() (rows []report.Row, err error) {
	slack, err := unix.PrctlRetInt(unix.PR_GET_TIMERSLACK, 0, 0, 0, 0)
	if err != nil {
		return nil, err
	}
	var ours, theirs []float64
	for range rounds {
		if ours, err = tickLateness(ours); err != nil {
			return nil, err
		}
		if theirs, err = cyclictest(theirs, slack); err != nil {
			return nil, err
		}
	}
	for _, p := range []struct {
		name    string
		percent float64
	}{{"median", 50}, {"99th percentile", 99}} {
		a, b := report.Percentile(ours, p.percent), report.Percentile(theirs, p.percent)
		rows = append(rows, report.Row{
			Work: "Wake-up lateness at 1 kHz, " + p.name, Ours: fmt.Sprintf("%.0f µs", a), Baseline: fmt.Sprintf("cyclictest: %.0f µs", b),
			Result: fmt.Sprintf("%.2f×", a/b), Target: "at most 1.5×", Met: a/b <= 1.5,
		})
	}
	return rows, nil
}

// tickLateness adds, in µs, how long after its deadline each tick's Now was.
func tickLateness(samples []float64) ([]float64, error) {
	config, err := robot.Parse("bench.yaml", []byte("tick: 1ms\nmqtt: {broker: off}\napi: {listen: off}"), robot.Extensions{})
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "cognet-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	times, done := make([]time.Duration, 0, wakeUps+1), make(chan struct{})
	r, err := robot.New(config, robot.Options{StateDir: dir, AfterTick: func(w *engine.World) {
		if len(times) < cap(times) {
			times = append(times, w.Now().Time)
			if len(times) == cap(times) {
				close(done)
			}
		}
	}})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		return nil, err
	}
	<-done
	for i, now := range times[1:] {
		deadline := (times[i] + period/2).Truncate(period) + period // the earliest that the loop can have aimed for
		samples = append(samples, float64(now-deadline)/1e3)
	}
	return samples, r.Stop()
}

// cyclictest adds that program's lateness. It is given the timer slack that it would have
// from a shell, and not that of a thread on which the robot's loop has slept.
func cyclictest(samples []float64, slack int) ([]float64, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(slack), 0, 0, 0); err != nil {
		return nil, err
	}
	// Without --laptop it would change the machine's power management, which cognet leaves alone.
	out, err := exec.Command("cyclictest", "--policy=other", "--laptop", "--interval=1000", fmt.Sprint("--loops=", wakeUps), "--nsecs", "--verbose").Output()
	if err != nil {
		return nil, fmt.Errorf("cyclictest, which needs root: %w", err)
	}
	before := len(samples)
	for line := range strings.Lines(string(out)) {
		var thread, cycle, late int
		if _, err := fmt.Sscanf(strings.ReplaceAll(line, ":", " "), "%d %d %d", &thread, &cycle, &late); err == nil {
			samples = append(samples, float64(late)/1e3)
		}
	}
	if len(samples) < before+wakeUps/2 {
		return nil, fmt.Errorf("cyclictest printed no samples:\n%s", out)
	}
	return samples, nil
}
