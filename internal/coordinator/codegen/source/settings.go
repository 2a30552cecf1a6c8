package source

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Tunable is one of a system's own settings, which the config and cognet tune may change.
type Tunable struct {
	Field
	// Default is the text of a single value, or a []any of such texts and lists.
	Default any
}

// tunables reads what the argument "settings" of system(...) names or holds. File is all of the file.
func (p *parser) tunables(file, argument tokens) []Tunable {
	d := &Decl{Name: "settings", File: p.file}
	var defaults []any
	add := func(f Field, value tokens, err error) {
		var parsed any
		if err == nil {
			parsed, err = defaultOf(value)
		}
		if err == nil && !isPlain(f.Type) {
			err = errors.New("a setting is a boolean, a number, a string or a list of those")
		}
		if d.addField(f, err); err == nil {
			defaults = append(defaults, parsed)
		}
	}
	read, example := p.pythonTunables, "name a class at the top of this file, without a base, whose fields have types and defaults"
	if p.language == typescript {
		read, example = p.typescriptTunables, "write them out with their defaults, as in settings: { speed: 0.2 }"
	}
	if p.language == rust {
		read, example = p.rustTunables, "name a struct that this file declares, as in cognet::settings! { struct Settings { speed: f64 = 0.2 } }"
	}
	if !read(file, argument, add) {
		p.problems.Add(p.file, argument[0].line, "settings are read without running the file: %s", example)
	}
	p.problems = append(p.problems, d.Problems...)
	all := make([]Tunable, len(d.Fields))
	for i, f := range d.Fields {
		all[i] = Tunable{f, defaults[i]}
	}
	return all
}

func isPlain(t Type) bool {
	if t.Kind == List {
		return isPlain(*t.Elem)
	}
	return t.Kind != Named && t.Kind != Struct
}

func (p *parser) pythonTunables(file, argument tokens, add func(Field, tokens, error)) (found bool) {
	if len(argument) != 3 || argument[2].kind != word {
		return false
	}
	for lines := pythonLines(file); len(lines) > 0; {
		var head tokens
		var body []tokens
		if head, body, lines = pythonBlock(lines); head[0].is("class") && head.at(1).is(argument[2].text) {
			p.pythonTunableFields(body, add)
			return head.at(2).is(":") && len(head) == 3
		}
	}
	return false
}

func (p *parser) pythonTunableFields(body []tokens, add func(Field, tokens, error)) {
	for len(body) > 0 {
		var line tokens
		line, _, body = pythonBlock(body)
		f := Field{Name: line[0].text, Line: line[0].line, Doc: line.doc()}
		if len(body) > 0 && body[0][0].kind == quoted {
			f.Doc += " " + body[0][0].text
		}
		annotation, value, _ := line.from(2).cut("=")
		switch {
		case line[0].is("def", "async", "@", "pass", "..."), line[0].kind == quoted, annotation.index("ClassVar") < len(annotation):
		case line[0].kind == word && line.at(1).is(":"):
			var err error
			f.Type, err = p.pythonType(annotation, 0)
			add(f, value, err)
		default:
			add(f, nil, errors.New("write name: type = default"))
		}
	}
}

func (p *parser) typescriptTunables(file, argument tokens, add func(Field, tokens, error)) (found bool) {
	object := argument.last()
	for i := range file { // it may name a constant
		if object.kind == word && file[i].is("const") && file.at(i+1).is(object.text) && file.at(i+2).is("=") {
			object = file.at(i + 3)
		}
	}
	if !object.is("{") || len(argument) > 3 {
		return false
	}
	for _, member := range object.inside.split(",") {
		f := Field{Name: member[0].text, Line: member[0].line, Doc: member.doc()}
		value, stated, hasType := member.from(2).cut("as")
		var err error
		switch {
		case !member.at(1).is(":") || member[0].kind != word:
			err = errors.New("write name: default")
		case hasType:
			f.Type, err = p.typescriptType(stated, 0, Pascal(f.Name))
		default:
			f.Type, err = typeOfDefault(value)
		}
		add(f, value, err)
	}
	return true
}

// typeOfDefault is the type that TypeScript infers.
func typeOfDefault(value tokens) (Type, error) {
	switch first := value.at(0); {
	case first.kind == quoted:
		return Type{Kind: String}, nil
	case first.is("true", "false"):
		return Type{Kind: Bool}, nil
	case first.is("[") && len(first.inside) == 0:
		return Type{}, errors.New("say what the list holds, as in [] as number[]")
	case first.is("["):
		elem, err := typeOfDefault(first.inside)
		return listOf(elem, 0), err
	}
	return Type{Kind: Float64}, nil
}

func defaultOf(value tokens) (any, error) {
	isDigits := func(t token) bool { return t.kind == number }
	switch first := value.at(0); {
	case len(value) == 0:
		return nil, errors.New("it needs a default: give it a value")
	case len(value) == 1 && first.kind == quoted:
		return stringOf(first)
	case len(value) == 1 && first.is("true", "false", "True", "False"):
		return first.text, nil
	case len(value) == 1 && first.is("[", "("):
		items := []any{}
		for _, item := range first.inside.split(",") {
			parsed, err := defaultOf(item)
			if err != nil {
				return nil, err
			}
			items = append(items, parsed)
		}
		return items, nil
	case slices.IndexFunc(value, isDigits) == len(value)-1 && len(value.skip("-", "+", ".")) == 1:
		var text strings.Builder
		for _, t := range value {
			text.WriteString(t.text)
		}
		return text.String(), nil
	}
	return nil, fmt.Errorf("the default %v must be written out, since it is read without running the file", value)
}

// usualEscapes are those that Python, TypeScript and the lexer all read alike.
var usualEscapes = regexp.MustCompile(`\\([\\'"bfnrtv]|x[[:xdigit:]]{2}|u[0-9A-Ca-cEeFf][[:xdigit:]]{3})`)

// stringOf returns the string that the file's own language makes of a token, or refuses it.
func stringOf(t token) (string, error) {
	body := strings.TrimLeft(t.written, "rRbBuUfF")
	prefix := strings.ToLower(strings.TrimSuffix(t.written, body))
	switch {
	case strings.Contains(prefix, "f") && strings.ContainsAny(body, "{}"), body[0] == '`' && strings.Contains(body, "${"):
		return "", errors.New("the default must be written out, since it is read without running the file")
	case strings.Contains(prefix, "r"):
		quotes := len(pythonQuote.FindString(body))
		return body[quotes:max(quotes, len(body)-quotes)], nil
	case strings.Contains(usualEscapes.ReplaceAllString(body, ""), `\`):
		return "", errors.New(`the default has an unusual escape: write the character itself, or \\ for a backslash`)
	}
	return t.text, nil
}
