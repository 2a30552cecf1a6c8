package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/coordinator/workers"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/robot"
)

func checkCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "check CONFIG",
		Short: "Report every problem in a config and its graph, without opening a device",
		Args:  cobra.ExactArgs(1),
	}
	load := a.configFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		config, err := load(args[0])
		if config != nil {
			problems, _ := errors.AsType[yamlfile.Problems](err)
			simulated, _ := errors.AsType[yamlfile.Problems](sim.Check(config))
			err = slices.Concat(problems, simulated).Err()
		}
		if err != nil {
			return err
		}
		r, err := robot.New(config, robot.Options{Log: a.log})
		if err != nil {
			return err
		}
		graph := r.Graph()
		warnings := r.Warnings()
		if err := r.BuildWorkers(command.Context()); errors.Is(err, workers.ErrNoCompiler) {
			warnings = append(warnings, err.Error())
		} else if err != nil {
			return err
		}
		data := struct {
			Name       string   `json:"name"`
			Systems    int      `json:"systems"`
			Components int      `json:"components"`
			Warnings   []string `json:"warnings"`
		}{config.Name, len(graph.Systems), len(graph.Components), append([]string{}, warnings...)}
		return a.print(data, func(w io.Writer) {
			for _, warning := range warnings {
				fmt.Fprintln(textOnly(a.stderr), "warning:", warning)
			}
			fmt.Fprintf(w, "%s is fine: robot %s has %d systems and %d components\n", args[0], data.Name, data.Systems, data.Components)
		})
	}
	return command
}
