package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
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
	options := robot.ReplayOptions{Extensions: a.extensions}
	command.Flags().BoolVar(&options.Rerun, "rerun", false, "also run async and lagged systems, and start the workers that the recording names")
	command.Flags().BoolVar(&options.Strict, "strict", false, "as --rerun, and fail if the replay is partial")
	command.Flags().StringVar(&options.Project, "project", "", "with --rerun, the folder that holds the workers' files now")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if options.Project != "" && (*configPath != "" || !options.Rerun && !options.Strict) {
			return usageError("--project says where the recorded config's workers are: use it with --rerun or --strict, and without --config")
		}
		if options.Overrides, err = overridesOf(command); err == nil && *configPath != "" {
			options.Config, err = load(*configPath)
		}
		if err != nil {
			return err
		}
		report, err := untilInterrupted(command.Context(), func() (*robot.ReplayReport, error) { return robot.Replay(args[0], options) })
		if report == nil {
			return err
		}
		a.printNotes(inquiry.Notes{Gaps: report.Gaps, Damage: report.Damage})
		if report.Identical && err == nil {
			return a.print(report, func(w io.Writer) { printReplay(w, report) })
		}
		if !a.json {
			printReplay(textOnly(a.stdout), report)
		}
		if report.Identical {
			return &failure{code: "partial", err: errors.New(printable(err.Error())), data: report}
		}
		return &failure{code: "different", err: fmt.Errorf("first difference at %s", printable(report.Difference.String())), data: report}
	}
	return command
}

func overridesOf(command *cobra.Command) ([]string, error) {
	overrides, err := command.Flags().GetStringArray("set")
	return overrides, cmp.Or(err, checkOverrides(overrides))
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
	list("run again", slices.DeleteFunc(slices.Clone(r.Rerun), func(name string) bool { return slices.Contains(r.NeverDue, name) }))
	for _, count := range r.Runs {
		text := fmt.Sprintf("  %s: %d runs compared", count.System, count.Compared)
		if count.AsRecorded > 0 {
			text += fmt.Sprintf(", %d taken as recorded", count.AsRecorded)
		}
		if count.File != "" {
			text += ", from " + count.File
		}
		fmt.Fprintln(w, printable(text))
	}
	list("never due to run in this file, so not tried", r.NeverDue)
	var edges, others []string
	for _, s := range r.StandIns {
		switch s.Reason {
		case replay.Sensor, replay.Actuator:
			edges = append(edges, s.System)
		default:
			others = append(others, fmt.Sprintf("%s (%s)", s.System, s.Reason))
		}
	}
	list("sensors and actuators, as recorded", edges)
	list("recorded outputs used", others)
	list("not in the recording, so not compared", r.Unrecorded)
	list("arrays compared by length only, for want of record.full", r.ByLength)
	list("not understood in the recorded config", r.Warnings)
	if r.RecordedFailures+r.ReplayedFailures > 0 {
		fmt.Fprintf(w, "failed runs: %d recorded, %d replayed\n", r.RecordedFailures, r.ReplayedFailures)
	}
	printVerdict(w, r)
}

func printVerdict(w io.Writer, r *robot.ReplayReport) {
	verdict, conjunction := fmt.Sprintf("identical: %d ticks", r.Ticks), "but"
	if !r.Identical {
		verdict, conjunction = fmt.Sprintf("different: %d of %d ticks", r.DifferingTicks, r.Ticks), "and"
	}
	if !r.Complete {
		verdict += ", " + conjunction + " the replay is partial:"
	}
	fmt.Fprintln(w, verdict)
	for _, omission := range r.Partial {
		fmt.Fprintln(w, "  "+printable(omission.String()))
	}
	if !r.Identical && r.Version != version.String() {
		fmt.Fprintln(w, "another build made this recording, and a result may have been corrected since: docs/recording.md lists those")
	}
}
