package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/host/version"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/robot"
)

func replayCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "replay FILE",
		Short: "Run a recording again and compare every write",
		Args:  cobra.ExactArgs(1),
	}
	load := a.configFlags(command)
	configPath := command.Flags().String("config", "", "use this config instead of the recorded one")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		options := robot.ReplayOptions{Extensions: a.extensions}
		if *configPath != "" {
			options.Config, err = load(*configPath)
		} else {
			options.Overrides, err = overridesOf(command)
		}
		if err != nil {
			return err
		}
		report, err := untilInterrupted(command.Context(), func() (*robot.ReplayReport, error) { return robot.Replay(args[0], options) })
		if err != nil {
			return err
		}
		a.printNotes(inquiry.Notes{Gaps: report.Gaps, Damage: report.Damage})
		if report.Identical {
			return a.print(report, func(w io.Writer) { printReplay(w, report) })
		}
		if !a.json {
			printReplay(a.stdout, report)
		}
		return &failure{code: "different", err: fmt.Errorf("first difference at %s", printable(report.Difference.String())), data: report}
	}
	return command
}

func overridesOf(command *cobra.Command) ([]string, error) {
	overrides, err := command.Flags().GetStringArray("set")
	for _, o := range overrides {
		if !strings.Contains(o, "=") {
			return nil, usageError("--set %s has no value: write --set key=value", o)
		}
	}
	return overrides, err
}

func printReplay(w io.Writer, r *robot.ReplayReport) {
	kind := "real"
	if r.Simulated {
		kind = "simulated"
	}
	fmt.Fprintln(w, printable(fmt.Sprintf("a %s run of %s, recorded by cognet %s on %s", kind, r.Robot, r.Version, r.Platform)))
	list := func(heading string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(w, "%s: %s\n", heading, printable(strings.Join(items, ", ")))
		}
	}
	list("run again", r.Rerun)
	var edges, others []string
	for _, s := range r.StandIns {
		switch s.Reason {
		case replay.Sensor, replay.Actuator:
			edges = append(edges, s.System)
		case replay.Digest:
			others = append(others, fmt.Sprintf("%s (from tick %d it read a digest: list %s under record.full)", s.System, s.From, s.Detail))
		case replay.Missing:
			others = append(others, fmt.Sprintf("%s (%s)", s.System, strings.TrimSuffix("not in this build: "+s.Detail, ": ")))
		default:
			others = append(others, fmt.Sprintf("%s (%s)", s.System, s.Reason))
		}
	}
	list("sensors and actuators, as recorded", edges)
	list("recorded outputs used", others)
	list("not in the recording, so not compared", r.Unrecorded)
	list("not understood in the recorded config", r.Warnings)
	if r.RecordedFailures+r.ReplayedFailures > 0 {
		fmt.Fprintf(w, "failed runs: %d recorded, %d replayed\n", r.RecordedFailures, r.ReplayedFailures)
	}
	if r.Identical {
		fmt.Fprintf(w, "identical: %d ticks\n", r.Ticks)
	} else {
		fmt.Fprintf(w, "different: %d of %d ticks\n", r.DifferingTicks, r.Ticks)
		if r.Version != version.String() {
			fmt.Fprintln(w, "another build made this recording, and a result may have been corrected since: docs/recording.md lists those")
		}
	}
}
