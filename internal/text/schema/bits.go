package schema

import (
	"encoding/binary"
	"math"
	"reflect"
)

// quietNaN stands for every NaN, since exact JSON has only one.
const quietNaN = 0x7ff8 << 48

// AppendBits appends bytes that are equal for two values of the type if, and only if,
// their exact JSON in full is. It is many times quicker than that, and the same on every
// machine. Recordings hold checksums of these bytes, so they must never change.
func (t *Type) AppendBits(dst []byte, v reflect.Value) []byte { return t.root.appendBits(dst, v) }

func (n *node) appendBits(dst []byte, v reflect.Value) []byte {
	word := binary.LittleEndian.AppendUint64
	switch {
	case n.float():
		if f := v.Float(); !math.IsNaN(f) {
			return word(dst, math.Float64bits(f))
		}
		return word(dst, quietNaN)
	case n.kind == reflect.Struct:
		for i := range n.fields {
			f := &n.fields[i]
			dst = f.appendBits(dst, f.in(v))
		}
		return dst
	case n.kind == reflect.Bool:
		if v.Bool() {
			return append(dst, 1)
		}
		return append(dst, 0)
	case n.kind == reflect.String:
		return append(word(dst, uint64(v.Len())), v.String()...)
	case n.signed():
		return word(dst, uint64(v.Int()))
	case n.unsigned():
		return word(dst, v.Uint())
	case n.kind == reflect.Slice:
		dst = word(dst, uint64(v.Len()))
	}
	if n.bytes {
		return append(dst, v.Bytes()...)
	}
	for i := range v.Len() {
		dst = n.elem.appendBits(dst, v.Index(i))
	}
	return dst
}
