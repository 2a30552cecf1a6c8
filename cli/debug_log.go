package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
)

func logCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "log FILE",
		Short: "Print a recording's writes as JSON lines or CSV",
		Args:  cobra.ExactArgs(1),
	}
	var filter inquiry.Filter
	flags := command.Flags()
	flags.StringSliceVar(&filter.Components, "component", nil, "only these components (repeatable)")
	flags.StringArrayVar(&filter.Entities, "entity", nil, "only this entity (repeatable)")
	checkSpan := spanFlags(command, &filter.From, &filter.To)
	format := flags.String("format", "jsonl", "jsonl or csv")
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := checkSpan(); err != nil {
			return err
		}
		switch format := strings.ToLower(*format); {
		case format != "jsonl" && format != "csv":
			return usageError("unknown format %q: use jsonl or csv", format)
		case a.json && format == "csv":
			return usageError("--json and --format csv exclude each other: keep one")
		case a.json:
			return a.logAsObject(command.Context(), args[0], filter)
		default:
			return a.logAsLines(command.Context(), args[0], filter, format == "csv")
		}
	}
	return command
}

func (a *app) logAsLines(ctx context.Context, path string, filter inquiry.Filter, asCSV bool) error {
	out := bufio.NewWriter(textOnly(a.stdout))
	lines, table := json.NewEncoder(out), inquiry.NewCSV(out, len(filter.Components) == 1)
	lines.SetEscapeHTML(false)
	notes, err := inquiry.Log(path, filter, func(w *inquiry.Write, schema json.RawMessage) error {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case asCSV:
			return table.Write(w, schema)
		}
		return lines.Encode(w)
	})
	if asCSV && err == nil {
		err = table.Close()
	}
	if err == nil {
		err = out.Flush()
	}
	a.printNotes(notes)
	return ignoreClosedPipe(err)
}

func (a *app) logAsObject(ctx context.Context, path string, filter inquiry.Filter) (err error) {
	data := struct {
		Writes []inquiry.Write `json:"writes"`
		inquiry.Notes
	}{Writes: []inquiry.Write{}}
	data.Notes, err = inquiry.Log(path, filter, func(w *inquiry.Write, _ json.RawMessage) error {
		if len(data.Writes) == maxListed {
			return errTooMany
		}
		w.Value = bytes.Clone(w.Value)
		data.Writes = append(data.Writes, *w)
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	return a.print(data, nil)
}

// spanFlags adds --from and --to, and returns the check of their order.
func spanFlags(command *cobra.Command, from, to *inquiry.Moment) (check func() error) {
	command.Flags().Var((*momentFlag)(from), "from", "start at this tick (1200) or time (12s)")
	command.Flags().Var((*momentFlag)(to), "to", "end with this tick or time")
	return func() error {
		if from.After(*to) {
			return usageError("--from is later than --to: swap them")
		}
		return nil
	}
}

// momentFlag is a tick's number, or a time with a unit.
type momentFlag inquiry.Moment

func (m *momentFlag) Set(text string) error {
	if tick, err := strconv.ParseUint(text, 10, 64); err == nil {
		*m = momentFlag{Tick: tick, IsSet: true}
	} else if at, err := time.ParseDuration(text); err == nil && at >= 0 {
		*m = momentFlag{Time: at, IsSet: true}
	} else {
		return errors.New("give a tick such as 1200, or a time since the robot's start such as 12.5s")
	}
	return nil
}

func (*momentFlag) String() string { return "" }
func (*momentFlag) Type() string   { return "moment" }
