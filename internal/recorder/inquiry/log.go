package inquiry

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/text/shortname"
)

// Filter chooses writes. The zero value chooses all.
type Filter struct {
	Components []string // full or short names
	Entities   []string
	From, To   Moment
}

// Moment is a tick or a time on the tick's clock. The zero value is no limit.
type Moment struct {
	Tick  uint64
	Time  time.Duration
	IsSet bool
}

// After reports whether both moments are of one kind, and m is the later.
func (m Moment) After(other Moment) bool {
	return other.IsSet && (other.Tick != 0 && m.Tick > other.Tick || other.Time != 0 && m.Time > other.Time)
}

// compare returns the sign of a tick's distance from the moment.
func (m Moment) compare(tick uint64, at time.Duration) int {
	switch {
	case !m.IsSet:
		return 0
	case m.Tick != 0 && tick < m.Tick, m.Tick == 0 && at < m.Time:
		return -1
	case m.Tick != 0 && tick > m.Tick, m.Tick == 0 && at > m.Time:
		return 1
	}
	return 0
}

// maxEntitiesNamed bounds the entities that are remembered for a "did you mean".
const maxEntitiesNamed = 1024

// Log passes on the chosen writes, with their component's schema, in order. The
// values that the file or a gap opens with come as writes of their own tick.
func Log(path string, filter Filter, each func(w *Write, schema json.RawMessage) error) (Notes, error) {
	s, err := openScanner(path)
	if err != nil {
		return Notes{}, err
	}
	defer s.Close()
	entities, chosen := map[string]bool{}, map[string]bool{}
	var shown uint64 // the last tick before a gap, up to which a snapshot tells nothing new
	visit := func(w *Write) {
		entity := string(w.Entity)
		wanted := slices.Contains(filter.Entities, entity)
		if wanted || len(entities) < maxEntitiesNamed {
			entities[entity] = true
		}
		if !chosen[w.Component] && len(filter.Components) > 0 || !wanted && len(filter.Entities) > 0 {
			return
		}
		inRange := filter.From.compare(w.Tick, w.time) >= 0 && filter.To.compare(w.Tick, w.time) <= 0
		isNew := !w.Snapshot || shown == 0 || w.Tick > shown
		if err == nil && inRange && isNew {
			err = each(w, s.components[w.Component])
		}
	}
	for e := range s.Events() {
		if e.Kind == recording.Snapped || e.Kind == recording.Changed || e.Kind == recording.Tuned {
			s.writes(e, func(*Write) {})
			if err := choose(chosen, filter.Components, s.components); err != nil {
				return s.notes, err
			}
		}
		s.writes(e, visit)
		if err != nil {
			return s.notes, err
		}
		if e.Kind == recording.Skipped {
			shown = e.Tick.Number
		}
	}
	// A live change may bring a component, so only the end shows that a name is wrong.
	for _, name := range filter.Components {
		if _, unknown := resolve("component", name, s.components); unknown != nil {
			err = unknown
		}
	}
	for _, name := range filter.Entities {
		if !entities[name] && err == nil {
			_, err = resolve("entity", name, entities)
		}
	}
	return s.finish(), err
}

// choose adds the components that the names mean. A name that is unknown may yet appear, and is passed over.
func choose(chosen map[string]bool, names []string, known map[string]json.RawMessage) error {
	for _, name := range names {
		full, err := resolve("component", name, known)
		if errors.Is(err, shortname.ErrAmbiguous) {
			return err
		}
		if err == nil {
			chosen[full] = true
		}
	}
	return nil
}
