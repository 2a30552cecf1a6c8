package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/sim"
)

func hilServeCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve CONFIG --links DIR",
		Short: "Run only the serial emulators, on ptys that any program may open",
		Long: "Serve emulates each serial device of a config until it is interrupted. DIR/KEY links to the\n" +
			"pty of the device with that key, and DIR/truth.json is kept current with the joints and the pose.",
		Args: cobra.ExactArgs(1),
	}
	load := a.configFlags(command)
	dir := command.Flags().String("links", "", "the folder for the links and truth.json")
	duration := command.Flags().Duration("for", 0, "stop after this long, such as 10s")
	command.RunE = func(command *cobra.Command, args []string) error {
		if *dir == "" || *duration < 0 {
			return usageError("give --links a folder, and --for no negative time")
		}
		config, err := load(args[0])
		if err != nil {
			return err
		}
		ctx := command.Context()
		if *duration > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, *duration)
			defer cancel()
		}
		var served struct {
			Links map[string]string `json:"links"`
			Truth string            `json:"truth"`
		}
		err = sim.Serve(ctx, config, sim.Options{Own: a.emulators, Links: *dir}, a.log, func(links map[string]string) {
			served.Links, served.Truth = links, filepath.Join(*dir, sim.TruthFile)
			out := a.stdout
			if a.json {
				out = a.stderr
			}
			fmt.Fprintf(out, "emulating %s; press Ctrl-C to stop\n", config.Name)
			for _, key := range slices.Sorted(maps.Keys(links)) {
				fmt.Fprintf(out, "  %-10s %s\n", key+":", links[key])
			}
			fmt.Fprintf(out, "  %-10s %s\n", "truth:", served.Truth)
		})
		if err != nil {
			return err
		}
		return a.print(served, func(io.Writer) {})
	}
	return command
}
