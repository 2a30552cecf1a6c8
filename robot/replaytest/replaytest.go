// Package replaytest makes a recording a regression test:
//
//	func TestDocking(t *testing.T) {
//		replaytest.Identical(t, "testdata/docking.mcap", robot.ReplayOptions{
//			Extensions: robot.Extensions{Systems: []engine.System{Dock{}}},
//		})
//	}
package replaytest

import (
	"testing"

	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/robot"
)

// Identical fails the test unless the systems reproduce every write of the
// recording. It also fails if that would prove little: if the file holds no
// ticks, or if a recorded system that could be run is not among the extensions.
func Identical(t testing.TB, path string, options robot.ReplayOptions) {
	t.Helper()
	report, err := robot.Replay(path, options)
	if err != nil {
		t.Errorf("%v", err)
		return
	}
	if report.Damage != "" {
		t.Logf("%s", report.Damage)
	}
	if report.Ticks == 0 {
		t.Errorf("%s holds no ticks", path)
	}
	for _, s := range report.StandIns {
		switch s.Reason {
		case replay.Missing:
			t.Errorf("%s: %s was recorded but not run: add it to the options' Extensions. %s", path, s.System, s.Detail)
		case replay.Digest:
			t.Logf("%s: %s was not run from tick %d on, since %s is not under record.full", path, s.System, s.From, s.Detail)
		}
	}
	if !report.Identical {
		t.Errorf("%s differs in %d of %d ticks, first at %v", path, report.DifferingTicks, report.Ticks, report.Difference)
	}
}
