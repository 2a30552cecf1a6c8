package source

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// rustSystem reads the declarations in the macro system!.
func (p *parser) rustSystem(file tokens) []Setting {
	for i, t := range file {
		if !t.is("use", "type") {
			continue
		}
		item, _, _ := file.from(i + 1).cut(";")
		if t.is("use") {
			p.rustUse(nil, item)
		} else if path, rest := p.path(item.from(2).skip("::")); item.at(1).is("=") && path != nil && len(rest) == 0 {
			p.imports[item[0].text] = path
		}
	}
	calls := macroCalls(file, "system")
	if len(calls) != 1 {
		p.problems.Add(p.file, calls.last().line, "a system file defines exactly one system: write cognet::system! { has_all: [...], writes: [...], run: function }")
		return nil
	}
	declarations, run, _ := calls[0].inside.cut("run")
	if !run.at(0).is(":") {
		p.problems.Add(p.file, calls[0].line, "this system has no function: end its declarations with run: function")
	}
	for i, t := range run { // a closure's arguments have commas too, but they are references
		if t.is(",") && run.at(i+2).is(":") && !run.at(i+3).is("&") {
			p.problems.Add(p.file, run[i+1].line, "run comes last: move %s above it", run[i+1].text)
		}
	}
	settings := p.arguments(file, declarations, ":")
	seen := map[string]bool{}
	for _, s := range settings {
		if seen[s.Key] {
			p.problems.Add(p.file, s.Line, "%s is given twice: write it once", s.Key)
		}
		seen[s.Key] = true
		for i, entry := range s.Entries {
			if s.Entries[i].Path = p.followImports(entry.Path); len(s.Entries[i].Path) == 1 {
				s.Entries[i].Modules = p.globs
			}
		}
	}
	return settings
}

// followImports expands a path that starts with an import of an import, in whichever order the file has them.
func (p *parser) followImports(path []string) []string {
	const mostLinks = 4 // so that a circle of imports ends
	for range mostLinks {
		if len(path) == 0 || p.imports[path[0]] == nil || p.imports[path[0]][0] == path[0] {
			break
		}
		path = slices.Concat(p.imports[path[0]], path[1:])
	}
	return path
}

// macroCalls returns the bracket of each call of a macro, outside any other bracket.
func macroCalls(file tokens, name string) (calls tokens) {
	for i, t := range file {
		if t.is(name) && file.at(i+1).is("!") && file.at(i+2).kind == group {
			calls = append(calls, file[i+2])
		}
	}
	return calls
}

// rustTunables reads a struct in the macro settings!, whose fields may be of the enums there.
func (p *parser) rustTunables(file, argument tokens, add func(Field, tokens, error)) (found bool) {
	enums := map[string]tokens{}
	var fields tokens
	for _, call := range macroCalls(file, "settings") {
		for i, t := range call.inside {
			switch name, body := call.inside.at(i+1).text, call.inside.at(i+2); {
			case t.is("enum"):
				enums[name] = body.inside
			case t.is("struct") && len(argument) == 3 && argument[2].is(name) && body.is("{"):
				fields, found = body.inside, true
			}
		}
	}
	for _, member := range fields.split(",") {
		prefix, rest := readRustPrefix(member)
		f := Field{Name: rest.at(0).text, Line: cmp.Or(rest.at(0).line, member[0].line), Doc: cmp.Or(prefix.doc, member.last().remark)}
		stated, value, _ := rest.from(2).cut("=")
		err := errors.New("write name: Type = default")
		if rest.at(0).kind == word && rest.at(1).is(":") {
			f.Type, err = p.rustType(stated, 0)
		}
		if err == nil {
			err = takeChoices(&f.Type, enums)
		}
		add(f, plainLiteral(value, enums), cmp.Or(prefix.err, err))
	}
	return found
}

// takeChoices replaces the name of an enum by its choices.
func takeChoices(t *Type, enums map[string]tokens) (err error) {
	if t.Kind == List {
		return takeChoices(t.Elem, enums)
	}
	if t.Kind != Named {
		return nil
	}
	name := strings.Join(t.Path, "::")
	body, declared := enums[name]
	if !declared {
		return fmt.Errorf("%s is not a boolean, a number, a String, a list or an enum of this file's settings!: use one of those", name)
	}
	if *t, err = rustEnum(body); err != nil {
		return err
	}
	for i, choice := range t.Enum { // the SDK matches them without their underscores
		isAlike := func(other string) bool {
			return strings.ReplaceAll(other, "_", "") == strings.ReplaceAll(choice, "_", "")
		}
		if slices.ContainsFunc(t.Enum[:i], isAlike) {
			return fmt.Errorf("two choices of %s differ only in case: rename one", name)
		}
	}
	return nil
}

var numberSuffix = regexp.MustCompile(`([iu](8|16|32|64)|f32|f64)$`)

// plainLiteral rewrites a default as the other languages would have it: "a".into() as "a",
// Side::Left as "left", vec![1u8] as [1]. What it does not know, it leaves for defaultOf to refuse.
func plainLiteral(value tokens, enums map[string]tokens) tokens {
	first, last := value.at(0), value.last()
	isCall := func(names ...string) bool { return last.is("(") && value.at(len(value)-2).is(names...) }
	switch {
	case first.kind == quoted && (len(value) == 1 || len(value) == 4 && isCall("into", "to_string", "to_owned")):
		if strings.HasPrefix(first.written, "r") {
			return quotation(first.text)
		}
		return value[:1]
	case len(value) == 4 && first.is("String") && isCall("from"):
		return plainLiteral(last.inside, enums)
	case len(value) == 4 && first.is("String") && isCall("new"):
		return quotation("")
	case len(value) == 4 && first.is("Vec") && isCall("new"):
		return tokens{{kind: group, text: "["}}
	case len(value) == 3 && value[1].is("::") && enums[first.text] != nil:
		return quotation(Snake(last.text))
	case last.is("[") && (len(value) == 1 || len(value) == 3 && first.is("vec")):
		list := token{kind: group, text: "["}
		for _, item := range last.inside.split(",") {
			list.inside = append(append(list.inside, plainLiteral(item, enums)...), token{kind: symbol, text: ","})
		}
		return tokens{list}
	case last.kind == number:
		last.text = strings.ReplaceAll(last.text, "_", "")
		if n, err := strconv.ParseUint(last.text, 0, 64); err == nil && strings.ContainsAny(last.text, "xob") {
			last.text = strconv.FormatUint(n, 10)
		}
		last.text = numberSuffix.ReplaceAllString(last.text, "")
		return append(slices.Clone(value[:len(value)-1]), last)
	}
	return value
}

// quotation is a string with no escapes left to read.
func quotation(text string) tokens { return tokens{{kind: quoted, text: text, written: `""`}} }
