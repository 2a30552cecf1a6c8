package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

func repairCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "repair FILE",
		Short: "Copy the good part of a cut recording into an indexed file, for other MCAP tools",
		Args:  cobra.ExactArgs(1),
	}
	output := command.Flags().StringP("output", "o", "", "the copy's path (default: beside the file, ending in .repaired.mcap)")
	command.RunE = func(_ *cobra.Command, args []string) error {
		repaired, err := recording.Repair(args[0], cmp.Or(*output, strings.TrimSuffix(args[0], ".mcap")+".repaired.mcap"))
		if err != nil {
			return err
		}
		a.printNotes(inquiry.Notes{Damage: repaired.Damage})
		return a.print(repaired, func(w io.Writer) { fmt.Fprintf(w, "wrote %d ticks to %s\n", repaired.Ticks, repaired.Path) })
	}
	return command
}
