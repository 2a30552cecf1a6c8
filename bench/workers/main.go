// Command workers measures a round trip to a Python worker on this machine, with
// a frame of 4 MB and with one of 8 bytes.
//
// A trip is one whole run of the remote system, on its goroutine beside the
// tick: encoding, the WebSocket, the SDK making a NumPy array, the system
// reading its last byte, and the answer being checked and staged. The copy of
// the frame into shared memory is timed within each trip, taken out of it and
// reported beside it. The two sizes take turns in blocks, the large frames
// rotate through four buffers so that they are not in the cache, and the figures
// are medians over all trips.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/cognet-robot/cognet/bench/report"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	small, large  = 8, 4 << 20
	blocks, trips = 20, 100
)

//go:embed echo.system.py
var echo []byte

func main() { report.Main(measure) }

// loop is a world whose one system is the worker's.
type loop struct {
	world      *engine.World
	buffers    [4][]byte
	count      int
	took, copy time.Duration // of the last trip
}

func newLoop(hub *workers.Hub, dir string) (*loop, error) {
	file := filepath.Join(dir, "echo.system.py")
	catalog, err := codegen.Load("")
	if err = errors.Join(err, os.WriteFile(file, echo, 0o644)); err != nil {
		return nil, err
	}
	definition, err := workers.ReadFile(file, catalog)
	if err != nil {
		return nil, err
	}
	system, err := hub.System(definition)
	if err != nil {
		return nil, err
	}
	l, run := &loop{}, system.Func
	system.Func = func(t engine.Tick, a engine.Access) error {
		copied, start := hub.CopyTime(), time.Now()
		err := run(t, a)
		l.took, l.copy = time.Since(start), hub.CopyTime()-copied
		return err
	}
	for i := range l.buffers {
		l.buffers[i] = make([]byte, large)
		for j := range l.buffers[i] {
			l.buffers[i][j] = byte(i + 1)
		}
	}
	l.world, err = engine.New(engine.Options{
		Components: engine.Exported(vision.Frame{}, drive.Auto{}),
		Outside:    map[string][]string{engine.Input: {"vision/frame"}},
		Await:      func(done <-chan struct{}) { <-done },
	}, system)
	if err != nil {
		return nil, err
	}
	hub.Add(definition)
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if err := hub.Launch(&workers.Launcher{Catalog: catalog, Scratch: filepath.Join(dir, "sdk"), Log: log}, []string{file}); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	return l, hub.AwaitLaunched(ctx)
}

func (l *loop) trip(size int) error {
	l.count++
	pixels := l.buffers[l.count%len(l.buffers)][:size]
	if err := l.world.Set("camera", vision.Frame{Pixels: pixels}); err != nil {
		return err
	}
	l.world.Step(0) // starts the run
	l.world.Step(0) // lands it
	if got, _ := engine.Get[drive.Auto](l.world, "camera"); got.Linear != float64(pixels[size-1]) {
		return fmt.Errorf("the worker answered %v to a frame that ends in %d", got.Linear, pixels[size-1])
	}
	return nil
}

func measure() ([]report.Row, error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	hub := workers.NewHub(workers.Options{})
	defer hub.Close()
	l, err := newLoop(hub, dir)
	if err != nil {
		return nil, err
	}
	rest, copies := map[int][]float64{}, map[int][]float64{}
	for range blocks {
		for _, size := range []int{small, large} {
			for range trips {
				if err := l.trip(size); err != nil {
					return nil, err
				}
				rest[size] = append(rest[size], (l.took-l.copy).Seconds()*1e6)
				copies[size] = append(copies[size], l.copy.Seconds()*1e6)
			}
		}
	}
	base, ours, copied := report.Percentile(rest[small], 50), report.Percentile(rest[large], 50), report.Percentile(copies[large], 50)
	return []report.Row{{
		Work:     "A round trip to a local Python worker with a 4 MB frame",
		Ours:     fmt.Sprintf("%.0f µs, and %.0f µs for the copy off the tick", ours, copied),
		Baseline: fmt.Sprintf("with 8 bytes: %.0f µs", base),
		Result:   fmt.Sprintf("%.2f× the time (%.1f× with the copy)", ours/base, (ours+copied)/base),
		Target:   "at most 2×, apart from the copy",
		Met:      ours <= 2*base,
	}}, nil
}
