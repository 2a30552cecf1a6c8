package engine

import (
	"fmt"
	"math"
	"reflect"
	"unsafe"
)

// maxInlineSize bounds a component without its slices, since values are copied.
const maxInlineSize = 64 << 10

// layout is a component type reduced to what comparing and copying need, so
// that the tick does neither by reflection.
type layout struct {
	typ       reflect.Type
	size      uintptr
	words     int // the size in 8 bytes, rounded up, and at least 1
	zero      unsafe.Pointer
	parts     []part
	headers   []uintptr // where each string and slice starts
	arrays    []uintptr // where each slice starts
	wordFirst bool      // it opens with a float64, or 8 aligned bytes of integers
}

type partKind uint8

const (
	bytesPart partKind = iota
	float64Part
	float32Part
	stringPart
	slicePart
)

// part is a run of like fields with no padding between them.
type part struct {
	kind       partKind
	start, end uintptr
}

func newLayout(t reflect.Type) (*layout, error) {
	if t == nil || t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("its type %v is not a struct", t)
	}
	if t.Size() > maxInlineSize {
		return nil, fmt.Errorf("it is %d bytes, over the limit of %d without its slices", t.Size(), maxInlineSize)
	}
	if err := checkPlain(t, "", nil); err != nil {
		return nil, err
	}
	l := &layout{typ: t, size: t.Size(), words: max(1, int(t.Size()+7)/8), zero: reflect.New(t).UnsafePointer()}
	l.add(t, 0)
	if len(l.parts) > 0 && t.Align() >= int(unsafe.Alignof(uint64(0))) {
		first := l.parts[0]
		l.wordFirst = first.end >= 8 && (first.kind == bytesPart || first.kind == float64Part)
	}
	return l, nil
}

// checkPlain refuses a type whose values could not be restored from a recording.
func checkPlain(t reflect.Type, path string, within []reflect.Type) error {
	switch t.Kind() {
	case reflect.Struct:
		for _, outer := range within {
			if outer == t {
				return fmt.Errorf("field %s holds its own type", path[1:])
			}
		}
		for i := range t.NumField() {
			f := t.Field(i)
			if !f.IsExported() || f.Tag.Get("json") == "-" {
				return fmt.Errorf("field %s is hidden, so it could not be recorded", (path + "." + f.Name)[1:])
			}
			if err := checkPlain(f.Type, path+"."+f.Name, append(within, t)); err != nil {
				return err
			}
		}
	case reflect.Array, reflect.Slice:
		if t.Elem() == t {
			return fmt.Errorf("field %s holds its own type", path[1:])
		}
		return checkPlain(t.Elem(), path, within)
	case reflect.Pointer, reflect.Map, reflect.Interface, reflect.Chan, reflect.Func,
		reflect.UnsafePointer, reflect.Uintptr, reflect.Complex64, reflect.Complex128:
		return fmt.Errorf("field %s is a %v", path[1:], t)
	}
	return nil
}

func (l *layout) add(t reflect.Type, at uintptr) {
	kind := bytesPart
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			l.add(t.Field(i).Type, at+t.Field(i).Offset)
		}
		return
	case reflect.Array:
		for offset := uintptr(0); offset < t.Size(); offset += t.Elem().Size() {
			l.add(t.Elem(), at+offset)
		}
		return
	case reflect.Float64:
		kind = float64Part
	case reflect.Float32:
		kind = float32Part
	case reflect.String:
		kind, l.headers = stringPart, append(l.headers, at)
	case reflect.Slice:
		kind = slicePart
		l.headers, l.arrays = append(l.headers, at), append(l.arrays, at)
	}
	if n := len(l.parts) - 1; n >= 0 && kind < stringPart && l.parts[n].kind == kind && l.parts[n].end == at {
		l.parts[n].end += t.Size()
		return
	}
	l.parts = append(l.parts, part{kind, at, at + t.Size()})
}

func (l *layout) hasPointers() bool { return len(l.headers) > 0 }
func (l *layout) hasSlices() bool   { return len(l.arrays) > 0 }

// firstWordDiffers is a quick test that finds most changed values. False proves nothing:
// call equal then.
func (l *layout) firstWordDiffers(a, b unsafe.Pointer) bool {
	return l.wordFirst && *(*uint64)(a) != *(*uint64)(b) && !math.IsNaN(*(*float64)(a))
}

// equal compares by bits, with all NaNs equal. Values that contain slices are never equal.
func (l *layout) equal(a, b unsafe.Pointer) bool {
	if l.hasSlices() {
		return false
	}
	for _, p := range l.parts {
		switch p.kind {
		case float64Part:
			for at := p.start; at < p.end; at += 8 {
				x, y := *(*float64)(unsafe.Add(a, at)), *(*float64)(unsafe.Add(b, at))
				if math.Float64bits(x) != math.Float64bits(y) && (!math.IsNaN(x) || !math.IsNaN(y)) {
					return false
				}
			}
		case float32Part:
			for at := p.start; at < p.end; at += 4 {
				x, y := *(*float32)(unsafe.Add(a, at)), *(*float32)(unsafe.Add(b, at))
				if math.Float32bits(x) != math.Float32bits(y) && (!math.IsNaN(float64(x)) || !math.IsNaN(float64(y))) {
					return false
				}
			}
		case stringPart:
			if *(*string)(unsafe.Add(a, p.start)) != *(*string)(unsafe.Add(b, p.start)) {
				return false
			}
		default:
			if string(p.bytes(a)) != string(p.bytes(b)) {
				return false
			}
		}
	}
	return true
}

func (p part) bytes(value unsafe.Pointer) []byte {
	return bytesAt(unsafe.Add(value, p.start), p.end-p.start)
}

func bytesAt(p unsafe.Pointer, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// move copies a value. It stores the pointers first, as pointers, so that the garbage
// collector sees those stores.
func (l *layout) move(dst, src unsafe.Pointer) {
	for _, at := range l.headers {
		*(*unsafe.Pointer)(unsafe.Add(dst, at)) = *(*unsafe.Pointer)(unsafe.Add(src, at))
	}
	copy(bytesAt(dst, l.size), bytesAt(src, l.size))
}
