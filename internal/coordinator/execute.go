package coordinator

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

// Execution is how one run on request went.
type Execution struct {
	Name             string  `json:"name"`
	Tick             uint64  `json:"tick"`
	EntityCount      int     `json:"entity_count"`
	ExecutionTimeMS  float64 `json:"execution_time_ms"`
	MutationsApplied int     `json:"mutations_applied"`
	DryRun           bool    `json:"dry_run"`
	Error            string  `json:"error,omitempty"` // why the run failed
}

func (s *Server) execute(w http.ResponseWriter, r *http.Request) (any, error) {
	var body struct {
		DryRun bool `json:"dry_run"`
	}
	if err := readObject(w, r, &body); err != nil {
		return nil, err
	}
	if query := r.URL.Query(); query.Has("dry_run") { // to ignore it would run the system
		dry, err := strconv.ParseBool(query.Get("dry_run"))
		if err != nil {
			return nil, badRequest("dry_run: expected true or false")
		}
		body.DryRun = body.DryRun || dry
	}
	info, err := s.Systems.find(r.Context(), r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	if body.DryRun {
		reply := Execution{Name: info.Name, DryRun: true}
		err := between(r.Context(), s.Loop, func(w *engine.World) (err error) {
			reply.Tick = w.Now().Tick
			reply.EntityCount, err = countEntities(w, info.Definition)
			return err
		})
		return reply, err
	}

	if !s.executions.take() {
		return nil, refuse(http.StatusTooManyRequests, "too_many_requests", "%d runs are already awaited: try again when one has answered", maxExecutions)
	}
	defer s.executions.free()
	waitLimit := 2*info.Timeout + writeLimit                                                   // a run in flight ends first
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(waitLimit + writeLimit)) // a closed connection ends the context
	ctx, cancel := context.WithTimeoutCause(r.Context(), waitLimit, fmt.Errorf("%s is still in an earlier run, and will run once that ends", info.Name))
	defer cancel()
	results := make(chan engine.Result, 1)
	if err := between(ctx, s.Loop, func(w *engine.World) error {
		return w.Force(info.Name, func(result engine.Result) { results <- result })
	}); err != nil {
		return nil, err
	}
	result, err := await(ctx, s.Loop, results)
	return Execution{info.Name, result.Tick, result.Entities, milliseconds(result.Duration), result.Writes, false, result.Error}, err
}

// countEntities counts as the engine does for a run.
func countEntities(w *engine.World, d engine.Definition) (count int, err error) {
	if len(d.HasAll) > 0 {
		entities, err := w.Query(d.HasAll...)
		return len(entities), err
	}
	for _, name := range d.Reads {
		table, err := w.Table(name)
		if err != nil {
			return 0, err
		}
		count = max(count, table.Len())
	}
	return count, nil
}

var errHung = errors.New("the tick is hung")

// await waits for what a tick will send, unless the tick hangs.
func await[T any](ctx context.Context, loop Loop, results <-chan T) (result T, err error) {
	poll := time.NewTicker(100 * time.Millisecond)
	defer poll.Stop()
	for err == nil {
		select {
		case result = <-results:
			return result, nil
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-poll.C:
			if system := loop.Status().Hung; system != "" {
				err = fmt.Errorf("%w in %s", errHung, system)
			}
		}
	}
	return result, err
}
