package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/board/buses"
	"github.com/cognet-robot/cognet/internal/commands/stopconfig"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

const (
	// busyTimeout is how long a port that is in use is tried again. It outlasts a guardian.
	busyTimeout = 3 * time.Second
	busyPause   = 50 * time.Millisecond

	otherWaysToStop = "If that is a running robot, stop it with Ctrl-C or systemctl stop cognet, or engage its safety/stop from its dashboard, over MQTT, " +
		"or with: cognet set self safety/stop engaged=true --url ADDRESS"
)

func stopCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "stop CONFIG",
		Short: "Stop every motor in a config, whether or not its robot is running",
		Long: `Stop every motor in a config: wheels stand still and arm joints hold.

It reaches the controllers itself, and needs only their protocol, their place and
their ids: any other mistake in the config is a warning. If the robot is running,
it also engages that robot's safety/stop. It leaves a --sim run alone.`,
		Args: cobra.ExactArgs(1),
	}
	load := a.configFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		overrides, _ := command.Flags().GetStringArray("set") // configFlags has added it
		found := stopconfig.Read(args[0], overrides, a.extensions.Catalog())
		outcomes := make([]stopOutcome, len(found.Controllers))
		var all sync.WaitGroup // at once, so that a dead port delays no other
		for i, c := range found.Controllers {
			all.Go(func() {
				outcomes[i] = a.stopController(command.Context(), found, c)
				a.stopUnlistedMotors(c.Key, outcomes[i])
			})
		}
		all.Wait()
		if !slices.ContainsFunc(outcomes, func(o stopOutcome) bool { return o.latched }) {
			outcomes = append(outcomes, latchRobotsOf(command.Context(), args[0], found)...)
		}

		// The whole config is checked only now, because that may be slow.
		if _, err := load(args[0]); err != nil && len(outcomes) == 0 {
			return err
		} else if err != nil {
			fmt.Fprintf(textOnly(a.stderr), "warning: stopping the motors in spite of this:\n%v\n", err)
		}
		return a.printStop(outcomes, found.Gaps)
	}
	return command
}

func (a *app) boardEnv() drivers.Env {
	return drivers.Env{Clock: clock.NewReal(), Buses: thisBoard().Buses, Log: a.log}
}

func (a *app) motorDrivers() motor.Drivers { return a.extensions.Catalog().MotorDrivers() }

// stopOutcome is what became of one controller's joints, or of a running robot that held no controller.
type stopOutcome struct {
	section             motor.Config
	stopped, notStopped []string
	err                 error // why not
	latched             bool  // the running robot's safety/stop was engaged
}

// stopController tries each reading of a controller's entry until one reaches
// a motor. If none does, the outcome is that of the likeliest.
func (a *app) stopController(ctx context.Context, robot stopconfig.Robot, c stopconfig.Controller) (first stopOutcome) {
	inUse := map[string]bool{} // places that have been waited for already
	for i, section := range c.Readings {
		place := fmt.Sprint(section.Port, " ", section.Bus, " ", section.Address)
		if inUse[place] {
			continue
		}
		outcome := stopOutcome{section: section}
		outcome.latched, outcome.err = a.stopPort(ctx, robot, c.Key, section)
		failed := failedJoints(outcome.err, section.Keys())
		for _, key := range section.Keys() {
			if slices.Contains(failed, key) {
				outcome.notStopped = append(outcome.notStopped, key)
			} else {
				outcome.stopped = append(outcome.stopped, key)
			}
		}
		if len(outcome.stopped) > 0 {
			return outcome
		}
		if i == 0 {
			first = outcome
		}
		_, inUse[place] = errors.AsType[*buses.BusyError](outcome.err)
	}
	return first
}

// stopUnlistedMotors stops whatever is on a port if a joint did not answer, because its
// id may be wrong and its motor turning under another.
func (a *app) stopUnlistedMotors(key string, o stopOutcome) {
	if errors.Is(o.err, motor.ErrNoReply) {
		o.section.Joints = nil
		_ = a.motorDrivers().Stop(a.boardEnv(), key, o.section) // it can confirm no joint
	}
}

// stopPort stops a port's motors itself or, while the port is in use, through
// the robot that has it.
func (a *app) stopPort(ctx context.Context, robot stopconfig.Robot, key string, section motor.Config) (latched bool, err error) {
	env := a.boardEnv()
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(busyPause) {
		late := time.Now().After(deadline) || ctx.Err() != nil
		err := a.motorDrivers().Stop(env, key, section)
		busy, isBusy := errors.AsType[*buses.BusyError](err)
		if !isBusy {
			return false, err
		}
		refusal := stopRunningRobot(ctx, robot, key, busy.Holders)
		if refusal == nil {
			return true, nil
		}
		if late || errors.Is(refusal, context.DeadlineExceeded) {
			return false, fmt.Errorf("%w\n%w\n%s", err, refusal, otherWaysToStop)
		}
	}
}

// failedJoints returns the joints that an error from motor.Stop concerns. That
// is all of them, unless every part of it names its own.
func failedJoints(err error, all []string) (failed []string) {
	switch e := err.(type) { //nolint:errorlint // It walks the whole tree, where errors.As stops at the first match.
	case nil:
		return nil
	case interface{ Joints() []string }:
		return e.Joints()
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			failed = append(failed, failedJoints(part, all)...)
		}
	case interface{ Unwrap() error }:
		failed = failedJoints(e.Unwrap(), all)
	}
	if len(failed) == 0 {
		return all
	}
	return failed
}

func (a *app) printStop(outcomes []stopOutcome, gaps []string) error {
	data := struct {
		Stopped    []string `json:"stopped"`
		NotStopped []string `json:"not_stopped,omitempty"`
		Latched    bool     `json:"latched,omitempty"`
	}{Stopped: []string{}}
	var problems []error
	for _, o := range outcomes {
		data.Stopped, data.NotStopped = append(data.Stopped, o.stopped...), append(data.NotStopped, o.notStopped...)
		data.Latched, problems = data.Latched || o.latched, append(problems, o.err)
	}
	for _, gap := range gaps {
		problems = append(problems, fmt.Errorf("%s, so there may be more motors: correct it, and run this again", gap))
	}
	summary := "stopped " + strings.Join(data.Stopped, ", ")
	if data.Latched && len(data.Stopped) == 0 {
		summary = "engaged the running robot's safety/stop"
	} else if data.Latched {
		summary += ", by engaging the running robot's safety/stop"
	}
	err := errors.Join(problems...)
	if err == nil {
		if len(outcomes) == 0 {
			summary = "the config has no motors"
		}
		return a.print(data, func(w io.Writer) { fmt.Fprintln(w, summary) })
	}
	if len(data.NotStopped) > 0 {
		err = fmt.Errorf("%w\nnot known to have stopped: %s", err, strings.Join(data.NotStopped, ", "))
	}
	if len(data.Stopped) > 0 || data.Latched {
		err = fmt.Errorf("%s, but:\n%w", summary, err)
	}
	return &failure{code: "not_stopped", err: err, data: data}
}
