//go:build opencv

package tags_test

import (
	"slices"
	"testing"

	"github.com/cognet-robot/cognet/hil"
	"github.com/cognet-robot/cognet/robot"
)

func TestADockingReplaysWithTheFinderRunAgain(t *testing.T) {
	path := dockFrom(t, 0, hil.Options{Keep: t.TempDir()}).Recordings[0]
	shipped, err := robot.Load("../../../configs/dock.yaml", robot.Extensions{}, "state_dir="+t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, options := range []robot.ReplayOptions{{Strict: true}, {Strict: true, Config: shipped}} {
		report, err := robot.Replay(path, options)
		if err != nil || !report.Identical || !report.Complete || !slices.Contains(report.Rerun, "perceive/tags") {
			t.Fatalf("got %+v, %v", report, err)
		}
	}
	report, err := robot.Replay(path, robot.ReplayOptions{Strict: true, Overrides: []string{"tags.named.dock.size=0.121"}})
	if err != nil || report.Difference == nil || report.Difference.System != "perceive/tags" {
		t.Errorf("a tag that is 1 mm larger should show: got %+v, %v", report, err)
	}
}
