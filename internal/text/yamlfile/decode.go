package yamlfile

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// Decode fills the value that into points to, keeping what the file does not mention. A nil node is
// an empty section.
//
// A field's key is its yaml tag, or else its name in snake case. Other tags: enum:"a,b", min, max,
// required:"true", path:"true" (made relative to the file that holds it) and secret:"true" (never shown,
// and marked on the node). A *Node field keeps its part of the tree; a single value is accepted for a list.
//
// A struct's pointer may have SetDefaults(), called first, and Check(report func(key, problem string)),
// called last if its section is present. Check runs even after mistakes, but what it says of a key that
// could not be decoded is dropped.
func Decode(n *Node, into any) Problems {
	if n == nil {
		n = &Node{}
	}
	d := decoder{bad: map[string]bool{}}
	v := reflect.ValueOf(into).Elem()
	setDefaults(v)
	d.value(n, v, n.Key(), "")
	return d.problems.sorted()
}

type decoder struct {
	problems Problems
	bad      map[string]bool // keys that could not be decoded
}

func (d *decoder) fail(n *Node, key, format string, args ...any) {
	d.bad[key] = true
	d.problems.Add(Problem{File: n.File, Line: n.Line, Key: key, Message: fmt.Sprintf(format, args...)})
}

// as returns v's address as a hook interface, if it has the methods.
func as[T any](v reflect.Value) (hook T, ok bool) {
	if !v.CanAddr() || !v.CanInterface() {
		return hook, false
	}
	return reflect.TypeAssert[T](v.Addr())
}

// setDefaults works from the inside out, so that a section can override the defaults of its parts.
func setDefaults(v reflect.Value) {
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.Tag.Get("yaml") != "-" && (f.IsExported() || f.Anonymous) {
				setDefaults(v.Field(i))
			}
		}
	}
	if hook, ok := as[interface{ SetDefaults() }](v); ok {
		hook.SetDefaults()
	}
}

func fresh(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	setDefaults(v)
	return v
}

func (d *decoder) value(n *Node, v reflect.Value, key string, tag reflect.StructTag) {
	text, isText := as[encoding.TextUnmarshaler](v)
	switch {
	case v.Type() == reflect.TypeFor[*Node]():
		v.Set(reflect.ValueOf(n))
	case n.reported:
		d.bad[key] = true
	case v.Kind() == reflect.Pointer:
		if n.Kind == Null {
			return
		}
		if v.IsNil() {
			v.Set(fresh(v.Type().Elem()).Addr())
		}
		d.value(n, v.Elem(), key, tag)
	case isText && n.Kind == Scalar:
		if err := text.UnmarshalText([]byte(n.Text)); err != nil && n.Secret {
			d.fail(n, key, "the value is not valid")
		} else if err != nil {
			d.fail(n, key, "%v", err)
		}
	case v.Kind() == reflect.Struct && (n.Kind == Map || !isText):
		d.structure(n, v, key)
	case v.Kind() == reflect.Map:
		d.mapping(n, v, key, tag)
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		d.list(n, v, key, tag)
	case v.Kind() == reflect.Interface && v.NumMethod() == 0:
		if n.Kind != Null {
			v.Set(reflect.ValueOf(n.Any()))
		}
	case n.Kind == Null:
		if !n.isSpeltNull() && v.Kind() != reflect.String {
			d.fail(n, key, "the value is missing: give one, or remove the key")
		}
	case n.Kind != Scalar:
		d.fail(n, key, "expected a single value, not %s: check the indentation, and quote text that holds brackets or a colon", n.describe())
	default:
		if problem := setScalar(n, v, tag); problem != "" {
			d.fail(n, key, "%s", problem)
		}
	}
}

func (d *decoder) wantMap(n *Node, key string) bool {
	switch n.Kind {
	case Map, Null:
		return true
	case List:
		d.fail(n, key, `expected "key: value" pairs, not a list: remove the dashes or square brackets`)
	default:
		d.fail(n, key, `expected "key: value" pairs, with a space after each colon, not a single value`)
	}
	return false
}

func (d *decoder) structure(n *Node, v reflect.Value, key string) {
	if !d.wantMap(n, key) {
		return
	}
	fields := Fields(v.Type())
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Key
	}
	for i, name := range n.Keys {
		child := n.Values[i]
		if !slices.Contains(names, name) {
			meant := suggest.Closest(name, names)
			d.unknown(child, key, name, meant, names)
			if meant == "" || n.Get(meant) != nil {
				continue
			}
			// Reading it as the key that was meant spares the user the errors that would follow from its absence.
			name = meant
			d.bad[joinKey(key, name)] = true
		}
		f := fields[slices.Index(names, name)]
		if f.Tag.Get("secret") == "true" {
			child.walk(func(c *Node) { c.Secret = true })
		}
		d.value(child, v.FieldByIndex(f.Index), joinKey(key, name), f.Tag)
	}
	for _, f := range fields {
		at, given := joinKey(key, f.Key), n.Get(f.Key)
		if f.Tag.Get("required") == "true" && (given == nil || given.Kind == Null) && !d.bad[at] {
			d.fail(n, at, "this key is required: add it")
		}
	}
	d.check(n, v, key)
}

func (d *decoder) unknown(n *Node, above, name, meant string, names []string) {
	before, _, joined := strings.Cut(name, ":")
	assigned, _, hasEquals := strings.Cut(before, "=")
	switch {
	case hasEquals: // as from a URL that a comma has split; the rest may be a secret
		d.fail(n, joinKey(above, assigned), `write a key and its value as "key: value", and quote a value that holds a comma`)
	case joined: // the rest is the value, which may be a secret
		d.fail(n, joinKey(above, before), "a key needs a space after its colon")
	case meant != "":
		d.fail(n, joinKey(above, name), "unknown key; did you mean %q?", meant)
	case len(names) == 0:
		d.fail(n, joinKey(above, name), "unknown key: nothing can be set here, so remove it")
	default:
		d.fail(n, joinKey(above, name), "unknown key; the keys here are %s", strings.Join(names, ", "))
	}
}

func (d *decoder) check(n *Node, v reflect.Value, key string) {
	for i := range v.NumField() {
		if isInline(v.Type().Field(i)) {
			d.check(n, v.Field(i), key)
		}
	}
	hook, ok := as[interface {
		Check(report func(key, problem string))
	}](v)
	if !ok {
		return
	}
	hook.Check(func(sub, problem string) {
		if at := joinKey(key, sub); !d.followsFromBadKey(at, sub != "") {
			near := n.Find(sub)
			d.problems.Add(Problem{File: near.File, Line: near.Line, Key: at, Message: problem})
		}
	})
}

// followsFromBadKey reports whether key lies in something that could not be decoded, or is
// a list with such an item.
func (d *decoder) followsFromBadKey(key string, items bool) bool {
	for bad := range d.bad {
		if key == bad || strings.HasPrefix(key, bad+".") || strings.HasPrefix(key, bad+"[") ||
			items && strings.HasPrefix(bad, key+"[") && strings.HasSuffix(bad, "]") {
			return true
		}
	}
	return false
}

func (d *decoder) mapping(n *Node, v reflect.Value, key string, tag reflect.StructTag) {
	if !d.wantMap(n, key) || n.Kind == Null {
		return
	}
	// A new map, because a default one may be shared.
	all := reflect.MakeMap(v.Type())
	for k, old := range v.Seq2() {
		all.SetMapIndex(k, old)
	}
	for i, name := range n.Keys {
		child, at := n.Values[i], joinKey(key, name)
		k, item := reflect.New(v.Type().Key()).Elem(), fresh(v.Type().Elem())
		d.value(&Node{Kind: Scalar, Text: name, File: child.File, Line: child.Line}, k, at, "")
		if child.isSpeltNull() {
			all.SetMapIndex(k, reflect.Value{})
			continue
		}
		if old := all.MapIndex(k); old.IsValid() {
			item.Set(old)
		}
		d.value(child, item, at, tag)
		all.SetMapIndex(k, item)
	}
	v.Set(all)
}

func (d *decoder) list(n *Node, v reflect.Value, key string, tag reflect.StructTag) {
	items := n.Elements()
	switch {
	case n.Kind == Null:
		return
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	case len(items) != v.Len():
		d.fail(n, key, "expected a list of %d values, not %d (decimals take a point, not a comma)", v.Len(), len(items))
		return
	}
	for i, item := range items {
		at := key
		if n.Kind == List {
			at = indexKey(key, i)
		}
		setDefaults(v.Index(i))
		d.value(item, v.Index(i), at, tag)
	}
}
