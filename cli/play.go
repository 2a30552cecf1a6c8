package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/commands/locate"
	"github.com/cognet-robot/cognet/internal/commands/taught"
	"github.com/cognet-robot/cognet/internal/logic/smooth"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
)

func playCommand(a *app) *cobra.Command {
	var (
		from, to  inquiry.Moment
		checkSpan func() error
		joints    []string
		speed     float64
		auto      bool
	)
	command := a.targetCommand("play RECORDING", "Make a running robot's arm repeat the motion in a recording", cobra.ExactArgs(1), func(command *cobra.Command, t locate.Target, args []string) error {
		if err := checkSpan(); err != nil {
			return err
		}
		if !(speed >= 0.05 && speed <= 10) {
			return usageError("--speed %g is out of range: give 0.05 to 10, such as 0.5 for half speed", speed)
		}
		var notes inquiry.Notes
		recorded, err := untilInterrupted(command.Context(), func() (recorded taught.Recorded, err error) {
			recorded, notes, err = taught.Read(args[0], from, to)
			return recorded, err
		})
		if err != nil {
			return err
		}
		a.printNotes(notes)
		return a.onOne(command, t, func(r remote) error { return play(r, recorded, joints, speed, auto) })
	})
	command.Long = "Play sends the motion of the arm in a recording to a running robot, as a joint/trajectory, and waits\n" +
		"for its end. The arm first goes gently to where the motion begins. Ctrl-C or any stop cancels it."
	command.Example = "  cognet play --auto wave.mcap\n  cognet play wave.mcap --from 4s --to 12s --speed 0.5 --joint shoulder_pan=lead_pan"
	checkSpan = spanFlags(command, &from, &to)
	flags := command.Flags()
	flags.StringSliceVar(&joints, "joint", nil, "only this joint, or as JOINT=RECORDED, with another's motion (repeatable)")
	flags.Float64Var(&speed, "speed", 1, "the share of the recorded speed")
	flags.BoolVar(&auto, "auto", false, "if safety/auto is off, turn it on for as long as this plays")
	return command
}

func play(r remote, recorded taught.Recorded, joints []string, speed float64, auto bool) error {
	arm, err := lookAtArm(r)
	if err != nil {
		return err
	}
	switch {
	case arm.status.Stopped:
		return &failure{code: "stopped", err: fmt.Errorf("the robot is stopped, since %s: play this once that has ended", printable(arm.status.Reason))}
	case arm.progress.State == "approaching" || arm.progress.State == "playing":
		return errors.New("the robot is playing a trajectory already: wait for its end, or cancel it with cognet set self joint/trajectory --remove")
	case !arm.status.Auto && !auto:
		return &failure{code: "auto_off", err: errors.New("a trajectory needs safety/auto, which is off: add --auto, which also lets the robot's own logic move it meanwhile")}
	}
	pairs, err := recorded.Match(arm.joints, joints)
	if err != nil {
		return err
	}
	trajectory, err := recorded.Trajectory(pairs, speed)
	if err != nil {
		return err
	}
	text, err := json.Marshal(trajectory)
	if err != nil {
		return err
	}
	if room := smooth.MaxBytes - 16<<10; len(text) > room { // the request holds more than the trajectory
		return fmt.Errorf("the motion takes %d KiB, and a trajectory may take %d: choose a part with --from and --to", len(text)>>10, room>>10)
	}
	p := playing{remote: r, before: arm, joints: trajectory.Joints}
	progress, err := p.run(text)
	if err != nil {
		return err
	}
	data := map[string]any{"joints": trajectory.Joints, "points": len(trajectory.Points), "duration": progress.Duration}
	return r.app.print(data, func(w io.Writer) {
		fmt.Fprintf(w, "played %.1f s on %s\n", progress.Duration, printable(strings.Join(trajectory.Joints, ", ")))
	})
}
