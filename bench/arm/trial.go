package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/bench/process"
	"github.com/cognet-robot/cognet/bench/report"
)

// settle lets the follower catch up with the leader before the first step.
const settle = 2 * time.Second

// figures is what the trials of one program found.
type figures struct {
	millis                  []float64 // of every step
	memory, percent, starts []float64 // of every trial: MiB, of a core, and seconds
}

// trial is one run of a program, from cold, on arms of its own.
type trial struct {
	dir       string
	arms      *arms
	processes []*process.Process
}

func (f *figures) addTrial(p program) (err error) {
	t := new(trial)
	if t.dir, err = os.MkdirTemp("", "cognet-arm"); err != nil {
		return err
	}
	defer os.RemoveAll(t.dir)
	t.arms, err = serveArms(t.dir)
	defer t.arms.close()
	if err == nil {
		err = t.measure(p, f)
	}
	for _, running := range slices.Backward(t.processes) {
		err = errors.Join(err, running.Stop())
	}
	return err
}

func (t *trial) start(env []string, words ...string) error {
	command := exec.Command(words[0], words[1:]...)
	command.Env = append(os.Environ(), env...)
	running, err := process.Start(command)
	if err == nil {
		t.processes = append(t.processes, running)
	}
	return err
}

func (t *trial) measure(p program, f *figures) error {
	launched := time.Now()
	if err := p.start(t); err != nil {
		return err
	}
	following := await(func() bool {
		if p.nudge != nil {
			p.nudge(t)
		}
		return len(t.arms.following) > 0
	})
	if !following {
		return errors.New("the follower was never commanded")
	}
	f.starts = append(f.starts, (<-t.arms.following).Sub(launched).Seconds())
	time.Sleep(settle)

	began := time.Now()
	cpuBefore, _, err := t.cost()
	if err != nil {
		return err
	}
	millis, pollRate := t.arms.timeSteps(stepsPerTrial, time.Second/rate)
	cpu, memory, err := t.cost()
	f.percent = append(f.percent, 100*(cpu-cpuBefore).Seconds()/time.Since(began).Seconds())
	f.millis, f.memory = append(f.millis, millis...), append(f.memory, memory)
	switch {
	case err != nil:
		return err
	case math.IsInf(report.Percentile(millis, 50), 1):
		return errors.New("most steps never reached the follower")
	case math.Abs(pollRate/rate-1) > 0.05:
		return fmt.Errorf("the leader was read %.0f times a second, and not %d: use a quiet machine", pollRate, rate)
	}
	return nil
}

// cost adds up the processes' CPU time so far, and their memory in MiB. That is
// the proportional set size, so that a library which they share counts once.
func (t *trial) cost() (cpu time.Duration, memory float64, err error) {
	for _, running := range t.processes {
		usage, err := running.Usage()
		if err != nil {
			return 0, 0, err
		}
		rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", running.ID()))
		if err != nil {
			return 0, 0, err
		}
		_, pss, _ := strings.Cut(string(rollup), "\nPss:")
		var kib float64
		if _, err := fmt.Sscan(pss, &kib); err != nil {
			return 0, 0, fmt.Errorf("reading a process's Pss: %w", err)
		}
		cpu, memory = cpu+usage.CPU, memory+kib/1024
	}
	return cpu, memory, nil
}

// await reports whether something came true in time.
func await(done func() bool) bool {
	for giveUp := time.Now().Add(20 * time.Second); time.Now().Before(giveUp); time.Sleep(2 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}
