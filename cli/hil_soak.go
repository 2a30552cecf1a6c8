package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cognet-robot/cognet/hil"
	"github.com/cognet-robot/cognet/internal/host/hints"
)

func hilSoakCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "soak CONFIG",
		Short: "Try random commands and faults, and check that the robot stops and recovers",
		Args:  cobra.ExactArgs(1),
	}
	flags := command.Flags()
	o := hil.SoakOptions{Extensions: a.extensions, Emulators: a.emulators}
	flags.StringArrayVar(&o.Set, "set", nil, "override a key of the config, as in drive.timeout=500ms (repeatable)")
	flags.IntVar(&o.Seeds, "seeds", 100, "how many seeds to run")
	flags.Uint64Var(&o.FirstSeed, "seed", 1, "the first seed")
	flags.IntVar(&o.Jobs, "jobs", 0, "how many seeds to run at once (default one for each core)")
	flags.StringVar(&o.Out, "out", ".", "the folder for the scenarios that failing seeds are reduced to")
	command.RunE = func(command *cobra.Command, args []string) error {
		if o.Seeds < 1 || o.Jobs < 0 || o.Jobs > 256 {
			return usageError("give --seeds 1 or more, and --jobs 1 to 256")
		}
		if err := checkOverrides(o.Set); err != nil {
			return err
		}
		debug.SetGCPercent(400) // each seed is a new robot, and the heap is tiny
		var finish func()
		o.Progress, finish = soakProgress(a.stderr, o.Seeds)
		result, err := hil.Soak(command.Context(), args[0], o)
		finish()
		if err == nil && len(result.Findings) == 0 {
			return a.print(result, func(w io.Writer) { printSoak(w, result) })
		}
		if result.Seeds == 0 {
			return err
		}
		if !a.json {
			printSoak(textOnly(a.stdout), result)
		}
		return &failure{code: "soak_failed", data: result, err: cmp.Or(err, fmt.Errorf("%d of %d seeds failed", len(result.Findings), result.Seeds))}
	}
	return command
}

// soakProgress draws a bar on a terminal, and elsewhere a line for each tenth.
func soakProgress(w io.Writer, seeds int) (report func(done, failed int), finish func()) {
	if file, is := hints.Unwrap(w).(*os.File); !is || !term.IsTerminal(int(file.Fd())) {
		return func(done, failed int) {
			if done%max(seeds/10, 100) == 0 {
				fmt.Fprintf(w, "soak: %d of %d seeds, %d failed\n", done, seeds, failed)
			}
		}, func() {}
	}
	bar := progressbar.NewOptions(seeds, progressbar.OptionSetWriter(w), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetDescription("0 failed"))
	return func(done, failed int) {
		bar.Describe(fmt.Sprintf("%d failed", failed))
		_ = bar.Set(done) // a bar that cannot be drawn is no reason to stop
	}, func() { _ = bar.Clear() }
}

func printSoak(w io.Writer, r hil.SoakResult) {
	for _, f := range r.Findings {
		fmt.Fprintf(w, "FAIL  seed %d, at %.3fs\n      expected:  %s\n      seen:      %s\n", f.Seed, f.Failure.At.Seconds(), f.Failure.Expected, f.Failure.Seen)
		if f.File != "" {
			fmt.Fprintf(w, "      reduced:   cognet hil run %s\n", f.File)
		}
	}
	fmt.Fprintf(w, "soak: %d seeds, %d failed; %d commands and %d faults in %v of robot time\n",
		r.Seeds, len(r.Findings), r.Commands, r.Faults, r.Duration.Round(time.Second))
	if r.Obstacles != nil {
		fmt.Fprintf(w, "obstacles: %v\n", r.Obstacles)
	}
}
