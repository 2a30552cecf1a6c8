package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

func failuresCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "failures FILE",
		Short: "List a recording's failed runs, with the values that they read",
		Args:  cobra.ExactArgs(1),
	}
	system := command.Flags().String("system", "", "only this system's")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		data := struct {
			Count    int               `json:"count"`
			Failures []inquiry.Failure `json:"failures"`
			inquiry.Notes
		}{Failures: []inquiry.Failure{}}
		data.Notes, err = inquiry.Failures(args[0], *system, func(f inquiry.Failure) error {
			switch data.Count++; {
			case !a.json:
				printFailure(a.stdout, f)
			case data.Count > maxListed:
				return errTooMany
			default:
				data.Failures = append(data.Failures, f)
			}
			return command.Context().Err()
		})
		if err != nil {
			return err
		}
		a.printNotes(data.Notes)
		return a.print(data, func(w io.Writer) { fmt.Fprintf(w, "failed runs: %d\n", data.Count) })
	}
	return command
}

func printFailure(w io.Writer, f inquiry.Failure) {
	fmt.Fprintln(w, printable(fmt.Sprintf("tick %d: %s: %s", f.Tick, f.System, f.Error)))
	list := func(how string, rows []recording.Row) {
		for _, row := range rows {
			fmt.Fprintln(w, " ", printable(fmt.Sprintf("%s %s of %s = %s", how, row.Component, row.Entity, row.Value)))
		}
	}
	list("read", f.Reads)
	list("streamed", f.Streams)
	list("recalled", f.Recalls)
	for line := range strings.Lines(f.Stack) {
		fmt.Fprintln(w, "   ", printable(strings.TrimSpace(line)))
	}
}
