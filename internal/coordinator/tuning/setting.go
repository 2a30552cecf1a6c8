// Package tuning changes the settings of a running robot's systems: it lists what
// can be changed, checks a change, and keeps those that are to survive a restart.
// The engine applies and journals them. docs/tuning.md has the rules.
package tuning

import (
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// Limits on what is listed of one system. They also end a walk through pointers that form a circle.
const (
	maxDepth    = 8
	maxSettings = 1024
)

// Setting is one value that can be tuned.
type Setting struct {
	Key    string `json:"key"`    // as in the config, such as systems.chase.speed
	System string `json:"system"` // its full name
	Type   string `json:"type"`   // number, integer, boolean, string, duration or list

	Value  json.RawMessage `json:"value"`
	Config json.RawMessage `json:"config"`          // what the config gave it, or else its default
	Saved  json.RawMessage `json:"saved,omitempty"` // what the saved tuning gives it at a start

	Min  json.RawMessage `json:"min,omitempty"`
	Max  json.RawMessage `json:"max,omitempty"`
	Enum []string        `json:"enum,omitempty"`
	Unit string          `json:"unit,omitempty"`
	Doc  string          `json:"doc,omitempty"`
	// Limit says that it is one of the robot's limits, which cannot be raised above Config.
	Limit bool `json:"limit"`

	path []string // from the system's struct to it
}

// settingsIn lists what can be tuned in the struct that a pointer leads to, without Key and System.
func settingsIn(pointer any) (found []Setting) {
	visits := 0
	var walk func(v reflect.Value, path []string, tag reflect.StructTag)
	walk = func(v reflect.Value, path []string, tag reflect.StructTag) {
		visits++
		if len(path) > maxDepth || len(found) == maxSettings || visits > maxDepth*maxSettings || isPrivate(tag) {
			return
		}
		if kind := typeOf(v.Type()); kind != "" && len(path) > 0 {
			if value, ok := encode(v); ok {
				found = append(found, describe(path, kind, value, tag))
			}
			return
		}
		for _, m := range members(v, tag) {
			walk(m.value, append(slices.Clip(path), m.key), m.tag)
		}
	}
	walk(reflect.ValueOf(pointer), nil, "")
	return found
}

// isPrivate keeps secrets out of replies and recordings, and the robot's files from the API's clients.
func isPrivate(tag reflect.StructTag) bool {
	return tag.Get("secret") == "true" || tag.Get("path") == "true"
}

func describe(path []string, kind string, value json.RawMessage, tag reflect.StructTag) Setting {
	s := Setting{
		Type: kind, Config: value, Min: bound(tag.Get("min")), Max: bound(tag.Get("max")),
		Unit: tag.Get("unit"), Doc: tag.Get("doc"), path: path,
	}
	if choices := tag.Get("enum"); choices != "" {
		s.Enum = strings.Split(choices, ",")
	}
	return s
}

// bound is a tag's number, or its text if it is a duration.
func bound(text string) json.RawMessage {
	var value any = text
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		value = number
	} else if text == "" {
		return nil
	}
	data, _ := json.Marshal(value) // an infinite bound is none
	return data
}

func isText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// typeOf names the type of a value that is tuned as a whole, and is empty for any other.
func typeOf(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Duration]():
		return "duration"
	case isText(t) || kind == reflect.String:
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "integer"
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "number"
	case kind == reflect.Slice || kind == reflect.Array:
		return "list"
	}
	return ""
}

// member is a field of a struct, or an entry of a map.
type member struct {
	key   string
	value reflect.Value
	tag   reflect.StructTag
}

// members passes a map's own tag on to its entries, as the config's decoder does.
func members(v reflect.Value, tag reflect.StructTag) (all []member) {
	switch v = reflect.Indirect(v); {
	case v.Kind() == reflect.Struct:
		for _, f := range yamlfile.Fields(v.Type()) {
			all = append(all, member{f.Key, v.FieldByIndex(f.Index), f.Tag})
		}
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		entries := map[string]reflect.Value{}
		for key, value := range v.Seq2() {
			entries[key.String()] = value
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			all = append(all, member{key, entries[key], tag})
		}
	}
	return all
}

// valueAt returns what a struct holds at a setting's path.
func valueAt(pointer any, path []string) (json.RawMessage, bool) {
	v := reflect.ValueOf(pointer)
	for _, key := range path {
		all := members(v, "")
		i := slices.IndexFunc(all, func(m member) bool { return m.key == key })
		if i < 0 {
			return nil, false
		}
		v = all[i].value
	}
	return encode(v)
}
