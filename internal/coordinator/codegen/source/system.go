package source

import (
	"strconv"
	"strings"
)

// Setting is one argument of the system(...) call in a system file.
type Setting struct {
	Key     string // in snake case
	Line    int
	Number  *int64
	Entries []Entry // of a list, when Number is nil

	Tunables []Tunable // of the key "settings"
}

// Entry is a quoted name, or else the path of a type.
type Entry struct {
	Text string
	Path []string
	// Modules are those of which the file imports everything, if Path is a bare name that one of them may hold.
	Modules [][]string
}

// ParseSystem returns the declarations of a Python, TypeScript or Rust system file.
// They must be written out as literals, so that a robot can be checked and
// started without running the file.
func ParseSystem(file, text string) ([]Setting, Problems) {
	p, ts := newParser(file, text)
	if len(p.problems) > 0 {
		return nil, p.problems
	}
	if p.language == rust {
		settings := p.rustSystem(ts)
		return settings, p.problems
	}
	marker, assignment, example := "@", "=", "@system(has_all=[...], writes=[...]) above a function"
	if p.language == python {
		p.pythonImports(pythonLines(ts))
	} else {
		marker, assignment, example = "default", ":", "export default system({ hasAll: [...], writes: [...], run(tick) {...} })"
		p.typescriptImports(ts)
	}
	var calls tokens
	for i, t := range ts {
		if !t.is(marker) {
			continue
		}
		if path, rest := p.path(ts[i+1:]); path != nil && path[len(path)-1] == "system" && rest.at(0).is("(") {
			calls = append(calls, rest[0])
		}
	}
	if len(calls) != 1 || p.language != python && !calls[0].inside.at(0).is("{") {
		p.problems.Add(file, calls.last().line, "a system file defines exactly one system: write %s", example)
		return nil, p.problems
	}
	arguments := calls[0].inside
	if p.language != python {
		arguments = arguments[0].inside
	}
	settings := p.arguments(ts, arguments, assignment)
	return settings, p.problems
}

// arguments reads the declarations in a call of system. File is all of the file.
func (p *parser) arguments(file, arguments tokens, assignment string) (settings []Setting) {
	for _, argument := range arguments.split(",") {
		if argument.skip("async").at(0).is("run") {
			continue
		}
		s := Setting{Key: Snake(argument[0].text), Line: argument[0].line}
		if p.language == rust { // whose SDK passes a key on as it is written
			s.Key = argument[0].text
		}
		if s.Key == "settings" {
			s.Tunables = p.tunables(file, argument)
			settings = append(settings, s)
			continue
		}
		if !argument.at(1).is(assignment) || !p.literal(&s, argument[2:]) {
			p.problems.Add(p.file, s.Line, "%v must be written out as a whole number, or a list of components or quoted names: declarations are read without running the file", argument)
			continue
		}
		settings = append(settings, s)
	}
	return settings
}

func (p *parser) literal(s *Setting, value tokens) bool {
	if digits := value.skip("-"); len(digits) == 1 && digits[0].kind == number {
		n, err := strconv.ParseInt(strings.Repeat("-", len(value)-1)+digits[0].text, 0, 32)
		s.Number = &n
		return err == nil
	}
	if len(value) != 1 || !value[0].is("[", "(") {
		return false
	}
	for _, item := range value[0].inside.split(",") {
		switch path, rest := p.path(item.skip("::")); {
		case len(item) == 1 && item[0].kind == quoted && strings.Contains(item[0].text, "{"):
			return false // no name has a brace, so this is an f-string or a template
		case len(item) == 1 && item[0].kind == quoted:
			s.Entries = append(s.Entries, Entry{Text: item[0].text})
		case len(rest) == 0:
			s.Entries = append(s.Entries, Entry{Path: path})
		default:
			return false
		}
	}
	return true
}
