package configdoc

import (
	"encoding/json"
	"strconv"
)

type object = map[string]any

// variable matches text that holds a ${NAME}, which may stand for any single value.
const variable = `\$\{.+\}`

// textForms says which text is accepted for the kinds that are not text.
var textForms = map[kind]string{
	boolean:  `^(yes|no|on|off)$|` + variable,
	integer:  variable,
	number:   variable,
	duration: `^([0-9.]+ ?(ns|us|µs|ms|s|m|h) ?)+$|` + variable,
	size:     `^[0-9.]+ ?([kKmMgGtT]i?)?[bB]$|` + variable,
}

// Schema returns a JSON Schema, draft 7, of a config file. It requires no key
// and allows null for each, since a file may be a layer over another.
func Schema() []byte {
	schema := root().schema()
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", "A cognet robot"
	data, _ := json.MarshalIndent(schema, "", " ") // it holds only maps, lists and finite values
	return append(data, '\n')
}

func (k key) schema() object {
	s := k.shape()
	if k.doc != "" {
		s["description"] = k.doc
	}
	if k.initial != nil {
		s["default"] = k.initial
	}
	return s
}

func (k key) shape() object {
	switch k.kind {
	case anything:
		return object{}
	case mapping:
		return object{"type": []string{"object", "null"}, "additionalProperties": k.item.shape()}
	case list: // a single value is a list of one
		return object{"anyOf": []object{{"type": "array", "items": k.item.shape()}, k.item.shape()}}
	case section, vector:
		return k.sectionShape()
	}
	if k.choices != nil {
		return object{"anyOf": []object{{"enum": k.choices}, {"type": []string{"string", "null"}, "pattern": variable}}}
	}
	return k.scalarShape()
}

func (k key) sectionShape() object {
	properties := object{}
	whole := object{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	either := whole
	for _, child := range k.keys {
		properties[child.name] = child.schema()
		if child.name == k.short {
			either = object{"anyOf": []object{whole, child.shape()}}
		}
	}
	return either
}

func (k key) scalarShape() object {
	s := object{"type": []string{"string", "null"}}
	switch k.kind {
	case text: // bus: 1 is the text "1"
		s["type"] = []string{"string", "number", "null"}
	case boolean, integer, number:
		s["type"] = []string{string(k.kind), "string", "null"}
	}
	if form, ok := textForms[k.kind]; ok {
		s["pattern"] = form
	}
	for keyword, bound := range map[string]string{"minimum": k.min, "maximum": k.max} {
		if value, err := strconv.ParseFloat(bound, 64); err == nil {
			s[keyword] = value
		}
	}
	return s
}
