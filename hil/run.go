package hil

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/bridge"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/board/guardian"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/robot"
)

const (
	lockstep = "lockstep"
	realtime = "realtime"
	bench    = "bench"
)

// run is one pass through a scenario. Its steps are taken by the goroutine that
// owns the clock.
type run struct {
	ctx      context.Context
	scenario *scenario.Scenario
	options  Options
	result   Result
	// keepNoFiles drops the log and recordings even of a failure: its seed can make them again.
	keepNoFiles bool

	config        *robot.Config
	clock         clock.Clock
	rig           *sim.Rig
	robot         *robot.Robot                 // nil while it is stopped
	world         atomic.Pointer[engine.World] // of the last robot started
	link          link
	folder        *folder
	processFaults processFaults
	guardians     []*guardian.Simulation // one for each start of the robot

	killed bool // the robot is down, and was not shut down
	tuned  bool // by a step

	repeats []*repeat
	faults  []*fault
	// lineSettles is when a controller whose fault has healed has had time to boot.
	lineSettles time.Duration

	// In real time the robot's loop looks at the watches too, so that they see every tick.
	mu      sync.Mutex
	view    view
	watches []*conditionWatch
	failure *Failure
	ticks   uint64   // of every start of the robot together
	excused uint64   // how many of them need not be in a recording
	referee *referee // nil unless the scenario asks for invariants
	// betweenTicks waits for the end of the next tick.
	betweenTicks []func(*engine.World)
	// lookout is nil unless the robot has avoid, and the simulator moves its body.
	lookout *lookout
}

// execute runs the scenario in the mode that the config and the options call for.
func (r *run) execute(config *robot.Config) (result Result) {
	began := time.Now()
	r.result = Result{File: r.scenario.File, Name: r.scenario.Name, Seed: r.scenario.Seed}
	if err := r.chooseMode(config); err != nil {
		r.conclude(err)
		return r.result
	}
	perform := func() Result {
		r.conclude(r.perform(config))
		return r.result
	}
	if r.result.Mode == lockstep {
		result = r.unlessStuck(perform)
	} else {
		result = perform()
	}
	result.Elapsed = time.Since(began)
	return result
}

// perform sets everything up, takes the steps and takes it all down again.
func (r *run) perform(config *robot.Config) (err error) {
	if virtual, is := r.clock.(*clock.Virtual); is {
		defer virtual.Close()
	}
	defer func() { r.result.Duration = r.clock.Now() }()
	o := r.options
	r.rig, err = sim.New(config, sim.Options{Clock: r.clock, Seed: r.scenario.Seed, Own: o.Emulators, Real: o.Real, MoveRealMotors: o.MoveRealMotors})
	if err != nil {
		return err
	}
	defer r.rig.Close()
	if r.folder, err = newFolder(r, config); err != nil {
		return err
	}
	r.rig.Warn(r.folder.logger())
	if r.link, err = r.newLink(config.Name); err != nil {
		return err
	}
	defer r.link.close()
	r.isolate(config)
	r.view = view{config: config, rig: r.rig, truthFile: o.Truth}
	defer func() {
		err = cmp.Or(err, r.stopRobot(false))
		r.awaitGuardians()
		if err == nil && (r.referee != nil || r.scenario.Replay != "") {
			err = r.checkReplay()
		}
	}()
	if err := r.startRobot(); err != nil {
		return err
	}
	return r.takeSteps()
}

func (r *run) chooseMode(config *robot.Config) error {
	listed, err := sim.RealDevices(config)
	switch o := r.options; {
	case len(listed)+len(o.Real) > 0:
		r.result.Mode, r.clock = bench, clock.NewReal()
	case o.Realtime || r.scenario.Realtime:
		r.result.Mode, r.clock = realtime, clock.NewReal()
	default:
		r.result.Mode, r.clock = lockstep, clock.NewVirtual()
	}
	return err
}

// isolate keeps the robot under test away from its fleet's broker, its ports
// and its recordings.
func (r *run) isolate(config *robot.Config) {
	c := *config
	c.MQTT.Broker = r.link.broker()
	c.MQTT.Username, c.MQTT.Password, c.MQTT.PasswordFile, c.MQTT.TLS = "", "", "", bridge.TLS{}
	c.API.Listen = "off"
	c.Record.Dir = ""
	r.config = &c
}

func (r *run) startRobot() error {
	generation := r.processFaults.generation.Load()
	afterTick := func(w *engine.World) {
		if r.processFaults.generation.Load() == generation { // a tick that hung may end after its robot has
			r.afterTick(w)
		}
	}
	started, err := robot.New(r.config, robot.Options{
		Buses: r.guardRig(), Cameras: r.rig.OpenCamera, Lenses: r.rig.Lenses(), Clock: r.clock, Log: r.folder.logger(),
		Sim: r.result.Mode != bench, StateDir: r.folder.path,
		AfterTick: afterTick, BeforeRun: r.beforeRun, Disk: r.processFaults.wrapDisk,
	})
	if err == nil {
		err = started.BuildWorkers(r.ctx)
	}
	if err == nil {
		err = started.Do(r.ctx, r.world.Store)
	}
	if err == nil {
		err = started.Start()
	}
	if err == nil {
		r.robot, r.killed = started, false
	}
	return err
}

// stopRobot shuts the robot down or, as if its process were killed, cuts its
// ports and its guardian's heartbeat first.
func (r *run) stopRobot(kill bool) error {
	if r.robot == nil {
		return nil
	}
	// Over a faulty line, saying that the stop is not confirmed is the right thing to do.
	faultyLine := r.clock.Now() < r.lineSettles || slices.ContainsFunc(r.faults, r.onALine)
	r.killed = kill
	r.rig.Sever(kill)
	if kill {
		r.guardians[len(r.guardians)-1].Kill()
	}
	err := r.robot.Stop()
	hung := r.robot.Status().Hung != ""
	r.processFaults.generation.Add(1)
	r.rig.Sever(false)
	r.robot = nil
	r.mu.Lock()
	defer r.mu.Unlock()
	if hung {
		r.excused += uint64(unrecordedAtHang/r.config.Tick) + 1
	}
	r.view.forget()
	r.referee.robotStopped()
	if err != nil && !kill && !faultyLine {
		return r.fail(0, "a clean shutdown", err.Error())
	}
	return nil
}

func (r *run) fail(line int, expected, seen string) *Failure {
	return &Failure{Line: line, At: r.clock.Now(), Expected: expected, Seen: seen}
}

// pass lets time go by until done reports true or the time is up, and returns
// the first failure of any watch. Done is called under the lock, and may be nil.
func (r *run) pass(d time.Duration, done func() bool) error {
	const longestSample = 10 * time.Millisecond
	period := min(r.config.Tick, longestSample)
	for end := r.clock.Now() + d; ; {
		if err := cmp.Or(r.ctx.Err(), r.healDue(), r.sendDue()); err != nil {
			return err
		}
		r.mu.Lock()
		r.view.readTruth()
		r.look()
		if r.failure == nil {
			r.failure = r.referee.judge()
		}
		if r.failure == nil {
			r.failure = r.lookout.judge()
		}
		failure, over := r.failure, done != nil && done()
		r.mu.Unlock()
		now := r.clock.Now()
		if failure != nil {
			return failure
		} else if over || now >= end {
			return nil
		}
		// Halfway between two ticks, so that the order of a tick and a step never depends on a tie.
		next := (now+period/2)/period*period + period/2
		r.clock.Sleep(min(next, end) - now)
	}
}

// conclude turns the way that the run ended into its result.
func (r *run) conclude(err error) {
	result := &r.result
	slices.SortStableFunc(result.Skips, func(a, b Skip) int { return a.Line - b.Line })
	if err == nil && len(result.Skips) > 0 && r.options.Strict {
		err = r.fail(result.Skips[0].Line, "every step to be done, as the run is strict", fmt.Sprintf("%d skipped", len(result.Skips)))
	}
	failure, failed := errors.AsType[*Failure](err)
	switch {
	case failed:
		result.Outcome, result.Failure = Failed, failure
	case errors.Is(err, context.Canceled):
		result.Outcome, result.Error = Invalid, "interrupted"
	case err != nil:
		result.Outcome, result.Error = Invalid, err.Error()
	case len(result.Skips) > 0:
		result.Outcome = Skipped
	default:
		result.Outcome = Passed
	}
	if r.folder != nil {
		result.Recordings, result.Log = r.folder.close(failed && !r.keepNoFiles || r.options.Keep != "")
	}
}
