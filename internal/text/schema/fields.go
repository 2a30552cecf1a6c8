package schema

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// maxListed is the longest fixed array whose elements Fields lists one by one.
const maxListed = 16

// Field is a leaf of a component: a boolean, number or string, or a slice or
// long array as a whole.
type Field struct {
	Path string // such as "accel.x" or "covariance[2]"
	Unit string // its own, or that of the nearest field around it
	Doc  string
	Kind reflect.Kind

	node  *node
	steps []int
}

// Fields lists the leaves in the order of their declaration.
func (t *Type) Fields() []Field { return t.root.leaves(nil, Field{}) }

// Field finds the leaf with the given path.
func (t *Type) Field(path string) (Field, bool) {
	for _, f := range t.Fields() {
		if f.Path == path {
			return f, true
		}
	}
	return Field{}, false
}

func (n *node) leaves(found []Field, at Field) []Field {
	switch {
	case n.kind == reflect.Struct:
		for _, f := range n.fields {
			if !f.private {
				found = f.leaves(found, Field{
					Path: join(at.Path, f.name), Unit: cmp.Or(f.unit, at.Unit), Doc: cmp.Or(f.doc, at.Doc),
					steps: slices.Concat(at.steps, f.index),
				})
			}
		}
	case n.kind == reflect.Array && n.typ.Len() <= maxListed:
		for i := range n.typ.Len() {
			element := at
			element.Path += "[" + strconv.Itoa(i) + "]"
			element.steps = slices.Concat(at.steps, []int{i})
			found = n.elem.leaves(found, element)
		}
	default:
		at.Kind, at.node = n.kind, n
		found = append(found, at)
	}
	return found
}

// In returns the field within a value of its component.
func (f Field) In(v reflect.Value) reflect.Value {
	for _, i := range f.steps {
		if v.Kind() == reflect.Array {
			v = v.Index(i)
		} else {
			v = v.Field(i)
		}
	}
	return v
}

// Numeric reports whether the field is an integer or a float.
func (f Field) Numeric() bool { return f.node.number() }

// Number returns the field within v as a number; a boolean is 0 or 1. It is
// false for any other kind of field.
func (f Field) Number(v reflect.Value) (float64, bool) {
	v = f.In(v)
	switch {
	case f.node.float():
		return v.Float(), true
	case f.node.signed():
		return float64(v.Int()), true
	case f.node.unsigned():
		return float64(v.Uint()), true
	case f.Kind == reflect.Bool && v.Bool():
		return 1, true
	}
	return 0, f.Kind == reflect.Bool
}

// Append appends the field within v as JSON.
func (f Field) Append(dst []byte, v reflect.Value, mode Mode) []byte {
	return (&Type{f.node}).Append(dst, f.In(v), mode)
}

// Difference is a place where two values differ, and what each holds there.
type Difference struct {
	Path string // such as "blobs[2].x", or "blobs.length"
	A, B string // exact JSON
}

// Diff finds the first difference between two values. Floats are compared by
// their bits, but all NaNs are equal; a nil slice equals an empty one. It does
// not allocate if they are the same.
func (t *Type) Diff(a, b reflect.Value) (d Difference, differ bool) { return t.root.diff(a, b) }

func (n *node) diff(a, b reflect.Value) (Difference, bool) {
	switch {
	case n.kind == reflect.Struct:
		for i := range n.fields {
			f := &n.fields[i]
			if d, differ := f.diff(f.in(a), f.in(b)); differ {
				d.Path = join(f.name, d.Path)
				return d, true
			}
		}
		return Difference{}, false
	case n.elem != nil:
		return n.diffElements(a, b)
	case n.float():
		if x, y := a.Float(), b.Float(); math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y) {
			return Difference{}, false
		}
	case a.Equal(b):
		return Difference{}, false
	}
	return Difference{A: string(n.append(nil, a, style{exact: true})), B: string(n.append(nil, b, style{exact: true}))}, true
}

func (n *node) diffElements(a, b reflect.Value) (Difference, bool) {
	if a.Len() != b.Len() {
		return Difference{"length", strconv.Itoa(a.Len()), strconv.Itoa(b.Len())}, true
	}
	if n.bytes && string(a.Bytes()) == string(b.Bytes()) {
		return Difference{}, false
	}
	for i := range a.Len() {
		if d, differ := n.elem.diff(a.Index(i), b.Index(i)); differ {
			d.Path = join(fmt.Sprintf("[%d]", i), d.Path)
			return d, true
		}
	}
	return Difference{}, false
}
