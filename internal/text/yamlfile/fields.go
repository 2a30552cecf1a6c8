package yamlfile

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// Field is a struct field that Decode fills. Its Index leads to it from the outer struct.
type Field struct {
	reflect.StructField
	Key string
}

// Fields lists the keys of a struct type, with those of embedded and `yaml:",inline"` structs among them.
func Fields(t reflect.Type) []Field {
	var fields, inner []Field
	for f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case key == "-":
		case isInline(f):
			for _, in := range Fields(f.Type) {
				in.Index = slices.Concat(f.Index, in.Index)
				inner = append(inner, in)
			}
		case !f.IsExported():
		case key == "":
			fields = append(fields, Field{f, snakeCase(f.Name)})
		default:
			fields = append(fields, Field{f, key})
		}
	}
	for _, in := range inner {
		if !slices.ContainsFunc(fields, func(f Field) bool { return f.Key == in.Key }) {
			fields = append(fields, in)
		}
	}
	slices.SortFunc(fields, func(a, b Field) int { return slices.Compare(a.Index, b.Index) })
	return fields
}

func isInline(f reflect.StructField) bool {
	key, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
	return f.Type.Kind() == reflect.Struct && key == "" && (f.Anonymous || f.IsExported() && strings.Contains(options, "inline"))
}

// snakeCase turns MaxSpeed into max_speed and HTTPPort into http_port.
func snakeCase(name string) string {
	var out []rune
	r := []rune(name)
	for i, c := range r {
		if i > 0 && unicode.IsUpper(c) && (!unicode.IsUpper(r[i-1]) || i+1 < len(r) && unicode.IsLower(r[i+1])) {
			out = append(out, '_')
		}
		out = append(out, unicode.ToLower(c))
	}
	return string(out)
}
