package tuning

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// maxValue bounds one setting's value, in bytes of JSON.
const maxValue = 16 << 10

// Retune is an engine's Options.Retune. The values are a JSON object in the shape
// of the system's section of a config. The error is a yamlfile.Problems, with keys
// from the system's struct down.
func Retune(values string, settings any) error {
	if unshare(reflect.ValueOf(settings).Elem(), 0); values == "" {
		return nil
	}
	n, err := parse([]byte(values))
	if err != nil || n.Kind != yamlfile.Map {
		return errors.New("the tuned values are not a JSON object")
	}
	return yamlfile.Update(n, settings).Err()
}

// parse turns JSON into a tree, keeping every digit of its numbers.
func parse(data []byte) (*yamlfile.Node, error) {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return nodeOf(value), err
}

func nodeOf(value any) *yamlfile.Node {
	n := &yamlfile.Node{}
	switch value := value.(type) {
	case nil:
	case map[string]any:
		n.Kind = yamlfile.Map
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.Keys, n.Values = append(n.Keys, key), append(n.Values, nodeOf(value[key]))
		}
	case []any:
		n.Kind = yamlfile.List
		for _, item := range value {
			n.Items = append(n.Items, nodeOf(item))
		}
	default:
		n.Kind, n.Text = yamlfile.Scalar, fmt.Sprint(value)
	}
	return n
}

// JSON returns YAML that a person typed as a value for a Change. Its scalars stay
// text, since only the setting knows whether 007 is a number.
func JSON(n *yamlfile.Node) json.RawMessage { return toJSON(n, JSON) }

// toJSON writes a node, and has inner write the nodes inside it.
func toJSON(n *yamlfile.Node, inner func(*yamlfile.Node) json.RawMessage) json.RawMessage {
	var value any
	switch n.Kind {
	case yamlfile.Scalar:
		value = n.Text
	case yamlfile.List:
		items := []json.RawMessage{}
		for _, item := range n.Items {
			items = append(items, inner(item))
		}
		value = items
	case yamlfile.Map:
		pairs := map[string]json.RawMessage{}
		for i, key := range n.Keys {
			pairs[key] = inner(n.Values[i])
		}
		value = pairs
	}
	data, _ := json.Marshal(value) // of text and JSON
	return data
}

// nest puts each value at its path in one JSON object. It is empty without values.
func nest(values map[*Setting]json.RawMessage) string {
	if len(values) == 0 {
		return ""
	}
	root := map[string]any{}
	for s, value := range values {
		object, last := root, len(s.path)-1
		for _, key := range s.path[:last] {
			if object[key] == nil {
				object[key] = map[string]any{}
			}
			object = object[key].(map[string]any) // no setting is inside another
		}
		object[s.path[last]] = value
	}
	data, _ := json.Marshal(root) // of JSON
	return string(data)
}

// encode writes a value in the one form that Retune reads back to the same bits.
// It is false for a value that has no such form, or is too large.
func encode(v reflect.Value) (json.RawMessage, bool) {
	e := encoder{room: maxValue, ok: true}
	data, err := json.Marshal(e.plain(v))
	return data, err == nil && e.ok && len(data) <= maxValue
}

type encoder struct {
	room int // for values, of which each takes a byte at least
	ok   bool
}

func (e *encoder) plain(v reflect.Value) any {
	if e.room--; e.room < 0 {
		e.ok = false
	}
	switch v = reflect.Indirect(v); {
	case !e.ok || !v.IsValid():
		return nil
	case v.Type() == reflect.TypeFor[time.Duration]():
		return time.Duration(v.Int()).String()
	case isText(v.Type()):
		return e.text(v)
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return number(v)
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		items := []any{}
		for i := 0; i < v.Len() && e.ok; i++ {
			items = append(items, e.plain(v.Index(i)))
		}
		return items
	case v.Kind() == reflect.Struct || v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		object := map[string]any{}
		for _, m := range members(v, "") {
			e.ok = e.ok && !isPrivate(m.tag)
			object[m.key] = e.plain(m.value)
		}
		return object
	}
	e.ok = false
	return nil
}

func (e *encoder) text(v reflect.Value) string {
	private := reflect.New(v.Type())
	private.Elem().Set(v)
	marshaler, ok := reflect.TypeAssert[encoding.TextMarshaler](private)
	if !ok {
		e.ok = false
		return ""
	}
	text, err := marshaler.MarshalText()
	e.ok = err == nil
	return string(text)
}

// number gives a default that is not finite as text. No such value can be set.
func number(v reflect.Value) any {
	switch f := v.Float(); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strconv.FormatFloat(f, 'g', -1, 64)
	case v.Kind() == reflect.Float32:
		return float32(f)
	default:
		return f
	}
}
