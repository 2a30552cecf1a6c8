package engine

import (
	"slices"
	"time"
)

// Reading the clock costs more than a small system's run, so a plain system is
// timed on its first runs and then on one in sampleEvery. The number is prime
// so as not to fall in step with a system's own rhythm.
const (
	alwaysSampled = 16
	sampleEvery   = 251
)

type stats struct {
	failures, late uint64
	samples        uint64
	nextSample     uint64 // in runs
	entities       uint64
	total, longest time.Duration
	lastError      string

	partFailures uint64
	failedIn     Stamp  // when the last run that failed, wholly or in part, began
	timedIn      uint64 // the tick of the last timed run
}

// Stats is how a system has done. The counts are exact; the times and entities
// are from a sample of its runs. MaxTime also covers the ticks given to NoteOverrun.
type Stats struct {
	Runs         uint64        `json:"runs"` // failed ones included
	Failures     uint64        `json:"failures"`
	Late         uint64        `json:"late"` // lagged runs that were not done in time
	Hung         bool          `json:"hung"` // a run was cancelled and has not returned
	MeanTime     time.Duration `json:"mean_time"`
	MaxTime      time.Duration `json:"max_time"`
	MeanEntities float64       `json:"mean_entities"`
	LastError    string        `json:"last_error,omitempty"`

	// PartFailures counts the runs that landed their writes though a part of them, such as one
	// behaviour's rule, failed. They are not among Failures.
	PartFailures uint64 `json:"part_failures"`
	// Failing says that the latest run failed, wholly or in part.
	Failing bool `json:"failing"`
}

// NotePartFailure says that a part of this run failed, and that the rest is to land. It changes only
// the statistics, so a recording does not hold it. It does nothing in an async or lagged run, which
// must not touch them. It is for cognet's own use.
func (a Access) NotePartFailure(cause string) {
	n := a.node
	if s := &n.stats; n.flight == nil && s.failedIn.Tick != n.when.Tick {
		s.partFailures++
		s.failedIn, s.lastError = *n.when, cause
	}
}

// countFailure counts a run that landed nothing.
func (n *node) countFailure(cause string) {
	s := &n.stats
	if s.partFailures > 0 && s.failedIn.Tick == n.when.Tick {
		s.partFailures-- // a run is counted once
	}
	s.failures++
	s.failedIn, s.lastError = *n.when, cause
}

// NoteOverrun says that the last tick took too long, and names the system that was seen holding it up.
// Few runs are timed, so the slow one probably was not: it is taken to have had all of the tick but
// for the other systems' mean times. It is for cognet's own use.
func (w *World) NoteOverrun(system string, took time.Duration) {
	slow := w.byNode[system]
	if slow == nil || slow.flight != nil || slow.stats.timedIn == w.now.Tick {
		return
	}
	for _, n := range w.nodes {
		if n != slow && n.lastRun == w.now.Time && n.flight == nil && n.worker == nil {
			took -= n.stats.meanTime()
		}
	}
	slow.stats.longest = max(slow.stats.longest, took)
}

func (s *stats) meanTime() time.Duration { return s.total / time.Duration(max(s.samples, 1)) }

func (n *node) sample(r Result) {
	s := &n.stats
	s.samples++
	s.timedIn = r.Tick
	s.entities += uint64(r.Entities)
	s.total += r.Duration
	s.longest = max(s.longest, r.Duration)
	if s.samples >= alwaysSampled {
		s.nextSample = n.runs + sampleEvery
		n.refresh()
	}
}

// entities counts those that hold all of HasAll or, without that, the most
// that hold any one component that the system reads.
func (n *node) entities() (count int) {
	needed := func(in *input) bool { return slices.Contains(n.def.HasAll, in.column.Name) }
	first := slices.IndexFunc(n.reads, needed)
	if first < 0 {
		for _, in := range n.reads {
			count = max(count, len(in.table.ids))
		}
		return count
	}
	for _, e := range n.reads[first].table.ids {
		if !slices.ContainsFunc(n.reads, func(in *input) bool {
			_, found := in.table.search(e)
			return !found && needed(in)
		}) {
			count++
		}
	}
	return count
}

func (n *node) statistics() Stats {
	s := &n.stats
	out := Stats{Runs: n.runs, Failures: s.failures, Late: s.late, MaxTime: s.longest, LastError: s.lastError}
	out.Hung = n.flight != nil && n.flight.flying() && n.flight.abandoned
	out.PartFailures = s.partFailures
	out.Failing = s.failedIn.Tick != 0 && s.failedIn.Time >= n.lastRun
	if s.samples > 0 {
		out.MeanTime = s.meanTime()
		out.MeanEntities = float64(s.entities) / float64(s.samples)
	}
	return out
}
