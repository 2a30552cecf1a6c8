package hil

import (
	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/guardian"
	"github.com/cognet-robot/cognet/internal/sim"
)

// guardedRig is the rig as one start of the robot sees it, with a guardian
// that outlives "robot: kill".
type guardedRig struct {
	*sim.Rig
	simulation *guardian.Simulation
	killed     *bool
}

// Killed tells package robot that its shutdown stands for a death, and must save nothing.
func (g guardedRig) Killed() bool { return *g.killed }

// Guardian is called by package robot, if it has wheels without a watchdog.
func (g guardedRig) Guardian() (*guardian.Simulation, drivers.Buses) {
	return g.simulation, g.Unsevered()
}

// guardRig is called for each start of the robot.
func (r *run) guardRig() guardedRig {
	simulation := &guardian.Simulation{Clock: r.clock}
	r.guardians = append(r.guardians, simulation)
	return guardedRig{r.rig, simulation, &r.killed}
}

// awaitGuardians lets those of killed robots finish, before the rig goes away.
func (r *run) awaitGuardians() {
	for _, g := range r.guardians {
		g.Wait()
	}
}
