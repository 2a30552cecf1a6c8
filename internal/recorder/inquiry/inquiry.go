// Package inquiry answers questions about a recording without running it: what
// was written, what the world held at a tick, what failed, and where a value
// came from. Each reads the file from the start, in bounded memory.
package inquiry

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/text/shortname"
)

// Write is one value and how it came to be.
type Write struct {
	Tick      uint64           `json:"tick"`
	Seconds   float64          `json:"time"` // on the tick's clock
	Entity    recording.Entity `json:"entity"`
	Component string           `json:"component"`
	Value     json.RawMessage  `json:"value"` // null for a removal
	Writer    string           `json:"writer"`
	Answers   uint64           `json:"answers,omitempty"` // the tick whose inputs an async or lagged run was given
	Origin    string           `json:"origin,omitempty"`  // of an input
	// Snapshot says that it was written before the file, or during a gap.
	Snapshot bool `json:"snapshot,omitempty"`

	time time.Duration
}

// Notes is what a reader of any answer should know about the file.
type Notes struct {
	Simulated bool            `json:"simulated"`
	Gaps      []recording.Gap `json:"gaps,omitempty"`
	Damage    string          `json:"damage,omitempty"`
}

// scanner turns a recording's events into Writes.
type scanner struct {
	*recording.Reader
	notes      Notes
	components map[string]json.RawMessage // their schemas
	writers    map[string]string
	answers    map[string]uint64 // of the runs that landed in this tick
}

func openScanner(path string) (*scanner, error) {
	r, err := recording.Open(path)
	if err != nil {
		return nil, err
	}
	return &scanner{
		Reader: r, notes: Notes{Simulated: r.Header.Simulated},
		components: map[string]json.RawMessage{}, writers: maps.Collect(maps.All(r.Header.Outside)), answers: map[string]uint64{},
	}, nil
}

// writes follows an event, and passes on the values that it holds, which last
// until the next event.
func (s *scanner) writes(e *recording.Event, each func(*Write)) {
	emit := func(row recording.Row, w Write) {
		w.Entity, w.Component, w.Value, w.Seconds = row.Entity, row.Component, row.Value, float64(w.time)/1e9
		each(&w)
	}
	s.tunes(e, emit)
	switch e.Kind {
	case recording.Ticked:
		clear(s.answers)
	case recording.Landed:
		s.answers[e.Landing.System] = e.Landing.Answers
	case recording.Skipped:
		s.notes.Gaps = append(s.notes.Gaps, *e.Gap)
	case recording.Changed:
		s.learn(e.Change.Components)
	case recording.Wrote:
		emit(e.Row, Write{Tick: e.Tick.Number, time: e.Tick.Time, Writer: e.Row.Writer, Answers: s.answers[e.Row.Writer]})
	case recording.Mutated:
		for _, row := range e.Mutation.Rows {
			emit(row, Write{Tick: e.Tick.Number + 1, time: e.Mutation.Time, Writer: e.Mutation.Writer, Origin: e.Mutation.Origin})
		}
	case recording.Snapped:
		s.learn(e.Snapshot.Components)
		for _, system := range e.Snapshot.Systems {
			for _, name := range system.Definition.Writes {
				s.writers[name] = system.Definition.Name
			}
		}
		for _, row := range e.Snapshot.Rows {
			emit(row, Write{Tick: row.Stamp.Tick, time: row.Stamp.Time, Writer: s.writers[row.Component], Answers: row.Stamp.Answers, Snapshot: true})
		}
	}
}

func (s *scanner) learn(components []recording.Component) {
	for _, c := range components {
		s.components[c.Name] = c.Schema
	}
}

func (s *scanner) finish() Notes {
	if damage := s.Damage(); damage != nil {
		s.notes.Damage = damage.Error()
	}
	return s.notes
}

// resolve returns the one known name that a full or short name means.
func resolve[V any](kind, name string, known map[string]V) (string, error) {
	full, err := shortname.Set{Kind: kind, Names: slices.Collect(maps.Keys(known))}.Resolve(name)
	if err != nil {
		return "", fmt.Errorf("in the recording, %w", err)
	}
	return full, nil
}
