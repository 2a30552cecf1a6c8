package source

import (
	"errors"
	"strings"
)

// typescriptStatements divides tokens at separators, and at the line breaks
// where TypeScript would put one.
func typescriptStatements(ts tokens, separators ...string) []tokens {
	var statements []tokens
	for _, part := range ts.split(separators...) {
		start := 0
		for i := 1; i <= len(part); i++ {
			t, previous := part.at(i), part[i-1]
			starts := (t.kind == word || t.kind == quoted || t.is("[")) && !t.is("extends") &&
				(previous.kind != symbol || previous.is(">"))
			if i == len(part) || starts && (t.first || previous.is("{") && t.is("export", "interface", "type", "enum")) {
				statements, start = append(statements, part[start:i]), i
			}
		}
	}
	return statements
}

func (p *parser) typescriptImports(ts tokens) {
	for i, t := range ts {
		if !t.is("import") {
			continue
		}
		// The longest clause is: type Default, * as name from "module".
		clause, source, _ := ts[i+1 : min(i+10, len(ts))].cut("from")
		module := strings.Split(source.at(0).text, "/")
		for j, part := range clause {
			if part.is("*") {
				p.imports[clause.at(j+2).text] = module
			}
			for _, item := range part.inside.split(",") {
				p.bind(module, item.skip("type"))
			}
		}
	}
}

func (p *parser) typescriptFile(ts tokens) {
	p.typescriptImports(ts)
	listed := map[string]bool{} // by export { A, B }
	for _, statement := range typescriptStatements(ts, ";") {
		exported, doc := statement[0].is("export"), statement[0].comment
		s := statement.skip("export", "declare", "default")
		if s.at(1).is("enum") {
			s = s.skip("const")
		}
		switch name := s.at(1); {
		case s.at(0).is("import", "const", "function"), s.at(0).kind == quoted:
		case exported && len(s.skip("type")) == 1 && s.last().is("{") && s.last().inside.index("as") == len(s.last().inside):
			for _, name := range s.last().inside.words() {
				listed[name] = true
			}
		case s.at(0).is("interface", "type", "enum") && name.kind == word:
			p.typescriptDecl(p.declare(name, doc, exported), s[0].text, s[2:])
		default:
			p.problems.Add(p.file, statement[0].line, "%v is not supported: this file is read, never run, so it holds imports, interfaces, type aliases and enums", statement)
		}
	}
	for _, d := range p.decls {
		d.Exported = d.Exported || listed[d.Name]
	}
}

func (p *parser) typescriptDecl(d *Decl, keyword string, rest tokens) {
	body := rest.skip("=")
	switch braces := len(body) == 1 && body[0].is("{"); {
	case rest.at(0).is("<"):
		d.refuse(errGeneric)
	case rest.at(0).is("extends"):
		d.refuse(errInherits)
	case braces && keyword == "enum":
		var values []tokens
		for _, member := range body[0].inside.split(",") {
			values = append(values, member.from(2))
		}
		if t, ok := enumOf(values); ok {
			d.Alias = &t
		} else {
			d.refuse(errors.New(`each member of an enum must be given a string, as in Left = "left"`))
		}
	case braces:
		p.typescriptMembers(d, body[0].inside, 0)
	default:
		d.setAlias(p.typescriptType(body, 0, d.Name))
	}
}

func (p *parser) typescriptMembers(d *Decl, body tokens, depth int) {
	for _, member := range typescriptStatements(body, ";", ",") {
		f := Field{Line: member[0].line, Doc: member.doc()}
		if member[0].is("readonly") && len(member) > 1 && !member[1].is(":", "?") {
			member = member[1:]
		}
		f.Name = member[0].text
		var err error
		switch {
		case member[0].is("["):
			f.Name, err = "[…]", errMap
		case member.at(1).is("?"):
			err = errOptional
		case member.at(1).is(":"):
			f.Type, err = p.typescriptType(member[2:], depth+1, d.Name+Pascal(f.Name))
		default:
			err = errors.New("this is not a field: write name: type")
		}
		d.addField(f, err)
	}
}

var typescriptScalars = map[string]Kind{"boolean": Bool, "string": String, "number": Float64, "bigint": Int64}

// TypedArray is the JavaScript class that holds numbers of a kind.
func TypedArray(k Kind) string {
	if k == Int64 || k == "uint64" {
		return "Big" + Pascal(string(k)) + "Array"
	}
	return Pascal(string(k)) + "Array"
}

// typescriptType reads a type. An object type written in place is declared as
// a shape of the given name.
func (p *parser) typescriptType(ts tokens, depth int, shape string) (Type, error) {
	inner := func(ts tokens, depth int) (Type, error) { return p.typescriptType(ts, depth, shape) }
	ts = ts.skip("readonly", "|")
	if t, ok := enumOf(ts.split("|")); ok {
		return t, nil
	}
	switch last := ts.last(); {
	case depth > maxNesting:
		return Type{}, errNesting
	case ts.index("null", "undefined") < len(ts):
		return Type{}, errOptional
	case len(ts) > 1 && last.is("[") && len(last.inside) == 0:
		elem, err := inner(ts[:len(ts)-1], depth+1)
		return listOf(elem, 0), err
	case len(ts) == 1 && last.is("("):
		return inner(last.inside, depth+1)
	case len(ts) == 1 && last.is("["):
		return tuple(last.inside.split(","), depth, inner)
	case len(ts) == 1 && last.is("{"):
		p.typescriptMembers(p.declare(token{text: shape, line: last.line}, "", false), last.inside, depth)
		return Type{Kind: Named, Path: []string{shape}}, nil
	}
	path, rest := p.path(ts)
	if path == nil {
		return Type{}, unsupported(ts.String())
	}
	name := path[len(path)-1]
	switch argument, generic := rest.angled(); {
	case generic && (name == "Array" || name == "ReadonlyArray"):
		elem, err := inner(argument, depth+1)
		return listOf(elem, 0), err
	case name == "Record" || name == "Map":
		return Type{}, errMap
	case len(rest) > 0 || ts[0].is("any", "unknown", "object", "never", "symbol", "true", "false", "Date"):
		return Type{}, unsupported(ts.String())
	case typescriptScalars[name] != "":
		return Type{Kind: typescriptScalars[name]}, nil
	}
	for kind := range Numbers {
		switch name {
		case string(kind):
			return Type{Kind: kind}, nil
		case TypedArray(kind):
			return listOf(Type{Kind: kind}, 0), nil
		}
	}
	return Type{Kind: Named, Path: path}, nil
}
