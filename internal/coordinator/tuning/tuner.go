package tuning

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// Target is a system that may be tuned.
type Target struct {
	System string // its full name
	// Section and Limits are for a stock system: where the config has its keys, and the
	// only ones that may be tuned. Each is a number that is the safer the lower it is.
	Section string
	Limits  []string
}

// Tuner knows what can be tuned in one world, and what has been. The methods that take
// the world are called between ticks.
type Tuner struct {
	settings []*Setting
	byKey    map[string][]*Setting // under full and short names, so more than one is ambiguous
	sections map[string]string     // by system

	tuned values
	store store

	mu    sync.Mutex // never held while the disk is used
	saved map[string]savedValue
}

// values holds those that differ from the config's.
type values map[*Setting]json.RawMessage

// New lists the settings of a world that has not ticked yet. File is where they are saved.
func New(w *engine.World, targets []Target, file string) *Tuner {
	t := &Tuner{byKey: map[string][]*Setting{}, sections: map[string]string{}, tuned: values{}, store: store{path: file}}
	for _, target := range targets {
		if first := w.FirstSettings(target.System); first != nil {
			t.add(target, sectionsOf(target, targets), settingsIn(first))
		}
	}
	return t
}

// sectionsOf returns the names that a target's section goes by, the best first.
func sectionsOf(target Target, all []Target) []string {
	if target.Section != "" {
		return []string{target.Section}
	}
	short := shortname.Of(target.System)
	names := slices.Compact([]string{"systems." + short, "systems." + target.System})
	if slices.ContainsFunc(all, func(o Target) bool {
		return o.Section == "" && o.System != target.System && shortname.Of(o.System) == short
	}) {
		slices.Reverse(names)
	}
	return names
}

func (t *Tuner) add(target Target, sections []string, found []Setting) {
	t.sections[target.System] = sections[0]
	for _, s := range found {
		name := strings.Join(s.path, ".")
		s.System, s.Key, s.Limit = target.System, sections[0]+"."+name, target.Section != ""
		if s.Limit && !slices.Contains(target.Limits, name) {
			continue
		} else if s.Limit {
			s.Max = s.Config
		}
		t.settings = append(t.settings, &s)
		for _, section := range sections {
			t.byKey[section+"."+name] = append(t.byKey[section+"."+name], &s)
		}
	}
}

// List returns every setting. It is called between ticks.
func (t *Tuner) List() []Setting {
	t.mu.Lock()
	defer t.mu.Unlock()
	all := make([]Setting, len(t.settings))
	for i, s := range t.settings {
		all[i] = *s
		all[i].Value, all[i].Saved = t.valueOf(s), t.savedFor(s)
	}
	return all
}

func (t *Tuner) valueOf(s *Setting) json.RawMessage {
	if value, tuned := t.tuned[s]; tuned {
		return value
	}
	return s.Config
}

// find returns the setting that a key means.
func (t *Tuner) find(key string) (*Setting, error) {
	found := t.byKey[key]
	if i := slices.IndexFunc(found, func(s *Setting) bool { return s.Key == key }); i >= 0 {
		return found[i], nil
	} else if len(found) == 1 {
		return found[0], nil
	} else if len(found) > 1 {
		return nil, shortname.Ambiguous(key, found[0].Key, found[1].Key)
	}
	return nil, t.unknown(key)
}

func (t *Tuner) unknown(key string) error {
	var keys, limits []string
	for _, s := range t.settings {
		if s.Type == "list" && (strings.HasPrefix(key, s.Key+".") || strings.HasPrefix(key, s.Key+"[")) {
			return fmt.Errorf("a list is tuned as a whole: give all of %s", s.Key)
		}
		if keys = append(keys, s.Key); s.Limit {
			limits = append(limits, s.Key)
		}
	}
	if !strings.HasPrefix(key, "systems.") && !slices.Contains(keys, "systems."+key) {
		allowed := strings.Join(append(limits, "systems.NAME.SETTING"), ", ")
		return fmt.Errorf("this is not among what can be tuned (%s): to change any other key, edit the config and restart", allowed)
	}
	if hint := suggest.Hint("systems."+strings.TrimPrefix(key, "systems."), keys); hint != "" {
		return fmt.Errorf("there is no such setting%s", hint)
	}
	return fmt.Errorf("there is no such setting: cognet tune lists the %d that can be tuned", len(keys))
}

// of returns one system's values.
func (v values) of(system string) values {
	own := maps.Clone(v)
	maps.DeleteFunc(own, func(s *Setting, _ json.RawMessage) bool { return s.System != system })
	return own
}
