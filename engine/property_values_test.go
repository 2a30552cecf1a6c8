package engine_test

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// This file has the kinds of value that the property test writes. Between them
// they take every way in which the engine compares and copies.

type (
	numberFields = struct{ V float64 }
	paddedFields = struct {
		On    bool
		Count int64
		Level float32
	}
	textFields = struct {
		Count int64
		Words [2]string
	}
	listFields = struct {
		Items []textFields
		V     float64
	}
)

type valueKind struct {
	name      string // the folder of every component of this kind
	hasSlices bool   // so that every write counts as a change
	samples   []sample
}

// sample is a value and its text. Two with one text differ only in a NaN's bits or
// a string's address.
type sample struct {
	text  string
	value any
}

const inputName = "text/in"

var (
	nan32 = float32(math.NaN())
	kinds = []valueKind{
		newKind("number", false, []numberFields{{0}, {math.Copysign(0, -1)}, {1}, {math.NaN()}, {-math.NaN()}}),
		newKind("padded", false, []paddedFields{{}, {On: true}, {Count: -1}, {Level: nan32}, {Level: -nan32}}),
		newKind("text", false, []textFields{
			{}, {Count: -1}, {Count: -2}, {Words: [2]string{"ab"}}, {Words: [2]string{strings.Clone("ab")}}, {Words: [2]string{"a", "b"}},
		}),
		newKind("list", true, []listFields{{}, {V: 1}, {Items: []textFields{{Count: 1}}}, {Items: []textFields{{Count: 1}, {Words: [2]string{"c"}}}}}),
	}
)

func newKind[T any](name string, hasSlices bool, values []T) valueKind {
	k := valueKind{name: name, hasSlices: hasSlices}
	for _, v := range values {
		k.samples = append(k.samples, sample{textOf(v), v})
	}
	return k
}

// textOf is the same for two values just if the engine is to find them equal.
func textOf(value any) string { return string(appendText(nil, reflect.ValueOf(value))) }

// appendText is much quicker than package fmt, and this test spends its time here.
func appendText(text []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			text = appendText(text, v.Field(i))
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			text = appendText(text, v.Index(i))
		}
	case reflect.String:
		text = append(text, v.String()...)
	case reflect.Bool:
		text = strconv.AppendBool(text, v.Bool())
	case reflect.Int64:
		text = strconv.AppendInt(text, v.Int(), 10)
	default:
		text = strconv.AppendFloat(text, v.Float(), 'g', -1, 64)
	}
	return append(text, ',')
}

func kindOf(component string) valueKind {
	folder, _, _ := strings.Cut(component, "/")
	return kinds[slices.IndexFunc(kinds, func(k valueKind) bool { return k.name == folder })]
}

func typeOf(component string) reflect.Type {
	if t := typedComponents[component]; t != nil {
		return t
	}
	return reflect.TypeOf(kindOf(component).samples[0].value)
}

var valueCount atomic.Int32

// valueFor returns a value of the write's component that has the write's text.
// Where two samples have it they take turns, which must make no difference.
func valueFor(w write) any {
	var matches []any
	for _, s := range kindOf(w.component).samples {
		if s.text == w.value {
			matches = append(matches, s.value)
		}
	}
	choice := int(valueCount.Add(1)) % len(matches)
	return reflect.ValueOf(matches[choice]).Convert(typeOf(w.component)).Interface()
}
