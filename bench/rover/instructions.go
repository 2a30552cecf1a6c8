package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/bench/process"
	"github.com/cognet-robot/cognet/bench/report"
)

// The two runs whose difference is counted, in seconds.
const shortRun, longRun = 3, 23

func (b *bench) instructionRows() (rows []report.Row, err error) {
	perTick := make([]float64, len(b.subjects))
	for i, s := range b.subjects {
		if perTick[i], err = b.instructionsPerTick(s.command); err != nil {
			return nil, fmt.Errorf("%s under valgrind: %w", s.command[0], err)
		}
	}
	for i, s := range b.subjects[1:] {
		rows = append(rows, report.Row{
			Work: s.work + ": instructions outside the kernel", Ours: fmt.Sprintf("%.0f a tick", perTick[i+1]),
			Baseline: fmt.Sprintf("a plain Go loop: %.0f", perTick[0]), Result: fmt.Sprintf("%.1f×", perTick[i+1]/perTick[0]), Target: "none", Met: true,
		})
	}
	return rows, nil
}

// instructionsPerTick takes a short run from a long one, so that starting and stopping cancel.
func (b *bench) instructionsPerTick(command []string) (float64, error) {
	short, err := b.instructions(command, shortRun)
	if err != nil {
		return 0, err
	}
	long, err := b.instructions(command, longRun)
	const ticksPerSecond = 100
	return (long - short) / (longRun - shortRun) / ticksPerSecond, err
}

func (b *bench) instructions(command []string, seconds int) (count float64, err error) {
	counts := filepath.Join(b.dir, "counts")
	valgrind := []string{"valgrind", "--tool=cachegrind", "--cache-sim=no", "--fair-sched=yes", "--cachegrind-out-file=" + counts}
	err = b.run(slices.Concat(valgrind, command), func(p *process.Process, c *controller) error {
		if seconds == shortRun { // valgrind is still translating, and slow
			return c.await(seconds)
		}
		if err := c.await(shortRun); err != nil {
			return err
		}
		_, err := steadily(p, c, seconds-shortRun)
		return err
	})
	if err != nil {
		return 0, err
	}
	text, err := os.ReadFile(counts)
	if err != nil {
		return 0, err
	}
	_, summary, _ := strings.Cut(string(text), "\nsummary:")
	if _, err := fmt.Sscan(summary, &count); err != nil {
		return 0, fmt.Errorf("its output has no summary: %w", err)
	}
	return count, nil
}
