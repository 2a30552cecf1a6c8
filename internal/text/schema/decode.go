package schema

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// Limits on what is decoded.
const (
	MaxBytes      = 64 << 10 // of outside input, unless Options says otherwise
	maxInputDepth = 32       // levels of nesting in outside input

	maxExactDepth = 1000
	// An empty object in an array can stand for a large struct. Slices may take
	// this much memory, and growthPerByte more for each byte of JSON.
	freeGrowth    = 1 << 20
	growthPerByte = 16
)

// Error says which field of a value was refused, and why.
type Error struct {
	Path    string // such as "blobs[2].x"; empty for the value as a whole
	Problem string
}

func (e *Error) Error() string {
	if e.Path == "" {
		return e.Problem
	}
	return e.Path + ": " + e.Problem
}

func (e *Error) under(name string) *Error {
	e.Path = join(name, e.Path)
	return e
}

func refuse(format string, args ...any) *Error { return &Error{Problem: fmt.Sprintf(format, args...)} }

// Options adjust Decode.
type Options struct {
	// Lenient takes what dashboards send: numbers as strings, ON and OFF, 1 and 0
	// for booleans, choices in any letter case, and the _tick and _time of an export.
	Lenient bool
	// SkipUnknown ignores fields that the type lacks.
	SkipUnknown bool
	// Unknowns takes what a sensor writes when it has no figure: null for NaN, "Infinity", and an empty choice.
	Unknowns bool
	// MaxBytes replaces the default limit on size.
	MaxBytes int
	// Example is shown to whoever sends no object, in place of the zero value.
	Example string
	// Array, if set, fills a slice or array of numbers from the JSON object that
	// stands in its place. The elements are not checked.
	Array func(object []byte, v reflect.Value) error
}

type decoder struct {
	scanner
	Options
	exact  bool
	digest bool  // one was met
	growth int64 // bytes of slices still allowed
}

// DecodeExact reads what Append wrote in Exact mode into v, which must be
// settable. An array that was written as a digest is left empty, and digest is
// then true. Fields that the type has gained or lost since are zero or skipped.
// The slices of v are new, never reused.
func (t *Type) DecodeExact(data []byte, v reflect.Value) (digest bool, err error) {
	d := decoder{scanner: scanner{data: data, depth: maxExactDepth}, Options: Options{SkipUnknown: true}, exact: true}
	err = d.whole(t.root, v)
	return d.digest, err
}

// Decode validates JSON from outside and stores it in v, which must be
// settable. A field left out is zero. It refuses unknown, repeated and missing
// required fields, null, non-finite numbers, and values outside their type,
// range or choices. The error is an *Error, and v is then zero.
func (t *Type) Decode(data []byte, v reflect.Value, opts Options) error {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	d := decoder{scanner: scanner{data: data, depth: maxInputDepth}, Options: opts}
	v.SetZero()
	switch limit := cmp.Or(opts.MaxBytes, MaxBytes); {
	case len(data) > limit:
		return refuse("%d bytes is too large: the limit is %d", len(data), limit)
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return refuse("not UTF-8 text: send JSON, encoded as UTF-8")
	case t.root.kind == reflect.Struct && d.peek() != '{':
		return refuse("expected a JSON object such as %s, found %s", cmp.Or(opts.Example, string(t.Append(nil, v, Wire))), quote(data))
	}
	return d.whole(t.root, v)
}

// DecodeField is a lenient Decode of an object that holds only the field at a
// dotted path. The data is the bare value, with or without quotes.
func (t *Type) DecodeField(path string, data []byte, v reflect.Value) error {
	if len(data) > MaxBytes || !utf8.Valid(data) {
		return t.Decode(data, v, Options{}) // for its refusal
	}
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF")))
	f, _ := t.Field(path)
	if !json.Valid(data) || f.Kind == reflect.String && data[0] != '"' {
		data = AppendString(nil, string(data))
	}
	var object []byte
	for name := range strings.SplitSeq(path, ".") {
		if name == "_tick" || name == "_time" { // else skipped, which would set a zero value
			v.SetZero()
			return refuse("%s cannot be set", name)
		}
		object = append(AppendString(append(object, '{'), name), ':')
	}
	object = append(append(object, data...), strings.Repeat("}", strings.Count(path, ".")+1)...)
	return t.Decode(object, v, Options{Lenient: true})
}

func (d *decoder) whole(n *node, v reflect.Value) error {
	d.growth = freeGrowth + growthPerByte*int64(len(d.data))
	v.SetZero()
	err := d.value(n, v, &noRules)
	d.peek()
	if err == nil && d.at < len(d.data) {
		err = d.expected("the end")
	}
	if err != nil {
		v.SetZero()
		return err
	}
	return nil
}

func (d *decoder) value(n *node, v reflect.Value, r *rules) *Error {
	switch c := d.peek(); {
	case c == '{' && n.kind == reflect.Struct:
		return d.object(n, v)
	case c == '[' && n.elem != nil:
		return d.array(n, v, r)
	case c == '{' && n.elem != nil && d.exact:
		d.digest = true
		return d.skip()
	case c == '{' && n.elem != nil && n.elem.number() && d.Array != nil:
		start := d.at
		if err := d.skip(); err != nil {
			return err
		}
		if err := d.Array(d.data[start:d.at], v); err != nil {
			return &Error{Problem: err.Error()}
		}
		return nil
	case c == '{' && n.elem != nil:
		return refuse("expected an array, found an object; if that is a digest, have the sender send this component in full")
	case c == '{':
		return refuse("expected %s, found an object", n.wanted())
	case c == '[':
		return refuse("expected %s, found an array", n.wanted())
	}
	token, quoted, err := d.scalar()
	if err != nil {
		return err
	}
	if n.bytes && quoted {
		raw, err := base64.StdEncoding.AppendDecode(nil, token)
		if err != nil {
			return refuse("expected base64, found %s", quote(token))
		}
		v.SetBytes(raw)
		return nil
	}
	return d.store(n, v, r, token, quoted)
}

func (d *decoder) object(n *node, v reflect.Value) *Error {
	var few [32]bool
	given := few[:]
	if len(n.fields) > len(few) {
		given = make([]bool, len(n.fields))
	}
	next := 0 // fields mostly come in order
	err := d.each(func(key []byte) *Error {
		i := next
		if i >= len(n.fields) || n.fields[i].name != string(key) {
			i = slices.IndexFunc(n.fields, func(f field) bool { return f.name == string(key) })
		}
		if i < 0 || n.fields[i].private && !d.exact {
			if d.SkipUnknown || d.Lenient && (string(key) == "_tick" || string(key) == "_time") {
				return d.skip()
			}
			return refuse("unknown field %s: %s", quote(key), suggest.ClosestOrList(string(key), n.names()))
		}
		f := &n.fields[i]
		if given[i] {
			return refuse("given twice: keep one").under(f.name)
		}
		given[i], next = true, i+1
		if err := d.value(f.node, f.in(v), &f.rules); err != nil {
			return err.under(f.name)
		}
		return nil
	})
	for i := 0; err == nil && !d.exact && i < len(n.fields); i++ {
		if !given[i] {
			err = n.fields[i].leftOut()
		}
	}
	return err
}

// leftOut refuses a missing field that is required, or whose rules forbid zero.
func (f *field) leftOut() *Error {
	n := f.node
	for n.kind == reflect.Array {
		n = n.elem
	}
	switch {
	case f.private:
		return nil
	case f.required, n.kind == reflect.String && f.checkChoice("") != nil, n.number() && f.checkNumber(0) != nil:
		return refuse("missing: it must be given").under(f.name)
	}
	for i := range n.fields {
		if err := n.fields[i].leftOut(); err != nil {
			return err.under(f.name)
		}
	}
	return nil
}

func (d *decoder) array(n *node, v reflect.Value, r *rules) *Error {
	count := 0
	err := d.each(func([]byte) *Error {
		if n.kind == reflect.Slice {
			d.growth -= int64(n.elem.typ.Size())
			if d.growth < 0 {
				return refuse("too many elements: %d would take too much memory", count+1)
			}
			v.Grow(1)
			v.SetLen(count + 1)
		} else if count == v.Len() {
			return refuse("expected %d elements, found more", v.Len())
		}
		if err := d.value(n.elem, v.Index(count), r); err != nil {
			return err.under(fmt.Sprintf("[%d]", count))
		}
		count++
		return nil
	})
	if err == nil && count != v.Len() {
		return refuse("expected %d elements, found %d", v.Len(), count)
	}
	return err
}

func (n *node) names() []string {
	var names []string
	for _, f := range n.fields {
		if !f.private {
			names = append(names, f.name)
		}
	}
	return names
}
