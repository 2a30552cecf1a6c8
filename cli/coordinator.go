package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/commands/locate"
	"github.com/cognet-robot/cognet/internal/coordinator"
)

var coordinatorCommand = group("coordinator", "Start, stop and inspect the clock loop of a running robot",
	apiCall("status", "Print how the clock loop is doing", 0, coordinatorStatus),
	startCoordinatorCommand,
	stopCoordinatorCommand,
	apiCall("mutations JSON|FILE|-", `Apply {"mutations": [...]}`, 1, applyMutations),
	apiCall("metrics", "Print the Prometheus metrics", 0, printMetrics),
	apiCall("openapi", "Print the API's OpenAPI document", 0, printOpenAPI),
)

func coordinatorStatus(r remote, _ []string) error {
	return show(r, http.MethodGet, "coordinator/status", nil, printCoordinator)
}

func stopCoordinatorCommand(a *app) *cobra.Command {
	return a.targetCommand("stop", "Stop ticking, which stops the motors", cobra.NoArgs, func(command *cobra.Command, t locate.Target, _ []string) error {
		return a.onEvery(command, t, func(r remote) error { return show(r, http.MethodPost, "coordinator/stop", nil, printCoordinator) })
	})
}

func applyMutations(r remote, args []string) error {
	body, err := r.app.readJSON(args[0])
	if err != nil {
		return err
	}
	return r.mutate(body)
}

func printMetrics(r remote, _ []string) error {
	text, err := r.Fetch(r.command.Context(), http.MethodGet, "/metrics", nil)
	if err != nil {
		return err
	}
	return r.app.print(string(text), func(w io.Writer) { fmt.Fprintf(w, "%s", text) })
}

func printOpenAPI(r remote, _ []string) error {
	text, err := r.Fetch(r.command.Context(), http.MethodGet, "/api/v1/openapi.json", nil)
	if err != nil {
		return err
	}
	return r.app.print(json.RawMessage(text), func(w io.Writer) { printIndented(w, json.RawMessage(text)) })
}

func startCoordinatorCommand(a *app) *cobra.Command {
	var rate float64
	command := a.clientCommand("start", "Start ticking, or change the rate", cobra.NoArgs, func(r remote, _ []string) error {
		body := map[string]float64{}
		if r.command.Flags().Changed("tick-rate-ms") {
			body["tick_rate_ms"] = rate
		}
		return show(r, http.MethodPost, "coordinator/start", body, printCoordinator)
	})
	command.Flags().Float64Var(&rate, "tick-rate-ms", 0, "the milliseconds from one tick to the next, until the robot restarts")
	return command
}

func printCoordinator(w io.Writer, s coordinator.Status) {
	state := "stopped"
	if s.Running {
		state = "running"
	}
	fmt.Fprintf(w, "%s is %s at tick %d, one every %g ms, with %d overruns\n", s.Index, state, s.Tick, s.TickRateMS, s.Overruns)
	if s.Hung != "" {
		fmt.Fprintf(w, "the tick is hung in %s, so the motors are stopped\n", s.Hung)
	}
	if len(s.ConnectedSystems) > 0 {
		fmt.Fprintln(w, "workers:", strings.Join(s.ConnectedSystems, ", "))
	}
}

// mutate fails if any mutation does, and says which were applied all the same.
func (r remote) mutate(body any) error {
	reply, err := ask[coordinator.MutationResults](r, http.MethodPost, "coordinator/mutations", body)
	if err != nil {
		return err
	}
	var lines []string
	for _, result := range reply.Results {
		if result.Success {
			lines = append(lines, fmt.Sprintf("%s is at version %d", printable(result.EntityID), result.NewVersion))
		} else {
			lines = append(lines, printable(result.EntityID)+": "+printable(result.Error))
		}
	}
	if reply.Failed > 0 {
		return &failure{code: "mutation_failed", err: errors.New(strings.Join(lines, "\n")), data: reply}
	}
	return r.app.print(reply, func(w io.Writer) { fmt.Fprintln(w, strings.Join(lines, "\n")) })
}
