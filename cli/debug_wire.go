package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

func wireCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "wire FILE",
		Short: "Print the bus traffic that cognet run --capture recorded, by device",
		Args:  cobra.ExactArgs(1),
	}
	var filter inquiry.WireFilter
	flags := command.Flags()
	flags.StringSliceVar(&filter.Devices, "device", nil, "only these devices, by their keys in the config (repeatable)")
	checkSpan := spanFlags(command, &filter.From, &filter.To)
	flags.BoolVar(&filter.Trouble, "errors", false, "only errors, timeouts and gaps")
	summary := flags.Bool("summary", false, "only the sums for each device")
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := checkSpan(); err != nil {
			return err
		}
		if a.json {
			return a.wireAsObject(command.Context(), args[0], filter, !*summary)
		}
		return a.wireAsText(command.Context(), args[0], filter, !*summary)
	}
	return command
}

func (a *app) wireAsText(ctx context.Context, path string, filter inquiry.WireFilter, list bool) error {
	out, shown := bufio.NewWriter(textOnly(a.stdout)), ""
	traffic, notes, err := inquiry.Wire(ctx, path, filter, func(device string, e *wire.Entry) error {
		if !list {
			return nil
		}
		if device != shown {
			if shown != "" {
				fmt.Fprintln(out)
			}
			fmt.Fprintf(out, "%s\n%12s %9s  %-3s %-16s %s\n", printable(device), "time (s)", "took (ms)", "dir", "what", "data")
			shown = device
		}
		return printEntry(out, e)
	})
	if err == nil {
		if shown != "" {
			fmt.Fprintln(out)
		}
		printTraffic(out, traffic)
		err = out.Flush()
	}
	a.printNotes(notes)
	return ignoreClosedPipe(err)
}

var arrows = map[string]string{"out": "->", "in": "<-", "both": "<->"}

func printEntry(w io.Writer, e *wire.Entry) error {
	took, what := "", string(e.Op)
	if e.Op == wire.Connected && e.Error != "" {
		what = "not connected"
	}
	if e.IsCall() {
		took = fmt.Sprintf("%.3f", float64(e.Took)/float64(time.Millisecond))
	}
	if e.Bus != "" {
		what = string(e.Bus) + " " + what
	}
	line := fmt.Sprintf("%12.6f %9s  %-3s ", e.Time.Seconds(), took, arrows[e.Direction()])
	if data := e.String(); data != "" {
		line += fmt.Sprintf("%-16s %s", printable(what), printable(data))
	} else {
		line += printable(what)
	}
	_, err := fmt.Fprintln(w, line)
	return err
}

func printTraffic(w io.Writer, traffic []inquiry.Traffic) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "device\ttransactions\tbytes out\tbytes in\terrors\ttimeouts\tslowest (ms)\tconnects\tmissing\thealth")
	for _, t := range traffic {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%.3f\t%d\t%d\t%s\n",
			printable(t.Device), t.Transactions, t.Sent, t.Received, t.Errors, t.Timeouts, t.Slowest*1000, t.Attempts, t.Missing, printable(string(t.Health)))
	}
	_ = table.Flush() // the caller's Flush has the same error
	for _, t := range traffic {
		if t.Problem != "" {
			fmt.Fprintf(w, "last problem of %s: %s\n", printable(t.Device), printable(t.Problem))
		}
	}
}

// listedEntry is an entry as --json gives it.
type listedEntry struct {
	Device    string  `json:"device"`
	Seconds   float64 `json:"time"`
	Direction string  `json:"direction,omitempty"`
	*wire.Entry
}

// maxListedData bounds the bytes and edges of the entries that --json gathers.
const maxListedData = 16 << 20

func (a *app) wireAsObject(ctx context.Context, path string, filter inquiry.WireFilter, list bool) (err error) {
	data := struct {
		Devices []inquiry.Traffic `json:"devices"`
		Entries []listedEntry     `json:"entries"`
		inquiry.Notes
	}{Entries: []listedEntry{}}
	size := 0
	data.Devices, data.Notes, err = inquiry.Wire(ctx, path, filter, func(device string, e *wire.Entry) error {
		if !list {
			return nil
		}
		if size += e.DataSize(); size > maxListedData {
			return fmt.Errorf("over %d MiB of data is too much for one JSON object: narrow the question, or leave out --json", maxListedData>>20)
		}
		if len(data.Entries) == maxListed {
			return errTooMany
		}
		data.Entries = append(data.Entries, listedEntry{device, e.Time.Seconds(), e.Direction(), e})
		return nil
	})
	if err != nil {
		return err
	}
	return a.print(data, nil)
}
