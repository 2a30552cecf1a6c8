// Command arm measures a follower arm that copies a leader, beside ROS nodes that
// do the same: how soon a step gets across, and what the processes cost.
// Each argument, such as record.enabled=true, changes a key of cognet's config.
package main

import (
	"fmt"
	"os"

	"github.com/cognet-robot/cognet/bench/report"
)

const (
	rate          = 100 // reads of each arm, a second
	rounds        = 3
	stepsPerTrial = 300
)

func main() { report.Main(leaderAndFollower) }

func leaderAndFollower() ([]report.Row, error) {
	dir, err := os.MkdirTemp("", "cognet-arm")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	cognet, roscpp, rospy, err := buildPrograms(dir)
	if err != nil {
		return nil, err
	}
	var found [3]figures
	for range rounds {
		for i, p := range []program{cognet, roscpp, rospy} {
			if err := found[i].addTrial(p); err != nil {
				return nil, fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	latency := func(work string, percentile float64) report.Row {
		row, ours, cpp, _ := compare(work, "%.2f ms", found, func(f figures) float64 { return report.Percentile(f.millis, percentile) })
		row.Result, row.Target, row.Met = fmt.Sprintf("%+.2f ms", ours-cpp), "no slower than roscpp", ours <= cpp
		return row
	}
	cost := func(work, format string, of func(figures) []float64) report.Row {
		row, ours, cpp, py := compare(work, format, found, func(f figures) float64 { return report.Percentile(of(f), 50) })
		row.Result, row.Target, row.Met = fmt.Sprintf("%.2f× the better", ours/min(cpp, py)), "ahead of both", ours < min(cpp, py)
		return row
	}
	return []report.Row{
		latency("A step of a leader arm until the follower's bytes, median", 50),
		latency("The same, 99th percentile", 99),
		cost("That arm's memory", "%.1f MiB", func(f figures) []float64 { return f.memory }),
		cost("Its CPU", "%.1f%% of a core", func(f figures) []float64 { return f.percent }),
		cost("Its start to the first command", "%.2f s", func(f figures) []float64 { return f.starts }),
	}, nil
}

// compare takes one figure of each program, and returns them with a row that has no verdict yet.
func compare(work, format string, found [3]figures, figure func(figures) float64) (row report.Row, ours, cpp, py float64) {
	ours, cpp, py = figure(found[0]), figure(found[1]), figure(found[2])
	row = report.Row{Work: work, Ours: fmt.Sprintf(format, ours), Baseline: fmt.Sprintf("roscpp: "+format+"; rospy: "+format, cpp, py)}
	return row, ours, cpp, py
}
