// Package configdoc describes a robot's config file from the Go types that it
// is decoded into: as the manual's reference page, and as a JSON Schema for
// editors. A key's description is its field's doc tag.
package configdoc

import (
	"encoding"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/behaviorsystem"
	"github.com/cognet-robot/cognet/internal/sim"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
	"github.com/cognet-robot/cognet/record"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/body"
)

// kind is the shape of a value, in the word that the reference uses for it.
type kind string

const (
	text     kind = "text"
	path     kind = "path"
	boolean  kind = "boolean"
	integer  kind = "integer"
	number   kind = "number"
	duration kind = "duration"
	size     kind = "size"
	vector   kind = "vector"
	anything kind = "YAML"
	list     kind = "list"
	mapping  kind = "map"     // its keys are the user's
	section  kind = "section" // its keys are ours
)

// key is one place in the file.
type key struct {
	name, doc string
	kind      kind
	choices   []string
	min, max  string
	initial   any // nil if the code gives no default before the check
	secret    bool

	item *key  // of a list or a mapping
	keys []key // of a section
	// short names the key of a section whose value may stand for the whole section.
	short string
}

// file is the whole config, with what robot.Config leaves to others to decode.
type file struct {
	Extends string `yaml:"extends" path:"true" doc:"Another config, on which this one is laid."`
	robot.Config
}

// decodedLater gives the types of the sections that robot.Config keeps as trees.
var decodedLater = map[string]any{"sim": sim.Settings{}, "behaviors": behaviorsystem.Config{}}

func root() key {
	all := describe(reflect.TypeFor[file](), "")
	for i := range all.keys {
		k := &all.keys[i]
		if settings, ok := decodedLater[k.name]; ok {
			k.kind, k.keys = section, keysOf(reflect.TypeOf(settings))
		}
		switch k.name {
		case "behaviors":
			k.short = "files"
		case "name":
			k.initial = nil // it is this machine's
		}
	}
	return all
}

func keysOf(t reflect.Type) (keys []key) {
	defaults := reflect.New(t)
	_ = yamlfile.Decode(nil, defaults.Interface()) // its problems are only that the section is empty
	return keysIn(defaults.Elem())
}

// keysIn lists a struct's keys, with its values as their defaults.
func keysIn(defaults reflect.Value) (keys []key) {
	for _, field := range yamlfile.Fields(defaults.Type()) {
		k, value := describe(field.Type, field.Tag), defaults.FieldByIndex(field.Index)
		k.name, k.doc, k.secret = field.Key, field.Tag.Get("doc"), field.Tag.Get("secret") == "true"
		if k.kind == section && value.Kind() == reflect.Struct {
			k.keys = keysIn(value) // a section may set the defaults of its parts
		}
		k.initial = written(value)
		keys = append(keys, k)
	}
	return keys
}

func describe(t reflect.Type, tag reflect.StructTag) key {
	k := key{kind: kindOf(t, tag), min: tag.Get("min"), max: tag.Get("max")}
	switch {
	case t.Kind() == reflect.Pointer && k.kind != anything:
		return describe(t.Elem(), tag)
	case k.kind == list || k.kind == mapping:
		item := describe(t.Elem(), tag)
		return key{kind: k.kind, item: &item}
	case k.kind == section || k.kind == vector:
		k.keys = keysOf(t)
	case tag.Get("enum") != "":
		k.choices = strings.Split(tag.Get("enum"), ",")
	}
	return k
}

var namedKinds = map[reflect.Type]kind{
	reflect.TypeFor[*yamlfile.Node](): anything,
	reflect.TypeFor[time.Duration]():  duration,
	reflect.TypeFor[record.Size]():    size,
	reflect.TypeFor[body.Vec3]():      vector,
}

func kindOf(t reflect.Type, tag reflect.StructTag) kind {
	zero := reflect.Zero(t)
	switch {
	case namedKinds[t] != "":
		return namedKinds[t]
	case t.Kind() == reflect.Pointer:
		return kindOf(t.Elem(), tag)
	case t.Kind() == reflect.String && tag.Get("path") == "true":
		return path
	case t.Kind() == reflect.String, reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return text
	case t.Kind() == reflect.Bool:
		return boolean
	case zero.CanInt() || zero.CanUint():
		return integer
	case zero.CanFloat():
		return number
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return list
	case t.Kind() == reflect.Map:
		return mapping
	case t.Kind() == reflect.Struct:
		return section
	}
	panic(fmt.Sprintf("configdoc: a key of type %v needs a kind", t))
}

// written gives a single value as a file would hold it. Apart from false, a zero stands for "not given".
func written(v reflect.Value) any {
	switch value := v.Interface().(type) {
	case bool:
		return value
	case time.Duration:
		if value >= time.Minute && value%time.Minute == 0 {
			return strings.TrimSuffix(value.String(), "0s")
		}
	}
	if v.IsZero() || v.Kind() != reflect.String && !v.CanInt() && !v.CanUint() && !v.CanFloat() {
		return nil
	}
	if named, ok := reflect.TypeAssert[fmt.Stringer](v); ok {
		return named.String()
	}
	return v.Interface()
}

// walk visits k and every key below it. A place is dotted, as in motors.<key>.joints or mqtt.import[].
func (k key) walk(place string, visit func(place string, k key)) {
	visit(place, k)
	switch k.kind {
	case list, mapping:
		k.item.walk(place+itemStep(k.kind), visit)
	case section:
		for _, child := range k.keys {
			child.walk(below(place, child.name), visit)
		}
	}
}

func below(place, name string) string { return strings.TrimPrefix(place+"."+name, ".") }

func itemStep(of kind) string {
	if of == list {
		return "[]"
	}
	return ".<key>"
}
