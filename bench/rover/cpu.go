package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/bench/process"
	"github.com/cognet-robot/cognet/bench/report"
)

// A program is given so many seconds to settle, and is then measured for a turn.
const settled, turn = 1, 5

// cost is a program's samples, one for each turn.
type cost struct{ cores, switches, calls []float64 }

func (c cost) String() string {
	return fmt.Sprintf("%.2f%% of a core; %.0f context switches and %.0f system calls a second", 100*median(c.cores), median(c.switches), median(c.calls))
}

func median(samples []float64) float64 { return report.Percentile(samples, 50) }

func (b *bench) cpuRows() (rows []report.Row, err error) {
	costs := make([]cost, len(b.subjects))
	for range *rounds {
		for i, s := range b.subjects {
			if err := b.run(s.command, costs[i].sample); err != nil {
				return nil, fmt.Errorf("%s: %w", s.command[0], err)
			}
		}
	}
	baseline := costs[0]
	for i, s := range b.subjects[1:] {
		ours := costs[i+1]
		ratio := median(ours.cores) / median(baseline.cores)
		rows = append(rows, report.Row{
			Work: s.work, Ours: ours.String(), Baseline: "a plain Go loop: " + baseline.String(),
			Result: fmt.Sprintf("%.2f× the CPU", ratio), Target: fmt.Sprintf("at most %g×", s.most), Met: ratio <= s.most,
		})
	}
	return rows, nil
}

// sample counts the system calls afterwards, because counting them slows them.
func (c *cost) sample(p *process.Process, roboclaw *controller) error {
	usage, err := steadily(p, roboclaw, turn)
	if err != nil {
		return err
	}
	calls, err := callsInASecond(p)
	c.cores = append(c.cores, usage.Cores())
	c.switches = append(c.switches, usage.PerSecond(usage.Switches))
	c.calls = append(c.calls, calls)
	return err
}

func callsInASecond(p *process.Process) (float64, error) {
	out, err := exec.Command("perf", "stat", "-x,", "-e", "raw_syscalls:sys_enter", "-p", strconv.Itoa(p.ID()), "--timeout", "1000").CombinedOutput()
	count, _, _ := strings.Cut(string(out), ",")
	calls, parseErr := strconv.ParseFloat(count, 64)
	if err = cmp.Or(err, parseErr); err != nil {
		return 0, fmt.Errorf("perf, which needs root, counted no system calls (%w): %s", err, out)
	}
	return calls, nil
}
