package workers

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"
)

// Arrays travel as they lie in memory, which is little-endian on every machine
// that cognet is built for. Only int and uint on a 32-bit machine need
// converting, since the protocol gives them 64 bits everywhere.

var arrayKinds = map[reflect.Kind]struct {
	name string
	size int
}{
	reflect.Int8: {"i8", 1}, reflect.Int16: {"i16", 2}, reflect.Int32: {"i32", 4}, reflect.Int64: {"i64", 8},
	reflect.Uint8: {"u8", 1}, reflect.Uint16: {"u16", 2}, reflect.Uint32: {"u32", 4}, reflect.Uint64: {"u64", 8},
	reflect.Int: {"i64", 8}, reflect.Uint: {"u64", 8}, reflect.Float32: {"f32", 4}, reflect.Float64: {"f64", 8},
}

// memoryOf returns the bytes of a slice, or of an addressable array.
func memoryOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Slice(0, v.Len()).UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))
}

// packer gathers the large arrays of one run without copying them.
type packer struct {
	inline  int
	size    int
	pieces  []piece
	offsets map[span]int // an array that is read twice goes once
	full    bool
}

type piece struct {
	offset int
	data   []byte
}

type span struct {
	start *byte
	size  int
}

// add appends a reference in place of v, unless v is small enough for JSON.
func (p *packer) add(dst []byte, v reflect.Value) (out []byte, done bool) {
	kind := arrayKinds[v.Type().Elem().Kind()]
	if size := int64(v.Len()) * int64(kind.size); size <= int64(inlineBytes-p.inline) {
		p.inline += int(size)
		return dst, false
	}
	data := memoryOf(v)
	key := span{&data[0], len(data)}
	offset, known := p.offsets[key]
	if !known {
		offset = (p.size + 7) &^ 7
		if v.Len() > (maxArrays-offset)/kind.size {
			p.full = true
			return dst, true
		}
		if len(data) != v.Len()*kind.size {
			data = widen(v)
		} else if v.Kind() == reflect.Array {
			data = bytes.Clone(data) // unlike a slice's, its memory is reused by the next run
		}
		if p.offsets == nil {
			p.offsets = map[span]int{}
		}
		p.offsets[key], p.size = offset, offset+len(data)
		p.pieces = append(p.pieces, piece{offset, data})
	}
	return fmt.Appendf(dst, `{"kind":"%s","length":%d,"offset":%d}`, kind.name, v.Len(), offset), true
}

func widen(v reflect.Value) []byte {
	data := make([]byte, 0, 8*v.Len())
	for _, item := range v.Seq2() {
		if item.CanInt() {
			data = binary.LittleEndian.AppendUint64(data, uint64(item.Int()))
		} else {
			data = binary.LittleEndian.AppendUint64(data, item.Uint())
		}
	}
	return data
}

// unpacker fills arrays from the bytes that came with an answer.
type unpacker struct {
	data []byte
	used int
}

func (u *unpacker) fill(object []byte, v reflect.Value) error {
	var ref arrayReference
	if err := decodeStrictly(object, &ref); err != nil {
		return err
	}
	kind := arrayKinds[v.Type().Elem().Kind()]
	switch {
	case ref.Kind != kind.name:
		return fmt.Errorf("expected an array of %s, found one of %.20q", kind.name, ref.Kind)
	case ref.Offset < 0 || ref.Length < 0 || ref.Offset > len(u.data) || ref.Length > (len(u.data)-ref.Offset)/kind.size:
		return fmt.Errorf("%d items from offset %d are not within the %d bytes of arrays that were sent", ref.Length, ref.Offset, len(u.data))
	case v.Kind() == reflect.Array && ref.Length != v.Len():
		return fmt.Errorf("expected %d elements, found %d", v.Len(), ref.Length)
	}
	data := u.data[ref.Offset:][:ref.Length*kind.size]
	u.used += len(data)
	if u.used > maxArrays {
		return fmt.Errorf("the arrays of one answer may add up to %d MiB", maxArrays>>20)
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), ref.Length, ref.Length))
	}
	if int(v.Type().Elem().Size()) == kind.size {
		copy(memoryOf(v), data)
		return nil
	}
	return narrow(data, v)
}

func narrow(data []byte, v reflect.Value) error {
	for i := range v.Len() {
		switch item, n := v.Index(i), binary.LittleEndian.Uint64(data[8*i:]); {
		case item.CanInt() && !item.OverflowInt(int64(n)):
			item.SetInt(int64(n))
		case item.CanUint() && !item.OverflowUint(n):
			item.SetUint(n)
		default:
			return fmt.Errorf("item %d does not fit in this machine's 32-bit %s", i, item.Kind())
		}
	}
	return nil
}
