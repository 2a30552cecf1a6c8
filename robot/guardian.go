package robot

import (
	"os"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/board/guardian"
	"github.com/cognet-robot/cognet/internal/service/motorguard"
)

// knownBuses can say whether a device is on this machine's own buses, where a
// second process can reach it too.
type knownBuses interface{ IsReal(key string) bool }

// scenarioBuses give emulated controllers a guardian, on a connection of its own.
type scenarioBuses interface {
	Guardian() (*guardian.Simulation, drivers.Buses)
}

// guardianPart keeps a guardian running for the wheels that have no watchdog,
// and keeps the robot stopped while there is none.
type guardianPart struct {
	basePart
	hold    *holdPart
	pulses  map[string]*guardian.Pulse // by controller
	keepers []*guardian.Keeper
}

// needsGuardian goes by allow_no_watchdog, which such wheels must have. That also
// covers a device that turns out to lack the watchdog that its protocol has.
func needsGuardian(c motor.Config) bool {
	for _, j := range c.Joints {
		if c.AllowNoWatchdog && (j.Mode == motor.Velocity || j.Mode == motor.Duty) {
			return true
		}
	}
	return false
}

// newPulses makes one for each controller that needs a guardian, for its driver to keep.
func (p *guardianPart) newPulses(motors map[string]motor.Config) map[string]*guardian.Pulse {
	p.pulses = map[string]*guardian.Pulse{}
	for key, c := range motors {
		if needsGuardian(c) {
			p.pulses[key] = new(guardian.Pulse)
		}
	}
	return p.pulses
}

func (p *guardianPart) start(r *Robot) error {
	p.hold = partOf[*holdPart](r)
	onBoard, emulated := map[string]motor.Config{}, map[string]motor.Config{}
	buses, known := r.options.Buses.(knownBuses)
	for _, key := range sortedKeys(p.pulses) {
		c := r.config.Motors[key]
		switch {
		case known && !buses.IsReal(key):
			emulated[key] = c
		case known && (!r.config.devices.Device(key).Part.Own || guardian.ServesInMain()):
			onBoard[key] = c
		default:
			r.log.Warn("these wheels have no guardian, and keep turning if this program dies: start it through cli.Main", "device", key)
		}
	}
	p.guardInAProcess(r, onBoard)
	p.guardInAScenario(r, emulated)
	return nil
}

func (p *guardianPart) guardInAProcess(r *Robot, motors map[string]motor.Config) {
	if len(motors) == 0 {
		return
	}
	if os.Getpid() == 1 {
		r.log.Warn("cognet is a container's first process, so its guardian would die with it: run it under a process that outlives it")
	}
	entry := guardian.BeforeMain
	for key := range motors {
		if r.config.devices.Device(key).Part.Own {
			entry = guardian.InMain
		}
	}
	keys := sortedKeys(motors)
	p.keep(r, keys, func() (guardian.Guardian, error) { return guardian.Spawn(entry, keys, motors) })
}

// guardInAScenario does nothing under --sim, where the emulators die with the process.
func (p *guardianPart) guardInAScenario(r *Robot, motors map[string]motor.Config) {
	scenario, is := r.options.Buses.(scenarioBuses)
	if !is || len(motors) == 0 {
		return
	}
	simulation, buses := scenario.Guardian()
	env := drivers.Env{Clock: r.clock, Buses: buses, Log: r.log}
	job := guardian.Job{Controllers: sortedKeys(motors), Stop: motorguard.Stop(env, motors, r.config.parts)}
	p.keep(r, job.Controllers, func() (guardian.Guardian, error) { return simulation.Start(job, r.log) })
}

func (p *guardianPart) keep(r *Robot, keys []string, start func() (guardian.Guardian, error)) {
	var pulses []*guardian.Pulse
	for _, key := range keys {
		pulses = append(pulses, p.pulses[key])
	}
	p.keepers = append(p.keepers, guardian.Keep(r.clock, r.log, pulses, start))
}

func (p *guardianPart) beforeTick() {
	for _, k := range p.keepers {
		if reason := k.Absence(); reason != "" {
			p.hold.interrupt(reason)
		}
	}
}

func (p *guardianPart) stop(bool) {
	for _, k := range p.keepers {
		k.Stop()
	}
}
