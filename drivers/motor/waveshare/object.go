package waveshare

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// keys is those that the driver has a use for.
var keys = [...]string{"T", "L", "R", "v", "odl", "odr", "ax", "ay", "az", "gx", "gy", "gz", "r", "p", "y", "temp", "ab", "torB", "main"}

// object is one flat JSON object. Package json would allocate for each.
type object struct {
	given  [len(keys)]bool
	values [len(keys)]float64 // NaN for anything but a number
}

// parseObject reads the object that ends a line, whatever comes before it.
// If there is none, or it is damaged, the result has no keys.
func parseObject(line []byte) (o object) {
	start := bytes.LastIndexByte(line, '{')
	members, closed := bytes.CutSuffix(bytes.TrimSpace(line[start+1:]), []byte("}"))
	if start < 0 || !closed {
		return object{}
	}
	for len(members) > 0 {
		var member []byte
		member, members, _ = bytes.Cut(members, []byte(","))
		key, value, paired := bytes.Cut(member, []byte(":"))
		key = bytes.TrimSpace(key)
		if !paired || len(key) < 2 || key[0] != '"' || key[len(key)-1] != '"' {
			return object{}
		}
		for i, known := range keys {
			if string(key[1:len(key)-1]) != known {
				continue
			}
			if o.given[i] { // noise has turned another key into this one
				return object{}
			}
			o.given[i], o.values[i] = true, parseNumber(bytes.TrimSpace(value))
		}
	}
	return o
}

func parseNumber(text []byte) float64 {
	if len(text) > 0 && (text[0] == '-' || text[0] >= '0' && text[0] <= '9') {
		if x, err := strconv.ParseFloat(string(text), 64); err == nil && geometry.Finite(x) {
			return x
		}
	}
	return math.NaN()
}

func (o *object) has(key string) bool { return o.given[slices.Index(keys[:], key)] }

// number is NaN unless the key holds one.
func (o *object) number(key string) float64 {
	if i := slices.Index(keys[:], key); o.given[i] {
		return o.values[i]
	}
	return math.NaN()
}

// within reports whether each key holds a number of at most this size.
func (o *object) within(limit float64, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !(math.Abs(o.number(key)) <= limit) })
}

// whole is within for whole numbers.
func (o *object) whole(limit float64, keys ...string) bool {
	return o.within(limit, keys...) && !slices.ContainsFunc(keys, func(key string) bool { return o.number(key) != math.Trunc(o.number(key)) })
}
