package replay

import (
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// maxTuningWarnings keeps a report short, however often a system was tuned.
const maxTuningWarnings = 16

// tune gives the systems that the program has the settings that an event tells of.
// Values that it refuses, say because a setting has been renamed, are a warning.
func (p *replayer) tune(e *recording.Event) {
	for _, t := range e.Tunings() {
		if p.world.FirstSettings(t.System) == nil {
			continue
		}
		if err := p.world.Tune(engine.Tuning{System: t.System, Values: string(t.Values), Origin: t.Origin}); err != nil {
			warning := fmt.Sprintf("the recorded tuning of %s was not applied: %v", t.System, err)
			if len(p.report.Warnings) < maxTuningWarnings && !slices.Contains(p.report.Warnings, warning) {
				p.report.Warnings = append(p.report.Warnings, warning)
			}
		}
	}
}
