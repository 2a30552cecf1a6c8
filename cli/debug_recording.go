package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

func recordedConfigCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "config FILE",
		Short: "Print the config that a recording was made with",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := recording.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			return a.print(file.Header, func(w io.Writer) { fmt.Fprint(w, file.Header.Config) })
		},
	}
}

// printNotes tells what is missing from a recording, beside any answer about it.
func (a *app) printNotes(notes inquiry.Notes) {
	for _, gap := range notes.Gaps {
		fmt.Fprintf(a.stderr, "cognet: ticks %d to %d were not recorded: %s\n", gap.First, gap.Last, printable(gap.Cause))
	}
	if notes.Damage != "" {
		fmt.Fprintf(a.stderr, "cognet: %s; the rest was left out\n", printable(notes.Damage))
	}
}

// tickFlag adds --tick to a command. What it returns gives nil without the flag.
func tickFlag(command *cobra.Command) func() *uint64 {
	tick := command.Flags().Uint64("tick", 0, "the tick to ask about (default: the file's last)")
	return func() *uint64 {
		if command.Flags().Changed("tick") {
			return tick
		}
		return nil
	}
}

// maxListed bounds what --json gathers in memory for its one object.
const maxListed = 100_000

var errTooMany = fmt.Errorf("over %d results are too many for one JSON object: narrow the question, or leave out --json", maxListed)

// untilInterrupted lets Ctrl-C end work that only reads, such as a pass over a long recording.
func untilInterrupted[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = work()
	}()
	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return *new(T), errors.New("interrupted")
	}
}

// ignoreClosedPipe lets a reader such as head leave early.
func ignoreClosedPipe(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
