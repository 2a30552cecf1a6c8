package msg

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
)

// A message begins with four bytes, of which the second gives the byte order. Each number
// is then aligned to its own size, counted from the end of those four.
const (
	preamble     = 4
	bigEndian    = 0
	littleEndian = 1
)

// Encode returns one of this package's structs as plain, little-endian CDR.
func Encode(message any) []byte {
	return appendValue([]byte{0, littleEndian, 0, 0}, reflect.ValueOf(message))
}

func appendValue(out []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			out = appendValue(out, v.Field(i))
		}
		return out
	case reflect.String:
		out = appendNumber(out, uint32(v.Len()+1))
		return append(append(out, v.String()...), 0)
	case reflect.Slice:
		out = appendNumber(out, uint32(v.Len()))
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return append(out, v.Bytes()...)
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			out = appendValue(out, v.Index(i))
		}
		return out
	}
	return appendNumber(out, v.Interface())
}

func appendNumber(out []byte, number any) []byte {
	out = append(out, make([]byte, padding(len(out), binary.Size(number)))...)
	out, err := binary.Append(out, binary.LittleEndian, number)
	if err != nil {
		panic(err) // a struct of this package has a field that CDR lacks
	}
	return out
}

func padding(offset, size int) int { return (preamble - offset) & (size - 1) }

// DecodeTwist reads a message of TwistType, whose header it leaves zero, or of TwistStampedType.
func DecodeTwist(t Type, data []byte) (m TwistStamped, err error) {
	if len(data) < preamble || data[0] != 0 || data[1] != bigEndian && data[1] != littleEndian {
		return m, errors.New("it is not in plain CDR, as ROS 2 sends")
	}
	r := reader{data: data, offset: preamble, order: binary.LittleEndian}
	if data[1] == bigEndian {
		r.order = binary.BigEndian
	}
	if t == TwistStampedType {
		m.Header.Stamp = Time{int32(r.uint32()), r.uint32()}
		r.skip(r.uint32()) // the frame, which is taken to be the base's
	}
	m.Twist = Twist{r.vector(), r.vector()}
	if r.short || len(data)-r.offset >= 4 { // a message may be padded to a multiple of four
		return TwistStamped{}, fmt.Errorf("its %d bytes are no %s", len(data), t.Name)
	}
	return m, nil
}

// reader gives zeros once it has run short of data.
type reader struct {
	data   []byte
	offset int
	order  binary.ByteOrder
	short  bool
}

func (r *reader) skip(count uint32) {
	if uint64(count) > uint64(len(r.data)-r.offset) {
		r.short = true
		return
	}
	r.offset += int(count)
}

func (r *reader) number(size int) []byte {
	r.skip(uint32(padding(r.offset, size) + size))
	if r.short {
		return make([]byte, size)
	}
	return r.data[r.offset-size : r.offset]
}

func (r *reader) uint32() uint32 { return r.order.Uint32(r.number(4)) }

func (r *reader) float64() float64 { return math.Float64frombits(r.order.Uint64(r.number(8))) }

func (r *reader) vector() Vector3 { return Vector3{r.float64(), r.float64(), r.float64()} }
