package cli

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

func whyCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "why COMPONENT FILE",
		Short: "Trace a recorded value back to the sensor samples and messages behind it",
		Args:  cobra.ExactArgs(2),
	}
	tick := tickFlag(command)
	entity := command.Flags().String("entity", "", "only this entity's value")
	var scope inquiry.Scope
	depth := command.Flags().Int("depth", 0, "go back through this many runs at most (default: all)")
	command.Flags().StringSliceVar(&scope.Filter, "filter", nil, "list only the inputs that lead to a component, entity or system with this in its name (repeatable)")
	command.RunE = func(command *cobra.Command, args []string) error {
		component, path := args[0], args[1]
		if strings.HasSuffix(component, ".mcap") { // the other commands take the file first
			component, path = path, component
		}
		if *depth < 0 {
			return usageError("--depth %d is negative: give 1 for the value's own inputs, or more", *depth)
		}
		if command.Flags().Changed("depth") {
			scope.Depth = depth
		}
		why, err := untilInterrupted(command.Context(), func() (*inquiry.Explanation, error) {
			return scope.Why(path, component, *entity, tick())
		})
		if err != nil {
			return err
		}
		a.printNotes(why.Notes)
		return a.print(why, func(w io.Writer) {
			printPath(w, why.Path)
			fmt.Fprintf(w, "\nWhat each run was given, at tick %d:\n", why.Tick)
			printCauses(w, why.Values, "")
		})
	}
	return command
}

// printPath gives each step one line, so that the cause is among the first.
func printPath(w io.Writer, path []*inquiry.Step) {
	fmt.Fprintln(w, "What last changed it:")
	for i, step := range path {
		lead := "after "
		switch {
		case i == 0:
			lead = ""
		case step.Earlier:
			lead = "with a delay, as in a ramp or a timeout, after "
		}
		line := fmt.Sprintf("%s%s of %s: %s, by %s at tick %d", lead, step.Component, step.Entity, changeIn(step), step.Writer, step.Tick)
		if step.LastWritten > step.Tick {
			line += fmt.Sprintf(", last written at tick %d", step.LastWritten)
		}
		if len(step.Also) > 0 {
			line += " (also changed: " + strings.Join(step.Also, ", ") + ")"
		}
		if step.End != "" {
			line += ": " + step.End
		}
		fmt.Fprintln(w, "  "+printable(line))
	}
}

// changeIn shows only the fields that changed.
func changeIn(step *inquiry.Step) string {
	const longest = 40
	if len(step.Value) == 0 {
		return "removed"
	}
	was, isObject := recording.Members(step.Was)
	is, alsoObject := recording.Members(step.Value)
	var fields []string
	for _, field := range is {
		if old := recording.Lookup(was, field.Name); isObject && alsoObject && !bytes.Equal(old, field.Value) {
			fields = append(fields, fmt.Sprintf("%s %s → %s", field.Name, shorten(old, longest), shorten(field.Value, longest)))
		}
	}
	if len(fields) == 0 {
		return shorten(step.Value, longestValue)
	}
	return strings.Join(fields, ", ")
}

const longestValue = 160 // --json has the rest

func shorten(value []byte, longest int) string {
	if len(value) > longest {
		return strings.ToValidUTF8(string(value[:longest]), "") + "…"
	}
	return string(value)
}

func printCauses(w io.Writer, causes []*inquiry.Cause, indent string) {
	for _, c := range causes {
		fmt.Fprintln(w, indent+printable(strings.TrimSpace(fmt.Sprintf("%s %s of %s = %s", c.How, c.Component, c.Entity, shorten(c.Value, longestValue)))))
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
