package schema

import (
	"encoding/base64"
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"
)

// Mode chooses an encoding: Wire or Exact, optionally with Full and Infinite.
type Mode uint8

const (
	// Wire is for MQTT and the API: a non-finite number is null.
	Wire Mode = 0
	// Exact is for recordings, and DecodeExact gives back the same bits: "NaN",
	// "Infinity", "-Infinity" and integers beyond 2^53 are strings.
	Exact Mode = 1
	// Full writes the arrays of a large value instead of their digests.
	Full Mode = 2
	// Infinite writes "Infinity" and "-Infinity" on the wire too, so that only NaN is null.
	Infinite Mode = 4
)

// largeBytes is the most that a value's arrays may add up to before each is
// carried as a digest, such as {"kind":"u8","length":921600}. An array of
// fixed length counts only if it is that large by itself.
const largeBytes = 4096

// maxExactInteger is the end of the range in which a float64 holds every integer.
const maxExactInteger = 1 << 53

// Large reports whether v is encoded with digests unless the mode has Full.
func (t *Type) Large(v reflect.Value) bool {
	return t.root.digests && t.root.arrayBytes(v) > largeBytes
}

// arrayBytes stops counting once it is past largeBytes.
func (n *node) arrayBytes(v reflect.Value) int {
	if !n.digests {
		return 0
	}
	total := 0
	for i := range n.fields {
		total += n.fields[i].arrayBytes(n.fields[i].in(v))
	}
	if n.elem == nil {
		return total
	}
	if n.replaceable() {
		total = min(v.Len(), largeBytes+1) * int(min(n.elem.typ.Size(), largeBytes+1))
	}
	for i := 0; n.elem.digests && i < v.Len() && total <= largeBytes; i++ {
		total += n.elem.arrayBytes(v.Index(i))
	}
	return total
}

func (n *node) replaceable() bool {
	return n.kind == reflect.Slice || n.kind == reflect.Array && n.typ.Size() > largeBytes
}

// Append appends v as JSON. It allocates only to grow dst. A []byte is base64.
func (t *Type) Append(dst []byte, v reflect.Value, mode Mode) []byte {
	return t.root.append(dst, v, style{exact: mode&Exact != 0, infinite: mode&Infinite != 0, digest: mode&Full == 0 && t.Large(v)})
}

// AppendWith is Append in full, except that array is first offered every slice
// and array of numbers. If it reports done, what it appended stands for it.
func (t *Type) AppendWith(dst []byte, v reflect.Value, mode Mode, array func(dst []byte, v reflect.Value) (out []byte, done bool)) []byte {
	return t.root.append(dst, v, style{exact: mode&Exact != 0, array: array})
}

type style struct {
	exact, infinite, digest bool
	array                   func([]byte, reflect.Value) ([]byte, bool)
}

func (n *node) append(dst []byte, v reflect.Value, s style) []byte {
	if s.array != nil && n.elem != nil && n.elem.number() {
		if out, done := s.array(dst, v); done {
			return out
		}
	}
	exact := s.exact
	switch {
	case n.float():
		return appendFloat(dst, v.Float(), n.typ.Bits(), exact || s.infinite && math.IsInf(v.Float(), 0))
	case n.kind == reflect.Struct:
		dst = append(dst, '{')
		start := len(dst)
		for i := range n.fields {
			f := &n.fields[i]
			if f.private && !exact {
				continue
			}
			if len(dst) > start {
				dst = append(dst, ',')
			}
			dst = f.append(append(dst, f.key...), f.in(v), s)
		}
		return append(dst, '}')
	case n.kind == reflect.Bool:
		return strconv.AppendBool(dst, v.Bool())
	case n.kind == reflect.String:
		return appendString(dst, v.String(), exact)
	case n.signed():
		if i := v.Int(); exact && (i > maxExactInteger || i < -maxExactInteger) {
			return append(strconv.AppendInt(append(dst, '"'), i, 10), '"')
		}
		return strconv.AppendInt(dst, v.Int(), 10)
	case n.unsigned():
		if u := v.Uint(); exact && u > maxExactInteger {
			return append(strconv.AppendUint(append(dst, '"'), u, 10), '"')
		}
		return strconv.AppendUint(dst, v.Uint(), 10)
	case s.digest && n.replaceable():
		dst = append(append(dst, `{"kind":"`...), n.elem.short()...)
		return append(strconv.AppendInt(append(dst, `","length":`...), int64(v.Len()), 10), '}')
	case n.bytes:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), v.Bytes()), '"')
	}
	dst = append(dst, '[')
	for i := range v.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = n.elem.append(dst, v.Index(i), s)
	}
	return append(dst, ']')
}

func appendFloat(dst []byte, f float64, bits int, exact bool) []byte {
	size := math.Abs(f)
	switch {
	case size >= 1e-6 && size < 1e15:
		return strconv.AppendFloat(dst, f, 'f', -1, bits)
	case f == 0 && exact && math.Signbit(f):
		return append(dst, "-0.0"...) // some readers take -0 for an integer and drop the sign
	case f == 0:
		return append(dst, '0')
	case size <= math.MaxFloat64:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	case !exact:
		return append(dst, "null"...)
	case f > 0:
		return append(dst, `"Infinity"`...)
	case f < 0:
		return append(dst, `"-Infinity"`...)
	}
	return append(dst, `"NaN"`...)
}

// AppendString appends s as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendString(dst []byte, s string) []byte { return appendString(dst, s, false) }

// In exact mode a byte that is not UTF-8 becomes a lone low surrogate, as in
// Python's surrogateescape, which no valid text can be mistaken for.
func appendString(dst []byte, s string, exact bool) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c == '\n':
			dst = append(dst, `\n`...)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		case c < utf8.RuneSelf:
			dst = append(dst, c)
		default:
			_, size := utf8.DecodeRuneInString(s[i:])
			switch {
			case size > 1:
				dst = append(dst, s[i:i+size]...)
				i += size - 1
			case exact:
				dst = append(dst, '\\', 'u', 'd', 'c', hex[c>>4], hex[c&15])
			default:
				dst = append(dst, "\uFFFD"...)
			}
		}
	}
	return append(dst, '"')
}
