package coordinator

import (
	"context"
	"net/http"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
)

// System is a system as the API reports it.
type System struct {
	workers.Definition
	// Kind is built_in, config (a worker's file) or registered (through the API).
	Kind      string          `json:"kind"`
	Async     bool            `json:"async"`
	Enabled   bool            `json:"enabled"`
	Paused    bool            `json:"paused"`
	Connected bool            `json:"connected"`
	Problems  engine.Problems `json:"problems,omitempty"` // why a stored definition is not loaded
	Stats     Stats           `json:"stats"`
	Sensor    bool            `json:"sensor,omitempty"` // it brings in what devices measure
}

// Stats is how a system has done since it was added or last updated.
type Stats struct {
	Name               string  `json:"name"`
	ExecutionCount     uint64  `json:"execution_count"`
	AvgEntityCount     float64 `json:"avg_entity_count"`
	AvgExecutionTimeMS float64 `json:"avg_execution_time_ms"`
	MaxExecutionTimeMS float64 `json:"max_execution_time_ms"`
	ErrorCount         uint64  `json:"error_count"`
	LateCount          uint64  `json:"late_count"`
	LastError          string  `json:"last_error,omitempty"`
	Failing            bool    `json:"failing,omitempty"` // its latest run is in ErrorCount
}

// failedRuns includes the runs in which only one rule of the behaviours failed.
func failedRuns(s engine.Stats) uint64 { return s.Failures + s.PartFailures }

func statsOf(info engine.SystemInfo) Stats {
	s := info.Stats
	return Stats{
		Name: info.Name, ExecutionCount: s.Runs, AvgEntityCount: s.MeanEntities,
		AvgExecutionTimeMS: milliseconds(s.MeanTime), MaxExecutionTimeMS: milliseconds(s.MaxTime),
		ErrorCount: failedRuns(s), LateCount: s.Late, LastError: s.LastError, Failing: s.Failing,
	}
}

func (s *Server) describe(info engine.SystemInfo) System {
	system := System{Kind: "built_in", Async: info.Async, Enabled: !info.Disabled, Paused: info.Paused, Stats: statsOf(info)}
	system.Sensor = info.Edge == engine.Sensor
	d, remote := s.Hub.Definition(info.Name)
	if !remote {
		d = workers.Definition{
			Name: info.Name, HasAll: info.HasAll, Reads: info.Reads, Recalls: info.Recalls, Streams: info.Streams,
			Optional: info.Optional, Writes: info.Writes, On: info.On, RunsAfter: info.After, RunsBefore: info.Before,
			Priority: info.Priority, TimeoutMS: int(info.Timeout.Milliseconds()),
		}
	} else if state := s.Systems.state.Load(); state.find(info.Name) >= 0 && state.Systems[state.find(info.Name)].problems == nil {
		system.Kind = "registered"
	} else {
		system.Kind = "config"
	}
	system.Definition, system.Connected = withLists(d), remote && slices.Contains(s.Hub.Connected(), info.Name)
	return system
}

// withLists replaces nil lists by empty ones, so that clients get [] and not null.
func withLists(d workers.Definition) workers.Definition {
	for _, list := range []*[]string{&d.HasAll, &d.IncludeResources, &d.RunsAfter, &d.RunsBefore} {
		*list = append([]string{}, *list...)
	}
	return d
}

// systems lists those in the world in running order, then the stored ones that
// do not fit.
func (s *Server) systems(ctx context.Context) ([]System, error) {
	var infos []engine.SystemInfo
	if err := s.Loop.Do(ctx, func(w *engine.World) { infos = w.Systems() }); err != nil {
		return nil, err
	}
	systems := []System{}
	for _, info := range infos {
		systems = append(systems, s.describe(info))
	}
	state := s.Systems.state.Load()
	for _, e := range state.Systems {
		if name := e.definition.Name; e.problems != nil {
			systems = append(systems, System{
				Definition: withLists(e.definition), Kind: "registered", Async: true,
				Enabled: !slices.Contains(state.Disabled, name), Problems: e.problems, Stats: Stats{Name: name},
			})
		}
	}
	return systems, nil
}

func (s *Server) system(ctx context.Context, name string) (any, error) {
	if s.Systems.state.Load().find(name) >= 0 {
		systems, err := s.systems(ctx)
		if i := slices.IndexFunc(systems, func(s System) bool { return s.Name == name }); i >= 0 {
			return systems[i], err
		}
	}
	info, err := s.Systems.find(ctx, name)
	return s.describe(info), err
}

func (s *Server) listSystems(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.systems(r.Context())
}

func (s *Server) getSystem(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.system(r.Context(), r.PathValue("name"))
}

func (s *Server) systemStats(_ http.ResponseWriter, r *http.Request) (any, error) {
	info, err := s.Systems.find(r.Context(), r.PathValue("name"))
	return statsOf(info), err
}

func (s *Server) executionOrder(_ http.ResponseWriter, r *http.Request) (any, error) {
	systems, err := s.systems(r.Context())
	names := []string{}
	for _, system := range systems {
		if system.Enabled && system.Problems == nil {
			names = append(names, system.Name)
		}
	}
	return names, err
}

func (s *Server) registerSystem(w http.ResponseWriter, r *http.Request) (any, error) {
	body, err := readBody(w, r)
	if err != nil {
		return nil, err
	}
	var d workers.Definition
	if err := d.Update(body); err != nil {
		return nil, badRequest("%v", err)
	}
	if err := s.Systems.register(r.Context(), d); err != nil {
		return nil, err
	}
	s.Log.Info("a system was registered", "system", d.Name, "from", r.RemoteAddr)
	writeJSON(w, http.StatusCreated, System{Definition: d, Kind: "registered", Async: true, Enabled: true, Stats: Stats{Name: d.Name}})
	return nil, nil
}

func (s *Server) updateSystem(w http.ResponseWriter, r *http.Request) (any, error) {
	body, err := readBody(w, r)
	if err != nil {
		return nil, err
	}
	name, err := s.Systems.update(r.Context(), r.PathValue("name"), body)
	if err != nil {
		return nil, err
	}
	s.Log.Info("a system was updated", "system", name, "from", r.RemoteAddr)
	return s.system(r.Context(), name)
}

// Deletion is the reply to deleting a system.
type Deletion struct {
	Name    string `json:"name"`
	Deleted bool   `json:"deleted"`
}

func (s *Server) deleteSystem(_ http.ResponseWriter, r *http.Request) (any, error) {
	name, err := s.Systems.remove(r.Context(), r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	s.Log.Info("a system was deleted", "system", name, "from", r.RemoteAddr)
	return Deletion{name, true}, nil
}

func (s *Server) switchSystem(set func(context.Context, string, bool) error, off bool) handler {
	return func(_ http.ResponseWriter, r *http.Request) (any, error) {
		info, err := s.Systems.find(r.Context(), r.PathValue("name"))
		if err == nil {
			err = set(r.Context(), info.Name, off)
		}
		if err != nil {
			return nil, err
		}
		return s.system(r.Context(), info.Name)
	}
}
