package replay

import "github.com/cognet-robot/cognet/internal/recorder/recording"

// Report is the outcome of a replay.
type Report struct {
	Ticks     uint64 `json:"ticks"`
	Identical bool   `json:"identical"`
	// Difference is the first, or nil. The replay goes on after it, on the recorded inputs.
	Difference     *Difference `json:"difference,omitempty"`
	DifferingTicks uint64      `json:"differingTicks"`
	// RecordedFailures and ReplayedFailures count the failed runs on each side.
	RecordedFailures uint64 `json:"recordedFailures"`
	ReplayedFailures uint64 `json:"replayedFailures"`

	Rerun    []string  `json:"rerun"` // the systems that were run again throughout
	StandIns []StandIn `json:"standIns"`
	// Unrecorded lists the components that were written but are unknown to the
	// recording, so that there was nothing to compare them with.
	Unrecorded []string `json:"unrecorded,omitempty"`

	Gaps   []recording.Gap `json:"gaps,omitempty"`
	Damage string          `json:"damage,omitempty"` // why the file ended early
	// Warnings are parts of the recorded config that this build did not understand.
	Warnings []string `json:"warnings,omitempty"`

	Robot     string `json:"robot"`
	Simulated bool   `json:"simulated"`
	Version   string `json:"version"`  // of the build that made the recording
	Platform  string `json:"platform"` // on which it ran

	// Complete says that the file is whole, and that every system was run but the
	// sensors, the actuators and the preview encoder. Identical covers only what was run.
	Complete bool `json:"complete"`
	// Partial says what keeps the replay from being complete.
	Partial []Omission `json:"partial,omitempty"`
	// Runs counts the runs of each async or lagged system that was run again.
	Runs []RunCount `json:"runs,omitempty"`
	// NeverDue lists those of Rerun that were paused or had no trigger throughout, so that their code was not tried.
	NeverDue []string `json:"neverDue,omitempty"`
	// ByLength lists the large components of whose arrays only the lengths could be compared.
	ByLength []string `json:"byLength,omitempty"`
}

// StandIn is a system whose recorded writes were used instead of running it.
type StandIn struct {
	System string `json:"system"`
	Reason Reason `json:"reason"`
	Detail string `json:"detail,omitempty"`
	From   uint64 `json:"fromTick"`
}

// Reason is why a system was stood in for.
type Reason string

// The reasons.
const (
	Sensor   Reason = "sensor"
	Actuator Reason = "actuator"
	Async    Reason = "async" // remote systems too
	Lagged   Reason = "lagged"
	Digest   Reason = "digest"  // it read a value that was recorded only as a digest
	Missing  Reason = "missing" // the program does not have it
)

// Omission is something that a replay did not check, and how to have it checked.
type Omission struct {
	System string `json:"system,omitempty"` // empty if it is ticks that are missing
	Why    string `json:"why"`
	Fix    string `json:"fix,omitempty"`
}

func (o Omission) String() string {
	text := o.Why
	if o.System != "" {
		text = o.System + " was not run: " + text
	}
	if o.Fix != "" {
		text += ": " + o.Fix
	}
	return text
}

// RunCount counts the recorded runs of an async or lagged system.
type RunCount struct {
	System   string `json:"system"`
	File     string `json:"file,omitempty"` // of a worker
	Compared uint64 `json:"compared"`
	// AsRecorded counts the runs whose outcome was taken from the file: those that it
	// opens with, and those that timed out or lost their worker.
	AsRecorded uint64 `json:"asRecorded"`
}
