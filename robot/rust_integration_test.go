//go:build integration

package robot_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	countFile = "a/count.system.rs"
	// countRuns writes how many runs its process has made, and panics while it is told to.
	countRuns = `use components::drive;

cognet::settings! { struct Settings { broken: bool = false } }

cognet::system! {
    on: ["clock"], writes: [drive::Auto], timeout_ms: 60_000, settings: Settings,
    run: {
        std::fs::write(format!("started-{}", std::process::id()), "").unwrap();
        let mut runs = 0.0;
        move |tick, settings| {
            assert!(!settings.broken);
            runs += 1.0;
            tick.set("self", drive::Auto { linear: runs, ..Default::default() });
        }
    },
}
`
)

func TestARustSystemThatPanickedIsRunAgainIdentically(t *testing.T) {
	config, dir, err := loadProject(t, map[string]string{countFile: countRuns, "robot.yaml": "workers: {start: " + countFile + "}\ntick: 50ms"}, robot.Extensions{})
	if err != nil {
		t.Fatal(err)
	}
	r, tune := startOnVirtualClock(t, config, dir)
	tune(`{"systems.count.broken": true}`, 50*time.Millisecond)
	// The next run must find the new worker, or it fails, which also tells a replay to start one.
	mqtttest.Until(t, "a second worker has started", func() bool {
		started, _ := filepath.Glob(filepath.Join(dir, "started-*"))
		return len(started) > 1
	})
	tune(`{"systems.count.broken": false}`, 500*time.Millisecond)
	if err := r.Stop(); err != nil {
		t.Fatal(err)
	}
	var counts []float64
	options := robot.ReplayOptions{Strict: true, Project: dir, AfterTick: func(w *engine.World) {
		if auto, ok := engine.Get[drive.Auto](w, engine.Self); ok {
			counts = slices.Compact(append(counts, auto.Linear))
		}
	}}
	report, err := robot.Replay(r.Recordings()[0], options)
	if err != nil || !report.Identical || len(counts) < 3 || !slices.Contains(counts[1:], 1) {
		t.Fatalf("the counts are %v, with %+v, %v, %v", counts, report, report.Difference, err)
	}

	if err := os.WriteFile(filepath.Join(dir, countFile), []byte(strings.Replace(countRuns, "+= 1.0", "+= 1", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	const place = countFile + ":12:"
	if report, _ := robot.Replay(r.Recordings()[0], options); report.Difference == nil || !strings.Contains(report.Difference.String(), place) {
		t.Errorf("a replay of a file that does not build gives %+v", report)
	}
	prebuilt := *config
	prebuilt.Workers.Prebuilt = dir
	report, _ = robot.Replay(r.Recordings()[0], robot.ReplayOptions{Strict: true, Config: &prebuilt})
	if report.Difference == nil || !strings.Contains(report.Difference.String(), place) {
		t.Errorf("a replay whose config has prebuilt programs gives %+v", report)
	}
	broken, err := robot.New(config, robot.Options{StateDir: dir})
	if err == nil {
		err = broken.Start()
	}
	if err == nil || !strings.Contains(err.Error(), place) {
		t.Errorf("a robot with a file that does not build starts with %v", err)
	}
}
