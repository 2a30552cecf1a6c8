// Package robot turns a config file into a running robot: it assembles the
// drivers and systems, runs the clock loop, and shuts down with the motors
// first. Its caller supplies the buses, real or simulated.
//
// Programs with systems of their own call cli.Main, and their tests use
// package hil; both do all of this for them.
package robot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/systems/base"
)

// Extensions is what a user's own program adds to the stock robot.
type Extensions struct {
	// Systems are given their settings from the config's "systems" section.
	Systems    []engine.System
	Services   []any
	Components []engine.Component
	Chips      []imu.Chip
	Protocols  []motor.Protocol
	Sensors    []drivers.Kind
	Bases      []base.Kind
	// MotorDrivers is for controllers on any bus, as Protocols is for those on a serial port.
	MotorDrivers []motor.Driver
}

// Catalog returns the parts that a program with these extensions knows. It is for cognet's own use.
func (e Extensions) Catalog() catalog.Catalog {
	return catalog.With(catalog.Own{Chips: e.Chips, Protocols: e.Protocols, MotorDrivers: e.MotorDrivers, Sensors: e.Sensors})
}

// Options is the world around a robot.
type Options struct {
	Buses   drivers.Buses
	Cameras camera.Opener
	Clock   clock.Clock  // The machine's, if nil. It is for cognet's own use.
	Log     *slog.Logger // silent, if nil; it must not block, for the motors' goroutines use it
	// Sim says that the devices are emulated, so that the stop latch and other
	// saved state are kept apart from the real robot's.
	Sim bool
	// StateDir, if not empty, takes the place of the config's.
	StateDir string
	// AfterTick is called on the loop's goroutine after every tick.
	AfterTick func(*engine.World)
	// BeforeRun is called as the first part of every system's run.
	BeforeRun func(system string)
	// Disk wraps each file of the recording, so that a test can make it slow or full.
	Disk func(file io.Writer) io.Writer
	// Capture adds every call that a driver makes on a bus to the recording. The
	// run is then recorded even if the config turns that off.
	Capture bool
	// Lenses are those of the emulated cameras, which need no calibration.
	Lenses map[string]camera.Lens // It is for cognet's own use.
}

// Endpoint is an address at which a started robot can be reached.
type Endpoint struct {
	Name    string `json:"name"` // such as "mqtt" or "dashboard"
	Address string `json:"address"`
}

// Robot is an assembled robot. It runs once.
type Robot struct {
	config     *Config
	options    Options
	clock      clock.Clock
	lockstep   bool // the clock is virtual
	log        *slog.Logger
	supervisor *drivers.Supervisor
	world      *engine.World
	inputs     *input.Queue
	parts      []part
	problems   yamlfile.Problems // found by assembly
	warnings   []string
	endpoints  []Endpoint
	laterNames []string // as in recording.Header
	// These are full names: of the base's sources, best first, and of all that moves the robot under auto.
	driveSources, autoCommands []string
	jointSources               []string // likewise, of joints.sources, in which leader stays as it is
	requests                   []string // the full names of safety.requests
	// The full names of drive/route and of its follower's command, or empty without a drive.
	route, routeCommand string

	loop     *loop
	started  int // how many of the parts
	stopOnce sync.Once
	stopErr  error
}

// New assembles a robot, with its saved calibration. It opens no device.
func New(config *Config, options Options) (*Robot, error) {
	if config.faulty {
		return nil, errors.New("the config has problems: correct those that Load reported")
	}
	r := newRobot(config, options)
	if err := r.calibrate(); err != nil {
		return nil, err
	}
	if err := r.takeEmulatedLenses(); err != nil {
		return nil, err
	}
	if options.Capture {
		partOf[*recordingPart](r).tapDevices(r)
	}
	r.build(r.assemble(false))
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	if err := r.restoreTuning(); err != nil {
		return nil, err
	}
	return r, nil
}

func newRobot(config *Config, options Options) *Robot {
	r := &Robot{config: config, options: options, clock: options.Clock, log: options.Log, parts: newParts()}
	if r.clock == nil {
		r.clock = clock.NewReal()
	}
	if r.log == nil {
		r.log = slog.New(slog.DiscardHandler)
	}
	_, r.lockstep = r.clock.(*clock.Virtual)
	r.supervisor = drivers.NewSupervisor(r.clock, r.log)
	r.loop = newLoop(r)
	return r
}

// report notes a problem with a key of the config.
func (r *Robot) report(key, problem string) { r.problems.Add(r.config.problem(key, problem)) }

// warn notes something in the config that works, but is probably not meant.
func (r *Robot) warn(key, message string) { r.addWarning(r.config.problem(key, message)) }

func (r *Robot) addWarning(p yamlfile.Problem) { r.warnings = append(r.warnings, p.Error()) }

// Warnings lists what in the config works, but is probably not meant.
func (r *Robot) Warnings() []string { return slices.Clone(r.warnings) }

// stateDir holds what simulated and real runs share.
func (r *Robot) stateDir() string { return cmp.Or(r.options.StateDir, r.config.StateDir) }

// savedDir holds the state that a simulation must not share with the robot.
func (r *Robot) savedDir() string {
	if r.options.Sim {
		return filepath.Join(r.stateDir(), "sim")
	}
	return r.stateDir()
}

// Start opens the devices and links and starts the loop, in the background. A
// device that is missing is no error: it is lost until it appears. Nor is a
// state_dir that cannot be made: the robot then starts with its stop latched.
func (r *Robot) Start() error {
	if err := os.MkdirAll(r.savedDir(), 0o750); err != nil {
		r.log.Error("state_dir cannot be made, so nothing is saved: make the disk writable, or choose a folder that this user may write to", "error", err)
	}
	for _, warning := range r.warnings {
		r.log.Warn(warning)
	}
	for _, p := range r.parts {
		if err := p.start(r); err != nil {
			return errors.Join(err, r.Stop())
		}
		r.started++
	}
	r.supervisor.Start()
	r.loop.start()
	return nil
}

// Endpoints lists where the started robot can be reached.
func (r *Robot) Endpoints() []Endpoint { return slices.Clone(r.endpoints) }

// How long a shutdown waits for what may be stuck.
const (
	deviceTimeout = 3 * time.Second
	tickTimeout   = time.Second
)

// Stop stops the motors first, then the loop, then everything else. It returns
// even if a system or a device hangs, with an error if that may leave a motor
// running.
func (r *Robot) Stop() error {
	r.stopOnce.Do(func() {
		r.loop.stop()
		for _, key := range r.supervisor.Stop(deviceTimeout) {
			r.log.Warn("device did not confirm that it closed", "device", key)
			if _, isMotor := r.config.Motors[key]; isMotor {
				r.stopErr = errors.Join(r.stopErr, fmt.Errorf("motors.%s did not confirm its stop: check that it stands still, and run cognet stop", key))
			}
		}
		hung := !r.loop.wait(tickTimeout)
		if hung {
			r.log.Error("shutting down around a hung system", "system", r.world.Running())
		} else {
			r.world.Close()
		}
		for _, p := range slices.Backward(r.parts[:r.started]) {
			p.stop(hung)
		}
	})
	return r.stopErr
}

// Do calls f with the world, between two ticks. F delays the next tick for as
// long as it takes. If Do returns an error, f was not called and never will be.
func (r *Robot) Do(ctx context.Context, f func(*engine.World)) error { return r.loop.do(ctx, f) }
