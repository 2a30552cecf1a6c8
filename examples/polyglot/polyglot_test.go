//go:build integration

package main

import (
	"encoding/json"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/examples/polyglot/src/ball"
	"github.com/cognet-robot/cognet/hil"
	"github.com/cognet-robot/cognet/hil/hiltest"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

var systems = []string{"vision/detect", "ball/track", "drive/chase"}

// inGo is what main adds to the stock program.
var inGo = robot.Extensions{Systems: []engine.System{ball.Arrive{Within: 0.5}}}

// rover is the example in simulation, on the real clock and with real workers.
type rover struct {
	*testing.T
	robot *robot.Robot
	rig   *sim.Rig

	mu       sync.Mutex
	log      strings.Builder
	started  map[string]int // the id of each system's newest worker
	pids     map[string]int // and of the newest that has attached
	timedOut bool           // the last command was to move, and only drive.timeout stops the rover
	auto     bool
}

// Write takes one record of the robot's log.
func (r *rover) Write(line []byte) (int, error) {
	var record struct {
		Msg, System string
		PID         int
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if json.Unmarshal(line, &record) == nil && record.PID != 0 {
		r.started[record.System] = record.PID
	} else if record.Msg == "worker attached" {
		r.pids[record.System] = r.started[record.System]
	}
	return r.log.Write(line)
}

func (r *rover) afterTick(w *engine.World) {
	status, _ := engine.Get[safety.Status](w, engine.Self)
	asked, _ := engine.Get[drive.Auto](w, engine.Self)
	twist, _ := engine.Get[drive.Twist](w, engine.Self)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.auto = status.Auto
	// The command grows old in the same time in which its worker's failures turn auto off, so either may come first.
	workerFailing := slices.ContainsFunc(systems, func(s string) bool { return status.AutoOff == "auto depends on "+s+", which is failing" })
	r.timedOut = (status.Auto || workerFailing) && !status.Stopped && asked.Linear > 0 && twist == drive.Twist{}
}

func (r *rover) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// until waits for a condition. It keeps safety/auto enabled meanwhile, since a
// tick that an overloaded machine holds up is a stop, which disables it.
func (r *rover) until(what string, done func(sim.Truth) bool) {
	r.Helper()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		truth := r.rig.Truth()
		r.mu.Lock()
		met, auto := done(truth), r.auto
		r.mu.Unlock()
		switch {
		case met:
			return
		case time.Since(start) > 2*time.Minute:
			r.Fatalf("gave up waiting until %s; the truth is %+v", what, truth)
		case !auto:
			r.must(r.robot.Set(engine.Self, "safety/auto", []byte(`{"enabled": true}`)))
		}
	}
}

// strike signals a system's worker, and then each one that takes its place,
// until the rover stands still. A restart may be quick enough to beat the timeout.
func (r *rover) strike(system string, signal syscall.Signal) {
	r.Helper()
	struck := 0
	r.until("the rover stops by timeout after "+system+" is "+signal.String(), func(truth sim.Truth) bool {
		if pid := r.pids[system]; pid != struck {
			if struck = pid; syscall.Kill(pid, signal) != nil {
				r.Logf("the worker %d had ended already", pid)
			}
			return false
		}
		return r.timedOut && math.Abs(truth.Linear) < 0.005 && truth.Joints["left"].Demand == 0 && truth.Joints["right"].Demand == 0
	})
	r.until("a new worker of "+system+" drives it again", func(truth sim.Truth) bool {
		return r.pids[system] != struck && truth.Linear > 0.1
	})
}

func start(t *testing.T, project string) *rover {
	r := &rover{T: t, started: map[string]int{}, pids: map[string]int{}}
	compiler, err := filepath.Abs("node_modules")
	r.must(err)
	t.Setenv("NODE_PATH", compiler)
	for _, name := range []string{"src", "types"} {
		r.must(os.CopyFS(filepath.Join(project, name), os.DirFS(name)))
	}
	text, err := os.ReadFile("robot.yaml")
	r.must(err)
	config, err := robot.Parse(filepath.Join(project, "robot.yaml"), text, inGo,
		"mqtt.broker=off", "api.listen=off", "workers.hang_limit=1s", "record=null") // frames could cost a gap on a busy machine
	r.must(err)
	wall := clock.NewReal()
	r.rig, err = sim.New(config, sim.Options{Clock: wall})
	r.must(err)
	t.Cleanup(r.rig.Close)
	r.robot, err = robot.New(config, robot.Options{
		Buses: r.rig, Cameras: r.rig.OpenCamera, Clock: wall, Sim: true, StateDir: t.TempDir(),
		Log: slog.New(slog.NewJSONHandler(r, nil)), AfterTick: r.afterTick,
	})
	r.must(err)
	r.must(r.robot.Start())
	t.Cleanup(func() {
		if err := r.robot.Stop(); err != nil || t.Failed() {
			t.Errorf("stopping gave %v, and the log is:\n%s", err, r.log.String())
		}
	})
	return r
}

func TestScenarioWaitsForItsWorkersOnTheVirtualClock(t *testing.T) {
	hiltest.Run(t, "chase.yaml", hil.Options{Extensions: inGo})
}

func TestRoverObeysStopsWithoutItsWorkersRecoversAndReplays(t *testing.T) {
	project := t.TempDir()
	r := start(t, project)
	r.until("the rover drives", func(truth sim.Truth) bool { return truth.Linear > 0.1 })
	for _, system := range systems {
		r.strike(system, syscall.SIGKILL)
		r.strike(system, syscall.SIGSTOP)
	}
	r.until("it has come to rest in front of the ball", func(truth sim.Truth) bool {
		goal := truth.Balls["ball"]
		return math.Abs(goal.Distance-0.4) < 0.1 && math.Abs(goal.Bearing) < 0.05 && truth.Linear < 0.08
	})
	r.must(r.robot.Stop())
	for system, pid := range r.started {
		if syscall.Kill(pid, 0) == nil {
			t.Errorf("the worker of %s outlived the robot", system)
		}
	}

	r.must(os.RemoveAll(project))
	t.Setenv("PATH", "")
	report, err := robot.Replay(r.robot.Recordings()[0], robot.ReplayOptions{Extensions: inGo})
	r.must(err)
	if !report.Identical || report.Ticks != r.robot.Status().Tick || !slices.Contains(report.Rerun, "control/drive") {
		t.Errorf("of %d ticks, the replay says %+v, %+v", r.robot.Status().Tick, report, report.Difference)
	}
	var stoodIn []string
	for _, s := range report.StandIns {
		stoodIn = append(stoodIn, s.System)
	}
	if slices.ContainsFunc(systems, func(s string) bool { return !slices.Contains(stoodIn, s) }) {
		t.Errorf("the replay stood in for %v", stoodIn)
	}
}
