package bridge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// Limits on the search for a field in a message, and on what is said of it.
const (
	maxSearchDepth = 8
	maxPlaces      = 4096
	maxMentioned   = 8
)

// message is a JSON object or array, in which an import's fields are looked for.
type message struct {
	top    map[string]json.RawMessage
	places []place // once they have been needed
	cut    bool    // there are more than maxPlaces
}

// place is a value at any depth of a message.
type place struct {
	path  string // such as sensors.0.celsius
	key   string // the last part of that
	value json.RawMessage
}

func parseMessage(payload []byte) (m *message, ok bool) {
	top := members(bytes.TrimSpace(bytes.TrimPrefix(payload, []byte("\uFEFF"))))
	return &message{top: top}, top != nil
}

// members returns what an object holds, or an array by its indexes. It is nil for anything else.
func members(value []byte) (inside map[string]json.RawMessage) {
	var elements []json.RawMessage
	switch {
	case bytes.HasPrefix(value, []byte("{")) && json.Unmarshal(value, &inside) == nil:
	case bytes.HasPrefix(value, []byte("[")) && json.Unmarshal(value, &elements) == nil:
		inside = map[string]json.RawMessage{}
		for i, element := range elements[:min(len(elements), maxPlaces+1)] {
			inside[strconv.Itoa(i)] = element
		}
	}
	return inside
}

// all lists the places, level by level.
func (m *message) all() []place {
	if m.places != nil {
		return m.places
	}
	add := func(prefix string, inside map[string]json.RawMessage) {
		for _, key := range slices.Sorted(maps.Keys(inside)) {
			if m.cut = m.cut || len(m.places) == maxPlaces; !m.cut {
				m.places = append(m.places, place{prefix + key, key, inside[key]})
			}
		}
	}
	add("", m.top)
	for depth, next := 1, 0; depth < maxSearchDepth; depth++ {
		for end := len(m.places); next < end && !m.cut; next++ {
			if p := m.places[next]; len(p.path) <= maxPath {
				add(p.path+".", members(p.value))
			}
		}
	}
	return m.places
}

// at returns the value at a path, or nil.
func (m *message) at(path string) json.RawMessage {
	if i := slices.IndexFunc(m.all(), func(p place) bool { return p.path == path }); i >= 0 {
		return m.places[i].value
	}
	return nil
}

// named returns the places that have a key.
func (m *message) named(key string) (places []place) {
	for _, p := range m.all() {
		if p.key == key {
			places = append(places, p)
		}
	}
	return places
}

// nearMiss returns the path of a value whose key is a name or nearly so, but is no other field's.
func (m *message) nearMiss(name string, fields []string) string {
	var keys []string
	for _, p := range m.all() {
		if p.key == name || !slices.Contains(fields, p.key) {
			keys = append(keys, p.key)
		}
	}
	if key := suggest.Closest(name, keys); key != "" {
		return m.named(key)[0].path
	}
	return ""
}

// explain says why some fields were not found, and what to do about it.
func (r route) explain(m *message, missing []string) string {
	var reasons []string
	listed := false
	for _, name := range missing[:min(len(missing), maxMentioned)] {
		path, given := r.Paths[name]
		wanted := name
		if given {
			wanted = path[strings.LastIndex(path, ".")+1:]
		}
		switch near, places := m.nearMiss(wanted, r.fields), m.named(wanted); {
		case len(places) > 1:
			reasons = append(reasons, fmt.Sprintf("%s could be %s: choose one, as in paths: {%s: %.80q}", name, mention(places), name, near))
		case len(places) == 1 && !r.fits(name, places[0].value):
			reasons = append(reasons, fmt.Sprintf("%s is missing, since %.80q is %.40q, which is not of its type", name, near, places[0].value))
		case near != "":
			reasons = append(reasons, fmt.Sprintf("%s is missing, but there is %.80q: if that is it, add paths: {%[1]s: %.80[2]q}", name, near))
		case listed:
			reasons = append(reasons, name+" is missing too")
		default:
			values := slices.DeleteFunc(slices.Clone(m.all()), func(p place) bool { return p.value[0] == '{' })
			reasons = append(reasons, fmt.Sprintf("%s is missing among %s: correct the import's fields or paths", name, mention(values)))
			listed = true
		}
	}
	if m.cut {
		reasons = append(reasons, fmt.Sprintf("only its first %d values were searched", maxPlaces))
	}
	return strings.Join(reasons, "; ")
}

func mention(places []place) string {
	var paths []string
	for _, p := range places[:min(len(places), maxMentioned)] {
		paths = append(paths, fmt.Sprintf("%.80q", p.path))
	}
	if len(places) > maxMentioned {
		paths = append(paths, "…")
	}
	return "[" + strings.Join(paths, ", ") + "]"
}
