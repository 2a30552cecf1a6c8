package cli

import (
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

// simulate puts emulators behind the buses and cameras of options.
func (a *app) simulate(config *robot.Config, options *robot.Options) (closeRig func(), err error) {
	rig, err := sim.New(config, sim.Options{Clock: options.Clock, Own: a.emulators, Buses: options.Buses})
	if err != nil {
		return nil, err
	}
	rig.Warn(a.log)
	if err := camera.NeedsOpenCV(); err != nil && rig.NeedsOpenCV() {
		a.log.Error("the robot runs without the cameras that are real or play a file", "error", err)
	}
	options.Buses, options.Cameras, options.Lenses = rig, rig.OpenCamera, rig.Lenses()
	return rig.Close, nil
}
