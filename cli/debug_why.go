package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
)

func whyCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "why COMPONENT FILE",
		Short: "Trace a recorded value back to the sensor samples and messages behind it",
		Args:  cobra.ExactArgs(2),
	}
	tick := tickFlag(command)
	entity := command.Flags().String("entity", "", "only this entity's value")
	command.RunE = func(command *cobra.Command, args []string) error {
		component, path := args[0], args[1]
		if strings.HasSuffix(component, ".mcap") { // the other commands take the file first
			component, path = path, component
		}
		why, err := untilInterrupted(command.Context(), func() (*inquiry.Explanation, error) {
			return inquiry.Why(path, component, *entity, tick())
		})
		if err != nil {
			return err
		}
		a.printNotes(why.Notes)
		return a.print(why, func(w io.Writer) { printCauses(w, why.Values, "") })
	}
	return command
}

func printCauses(w io.Writer, causes []*inquiry.Cause, indent string) {
	const longest = 160 // --json has the rest
	for _, c := range causes {
		value := string(c.Value)
		if len(value) > longest {
			value = strings.ToValidUTF8(value[:longest], "") + "…"
		}
		fmt.Fprintln(w, indent+printable(strings.TrimSpace(fmt.Sprintf("%s %s of %s = %s", c.How, c.Component, c.Entity, value))))
		story := fmt.Sprintf("by %s at tick %d", c.Writer, c.Tick)
		if c.Answers != 0 {
			story += fmt.Sprintf(", from the values of tick %d", c.Answers)
		}
		if c.Since < c.Tick {
			story += fmt.Sprintf(", the same since tick %d", c.Since)
		}
		if c.End != "" {
			story += ": " + c.End
		}
		fmt.Fprintln(w, indent+"  "+printable(story))
		printCauses(w, c.Inputs, indent+"    ")
	}
}
