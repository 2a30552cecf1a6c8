package robot

import (
	"slices"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/coordinator/foxglove"
)

// lensOf returns a camera's lens from the config, or else from its emulator. It is nil if neither has one.
func (r *Robot) lensOf(key string) *camera.Lens {
	configured := r.config.Cameras[key].Lens
	if lens, emulated := r.options.Lenses[key]; emulated && configured == nil {
		return &lens
	}
	return configured
}

// foxgloveFacts gives the live connection what a recording's header would say, and the cameras' lenses.
func (r *Robot) foxgloveFacts(api coordinator.Options) foxglove.Robot {
	facts := foxglove.Robot{
		Name: api.Robot.Name, Run: api.Robot.Run, Full: slices.Clone(api.Full),
		Sensors: r.describeSensors(), Cameras: map[string]camera.Config{}, Video: r.config.Record.Video,
	}
	for _, name := range r.config.Record.Full {
		if table, err := r.world.Table(name); err == nil { // the recorder reports the others
			facts.Full = append(facts.Full, table.Component().Name)
		}
	}
	for key, c := range r.config.Cameras {
		c.Lens = r.lensOf(key)
		facts.Cameras[key] = c
	}
	return facts
}
