// Command record measures the flight recorder on the stock rover without its camera.
//
// The rover of configs/rover.yaml drives a curve against the emulators on a virtual clock, with a command ten
// times a second, so that no value stands still and compresses away. It is recorded for 30 s and for 5 minutes.
//
// Size: see card.go.
//
// Speed: the time that it covers, over the median time that robot.Replay takes for it, opening the file and
// building the world included. Each replay must be identical.
//
// Capture: the bytes that --capture adds to the same drive, and the time that it adds to a call on a bus that
// answers at once.
//
// Memory: the largest live heap, after a collection, at ten points of a replay of each recording.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

const (
	short, long = 30 * time.Second, 5 * time.Minute
	tick        = 10 * time.Millisecond
)

func main() { report.Main(measureCard, measure, measureCapture) }

func measure() ([]report.Row, error) {
	dir, err := os.MkdirTemp("", "bench-record")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	shortFile, err := record(dir, run{duration: short})
	if err != nil {
		return nil, err
	}
	longFile, err := record(dir, run{duration: long})
	if err != nil {
		return nil, err
	}
	seconds := report.Medians(5, func() float64 {
		began := time.Now()
		err = errors.Join(err, replay(longFile, nil))
		return time.Since(began).Seconds()
	})[0]
	speed := long.Seconds() / seconds
	small, smallErr := liveHeap(shortFile, short)
	large, largeErr := liveHeap(longFile, long)
	return []report.Row{{
		Work: "Replaying 5 minutes of that drive", Ours: fmt.Sprintf("%.2f s", seconds), Baseline: "real time: 300 s",
		Result: fmt.Sprintf("%.0f× faster", speed), Target: "200×", Met: speed >= 200,
	}, {
		Work: "Live heap of that replay", Ours: fmt.Sprintf("%.1f MB", large), Baseline: fmt.Sprintf("a tenth as long: %.1f MB", small),
		Result: fmt.Sprintf("%.2f×", large/small), Target: "at most 1.1×", Met: large/small <= 1.1,
	}}, errors.Join(err, smallErr, largeErr)
}

// run is what the rover does, and how it is recorded.
type run struct {
	duration        time.Duration
	parked, capture bool
	settings        []string
	disk            func(io.Writer) io.Writer
}

// record makes a run, and returns its file.
func record(dir string, how run) (string, error) {
	settings := append([]string{"cameras=null", "api.listen=off", "mqtt.broker=off"}, how.settings...)
	config, err := robot.Load("../configs/rover.yaml", robot.Extensions{}, settings...)
	if err != nil {
		return "", err
	}
	virtual := clock.NewVirtual()
	defer virtual.Close()
	rig, err := sim.New(config, sim.Options{Clock: virtual})
	if err != nil {
		return "", err
	}
	defer rig.Close()
	r, err := robot.New(config, robot.Options{Buses: rig, Clock: virtual, Sim: true, StateDir: dir, Capture: how.capture, Disk: how.disk})
	if err == nil {
		err = r.Start()
	}
	if err != nil {
		return "", err
	}
	virtual.Sleep(2 * time.Second) // for the devices to start
	for step := 0; err == nil && virtual.Now() < how.duration; step++ {
		if !how.parked {
			err = r.Set(engine.Self, "drive/teleop", fmt.Appendf(nil, `{"linear": %.2f, "angular": %.2f}`, 0.2+0.01*float64(step%30), 0.02*float64(step%47)))
		}
		virtual.Sleep(100 * time.Millisecond)
	}
	if err = errors.Join(err, r.Stop()); err != nil {
		return "", err
	}
	files, travel := r.Recordings(), rig.Truth().Travel
	if len(files) != 1 || !how.parked && travel < 0.1*how.duration.Seconds() {
		return "", fmt.Errorf("the rover went %.1f m and left %d files", travel, len(files))
	}
	return files[0], nil
}

func replay(file string, afterTick func(*engine.World)) error {
	result, err := robot.Replay(file, robot.ReplayOptions{AfterTick: afterTick})
	if err == nil && (!result.Identical || result.Damage != "" || len(result.Gaps) > 0) {
		err = fmt.Errorf("the replay is not whole and identical: %+v", result)
	}
	return err
}

func liveHeap(file string, duration time.Duration) (megabytes float64, err error) {
	every := uint64(duration/tick)/10 - 1
	err = replay(file, func(w *engine.World) {
		if w.Now().Tick%every == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			megabytes = max(megabytes, float64(stats.HeapAlloc)/1e6)
		}
	})
	return megabytes, err
}
