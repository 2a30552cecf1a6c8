package replay

import (
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// Runs lists a file's async and lagged runs. A file tells of a run only where it
// ends, so they are listed in a pass of their own.
type Runs struct {
	started map[runKey]runEnding
	systems map[string]bool // those that ran beside the tick
}

type runKey struct {
	system string
	tick   uint64 // in which the run started
}

// runEnding is how a recorded run ended.
type runEnding uint8

const (
	answered   runEnding = iota + 1 // with writes or an error of the system's own
	timedOut                        // it was given its inputs, and took too long
	notSent                         // it never reached the system's code
	workerLost                      // its worker was gone, so the next run had a new one
)

// endings holds how the errors start that are not a system's own. They are in
// released recordings, so none may be dropped.
var endings = map[runEnding][]string{
	timedOut: {"no answer within its timeout of "},
	notSent:  {"the worker is still busy with an earlier run"},
	workerLost: {
		"no worker is attached", "the worker disconnected", "the worker hung", "the worker does not read what it is sent",
		"its system was changed", "its system was removed",
	},
}

func endingOf(message string) runEnding {
	for end, starts := range endings {
		if slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(message, start) }) {
			return end
		}
	}
	return answered
}

// ListRuns reads the rest of a recording, or of its good part.
func ListRuns(r *recording.Reader) *Runs {
	runs := &Runs{started: map[runKey]runEnding{}, systems: map[string]bool{}}
	for e := range r.Events() {
		switch e.Kind {
		case recording.Snapped:
			for _, s := range e.Snapshot.Systems {
				runs.systems[s.Definition.Name] = runs.systems[s.Definition.Name] || besideTick(s.Definition)
			}
		case recording.Changed:
			for _, d := range e.Change.Added {
				runs.systems[d.Name] = runs.systems[d.Name] || besideTick(d)
			}
		case recording.Landed:
			runs.started[runKey{e.Landing.System, e.Landing.Answers}] = answered
		case recording.Failed:
			if f := e.Failure; runs.systems[f.System] && f.Injected {
				runs.started[runKey{f.System, f.Tick}] = notSent
			} else if runs.systems[f.System] {
				runs.started[runKey{f.System, f.Tick}] = endingOf(f.Error)
			}
		}
	}
	return runs
}
