package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxSchemaSize   = 1 << 20
	maxSchemaDepth  = 32
	maxSchemaFields = 4096
)

// ComponentFromSchema builds a component from the JSON Schema of an object,
// keeping the order of its properties.
//
// A number is a float64 and an integer an int64, unless "format" names another
// Go type, such as "uint8". A base64 string is a []byte, and an array whose
// minItems equals its maxItems has that fixed length. The keywords required,
// enum, minimum, maximum, description and unit become field tags. Any other
// keyword that would constrain a value is refused, since it would not be kept.
func ComponentFromSchema(name string, jsonSchema []byte) (Component, error) {
	if !validName(name) {
		return Component{}, fmt.Errorf("%q is no name for a component: %s", name, nameRule)
	}
	if len(jsonSchema) > maxSchemaSize {
		return Component{}, fmt.Errorf("the schema of %s is over the limit of %d bytes", name, maxSchemaSize)
	}
	built, err := new(schemaReader).read(jsonSchema, name, 0)
	if err != nil {
		return Component{}, err
	}
	if built.typ.Kind() != reflect.Struct {
		return Component{}, fmt.Errorf(`%s: a component is an object: give it "type": "object" and "properties"`, name)
	}
	return Component{Name: name, Type: built.typ}, nil
}

// schemaNode is one schema, and the Go type that was built for it.
type schemaNode struct {
	Type            string          `json:"type"`
	Format          string          `json:"format"`
	ContentEncoding string          `json:"contentEncoding"`
	Description     string          `json:"description"`
	Unit            string          `json:"unit"`
	Properties      json.RawMessage `json:"properties"`
	Items           json.RawMessage `json:"items"`
	Required        []string        `json:"required"`
	MinItems        int             `json:"minItems"`
	MaxItems        int             `json:"maxItems"`
	Enum            []any           `json:"enum"`
	Minimum         json.Number     `json:"minimum"`
	Maximum         json.Number     `json:"maximum"`

	typ  reflect.Type
	size int64 // without padding, but at least 1, so that arrays of empty structs count too
}

var (
	unsupportedKeywords = strings.Fields(`$ref $dynamicRef allOf anyOf oneOf not if const pattern minLength maxLength
		multipleOf exclusiveMinimum exclusiveMaximum prefixItems contains uniqueItems patternProperties dependentRequired`)
	schemaScalars = map[string][]any{ // the first is the default
		"boolean": {false},
		"string":  {""},
		"number":  {float64(0), float32(0)},
		"integer": {int64(0), int32(0), int16(0), int8(0), uint64(0), uint32(0), uint16(0), uint8(0)},
	}
)

type schemaReader struct{ fields int }

func (r *schemaReader) read(data []byte, path string, depth int) (*schemaNode, error) {
	n, err := parseSchemaNode(data)
	switch scalars := schemaScalars[n.Type]; {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case depth > maxSchemaDepth:
		return nil, fmt.Errorf("%s is nested more than %d deep", path, maxSchemaDepth)
	case n.Type == "object":
		err = r.object(n, path, depth)
	case n.Type == "array":
		err = r.array(n, path, depth)
	case n.Type == "string" && n.ContentEncoding == "base64":
		n.typ = reflect.TypeFor[[]byte]()
	case scalars != nil:
		i := slices.IndexFunc(scalars, func(zero any) bool { return reflect.TypeOf(zero).Name() == n.Format })
		n.typ = reflect.TypeOf(scalars[max(i, 0)])
	default:
		return nil, fmt.Errorf(`%s: its "type" must be object, array, string, number, integer or boolean`, path)
	}
	if err == nil && n.size == 0 {
		n.size = max(int64(n.typ.Size()), 1)
	}
	return n, err
}

func parseSchemaNode(data []byte) (*schemaNode, error) {
	n := &schemaNode{}
	var keywords map[string]json.RawMessage
	if json.Unmarshal(data, &keywords) != nil {
		return n, errors.New("its schema must be a JSON object")
	}
	for _, keyword := range unsupportedKeywords {
		if keywords[keyword] != nil {
			return n, fmt.Errorf("the keyword %q is not supported: give each field one plain type, written in place", keyword)
		}
	}
	if bytes.HasPrefix(keywords["additionalProperties"], []byte("{")) {
		return n, errors.New("a map has no fixed order: use an array of objects that hold key and value")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(n)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return n, fmt.Errorf("the keyword %q cannot be this %s", wrong.Field, wrong.Value)
	}
	return n, err
}

func (r *schemaReader) array(n *schemaNode, path string, depth int) error {
	items, err := r.read(n.Items, path+"[]", depth+1)
	switch {
	case err != nil:
		return err
	case n.MinItems != n.MaxItems || n.MaxItems < 0:
		return fmt.Errorf("%s: give minItems and maxItems the same value for a fixed length, or leave both out", path)
	case int64(n.MaxItems) > maxInlineSize/items.size:
		return fmt.Errorf("%s is over the limit of %d bytes for a fixed length: leave out minItems and maxItems", path, maxInlineSize)
	case n.MaxItems > 0:
		n.typ, n.size = reflect.ArrayOf(n.MaxItems, items.typ), int64(n.MaxItems)*items.size
	default:
		n.typ = reflect.SliceOf(items.typ)
	}
	// A field's tags speak of the items of its arrays.
	n.Enum, n.Minimum, n.Maximum = items.Enum, items.Minimum, items.Maximum
	if items.Unit != "" {
		n.Unit = items.Unit
	}
	return nil
}

func (r *schemaReader) object(n *schemaNode, path string, depth int) error {
	var fields []reflect.StructField
	names, goNames := map[string]bool{}, map[string]bool{}
	properties := json.NewDecoder(bytes.NewReader(n.Properties))
	if open, _ := properties.Token(); n.Properties != nil && open != json.Delim('{') {
		return fmt.Errorf(`%s: its "properties" must be an object`, path)
	}
	for properties.More() {
		key, _ := properties.Token() // the text is known to be valid JSON
		name, _ := key.(string)
		var schema json.RawMessage
		if err := properties.Decode(&schema); err != nil {
			return err
		}
		r.fields++
		if r.fields > maxSchemaFields {
			return fmt.Errorf("%s: the schema has more than %d fields", path, maxSchemaFields)
		}
		if name == "" || name == "-" || len(name) > 128 || strings.Contains(name, ",") || names[name] {
			return fmt.Errorf("%s: the name of the field %.130q must be 1 to 128 bytes, without a comma, and given once", path, name)
		}
		field, err := r.read(schema, path+"."+name, depth+1)
		if err != nil {
			return err
		}
		tag, err := field.tag(name, slices.Contains(n.Required, name))
		if err != nil {
			return fmt.Errorf("%s.%s: %w", path, name, err)
		}
		goName := exportedName(name)
		for goNames[goName] {
			goName += "_" + strconv.Itoa(len(fields))
		}
		names[name], goNames[goName] = true, true
		fields = append(fields, reflect.StructField{Name: goName, Type: field.typ, Tag: tag})
		n.size += field.size
	}
	if i := slices.IndexFunc(n.Required, func(name string) bool { return !names[name] }); i >= 0 {
		return fmt.Errorf("%s requires the field %q, which is not among its properties", path, n.Required[i])
	}
	n.typ = reflect.StructOf(fields)
	if max(n.size, int64(n.typ.Size())) > maxInlineSize {
		return fmt.Errorf("%s is over the limit of %d bytes: give its long arrays no fixed length", path, maxInlineSize)
	}
	return nil
}

func (n *schemaNode) tag(name string, required bool) (reflect.StructTag, error) {
	choices := make([]string, len(n.Enum))
	for i, value := range n.Enum {
		_, isText := value.(string)
		_, isNumber := value.(json.Number)
		choices[i] = fmt.Sprint(value)
		if !isText && !isNumber || strings.Contains(choices[i], ",") || choices[i] != strings.TrimSpace(choices[i]) {
			return "", errors.New("each choice of an enum must be a number, or a string without a comma or outer spaces")
		}
	}
	tag := "json:" + strconv.Quote(name)
	for _, pair := range [][2]string{
		{"unit", n.Unit}, {"enum", strings.Join(choices, ",")},
		{"min", n.Minimum.String()}, {"max", n.Maximum.String()}, {"doc", n.Description},
	} {
		if pair[1] != "" {
			tag += " " + pair[0] + ":" + strconv.Quote(pair[1])
		}
	}
	if required {
		tag += ` required:"true"`
	}
	return reflect.StructTag(tag), nil
}

// exportedName turns "top_speed" into "TopSpeed".
func exportedName(name string) string {
	var out string
	for _, word := range strings.FieldsFunc(name, func(r rune) bool {
		return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		out += strings.ToUpper(word[:1]) + word[1:]
	}
	if out == "" || out[0] < 'A' {
		return "X" + out
	}
	return out
}
