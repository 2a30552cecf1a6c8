package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/bridge/internal/link"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// fieldNames lists the members of a component's JSON object.
func fieldNames(c engine.Component) (names []string) {
	for _, f := range schema.Of(c.Type).Fields() {
		names = append(names, f.Path[:strings.IndexAny(f.Path+".", ".[")])
	}
	return slices.Compact(names)
}

// takesBareValue reports whether a type has one plain field, not counting those that it gained later.
func takesBareValue(t reflect.Type) bool {
	original := 0
	for f := range t.Fields() {
		if f.Tag.Get("added") == "" {
			original++
		}
	}
	return original == 1 && len(schema.Of(t).Fields()) == t.NumField()
}

// decode returns a message as the route's component, or nil for an empty one, which is a
// removal. With a value, doubt says what the message lacked.
func (r route) decode(payload []byte) (value any, doubt, err error) {
	if len(payload) == 0 {
		return nil, nil, nil
	}
	c := r.component
	v, codec := reflect.New(c.Type).Elem(), schema.Of(c.Type)
	if r.takesBare && !bytes.ContainsRune(payload, '{') && len(r.Paths) == 0 {
		err = codec.DecodeField(codec.Fields()[0].Path, payload, v)
		return v.Interface(), nil, err
	}
	options := r.options()
	err = codec.Decode(payload, v, options)
	// Another robot's export has the right form, unless it turns out to hold nothing.
	if len(payload) > link.MaxPayload || len(r.fields) == 0 || r.Robot != "" && (err != nil || !v.IsZero()) {
		return v.Interface(), nil, err
	}
	m, isJSON := parseMessage(payload)
	if !isJSON {
		if err == nil && v.IsZero() && !r.zeroHalts() {
			err = errors.New("it is not valid JSON")
		}
		return v.Interface(), nil, err
	}
	found, moved, missing := r.locate(m)
	if len(found) == 0 && !r.zeroHalts() {
		return nil, nil, fmt.Errorf("it has none of the fields of %s: %s", c.Name, r.explain(m, missing))
	}
	if moved {
		object, _ := json.Marshal(found) // they are parts of valid JSON
		err = codec.Decode(object, v, options)
	}
	if err == nil && len(missing) > 0 {
		doubt = r.markMissing(v, m, missing)
	}
	return v.Interface(), doubt, err
}

func (r route) options() schema.Options {
	return schema.Options{Lenient: true, SkipUnknown: true, Unknowns: isAny(r.component, nonFinite...), MaxBytes: link.MaxPayload}
}

// fits reports whether a value can be a field's. One that merely has its name must not spoil the message.
func (r route) fits(name string, value json.RawMessage) bool {
	object, _ := json.Marshal(map[string]json.RawMessage{name: value}) // it is a part of valid JSON
	return schema.Of(r.component.Type).Decode(object, reflect.New(r.component.Type).Elem(), r.options()) == nil
}

func (r route) isCommand() bool {
	return r.isSource || input.IsCommand(engine.Row{Component: r.component.Name})
}

// zeroHalts reports whether the component's zero value brings the robot to rest, so
// that it is the safe reading of any message. A joint's would move it to position 0.
func (r route) zeroHalts() bool {
	return r.isCommand() && strings.HasPrefix(r.component.Name, "drive/")
}

// locate finds each field in a message. Moved says that the message cannot be decoded as it is.
func (r route) locate(m *message) (found map[string]json.RawMessage, moved bool, missing []string) {
	found = map[string]json.RawMessage{}
	// Nothing moves the robot on a guess.
	searches := r.Robot == "" && !r.isCommand()
	for _, name := range r.fields {
		path, given := r.Paths[name]
		value := m.top[name]
		if given {
			value, moved = m.at(path), true
		} else if value == nil && searches {
			if places := m.named(name); len(places) == 1 && r.fits(name, places[0].value) {
				value, moved = places[0].value, true
			}
		}
		if value == nil {
			missing = append(missing, name)
		} else {
			found[name] = value
		}
	}
	return found, moved, missing
}

// markMissing says what is missing. What is left out means zero, and in a command or an export
// is no cause for doubt. A number whose path leads nowhere is unknown, as is a near miss in a source of motion.
func (r route) markMissing(v reflect.Value, m *message, missing []string) error {
	leftOut := func(name string) bool { return r.Paths[name] == "" && m.nearMiss(name, r.fields) == "" }
	if r.Robot != "" || r.isCommand() {
		missing = slices.DeleteFunc(missing, leftOut)
	}
	for _, name := range missing {
		if r.Fields[name] == "number" && (r.Paths[name] != "" || r.isSource && !leftOut(name)) {
			f, _ := schema.Of(v.Type()).Field(name)
			f.In(v).SetFloat(math.NaN())
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return errors.New(r.explain(m, missing))
}

// checkPaths reports the paths that are for no field of the route's component.
func (r route) checkPaths(report func(key, problem string)) {
	for _, name := range slices.Sorted(maps.Keys(r.Paths)) {
		if !slices.Contains(r.fields, name) {
			report("paths."+name, fmt.Sprintf("%s has no such field: %s", r.component.Name, suggest.ClosestOrList(name, r.fields)))
		}
	}
}
