package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// rustPrefix is what stands before an item, a field or a variant.
type rustPrefix struct {
	doc    string
	public bool
	rename string // by #[serde(rename = "...")]
	err    error  // an attribute that would make Rust see another type than we do
}

func readRustPrefix(ts tokens) (rustPrefix, tokens) {
	var prefix rustPrefix
	for ts.at(0).is("#") {
		if ts.at(1).is("!") { // about the file, as is the comment above it
			ts = ts.from(3)
			continue
		}
		prefix.doc = strings.TrimSpace(prefix.doc + "\n" + ts[0].comment)
		switch attribute := ts.at(1).inside; {
		case attribute.at(0).is("cfg"):
			prefix.err = errors.New("a component is the same in every build: remove #[cfg]")
		case attribute.at(0).is("serde"):
			for _, option := range attribute.at(1).inside.split(",") {
				switch value := option.at(2); {
				case option[0].is("rename") && value.kind == quoted:
					prefix.rename = value.text
				case option[0].is("rename_all") && value.text == "snake_case":
				case len(option) == 1 && option[0].is("default", "deny_unknown_fields"):
				default:
					prefix.err = fmt.Errorf("the serde option %v is not supported: use rename on each field", option)
				}
			}
		}
		ts = ts.from(2)
	}
	prefix.doc = strings.TrimSpace(prefix.doc + "\n" + ts.at(0).comment)
	if ts.at(0).is("pub") {
		prefix.public = !ts.at(1).is("(") // pub(crate) does not export
		ts = ts[1:].skip("(")
	}
	return prefix, ts
}

func (p *parser) rustFile(ts tokens) {
	for len(ts) > 0 {
		prefix, rest := readRustPrefix(ts)
		end := rest.index(";", "{")
		if rest.at(0).is("use", "const", "static") && !rest.at(1).is("fn") {
			end = rest.index(";")
		}
		item, body := rest[:end], rest.at(end)
		ts = rest.from(end + 1)
		switch {
		case len(item) == 0, item[0].is("impl", "fn", "const", "static"):
		case item[0].is("use"):
			p.rustUse(nil, item[1:])
		case item[0].is("mod") && prefix.err != nil: // #[cfg(test)] mod tests
		case item[0].is("struct", "enum", "type") && item.at(1).kind == word:
			d := p.declare(item[1], prefix.doc, prefix.public)
			switch {
			case prefix.err != nil:
				d.refuse(prefix.err)
			case item.at(2).is("<"):
				d.refuse(errGeneric)
			case item[0].is("type"):
				d.setAlias(p.rustType(item.from(3), 0))
			case len(item) > 2:
				d.refuse(errors.New("its fields need names: write struct Name { field: Type }"))
			case item[0].is("enum"):
				d.setAlias(rustEnum(body.inside))
			default:
				p.rustFields(d, body.inside)
			}
		default:
			p.problems.Add(p.file, item[0].line, "%v is not supported: this file is read, never compiled, so it holds structs, enums and type aliases", item)
		}
	}
}

func (p *parser) rustUse(module []string, tree tokens) {
	switch path := append(slices.Clone(module), tree.words()...); {
	case tree.last().is("{"):
		for _, branch := range tree.last().inside.split(",") {
			p.rustUse(path, branch)
		}
	case tree.last().is("*"):
		p.globs = append(p.globs, path)
	case len(tree) == 3 && tree[0].is("self") && tree[1].is("as") && len(module) > 0:
		p.imports[tree[2].text] = module
	default:
		p.bind(module, tree.skip("self"))
	}
}

func (p *parser) rustFields(d *Decl, body tokens) {
	for _, member := range body.split(",") {
		prefix, rest := readRustPrefix(member)
		f := Field{
			Name: cmp.Or(prefix.rename, rest.at(0).text),
			Doc:  cmp.Or(prefix.doc, member.last().remark),
			Line: cmp.Or(rest.at(0).line, member[0].line),
		}
		err := errors.New("this is not a field: write name: Type")
		if rest.at(1).is(":") {
			f.Type, err = p.rustType(rest[2:], 0)
		}
		d.addField(f, cmp.Or(prefix.err, err))
	}
}

func rustEnum(body tokens) (Type, error) {
	t := Type{Kind: String}
	for _, variant := range body.split(",") {
		prefix, rest := readRustPrefix(variant)
		if len(rest) != 1 || prefix.err != nil {
			return Type{}, cmp.Or(prefix.err, fmt.Errorf("the variant %v must be a bare name: put its data in fields beside the enum", rest))
		}
		t.Enum = append(t.Enum, cmp.Or(prefix.rename, Snake(rest[0].text)))
	}
	if len(t.Enum) == 0 {
		return Type{}, errors.New("an enum needs at least one variant")
	}
	return t, nil
}

func (p *parser) rustType(ts tokens, depth int) (Type, error) {
	switch {
	case depth > maxNesting:
		return Type{}, errNesting
	case len(ts) == 1 && ts[0].is("("):
		return tuple(ts[0].inside.split(","), depth, p.rustType)
	case len(ts) == 1 && ts[0].is("["):
		item, count, _ := ts[0].inside.cut(";")
		n, err := strconv.ParseInt(strings.TrimSuffix(count.at(0).text, "usize"), 0, 32)
		if err != nil || len(count) != 1 || n < 1 || n > maxLength {
			return Type{}, errLength
		}
		elem, err := p.rustType(item, depth+1)
		return listOf(elem, int(n)), err
	}
	path, rest := p.path(ts.skip("::"))
	if path == nil {
		return Type{}, unsupported(ts.String())
	}
	name := path[len(path)-1]
	switch argument, generic := rest.angled(); {
	case generic && name == "Vec":
		elem, err := p.rustType(argument, depth+1)
		return listOf(elem, 0), err
	case name == "Option":
		return Type{}, errOptional
	case name == "HashMap" || name == "BTreeMap":
		return Type{}, errMap
	case name == "usize" || name == "isize":
		return Type{}, fmt.Errorf("the size of %s depends on the machine: use %c32 or %[2]c64", name, name[0])
	case len(rest) > 0 || ts[0].is("char", "str", "i128", "u128"):
		return Type{}, unsupported(ts.String())
	case name == "bool":
		return Type{Kind: Bool}, nil
	case name == "String":
		return Type{Kind: String}, nil
	}
	for kind, short := range Numbers {
		if name == short {
			return Type{Kind: kind}, nil
		}
	}
	return Type{Kind: Named, Path: path}, nil
}
