package robot_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/drive"
)

// awaitsTeleop runs only when a person drives.
type awaitsTeleop struct {
	Gain   float64 `yaml:"gain"`
	Teleop engine.Reads[drive.Teleop]
}

func (awaitsTeleop) Run(engine.Tick) error { return nil }

func TestAnOverrideThatNoRunReadsIsRefused(t *testing.T) {
	own := robot.Extensions{Systems: []engine.System{engine.Named("own/awaits", awaitsTeleop{})}}
	file := startRouted(t, own, "").finish()
	for overrides, want := range map[string]string{
		"state_dir=a state_dir=a": "no system that a replay runs reads it",
		"types=elsewhere":         "--project",
		"systems.awaits.gain=2":   "own/awaits was never due to run",
	} {
		_, err := robot.Replay(file, robot.ReplayOptions{Extensions: own, Overrides: strings.Fields(overrides)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s: %v", overrides, err)
		}
	}
}

func TestTheLongestRouteReplaysStrictly(t *testing.T) {
	r := startRouted(t, robot.Extensions{}, "", "inputs=[drive/route]")
	r.must(r.Set(engine.Self, "drive/route", []byte(`{"points": [`+strings.Repeat(`{"x": 0.5, "y": 0}, `, 999)+`{"x": 1, "y": 0}]}`)))
	r.clock.Sleep(200 * time.Millisecond)
	if report, err := robot.Replay(r.finish(), robot.ReplayOptions{Strict: true}); err != nil || !report.Identical {
		t.Errorf("%v, in %+v", err, report)
	}
}
