package coordinator

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
)

const maxMutations = 1000 // in one request; within the input queue's capacity

// Mutation is a change to one entity, which applies whole or not at all.
type Mutation struct {
	EntityID         string                     `json:"entity_id"`
	SetComponents    map[string]json.RawMessage `json:"set_components"`
	RemoveComponents []string                   `json:"remove_components"`
	ExpectedVersion  *uint64                    `json:"expected_version"`
}

// MutationResult is what became of one mutation.
type MutationResult struct {
	EntityID   string `json:"entity_id"`
	Success    bool   `json:"success"`
	Error      string `json:"error,omitempty"`
	NewVersion uint64 `json:"new_version,omitempty"`
}

// MutationResults is in the order of the request.
type MutationResults struct {
	Results   []MutationResult `json:"results"`
	Succeeded int              `json:"succeeded"`
	Failed    int              `json:"failed"`
}

func (s *Server) mutate(w http.ResponseWriter, r *http.Request) (any, error) {
	origin := "http " + r.RemoteAddr
	body, err := readBody(w, r)
	var entries []json.RawMessage
	if err == nil {
		entries, err = splitMutations(body)
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		refusal.Message += s.Inputs.HaltAnyway(body, origin)
	}
	if err != nil {
		return nil, err
	}
	request := input.Request{Origin: origin, Source: s.sourceOf(r)}
	reply := MutationResults{Results: make([]MutationResult, len(entries))}
	outcomes := make([]chan input.Result, len(entries))
	for i, text := range entries {
		outcomes[i] = make(chan input.Result, 1)
		reply.Results[i].EntityID = s.submit(text, request, outcomes[i])
	}
	var stuck error
	for i, outcome := range outcomes {
		result := input.Result{Err: stuck}
		if stuck == nil || len(outcome) > 0 {
			var err error
			if result, err = await(r.Context(), s.Loop, outcome); errors.Is(err, errHung) {
				stuck = fmt.Errorf("%w, so the motors are stopped: a stop is kept until it resumes, and anything else must be sent again", err)
				result.Err = stuck
			} else if err != nil {
				return nil, err
			}
		}
		if out := &reply.Results[i]; result.Err != nil {
			out.Error = result.Err.Error()
			reply.Failed++
		} else {
			out.Success, out.NewVersion = true, result.Version
			reply.Succeeded++
		}
	}
	return reply, nil
}

func splitMutations(text []byte) ([]json.RawMessage, error) {
	var body struct {
		Mutations []json.RawMessage `json:"mutations"`
	}
	switch err := decodeObject(text, &body); {
	case err != nil:
		return nil, err
	case body.Mutations == nil:
		return nil, badRequest(`expected {"mutations": [{"entity_id": ..., "set_components": {...}}]}`)
	case len(body.Mutations) > maxMutations:
		return nil, refuse(http.StatusRequestEntityTooLarge, "too_large", "a request may hold %d mutations, not %d: split it", maxMutations, len(body.Mutations))
	}
	return body.Mutations, nil
}

// submit queues one entry of a request. Its result, even a refusal, goes to outcome.
func (s *Server) submit(text []byte, r input.Request, outcome chan<- input.Result) (entity string) {
	m, err := parseMutation(text)
	if err != nil {
		err = fmt.Errorf("%w%s", err, s.Inputs.HaltAnyway(text, r.Origin))
	} else {
		r.Entity, r.Set, r.Remove, r.Expected = engine.Entity(m.EntityID), m.SetComponents, m.RemoveComponents, m.ExpectedVersion
		err = s.Inputs.Submit(r, func(result input.Result) { outcome <- result })
	}
	if err != nil {
		outcome <- input.Result{Err: err}
	}
	return m.EntityID
}

func parseMutation(text []byte) (m Mutation, err error) {
	if err := decodeObject(text, &m); err != nil {
		return m, err
	}
	if m.EntityID == "" {
		return m, errors.New(`a mutation needs an entity_id, such as "self"`)
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal(text, &members) // it has just been decoded
	return m, checkRepeats(members["set_components"])
}
