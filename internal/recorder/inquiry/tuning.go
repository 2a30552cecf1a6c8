package inquiry

import (
	"cmp"
	"encoding/json"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// A tune is told as a write of this component, on an entity with its system's name.
const (
	tuningComponent = "cognet/tuning"
	tuningWriter    = "tune"
	tuningSchema    = `{"type":"object","properties":{"settings":{"type":"object"}}}`
)

// tunes passes on the tunes that an event tells of. The component is known from the first on.
func (s *scanner) tunes(e *recording.Event, emit func(recording.Row, Write)) {
	for _, t := range e.Tunings() {
		s.components[tuningComponent] = json.RawMessage(tuningSchema)
		value := `{"settings":` + cmp.Or(string(t.Values), "{}") + `}`
		emit(recording.Row{Component: tuningComponent, Entity: recording.Entity(t.System), Value: json.RawMessage(value)},
			Write{Tick: t.Stamp.Tick, time: t.Stamp.Time, Writer: tuningWriter, Origin: t.Origin, Snapshot: t.Stamp.Tick <= e.Tick.Number})
	}
}

// tuningOf returns the tune that a system's run in a tick went by, if there was one.
func (w *window) tuningOf(system string, tick uint64) []*value {
	if v := latest(w.history[tuningComponent][recording.Entity(system)], tick); v != nil {
		return []*value{v}
	}
	return nil
}
