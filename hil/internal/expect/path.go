package expect

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/jsonfield"
)

// Truth is the name under which a Path reaches the simulator's ground truth.
const Truth = "truth"

// Path names one value: "truth.pose.x", or a field of a component, as in
// "left/joint/state.velocity".
type Path struct {
	Source string // Truth, or a component with or without its entity
	Fields []string
}

// ParsePath reads a path.
func ParsePath(text string) (Path, error) {
	parts := strings.Split(text, ".")
	if len(parts) < 2 || slices.Contains(parts, "") || strings.ContainsAny(text, " \t") {
		return Path{}, fmt.Errorf("%q names no value: write COMPONENT.FIELD (body/pose.x), ENTITY/COMPONENT.FIELD (left/joint/state.velocity) or truth.FIELD (truth.pose.x)", text)
	}
	return Path{parts[0], parts[1:]}, nil
}

func (p Path) String() string { return p.Source + "." + strings.Join(p.Fields, ".") }

type kind string

const (
	numeric kind = "a number"
	boolean kind = "true or false"
	textual kind = "text"
)

// Value is a Path that is known to name something.
type Value struct {
	name    string
	kind    kind
	choices []string // of an enumeration
	read    func() (any, error)
}

// Read returns a float64, a bool or a string, or says why there is none now.
func (v Value) Read() (any, error) { return v.read() }

// Source is something that a Path can start from.
type Source struct {
	// Sample has its type and, if it holds maps, their keys.
	Sample reflect.Value
	// Read returns it as it is now, or says why it is absent.
	Read func() (reflect.Value, error)
}

// descend takes one step along a path, and reports whether anything is there.
type descend func(reflect.Value) (reflect.Value, bool)

func bindPath(p Path, source Source) (Value, error) {
	v := Value{name: p.String()}
	steps := make([]descend, len(p.Fields))
	at, reached := source.Sample, p.Source
	for i, field := range p.Fields {
		var err error
		if steps[i], at, v.choices, err = into(at, field); err != nil {
			return v, fmt.Errorf("%s %w", reached, err)
		}
		reached += "." + field
	}
	switch leaf(at).(type) {
	case float64:
		v.kind = numeric
	case bool:
		v.kind = boolean
	case string:
		v.kind = textual
	default:
		return v, fmt.Errorf("%s is not a single value: add one of %s", reached, strings.Join(members(at), ", "))
	}
	v.read = func() (any, error) {
		at, err := source.Read()
		if err != nil {
			return nil, err
		}
		for _, step := range steps {
			var there bool
			at, there = step(at)
			if !there {
				return nil, fmt.Errorf("%s has no value: the list is shorter", v.name)
			}
		}
		return leaf(at), nil
	}
	return v, nil
}

func into(at reflect.Value, field string) (step descend, sample reflect.Value, choices []string, err error) {
	names := members(at)
	switch at.Kind() {
	case reflect.Struct:
		if f, ok := jsonfield.Find(at.Type(), field); ok {
			if enum := f.Tag.Get("enum"); enum != "" {
				choices = strings.Split(enum, ",")
			}
			return func(v reflect.Value) (reflect.Value, bool) { return v.FieldByIndex(f.Index), true }, at.FieldByIndex(f.Index), choices, nil
		}
	case reflect.Map:
		if key := reflect.ValueOf(field); slices.Contains(names, field) {
			return func(v reflect.Value) (reflect.Value, bool) { return v.MapIndex(key), true }, at.MapIndex(key), nil, nil
		}
	case reflect.Slice, reflect.Array:
		if field == "length" {
			return func(v reflect.Value) (reflect.Value, bool) { return reflect.ValueOf(v.Len()), true }, reflect.ValueOf(0), nil, nil
		}
		if i, err := strconv.Atoi(field); err == nil && i >= 0 {
			return func(v reflect.Value) (reflect.Value, bool) {
				if i >= v.Len() {
					return v, false
				}
				return v.Index(i), true
			}, reflect.Zero(at.Type().Elem()), nil, nil
		}
	}
	if len(names) == 0 {
		return nil, at, nil, fmt.Errorf("has no %q, nor anything else inside it", field)
	}
	return nil, at, nil, fmt.Errorf("has no %q: it has %s", field, strings.Join(names, ", "))
}

// members lists what a path may name inside a value; a struct's are in field order.
func members(v reflect.Value) []string {
	names := map[string]bool{}
	switch v.Kind() {
	case reflect.Struct:
		return jsonfield.Names(v.Type())
	case reflect.Map:
		for _, key := range v.MapKeys() {
			names[key.String()] = true
		}
	case reflect.Slice, reflect.Array:
		return []string{"length", "an index from 0"}
	}
	return slices.Sorted(maps.Keys(names))
}

func leaf(v reflect.Value) any {
	switch {
	case v.CanFloat():
		return v.Float()
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.Kind() == reflect.String:
		return v.String()
	}
	return nil
}
