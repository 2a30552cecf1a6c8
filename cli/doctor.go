package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/commands/bringup"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
)

func doctorCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor [CONFIG]",
		Short: "Check that this board is ready for a robot, and say how to fix what is not",
		Long: `Check permissions, buses, consoles on serial ports, USB latency, bus load and
real-time limits, and say how to fix what is wrong. It opens no device and
changes nothing. Run it as the user who runs the robot.

Without a config it looks at whatever is plugged in, and only warns.`,
		Args: cobra.MaximumNArgs(1),
	}
	load := a.configFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		var config *robot.Config
		var findings []bringup.Finding
		if len(args) > 0 {
			config, err = load(args[0])
			if config == nil {
				return err
			}
			findings = configFindings(config, err)
		}
		findings = append(findings, bringup.Doctor(thisBoard(), config, a.extensions.Catalog())...)
		counts := map[bringup.Level]int{}
		for _, f := range findings {
			counts[f.Level]++
		}
		data := map[string]any{"findings": findings}
		summary := fmt.Sprintf("%d ok, %d to improve, %d to fix", counts[bringup.OK], counts[bringup.Warn], counts[bringup.Fail])
		if !a.json {
			printFindings(textOnly(a.stdout), findings)
		}
		if counts[bringup.Fail] > 0 {
			return &failure{code: "not_ready", err: errors.New("the robot is not ready: " + summary), data: data}
		}
		return a.print(data, func(w io.Writer) { fmt.Fprintln(w, summary) })
	}
	return command
}

// configFindings holds what Load said of a config, and what its saved calibration adds.
func configFindings(config *robot.Config, err error) (findings []bringup.Finding) {
	add := func(level bringup.Level, message string) {
		findings = append(findings, bringup.Finding{Level: level, Check: "config", Message: message})
	}
	if err == nil {
		var r *robot.Robot
		if r, err = robot.New(config, robot.Options{}); err == nil {
			for _, warning := range r.Warnings() {
				add(bringup.Warn, warning)
			}
			return findings
		}
	}
	problems, several := errors.AsType[yamlfile.Problems](err)
	if !several {
		add(bringup.Fail, err.Error())
	}
	for _, p := range problems {
		add(bringup.Fail, p.Error())
	}
	return findings
}

func printFindings(w io.Writer, findings []bringup.Finding) {
	for _, f := range findings {
		fmt.Fprintf(w, "%-4s  %-11s  %s\n", f.Level, f.Check, f.Message)
		if f.Fix != "" {
			fmt.Fprintf(w, "%17s  %s\n", "fix:", f.Fix)
		}
	}
}
