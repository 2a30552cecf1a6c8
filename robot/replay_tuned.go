package robot

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// withoutTuned leaves out the systems in which a recorded tune hides a key's value on every tick.
func withoutTuned(path, key string, systems []string) []string {
	steps := strings.Split(key, ".")[1:]
	if strings.HasPrefix(key, "systems.") {
		steps = steps[1:]
	}
	file, err := recording.Open(path)
	if err != nil {
		return systems // the replay reports it
	}
	defer file.Close()
	hidden, tuned := slices.Clone(systems), map[string]bool{}
	for e := range file.Events() {
		if e.Kind == recording.Snapped {
			clear(tuned)
		}
		for _, t := range e.Tunings() {
			tuned[t.System] = holdsKey(t.Values, steps)
		}
		if e.Kind == recording.Ticked {
			if hidden = slices.DeleteFunc(hidden, func(name string) bool { return !tuned[name] }); len(hidden) == 0 {
				break
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(systems), func(name string) bool { return tuned[name] && slices.Contains(hidden, name) })
}

// holdsKey reports whether nested JSON objects give a whole value at a key, or above it.
func holdsKey(values json.RawMessage, steps []string) bool {
	members, isObject := recording.Members(values)
	if !isObject || len(steps) == 0 {
		return !isObject && len(values) > 0
	}
	return holdsKey(recording.Lookup(members, steps[0]), steps[1:])
}
