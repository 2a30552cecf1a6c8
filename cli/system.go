package cli

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/coordinator"
)

var systemCommand = group("system", "List, change and run the systems of a running robot",
	apiCall("list", "List the systems in running order", 0, listSystems),
	apiCall("execution-order", "Print the names in running order, without disabled systems", 0, printOrder, "order"),
	apiCall("get NAME", "Print a system's definition and state", 1, getSystem),
	apiCall("stats NAME", "Print how a system has done", 1, systemStats),
	apiCall("register JSON|FILE|-", "Add a system for a worker to serve", 1, registerSystem),
	apiCall("update NAME JSON|FILE|-", "Replace some keys of a registered system's definition", 2, updateSystem),
	apiCall("delete NAME", "Remove a registered system", 1, deleteSystem),
	apiCall("enable NAME", "Undo disable", 1, switchSystem("enable")),
	apiCall("disable NAME", "Switch a system off, across restarts", 1, switchSystem("disable")),
	apiCall("pause NAME", "Switch a system off until the next restart", 1, switchSystem("pause")),
	apiCall("resume NAME", "Undo pause", 1, switchSystem("resume")),
	executeCommand,
)

func systemRoute(name string) string { return "systems/" + escapeSegment(name) }

func systemState(s coordinator.System) string {
	var words []string
	say := func(word string, holds bool) {
		if holds {
			words = append(words, word)
		}
	}
	say("not loaded", s.Problems != nil)
	say("disabled", !s.Enabled)
	say("paused", s.Paused)
	say("without a worker", s.Kind != "built_in" && !s.Connected && s.Problems == nil)
	return cmp.Or(strings.Join(words, ", "), "active")
}

func printState(w io.Writer, s coordinator.System) {
	fmt.Fprintf(w, "%s is %s\n", s.Name, systemState(s))
}

func listSystems(r remote, _ []string) error {
	return show(r, http.MethodGet, "systems", nil, func(w io.Writer, systems []coordinator.System) {
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tKIND\tSTATE\tRUNS\tFAILED\tMEAN")
		for _, s := range systems {
			fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%.3f ms\n",
				printable(s.Name), printable(s.Kind), systemState(s), s.Stats.ExecutionCount, s.Stats.ErrorCount, s.Stats.AvgExecutionTimeMS)
		}
		_ = table.Flush() // a closed pipe needs no message
	})
}

func printOrder(r remote, _ []string) error {
	return show(r, http.MethodGet, "systems/execution-order", nil, func(w io.Writer, names []string) {
		for _, name := range names {
			fmt.Fprintln(w, printable(name))
		}
	})
}

func getSystem(r remote, args []string) error {
	return show(r, http.MethodGet, systemRoute(args[0]), nil, func(w io.Writer, s coordinator.System) { printIndented(w, s) })
}

func systemStats(r remote, args []string) error {
	return show(r, http.MethodGet, systemRoute(args[0])+"/stats", nil, func(w io.Writer, s coordinator.Stats) {
		fmt.Fprintf(w, "%s: %d runs, %d failed; on average %.1f entities in %.3f ms\n", s.Name, s.ExecutionCount, s.ErrorCount, s.AvgEntityCount, s.AvgExecutionTimeMS)
		if s.LastError != "" {
			fmt.Fprintf(w, "last error: %q\n", s.LastError)
		}
	})
}

func registerSystem(r remote, args []string) error {
	definition, err := r.app.readJSON(args[0])
	if err != nil {
		return err
	}
	return show(r, http.MethodPost, "systems", definition, func(w io.Writer, s coordinator.System) { fmt.Fprintln(w, "registered", s.Name) })
}

func updateSystem(r remote, args []string) error {
	patch, err := r.app.readJSON(args[1])
	if err != nil {
		return err
	}
	return show(r, http.MethodPatch, systemRoute(args[0]), patch, func(w io.Writer, s coordinator.System) { fmt.Fprintln(w, "updated", s.Name) })
}

func deleteSystem(r remote, args []string) error {
	return show(r, http.MethodDelete, systemRoute(args[0]), nil, func(w io.Writer, d coordinator.Deletion) { fmt.Fprintln(w, "deleted", d.Name) })
}

func switchSystem(verb string) func(remote, []string) error {
	return func(r remote, args []string) error {
		return show(r, http.MethodPost, systemRoute(args[0])+"/"+verb, nil, printState)
	}
}

func executeCommand(a *app) *cobra.Command {
	var dryRun bool
	command := a.clientCommand("execute NAME", "Run a system once, even one that is switched off", cobra.ExactArgs(1), func(r remote, args []string) error {
		e, err := ask[coordinator.Execution](r, http.MethodPost, systemRoute(args[0])+"/execute", map[string]bool{"dry_run": dryRun})
		if err != nil {
			return err
		}
		if e.Error != "" {
			return &failure{code: "run_failed", err: fmt.Errorf("%s failed: %s", e.Name, printable(e.Error)), data: e}
		}
		return r.app.print(e, func(w io.Writer) {
			if e.DryRun {
				fmt.Fprintf(w, "%s would run on %d entities\n", e.Name, e.EntityCount)
			} else {
				fmt.Fprintf(w, "%s ran in tick %d on %d entities, for %.3f ms, and wrote %d values\n", e.Name, e.Tick, e.EntityCount, e.ExecutionTimeMS, e.MutationsApplied)
			}
		})
	})
	command.Flags().BoolVar(&dryRun, "dry-run", false, "only count its entities")
	return command
}
