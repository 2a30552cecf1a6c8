package recording

import (
	"encoding/json"
	"fmt"

	"github.com/cognet-robot/cognet/engine"
)

// tuningFormat is the version of a Tuning. It has its own, so that builds from before
// there was tuning still read the files of runs without any.
const tuningFormat = 1

// Tuning is an engine.Tuning as it is stored, in an event or in a snapshot.
type Tuning struct {
	Format int    `json:"format"`
	System string `json:"system"`
	// Values holds all that differs from the config, in the shape of the system's section there.
	Values json.RawMessage `json:"values,omitempty"`
	Origin string          `json:"origin"`
	Stamp  engine.Stamp    `json:"stamp"`
}

// storeTuning returns nil for a system that was never tuned.
func storeTuning(t engine.Tuning) *Tuning {
	if t.System == "" {
		return nil
	}
	return &Tuning{tuningFormat, t.System, json.RawMessage(t.Values), t.Origin, t.Stamp}
}

// UnmarshalJSON refuses a later version, which might be misread.
func (t *Tuning) UnmarshalJSON(data []byte) error {
	type fields Tuning
	err := json.Unmarshal(data, (*fields)(t))
	if t.Format > tuningFormat {
		return fmt.Errorf("its tuning has format %d, and this build reads up to %d: use a later cognet", t.Format, tuningFormat)
	}
	return err
}

// Tunings returns those that an event tells of: its own, or the ones in force at a snapshot.
func (e *Event) Tunings() (all []*Tuning) {
	if e.Kind == Tuned {
		return []*Tuning{e.Tuning}
	}
	if e.Kind == Snapped {
		for _, s := range e.Snapshot.Systems {
			if s.Tuning != nil {
				all = append(all, s.Tuning)
			}
		}
	}
	return all
}
