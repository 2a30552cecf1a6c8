package behavior

import (
	"math"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/cognet-robot/cognet/internal/text/jsonfield"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// Fields are reached by offset, because reflection would cost more than the rest of an expression.
// Every offset comes from the slot's reflect.Type, and column.bind checks each view against that type.

var (
	notFinite    = &fault{message: "a field holds NaN or an infinity"}
	doesNotFit   = &fault{message: "the value overflows the field"}
	durationType = reflect.TypeFor[time.Duration]()
)

// fieldWriter sets one field of the component at an address.
type fieldWriter func(*frame, unsafe.Pointer)

// access is how values of one Go type are read and written.
type access struct {
	kind  kind
	read  func(at address, offset uintptr) expr
	write func(x expr, offset uintptr) fieldWriter
}

// through builds the access to a Go type T that behaviours see as V.
func through[T, V any](in func(*frame, T) V, out func(*frame, V) T) access {
	return access{
		kindOf[V](),
		func(at address, offset uintptr) expr {
			return computed(func(f *frame) (v V) {
				if p := at(f); p != nil {
					return in(f, *(*T)(unsafe.Add(p, offset)))
				}
				return v
			})
		},
		func(x expr, offset uintptr) fieldWriter {
			eval := as[V](x)
			return func(f *frame, p unsafe.Pointer) { *(*T)(unsafe.Add(p, offset)) = out(f, eval(f)) }
		},
	}
}

func same[T any](_ *frame, v T) T { return v }

func integer[T int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64]() access {
	return through(
		func(f *frame, v T) int64 { return f.inRange(int64(v), v < 0 || int64(v) >= 0) },
		func(f *frame, v int64) T {
			if int64(T(v)) != v || (T(v) < 0) != (v < 0) {
				f.fail(doesNotFit)
			}
			return T(v)
		})
}

func checked(f *frame, v float64) float64 {
	if !isFinite(v) {
		f.fail(notFinite)
		return 0
	}
	return v
}

var (
	accessByKind = map[reflect.Kind]access{
		reflect.Bool: through(same[bool], same[bool]), reflect.String: through(same[string], same[string]),
		reflect.Int: integer[int](), reflect.Uint: integer[uint](),
		reflect.Int8: integer[int8](), reflect.Uint8: integer[uint8](),
		reflect.Int16: integer[int16](), reflect.Uint16: integer[uint16](),
		reflect.Int32: integer[int32](), reflect.Uint32: integer[uint32](),
		reflect.Int64: integer[int64](), reflect.Uint64: integer[uint64](),
		reflect.Float64: through(checked, same[float64]),
		reflect.Float32: through(
			func(f *frame, v float32) float64 { return checked(f, float64(v)) },
			func(f *frame, v float64) float32 {
				if math.Abs(v) > math.MaxFloat32 {
					f.fail(doesNotFit)
				}
				return float32(v)
			}),
	}
	seconds = through(
		func(_ *frame, d time.Duration) float64 { return d.Seconds() },
		func(f *frame, s float64) time.Duration { return time.Duration(f.whole(math.Round(s * 1e9))) })
)

func accessTo(t reflect.Type) (access, bool) {
	if t == durationType {
		return seconds, true
	}
	a, ok := accessByKind[t.Kind()]
	return a, ok
}

// axes returns a struct's float fields x, y and, if it has one, z. It returns nil without x and y.
func axes(t reflect.Type) (found []jsonfield.Field) {
	for _, name := range []string{"x", "y", "z"} {
		f, ok := jsonfield.Find(t, name)
		if !ok || f.Type.Kind() != reflect.Float64 && f.Type.Kind() != reflect.Float32 {
			break
		}
		found = append(found, f)
	}
	if len(found) < 2 {
		return nil
	}
	return found
}

func isVector(t reflect.Type) bool { return len(axes(t)) == 3 && len(jsonfield.Visible(t)) == 3 }

// vectorReader returns code that reads the axes of the struct at an address.
func vectorReader(t reflect.Type) func(*frame, unsafe.Pointer) vec3 {
	found := axes(t)
	var narrow [3]bool
	for i, axis := range found {
		narrow[i] = axis.Type.Kind() == reflect.Float32
	}
	return func(f *frame, p unsafe.Pointer) vec3 {
		var v [3]float64
		for i := range found {
			if at := unsafe.Add(p, found[i].Offset); narrow[i] {
				v[i] = checked(f, float64(*(*float32)(at)))
			} else {
				v[i] = checked(f, *(*float64)(at))
			}
		}
		return vec3{v[0], v[1], v[2]}
	}
}

// read turns a reference into the expression for its value.
func (c *compiler) read(r reference) expr {
	if r.component == nil {
		return r.value
	}
	if a, ok := accessTo(r.typ); ok {
		return a.read(c.locate(r), r.offset)
	}
	switch {
	case isVector(r.typ):
		at, vector := c.locate(r), vectorReader(r.typ)
		return computed(func(f *frame) vec3 {
			if p := at(f); p != nil {
				return vector(f, unsafe.Add(p, r.offset))
			}
			return vec3{}
		})
	case r.typ.Kind() == reflect.Struct:
		return c.mistake("this is %s or a part of it, not a value: add one of the fields %s", r.component.Name, strings.Join(jsonfield.Names(r.typ), ", "))
	}
	return c.mistake("this part of %s is a list, not a value: pick an item with [0], or use count()", r.component.Name)
}

// writers compiles the value of a component or of one of its fields.
func (c *compiler) writers(t reflect.Type, offset uintptr, n *node) (all []fieldWriter) {
	if a, ok := accessTo(t); ok {
		return []fieldWriter{a.write(c.expression(n, a.kind), offset)}
	}
	switch {
	case t.Kind() == reflect.Struct && n.Kind == yamlfile.Map:
		c.eachPair(n, func(name string, n *node) {
			c.at = n
			if f, ok := c.field(t, name); ok {
				all = append(all, c.writers(f.Type, offset+f.Offset, n)...)
			}
		})
	case isVector(t), len(axes(t)) == 2 && len(jsonfield.Visible(t)) == 2: // a place on the floor takes no z
		vector := as[vec3](c.expression(n, kindVec))
		all = append(all, func(f *frame, _ unsafe.Pointer) { f.scratch.Vec3 = vector(f) })
		for _, axis := range axes(t) {
			pick := coordinates[axis.Name]
			x := computed(func(f *frame) float64 { return pick(f.scratch.Vec3) })
			all = append(all, accessByKind[axis.Type.Kind()].write(x, offset+axis.Offset))
		}
	case t.Kind() == reflect.Array && n.Kind == yamlfile.List && len(n.Items) == t.Len():
		for i, item := range n.Items {
			all = append(all, c.writers(t.Elem(), offset+uintptr(i)*t.Elem().Size(), item)...)
		}
	case t.Kind() == reflect.Array:
		c.report(n, "expected a list of %d values", t.Len())
	case t.Kind() == reflect.Struct:
		c.report(n, `expected "field: value" pairs; the fields are %s`, strings.Join(jsonfield.Names(t), ", "))
	case n.Kind == yamlfile.List:
		all = append(all, c.listWriter(t, offset, n))
	default:
		c.report(n, "expected a list with each item written out, such as [1, 2]")
	}
	return all
}
