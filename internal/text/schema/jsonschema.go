package schema

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// Schema returns the type's JSON Schema, with fields in their order and units
// under the keyword "unit". Every field has one plain type and there are no
// references. It describes valid input; what
// stands in for non-finite numbers and large arrays is not part of it.
func (t *Type) Schema(title string) []byte { return t.describe(title, describer{}) }

// FoxgloveSchema is Schema without the fields that are lists of lists, for one of which
// Foxglove refuses a whole topic. A value that has them still satisfies it.
func (t *Type) FoxgloveSchema(title string) []byte { return t.describe(title, describer{flat: true}) }

// ExportSchema returns a JSON Schema that every message exported over MQTT
// satisfies: it adds _tick and _time, null for non-finite numbers and, unless
// the mode has Full, digests. Ranges and choices are left to Schema, since
// nothing holds a system's writes to them.
func (t *Type) ExportSchema(title string, mode Mode) []byte {
	return t.describe(title, describer{export: true, digests: mode&Full == 0, infinite: mode&Infinite != 0})
}

// formats begins the name of a number's exact type, as in "uint8" or "float64".
var formats = map[byte]string{'i': "int", 'u': "uint", 'f': "float"}

type describer struct {
	out             []byte
	export, digests bool
	infinite, flat  bool
	open            []*node // the structs being described, to end a recursive type
}

func (t *Type) describe(title string, d describer) []byte {
	d.raw(`{"$schema":"https://json-schema.org/draft/2020-12/schema"`)
	d.text("title", title)
	d.raw(",")
	d.keywords(t.root, noRules, "")
	return append(d.out, '}')
}

func (d *describer) raw(s string) { d.out = append(d.out, s...) }

func (d *describer) text(keyword, value string) {
	if value != "" {
		d.raw(`,"` + keyword + `":`)
		d.out = AppendString(d.out, value)
	}
}

func (d *describer) list(keyword string, items []string, quoted bool) {
	for i, item := range items {
		if i == 0 {
			d.raw(`,"` + keyword + `":[`)
		} else {
			d.raw(",")
		}
		if quoted || numberLength([]byte(item)) != len(item) || item == "" {
			item = string(AppendString(nil, item))
		}
		d.raw(item)
	}
	if len(items) > 0 {
		d.raw("]")
	}
}

// keywords writes the inside of a schema object.
func (d *describer) keywords(n *node, r rules, unit string) {
	switch {
	case n.kind == reflect.Struct:
		d.object(n, unit)
		return
	case n.elem != nil:
		d.array(n, r, unit)
		return
	case n.kind == reflect.Bool:
		d.raw(`"type":"boolean"`)
	case n.kind == reflect.String:
		d.raw(`"type":"string"`)
	case n.float() && d.infinite:
		d.raw(`"type":["number","null","string"],"pattern":"^-?Infinity$"`)
	case n.float() && d.export:
		d.raw(`"type":["number","null"]`)
	case n.float():
		d.raw(`"type":"number"`)
	default:
		d.raw(`"type":"integer"`)
	}
	if n.number() {
		d.text("format", formats[n.short()[0]]+n.short()[1:])
		d.text("unit", unit)
	}
	if d.export {
		return
	}
	d.list("enum", r.enum, !n.number())
	if n.unsigned() {
		r.min = max(r.min, 0)
	}
	if !math.IsInf(r.min, 0) {
		d.out = appendFloat(append(d.out, `,"minimum":`...), r.min, 64, false)
	}
	if !math.IsInf(r.max, 0) {
		d.out = appendFloat(append(d.out, `,"maximum":`...), r.max, 64, false)
	}
}

func (d *describer) object(n *node, unit string) {
	d.raw(`"type":"object","properties":{`)
	if slices.Contains(d.open, n) {
		d.raw("}")
		return
	}
	d.open = append(d.open, n)
	var required []string
	separator := ""
	for _, f := range n.fields {
		if f.private || d.flat && f.elem != nil && f.elem.elem != nil {
			continue
		}
		d.raw(separator + f.key + "{")
		d.keywords(f.node, f.rules, cmp.Or(f.unit, unit))
		d.text("description", f.doc)
		d.raw("}")
		separator = ","
		if f.required {
			required = append(required, f.name)
		}
	}
	d.open = d.open[:len(d.open)-1]
	if d.export && len(d.open) == 0 {
		d.raw(separator + `"_tick":{"type":"integer"},"_time":{"type":"string","format":"date-time"}`)
	}
	d.raw("}")
	d.list("required", required, true)
}

func (d *describer) array(n *node, r rules, unit string) {
	digest := d.digests && n.replaceable()
	if digest {
		d.raw(`"anyOf":[{`)
	}
	if n.bytes {
		d.raw(`"type":"string","contentEncoding":"base64"`)
	} else {
		d.raw(`"type":"array","items":{`)
		d.keywords(n.elem, r, unit)
		d.raw("}")
	}
	if n.kind == reflect.Array {
		length := strconv.Itoa(n.typ.Len())
		d.raw(`,"minItems":` + length + `,"maxItems":` + length)
	}
	if digest {
		d.raw(`},{"type":"object","properties":{"kind":{"const":"` + n.elem.short() + `"},"length":{"type":"integer"}},"required":["kind","length"]}]`)
	}
}
