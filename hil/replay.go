package hil

import (
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/robot"
)

// unrecordedAtHang is the batch that the recorder cannot take from a tick that never ends.
const unrecordedAtHang = 100 * time.Millisecond

// checkReplay runs the stopped robot's recordings again, from the files alone.
func (r *run) checkReplay() error {
	const rule = "the recording replays identically"
	switch {
	case !r.config.Record.Enabled && r.scenario.Replay != "":
		return r.fail(0, rule, "no recording, since record.enabled is false")
	case !r.config.Record.Enabled:
		return nil
	}
	mayBeCut := slices.ContainsFunc(r.scenario.Steps, func(s scenario.Step) bool { return s.Verb == scenario.Inject && s.Subject == "disk_full" })
	var replayed uint64
	for _, path := range r.folder.recordings() {
		report, err := robot.Replay(path, robot.ReplayOptions{
			Extensions: r.options.Extensions, Rerun: r.scenario.Replay == "rerun", Strict: r.scenario.Replay == "strict", Project: projectOf(path),
		})
		switch {
		case report != nil && report.Difference != nil:
			return r.fail(0, rule, report.Difference.String())
		case report == nil && mayBeCut:
		case err != nil:
			return r.fail(0, rule, err.Error())
		default:
			replayed += report.Ticks
		}
	}
	if replayed+r.excused < r.ticks && !mayBeCut {
		return r.fail(0, rule, fmt.Sprintf("%d of its %d ticks", replayed, r.ticks))
	}
	return nil
}

// projectOf is where a run's workers were, so that no other copy of them is taken.
func projectOf(path string) string {
	file, err := recording.Open(path)
	if err != nil {
		return "" // the replay reports it
	}
	defer file.Close()
	if project := file.Header.Project; project != nil {
		return project.Dir
	}
	return ""
}
