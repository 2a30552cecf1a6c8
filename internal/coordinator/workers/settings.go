package workers

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

const (
	settingsKey = "settings"
	maxSettings = 256
)

// settingsOf builds a struct that holds a file's settings at their defaults, and returns a
// pointer to it. The config and tuning then treat it as they do a Go system's own.
func settingsOf(file string, declared []source.Tunable, problems *source.Problems) any {
	if len(declared) > maxSettings {
		problems.Add(file, declared[maxSettings].Line, "a system may have %d settings: split it", maxSettings)
		return nil
	}
	var fields []reflect.StructField
	defaults := &yamlfile.Node{Kind: yamlfile.Map}
	for i, s := range declared {
		key := source.Snake(s.Name)
		if slices.Contains(defaults.Keys, key) {
			problems.Add(file, s.Line, "settings.%s: another setting has the key %s too: rename one", s.Name, key)
			continue
		}
		for _, bound := range []string{s.Min, s.Max} {
			if _, err := strconv.ParseFloat(cmp.Or(bound, "0"), 64); err != nil {
				problems.Add(file, s.Line, "settings.%s: @min and @max take a number, not %q", s.Name, bound)
			}
		}
		if choice := unclearChoice(itemOf(s.Type).Enum); choice != "" {
			problems.Add(file, s.Line, "settings.%s: the choice %q has a comma, or differs from another only in case: rename it", s.Name, choice)
		}
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(i), Type: goType(s.Type), Tag: tagOf(key, s.Field)})
		defaults.Put(key, defaultNode(s.Default, s.Line))
	}
	settings := reflect.New(reflect.StructOf(fields)).Interface()
	for _, p := range yamlfile.Decode(defaults, settings) {
		problems.Add(file, p.Line, "the default of settings.%s: %s", p.Key, p.Message)
	}
	return settings
}

// unclearChoice returns a choice that the config could not tell from the others, or "".
func unclearChoice(choices []string) string {
	for i, choice := range choices {
		isAlike := func(other string) bool { return other != choice && strings.EqualFold(other, choice) }
		if strings.Contains(choice, ",") || slices.ContainsFunc(choices[:i], isAlike) {
			return choice
		}
	}
	return ""
}

// itemOf returns the type at the bottom of any lists.
func itemOf(t source.Type) source.Type {
	for t.Kind == source.List {
		t = *t.Elem
	}
	return t
}

func tagOf(key string, f source.Field) reflect.StructTag {
	return reflect.StructTag(fmt.Sprintf("yaml:%q name:%q min:%q max:%q enum:%q unit:%q doc:%q",
		key, f.Name, f.Min, f.Max, strings.Join(itemOf(f.Type).Enum, ","), cmp.Or(f.Unit, f.Type.Unit), f.Doc))
}

var plainValues = []any{false, "", int8(0), int16(0), int32(0), int64(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), float64(0)}

func goType(t source.Type) reflect.Type {
	switch {
	case t.Kind == source.List && t.Len > 0:
		return reflect.ArrayOf(t.Len, goType(*t.Elem))
	case t.Kind == source.List:
		return reflect.SliceOf(goType(*t.Elem))
	}
	i := slices.IndexFunc(plainValues, func(v any) bool { return reflect.TypeOf(v).Name() == string(t.Kind) })
	return reflect.TypeOf(plainValues[i]) // the parser lets no other kind through
}

func defaultNode(value any, line int) *yamlfile.Node {
	items, isList := value.([]any)
	if !isList {
		return &yamlfile.Node{Kind: yamlfile.Scalar, Text: fmt.Sprint(value), Line: line}
	}
	n := &yamlfile.Node{Kind: yamlfile.List, Line: line}
	for _, item := range items {
		n.Items = append(n.Items, defaultNode(item, line))
	}
	return n
}

// settings adds every setting to a run, under its name in the file. So a worker keeps
// none, and one that has just started again has them all.
func (r *request) settings(pointer any) {
	if pointer == nil {
		return
	}
	r.key(settingsKey)
	r.raw("{")
	for field, value := range reflect.ValueOf(pointer).Elem().Fields() {
		r.key(field.Tag.Get("name"))
		r.setting(value)
	}
	r.raw("}")
}

func (r *request) setting(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		r.raw("[")
		for _, item := range v.Seq2() {
			r.comma()
			r.setting(item)
		}
		r.raw("]")
	case v.Kind() == reflect.String:
		r.json = schema.AppendString(r.json, v.String())
	case v.CanFloat(): // with an exponent, so that Python takes a whole one for a float too
		r.json = strconv.AppendFloat(r.json, v.Float(), 'e', -1, v.Type().Bits())
	default:
		r.json = fmt.Append(r.json, v.Interface())
	}
}
