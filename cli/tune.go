package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/commands/locate"
	"github.com/cognet-robot/cognet/internal/coordinator/tuning"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

func tuneCommand(a *app) *cobra.Command {
	var save, reset bool
	command := a.targetCommand("tune [KEY=VALUE...]", "List or change settings of a running robot", cobra.ArbitraryArgs, func(command *cobra.Command, t locate.Target, args []string) error {
		change, err := readChange(args, reset)
		if err != nil {
			return err
		}
		change.Save = save
		return a.onOne(command, t, func(r remote) error {
			if len(args) == 0 && !save && !reset {
				return show(r, http.MethodGet, "tuning", nil, printSettings)
			}
			return show(r, http.MethodPatch, "tuning", change, printTuned)
		})
	})
	command.Example = `  cognet tune
  cognet tune drive.max_speed=0.2 systems.chase.speed=0.3
  cognet tune --save
  cognet tune --reset --save drive.max_speed`
	command.Flags().BoolVar(&save, "save", false, "keep these keys' values, or without keys all values, across restarts")
	command.Flags().BoolVar(&reset, "reset", false, "go back to the config's value of each KEY, or without keys of all")
	return command
}

// readChange reads each value as YAML, just as --set does.
func readChange(args []string, reset bool) (tuning.Change, error) {
	change := tuning.Change{Set: map[string]json.RawMessage{}, ResetAll: reset && len(args) == 0}
	for _, arg := range args {
		key, text, hasValue := strings.Cut(arg, "=")
		switch key = strings.TrimSpace(key); {
		case reset && hasValue:
			return change, usageError("--reset takes keys without values: write %q", key)
		case reset:
			change.Reset = append(change.Reset, key)
			continue
		case !hasValue || key == "":
			return change, usageError("%q is no setting: write KEY=VALUE, such as drive.max_speed=0.2; cognet tune alone lists the keys", arg)
		case change.Set[key] != nil:
			return change, usageError("%q is given twice: keep one", key)
		}
		var holder yamlfile.Node
		if problems := holder.Set("value", text); len(problems) > 0 {
			return change, usageError("the value of %q: %s", key, problems[0].Message)
		}
		change.Set[key] = tuning.JSON(holder.Get("value"))
	}
	return change, nil
}

func printSettings(w io.Writer, settings []tuning.Setting) {
	if len(settings) == 0 {
		fmt.Fprintln(w, "nothing can be tuned: this robot has no drive, and no system of its own with settings")
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "KEY\tVALUE\tCONFIG\tSAVED\tTAKES")
	for _, s := range settings {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", printable(s.Key), settingCell(s.Value), settingCell(s.Config), settingCell(s.Saved), printable(allowedValues(s)))
	}
	_ = table.Flush() // a closed pipe needs no message
}

func settingCell(value json.RawMessage) string {
	const longest = 40 // --json has the rest
	return printable(cmp.Or(shorten(value, longest), "-"))
}

func allowedValues(s tuning.Setting) string {
	least, most := bytes.Trim(s.Min, `"`), bytes.Trim(s.Max, `"`)
	text := s.Type
	switch {
	case s.Enum != nil:
		text = strings.Join(s.Enum, ", ")
	case s.Min != nil && s.Max != nil:
		text += fmt.Sprintf(", %s to %s", least, most)
	case s.Min != nil:
		text += fmt.Sprintf(", at least %s", least)
	case s.Max != nil:
		text += fmt.Sprintf(", at most %s", most)
	}
	if s.Unit != "" {
		text += " (" + s.Unit + ")"
	}
	return text
}

func printTuned(w io.Writer, result tuning.Result) {
	for _, key := range result.Forgotten {
		fmt.Fprintln(w, printable(key+" is no longer saved"))
	}
	if len(result.Settings)+len(result.Forgotten) == 0 {
		fmt.Fprintln(w, "every setting has the config's value")
	}
	for _, s := range result.Settings {
		line := fmt.Sprintf("%s is %s from tick %d", s.Key, s.Value, result.Tick)
		switch {
		case bytes.Equal(s.Saved, s.Value):
			line += ", and saved"
		case s.Saved != nil:
			line += fmt.Sprintf("; a restart brings back the saved %s", s.Saved)
		case !bytes.Equal(s.Value, s.Config):
			line += fmt.Sprintf("; a restart brings back the config's %s", s.Config)
		}
		fmt.Fprintln(w, printable(line))
	}
}
