package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
)

func worldCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "world FILE",
		Short: "Show every value as it was at the end of a recorded tick",
		Args:  cobra.ExactArgs(1),
	}
	tick := tickFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		state, err := untilInterrupted(command.Context(), func() (*inquiry.State, error) { return inquiry.World(args[0], tick()) })
		if err != nil {
			return err
		}
		a.printNotes(state.Notes)
		return a.print(state, func(w io.Writer) {
			fmt.Fprintf(w, "at the end of tick %d\n", state.Tick)
			table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "ENTITY\tCOMPONENT\tWRITTEN\tVALUE")
			for _, v := range state.Values {
				fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", printable(string(v.Entity)), printable(v.Component), v.Tick, printable(string(v.Value)))
			}
			table.Flush()
		})
	}
	return command
}
