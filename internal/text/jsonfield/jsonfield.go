// Package jsonfield lists a struct's fields under the names that they have in
// JSON. Recordings, behaviours and scenarios all name a component's fields so.
package jsonfield

import (
	"reflect"
	"slices"
	"strings"
)

// Field is an exported field of a struct, or of a struct embedded in it.
type Field struct {
	Name   string // from the json tag, or else the Go name
	Type   reflect.Type
	Tag    reflect.StructTag
	Index  []int   // for reflect.Value.FieldByIndex on the outermost struct
	Offset uintptr // in bytes, from the start of the outermost struct
	Hidden bool    // it is tagged json:"-"
}

// All returns the fields in their order, hidden ones too. An embedded struct
// with no name in its tag gives its own fields, as in encoding/json. A type that
// is not a struct has none.
func All(t reflect.Type) []Field {
	if t.Kind() != reflect.Struct {
		return nil
	}
	var fields []Field
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Anonymous && name == "" && f.Type.Kind() == reflect.Struct:
			for _, inner := range All(f.Type) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				inner.Offset += f.Offset
				fields = append(fields, inner)
			}
		case f.IsExported():
			hidden := name == "-"
			if name == "" || hidden {
				name = f.Name
			}
			fields = append(fields, Field{Name: name, Type: f.Type, Tag: f.Tag, Index: f.Index, Offset: f.Offset, Hidden: hidden})
		}
	}
	return fields
}

// Visible returns the fields that are not hidden.
func Visible(t reflect.Type) []Field {
	return slices.DeleteFunc(All(t), func(f Field) bool { return f.Hidden })
}

// Names returns the names of the visible fields.
func Names(t reflect.Type) []string {
	var names []string
	for _, f := range Visible(t) {
		names = append(names, f.Name)
	}
	return names
}

// Find returns the visible field of that name.
func Find(t reflect.Type, name string) (Field, bool) {
	for _, f := range Visible(t) {
		if f.Name == name {
			return f, true
		}
	}
	return Field{}, false
}
