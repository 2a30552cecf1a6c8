// Package schema is the one place where components meet JSON. For a component
// type it gives a JSON Schema, an encoder, an exact decoder for recordings, a
// validating decoder for outside input, field paths and differences.
//
// It reads the field tags json, unit, doc, enum, required, min and max.
package schema

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/cognet-robot/cognet/internal/text/jsonfield"
)

// Type is a compiled component type. It is safe for concurrent use.
type Type struct {
	root *node
}

// node describes one Go type.
type node struct {
	typ     reflect.Type
	kind    reflect.Kind
	elem    *node   // of an array or slice
	fields  []field // of a struct, with embedded structs flattened
	bytes   bool    // a []byte, which travels as base64
	digests bool    // it is, or holds, an array that a digest may replace
}

type field struct {
	*node
	rules
	name      string
	key       string // the name as JSON, with its colon
	index     []int
	unit, doc string
	required  bool
	private   bool // tagged json:"-": only recordings carry it, for replay needs it
}

// rules limit a field's value, or each element if it is an array.
type rules struct {
	enum     []string
	min, max float64
}

var (
	noRules  = rules{min: math.Inf(-1), max: math.Inf(1)}
	compiled sync.Map // reflect.Type -> *Type
)

// Of compiles t, once. It panics if t holds anything but booleans, numbers,
// strings, arrays, slices and structs, which the engine has refused before.
func Of(t reflect.Type) *Type {
	if known, ok := compiled.Load(t); ok {
		return known.(*Type)
	}
	known, _ := compiled.LoadOrStore(t, &Type{compile(t, map[reflect.Type]*node{})})
	return known.(*Type)
}

func compile(t reflect.Type, seen map[reflect.Type]*node) *node {
	if n := seen[t]; n != nil {
		return n
	}
	n := &node{typ: t, kind: t.Kind()}
	seen[t] = n
	switch {
	case n.kind == reflect.Slice:
		n.digests = true
		n.elem = compile(t.Elem(), seen)
		n.bytes = n.elem.kind == reflect.Uint8
	case n.kind == reflect.Array:
		n.elem = compile(t.Elem(), seen)
		n.digests = n.elem.digests || t.Size() > largeBytes
	case n.kind == reflect.Struct:
		n.fields = compileFields(t, seen)
		for _, f := range n.fields {
			n.digests = n.digests || f.digests
		}
	case n.kind != reflect.Bool && n.kind != reflect.String && !n.number():
		panic(fmt.Sprintf("schema: a component cannot hold a %s", t))
	}
	return n
}

func compileFields(t reflect.Type, seen map[reflect.Type]*node) []field {
	var fields []field
	for _, f := range jsonfield.All(t) {
		fields = append(fields, field{
			node: compile(f.Type, seen), rules: compileRules(f.Tag),
			name: f.Name, key: string(AppendString(nil, f.Name)) + ":", index: f.Index,
			unit: f.Tag.Get("unit"), doc: f.Tag.Get("doc"),
			required: f.Tag.Get("required") == "true", private: f.Hidden,
		})
	}
	return fields
}

func compileRules(tag reflect.StructTag) rules {
	r := noRules
	if enum := tag.Get("enum"); enum != "" {
		for choice := range strings.SplitSeq(enum, ",") {
			r.enum = append(r.enum, strings.TrimSpace(choice))
		}
	}
	if limit, err := strconv.ParseFloat(tag.Get("min"), 64); err == nil {
		r.min = limit
	}
	if limit, err := strconv.ParseFloat(tag.Get("max"), 64); err == nil {
		r.max = limit
	}
	return r
}

func (n *node) signed() bool   { return n.kind >= reflect.Int && n.kind <= reflect.Int64 }
func (n *node) unsigned() bool { return n.kind >= reflect.Uint && n.kind <= reflect.Uint64 }
func (n *node) float() bool    { return n.kind == reflect.Float32 || n.kind == reflect.Float64 }
func (n *node) number() bool   { return n.signed() || n.unsigned() || n.float() }

// short names the type in a digest. A plain int is 64 bits wide there on every
// machine, so that recordings do not depend on where they were made.
func (n *node) short() string {
	switch {
	case n.elem != nil:
		return "array"
	case n.kind == reflect.Struct:
		return "object"
	}
	return shortNames[n.kind]
}

var shortNames = [...]string{
	reflect.Bool: "bool", reflect.String: "string", reflect.Float32: "f32", reflect.Float64: "f64",
	reflect.Int: "i64", reflect.Int8: "i8", reflect.Int16: "i16", reflect.Int32: "i32", reflect.Int64: "i64",
	reflect.Uint: "u64", reflect.Uint8: "u8", reflect.Uint16: "u16", reflect.Uint32: "u32", reflect.Uint64: "u64",
}

func (f *field) in(v reflect.Value) reflect.Value {
	for _, i := range f.index {
		v = v.Field(i)
	}
	return v
}

func join(path, name string) string {
	if path == "" || name == "" || name[0] == '[' {
		return path + name
	}
	return path + "." + name
}
