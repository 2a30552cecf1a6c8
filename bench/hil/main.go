// Command hil measures how much faster than real time a scenario runs in
// lockstep. The stock rover, without its camera, drives a 2 m square through
// the real drivers and the emulators while it is recorded. Each run is timed
// whole, from reading the scenario to closing the recording, and the figure is
// the median of nine. The baseline is the time on the robot's own clock.
package main

import (
	"context"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/hil"
)

const target = 50

func main() { report.Main(lockstep) }

func lockstep() ([]report.Row, error) {
	var result hil.Result
	var seconds []float64
	for range 9 {
		began := time.Now()
		result = hil.Run(context.Background(), "../hil/scenarios/rover-square.yaml", hil.Options{})
		if result.Outcome != hil.Passed {
			return nil, fmt.Errorf("%v", result)
		}
		seconds = append(seconds, time.Since(began).Seconds())
	}
	took := report.Percentile(seconds, 50)
	speed := result.Duration.Seconds() / took
	return []report.Row{{
		Work: "A scenario in lockstep: the rover without a camera, recorded", Ours: fmt.Sprintf("%.0f ms", 1000*took),
		Baseline: fmt.Sprintf("real time, %.1f s", result.Duration.Seconds()),
		Result:   fmt.Sprintf("%.0f× real time", speed), Target: fmt.Sprintf("at least %d×", target), Met: speed >= target,
	}}, nil
}
