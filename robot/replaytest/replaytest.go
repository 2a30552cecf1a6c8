// Package replaytest makes a recording a regression test:
//
//	func TestDocking(t *testing.T) {
//		replaytest.Identical(t, "testdata/docking.mcap", robot.ReplayOptions{
//			Extensions: robot.Extensions{Systems: []engine.System{Dock{}}},
//		})
//	}
package replaytest

import (
	"slices"
	"testing"

	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/robot"
)

// Identical fails the test unless the systems reproduce every write of the
// recording. It also fails if that would prove little: if the file holds no
// ticks, or if a recorded system that could be run is not among the extensions.
// Whatever else makes the replay partial is logged, and with the option Strict fails too.
func Identical(t testing.TB, path string, options robot.ReplayOptions) {
	t.Helper()
	report, err := robot.Replay(path, options)
	if report == nil {
		t.Errorf("%v", err)
		return
	}
	if report.Ticks == 0 {
		t.Errorf("%s holds no ticks", path)
	}
	for _, omission := range report.Partial {
		missing := slices.ContainsFunc(report.StandIns, func(s replay.StandIn) bool {
			return s.System == omission.System && s.Reason == replay.Missing
		})
		switch {
		case missing:
			t.Errorf("%s: %s was recorded but not run, since %s: add it to the options' Extensions, or name a worker's Project", path, omission.System, omission.Why)
		case options.Strict:
			t.Errorf("%s is replayed only in part: %v", path, omission)
		default:
			t.Logf("%s is replayed only in part: %v", path, omission)
		}
	}
	if !report.Identical {
		t.Errorf("%s differs in %d of %d ticks, first at %v", path, report.DifferingTicks, report.Ticks, report.Difference)
	}
}
