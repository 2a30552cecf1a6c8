package codegen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/internal/coordinator/codegen/source"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

// members is a JSON object whose order is kept, as that of fields must be.
type members []string

func (m *members) raw(key, value string) {
	if value != "" {
		*m = append(*m, strconv.Quote(key)+":"+value)
	}
}

func (m *members) text(key, value string) {
	if value != "" {
		m.raw(key, string(schema.AppendString(nil, value)))
	}
}

func (m members) String() string { return "{" + strings.Join(m, ",") + "}" }

// jsonSchema describes a component as the robot itself does: with its shapes
// written out, and units and limits on the numbers that they apply to.
func jsonSchema(d *source.Decl) []byte {
	var m members
	m.text("$comment", marker)
	m.text("$schema", "https://json-schema.org/draft/2020-12/schema")
	m.text("title", componentName(d))
	m.text("description", plain(d.Doc))
	m = append(m, describe(&source.Type{Kind: source.Struct, Decl: d}, source.Field{})...)
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(m.String()+"\n"), "", "  ") // it is JSON by construction
	return out.Bytes()
}

func describe(t *source.Type, f source.Field) members {
	var m members
	switch {
	case t.Kind == source.Struct:
		var properties members
		var required []string
		for _, field := range t.Decl.Fields {
			field.Unit = cmp.Or(field.Unit, f.Unit)
			property := describe(&field.Type, field)
			property.text("description", plain(field.Doc))
			properties.raw(field.Name, property.String())
			if field.Required {
				required = append(required, field.Name)
			}
		}
		m.text("type", "object")
		m.raw("properties", properties.String())
		if len(required) > 0 {
			m.raw("required", "["+quoteAll(required, ",")+"]")
		}
	case t.Kind == source.List && t.Len == 0 && t.Elem.Kind == source.Uint8:
		m.text("type", "string")
		m.text("contentEncoding", "base64")
	case t.Kind == source.List:
		m.text("type", "array")
		m.raw("items", describe(t.Elem, f).String())
		if t.Len > 0 {
			m.raw("minItems", strconv.Itoa(t.Len))
			m.raw("maxItems", strconv.Itoa(t.Len))
		}
	case t.Kind == source.Bool:
		m.text("type", "boolean")
	case t.Kind == source.String:
		m.text("type", "string")
		if len(t.Enum) > 0 {
			m.raw("enum", "["+quoteAll(t.Enum, ",")+"]")
		}
	default:
		if strings.HasPrefix(string(t.Kind), "float") {
			m.text("type", "number")
		} else {
			m.text("type", "integer")
		}
		if t.Kind[0] == 'u' {
			f.Min = cmp.Or(f.Min, "0")
		}
		m.text("format", string(t.Kind))
		m.text("unit", f.Unit)
		m.raw("minimum", f.Min)
		m.raw("maximum", f.Max)
	}
	return m
}
