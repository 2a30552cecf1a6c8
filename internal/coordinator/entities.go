package coordinator

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	ranging "github.com/cognet-robot/cognet/types/range"
)

// PageSize is the most entities in one reply, which bounds what a request adds
// to the time between two ticks.
const PageSize = 1000

var scanType, distanceType = reflect.TypeFor[ranging.Scan](), reflect.TypeFor[ranging.Distance]()

// Entity is an entity as the API reports it.
type Entity struct {
	EntityID   string                     `json:"entity_id"`
	Version    uint64                     `json:"version"`
	Components map[string]json.RawMessage `json:"components"`
	Written    map[string]Written         `json:"written"`
}

// Written says who last wrote a value, and when.
type Written struct {
	By    string  `json:"by"`
	Tick  uint64  `json:"tick"`
	AgeMS float64 `json:"age_ms"`
}

// sample is one value, copied between ticks so that it can be encoded beside them.
type sample struct {
	entity            engine.Entity
	component, writer string
	value             reflect.Value
	stamp             engine.Stamp
}

func sampleOf(t engine.Table, row int, writer string) sample {
	value := reflect.New(t.Component().Type).Elem()
	value.Set(t.Value(row))
	return sample{t.Entity(row), t.Component().Name, writer, value, t.Stamp(row)}
}

// snapshot is some entities between two ticks.
type snapshot struct {
	ids      []engine.Entity
	versions []uint64
	samples  []sample
}

func (s *Server) snapshot(ctx context.Context, choose func(*engine.World) ([]engine.Entity, error)) (snap snapshot, err error) {
	err = between(ctx, s.Loop, func(w *engine.World) (err error) {
		if snap.ids, err = choose(w); err != nil {
			return err
		}
		for _, id := range snap.ids {
			snap.versions = append(snap.versions, w.Version(id))
		}
		components := w.Components()
		for i, t := range w.Tables() {
			for _, id := range snap.ids {
				if row, found := t.Find(id); found {
					snap.samples = append(snap.samples, sampleOf(t, row, components[i].WrittenBy))
				}
			}
		}
		return nil
	})
	return snap, err
}

// json encodes a value. Unless it is wanted in full, its large arrays become digests. A range
// is always in full, and keeps no return apart from invalid, as on MQTT.
func (v sample) json(full bool) []byte {
	mode := schema.Wire
	if full {
		mode |= schema.Full
	}
	if t := v.value.Type(); t.ConvertibleTo(scanType) || t.ConvertibleTo(distanceType) {
		mode |= schema.Full | schema.Infinite
	}
	return schema.Of(v.value.Type()).Append(nil, v.value, mode)
}

// jsonForAPI gives in full the components that api.full lists.
func (s *Server) jsonForAPI(v sample) []byte { return v.json(slices.Contains(s.Full, v.component)) }

// encode turns a snapshot into entities.
func (s *Server) encode(snap snapshot, jsonOf func(sample) []byte) []Entity {
	entities, now := make([]Entity, len(snap.ids)), s.Loop.Now()
	for i, id := range snap.ids {
		entities[i] = Entity{string(id), snap.versions[i], map[string]json.RawMessage{}, map[string]Written{}}
	}
	for _, v := range snap.samples {
		i, _ := slices.BinarySearch(snap.ids, v.entity)
		entities[i].Components[v.component] = jsonOf(v)
		entities[i].Written[v.component] = Written{v.writer, v.stamp.Tick, float64(max(now-v.stamp.Time, 0).Milliseconds())}
	}
	return entities
}

// page returns in order the first entities after one that hold all of some components.
func page(w *engine.World, hasAll []string, after engine.Entity, limit int) ([]engine.Entity, error) {
	var ids []engine.Entity
	if len(hasAll) > 0 {
		all, err := w.Query(hasAll...)
		if err != nil {
			return nil, badRequest("has_all: %.300s", err.Error())
		}
		ids = slices.DeleteFunc(all, func(e engine.Entity) bool { return e <= after })
	} else {
		for _, t := range w.Tables() {
			first, found := t.Find(after)
			if found {
				first++
			}
			for row := first; row < min(t.Len(), first+limit); row++ {
				ids = append(ids, t.Entity(row))
			}
		}
		slices.Sort(ids)
		ids = slices.Compact(ids)
	}
	return ids[:min(len(ids), limit)], nil
}

func (s *Server) listEntities(_ http.ResponseWriter, r *http.Request) (any, error) {
	query, limit := r.URL.Query(), PageSize
	if query.Has("limit") {
		var err error
		if limit, err = strconv.Atoi(query.Get("limit")); err != nil || limit < 1 || limit > PageSize {
			return nil, badRequest("limit: expected a whole number from 1 to %d", PageSize)
		}
	}
	hasAll := strings.FieldsFunc(strings.Join(query["has_all"], ","), func(r rune) bool { return r == ',' })
	slices.Sort(hasAll)
	snap, err := s.snapshot(r.Context(), func(w *engine.World) ([]engine.Entity, error) {
		return page(w, slices.Compact(hasAll), engine.Entity(query.Get("after")), limit)
	})
	if err != nil {
		return nil, err
	}
	return s.encode(snap, s.jsonForAPI), nil
}

func (s *Server) getEntity(_ http.ResponseWriter, r *http.Request) (any, error) {
	id := engine.Entity(r.PathValue("id"))
	var known []engine.Entity
	snap, err := s.snapshot(r.Context(), func(w *engine.World) (_ []engine.Entity, err error) {
		known, err = page(w, nil, "", 64)
		return []engine.Entity{id}, err
	})
	if err != nil {
		return nil, err
	}
	// An entity whose components were all removed still has a version, for expected_version.
	if len(snap.samples) == 0 && snap.versions[0] == 0 {
		var names []string
		for _, e := range known {
			names = append(names, string(e))
		}
		return nil, refuse(http.StatusNotFound, "entity_not_found", "there is no entity %.130q: %s", id, suggest.ClosestOrList(string(id), names))
	}
	return s.encode(snap, s.jsonForAPI)[0], nil
}
