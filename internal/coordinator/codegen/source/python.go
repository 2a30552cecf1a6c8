package source

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// pythonLines divides tokens into logical lines. Line breaks inside brackets
// are inside groups, so they do not count.
func pythonLines(ts tokens) []tokens {
	var lines []tokens
	start := 0
	for i := 1; i <= len(ts); i++ {
		if i == len(ts) || ts[i].first {
			lines, start = append(lines, ts[start:i]), i
		}
	}
	return lines
}

// pythonBlock returns the first line, the lines indented under it, and the rest.
func pythonBlock(lines []tokens) (head tokens, body, rest []tokens) {
	end := 1
	for end < len(lines) && lines[end][0].column > lines[0][0].column {
		end++
	}
	return lines[0], lines[1:end], lines[end:]
}

func (p *parser) pythonImports(lines []tokens) {
	for _, line := range lines {
		module, names, found := line.cut("import")
		if !found || !line[0].is("from", "import") {
			continue
		}
		if names.at(0).is("(") {
			names = names[0].inside
		}
		for _, item := range names.split(",") {
			// "import a.b" binds a, which needs no expanding.
			if line[0].is("from") || item.index("as") < len(item) {
				p.bind(module.from(1).words(), item)
			}
		}
	}
}

func (p *parser) pythonFile(ts tokens) {
	lines := pythonLines(ts)
	p.pythonImports(lines)
	var listed *Type // __all__
	var above string // the comment over a decorator
	for len(lines) > 0 {
		var head tokens
		var body []tokens
		head, body, lines = pythonBlock(lines)
		target, value, assigns := head.cut("=")
		switch {
		case head[0].is("@"):
			above += head[0].comment
			continue
		case head[0].is("class") && head.at(1).kind == word:
			p.pythonClass(head, body, above+head[0].comment)
		case head[0].is("from", "import", "def", "async", "pass"), head[0].kind == quoted:
		case head[0].is("if") && !slices.ContainsFunc(body, func(l tokens) bool { return l[0].is("class") }):
		case assigns && head[0].is("__all__"):
			names, _ := enumOf(value.at(0).inside.split(","))
			listed = &names
		case assigns && head[0].kind == word:
			name := target[0]
			if name.is("type") && len(target) > 1 { // alone, it is the name
				name = target[1]
			}
			if t, err := p.pythonType(value, 0); err == nil && value.at(0).kind != quoted || name.text != strings.ToUpper(name.text) {
				p.declare(name, head.doc(), false).setAlias(t, err)
			} // Anything else in capitals is a constant.
		default:
			p.problems.Add(p.file, head[0].line, "%v is not supported: this file is read, never run, so it holds imports, classes and type aliases", head)
		}
		above = ""
	}
	if listed != nil {
		for _, d := range p.decls {
			d.Exported = slices.Contains(listed.Enum, d.Name)
		}
	}
}

func (p *parser) pythonClass(head tokens, body []tokens, doc string) {
	d := p.declare(head[1], doc, !strings.HasPrefix(head[1].text, "_"))
	signature, inline, _ := head.cut(":")
	if len(inline) > 0 {
		body = append(inline.split(";"), body...)
	}
	if len(body) > 0 && body[0][0].kind == quoted {
		d.Doc, body = body[0][0].text, body[1:]
	}
	if signature.at(2).is("[") {
		d.refuse(errGeneric)
		return
	}
	bases := signature.at(2).inside
	if bases.index("Enum", "StrEnum") < len(bases) {
		d.setAlias(pythonEnum(body))
		return
	}
	for _, base := range bases.split(",") {
		if !base.last().is("object", "TypedDict", "NamedTuple", "BaseModel") {
			d.refuse(errInherits)
		}
	}
	for len(body) > 0 {
		line := body[0]
		body = body[1:]
		switch {
		case line[0].is("def", "async"):
			for len(body) > 0 && body[0][0].column > line[0].column {
				body = body[1:]
			}
		case line[0].is("@", "pass", "..."), line[0].kind == quoted:
		case line[0].kind == word && line.at(1).is(":"):
			f := Field{Name: line[0].text, Line: line[0].line, Doc: line.doc()}
			if len(body) > 0 && body[0][0].kind == quoted {
				f.Doc += " " + body[0][0].text
			}
			p.pythonField(d, f, line[2:])
		default:
			d.Problems.Add(p.file, line[0].line, "%s: %v is not a field: write name: type", d.Name, line)
		}
	}
}

func (p *parser) pythonField(d *Decl, f Field, ts tokens) {
	annotation, value, _ := ts.cut("=")
	if annotation.index("ClassVar") < len(annotation) {
		return
	}
	if name, ok := strings.CutSuffix(f.Name, "_"); ok && slices.Contains(PythonKeywords, name) {
		f.Name = name
	}
	var err error
	if f.Type, err = p.pythonType(annotation, 0); err == nil && !pythonZero(value, f.Type) {
		err = fmt.Errorf("the default %v would hold in Python alone, since a field that is left out is zero: remove it", value)
	}
	d.addField(f, err)
}

// PythonKeywords are the words that take a trailing underscore as a field's name.
var PythonKeywords = strings.Fields(`False None True and as assert async await break class continue def del elif else
	except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

// pythonZero reports whether a default is absent or the zero of its type.
func pythonZero(value tokens, t Type) bool {
	switch v := value.last(); {
	case len(value) > 1 && v.is("("): // field(default=0), field(default_factory=list) or Point()
		if _, given, found := v.inside.cut("default"); found {
			given, _, _ = given.from(1).cut(",")
			return pythonZero(given, t)
		}
		_, factory, found := v.inside.cut("default_factory")
		return len(v.inside) == 0 || found && factory.index("lambda") == len(factory)
	case len(value) > 1:
		return false
	case v.kind == number:
		n, err := strconv.ParseFloat(v.text, 64)
		return err == nil && n == 0
	case v.kind == quoted:
		return v.text == "" || len(t.Enum) > 0 && v.text == t.Enum[0]
	case v.kind == group:
		return !slices.ContainsFunc(v.inside.split(","), func(item tokens) bool { return !pythonZero(item, t) }) &&
			(len(v.inside) == 0 || t.Len > 0)
	default:
		return v.kind == none || v.is("False")
	}
}

func pythonEnum(body []tokens) (Type, error) {
	var values []tokens
	for _, line := range body {
		if _, value, found := line.cut("="); found && line.at(1).is("=") {
			values = append(values, value)
		}
	}
	if t, ok := enumOf(values); ok {
		return t, nil
	}
	return Type{}, errors.New(`each member of an enum must be given a string, as in LEFT = "left"`)
}

var pythonScalars = map[string]Kind{"bool": Bool, "bool_": Bool, "str": String, "int": Int64, "float": Float64}

func (p *parser) pythonType(ts tokens, depth int) (Type, error) {
	switch {
	case depth > maxNesting:
		return Type{}, errNesting
	case len(ts) == 1 && ts[0].kind == quoted: // a forward reference
		_, inner := newParser(p.file, ts[0].text)
		return p.pythonType(inner, depth+1)
	case ts.index("None", "Optional") < len(ts):
		return Type{}, errOptional
	}
	path, rest := p.path(ts)
	if path == nil || len(rest) > 1 || len(rest) == 1 && !rest[0].is("[") {
		return Type{}, unsupported(ts.String())
	}
	name, args := path[len(path)-1], rest.at(0).inside.split(",")
	switch name {
	case "dict", "Dict", "Mapping":
		return Type{}, errMap
	case "Any", "object", "complex", "set", "Set", "frozenset":
		return Type{}, unsupported(ts.String())
	case "bytes", "bytearray":
		return listOf(Type{Kind: Uint8}, 0), nil
	case "Literal":
		if t, ok := enumOf(args); ok {
			return t, nil
		}
		return Type{}, errors.New("a Literal must list strings")
	case "list", "List", "Sequence", "NDArray", "ndarray":
		if len(args) != 1 {
			return Type{}, errors.New("say what it holds, as in list[str] or NDArray[np.float32]")
		}
		elem, err := p.pythonType(args[0], depth+1)
		return listOf(elem, 0), err
	case "tuple", "Tuple":
		if len(args) == 2 && args[1][0].is("...") {
			elem, err := p.pythonType(args[0], depth+1)
			return listOf(elem, 0), err
		}
		return tuple(args, depth, p.pythonType)
	case "Annotated":
		if len(args) != 2 || args[1][0].kind != quoted {
			return Type{}, errors.New(`an Annotated type takes one string, its unit, as in Annotated[float, "m"]`)
		}
		t, err := p.pythonType(args[0], depth+1)
		t.Unit = args[1][0].text
		return t, err
	}
	switch {
	case len(rest) > 0:
		return Type{}, unsupported(ts.String())
	case pythonScalars[name] != "":
		return Type{Kind: pythonScalars[name]}, nil
	case Numbers[Kind(name)] != "":
		return Type{Kind: Kind(name)}, nil
	}
	return Type{Kind: Named, Path: path}, nil
}
