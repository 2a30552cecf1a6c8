package source

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"
)

// parser holds what the three hand-written parsers share.
type parser struct {
	file     string
	language language
	imports  map[string][]string // a local name's full path
	globs    [][]string          // the modules of Rust's use a::*
	decls    []*Decl
	problems Problems
}

func newParser(file, text string) (*parser, tokens) {
	p := &parser{file: file, language: language(path.Ext(file)), imports: map[string][]string{}}
	l := lexer{language: p.language, rest: text, line: 1, lineEmpty: true}
	all := l.until(token{}, 0)
	if l.failure != nil {
		p.problems.Add(file, l.failure.Line, "%s", l.failure.Message)
		return p, nil
	}
	return p, all
}

func (p *parser) declare(name token, doc string, exported bool) *Decl {
	d := &Decl{Name: name.text, Doc: doc, File: p.file, Line: name.line, Exported: exported}
	p.decls = append(p.decls, d)
	return d
}

// path reads a name such as body.Vec3 or body::Vec3 from the start of ts, and
// expands its first part if that was imported. It returns nil if there is none.
func (p *parser) path(ts tokens) (parts []string, rest tokens) {
	if ts.at(0).kind != word {
		return nil, ts
	}
	parts = []string{ts[0].text}
	if full, ok := p.imports[ts[0].text]; ok {
		parts = slices.Clone(full)
	}
	for ts = ts[1:]; ts.at(0).is(".", "::") && ts.at(1).kind == word; ts = ts[2:] {
		parts = append(parts, ts[1].text)
	}
	return parts, ts
}

// bind records an import of the form "a.b" or "a.b as c" from a module.
func (p *parser) bind(module []string, item tokens) {
	name, alias, _ := item.cut("as")
	if full := append(slices.Clone(module), name.words()...); len(full) > len(module) {
		p.imports[cmp.Or(alias.at(0).text, full[len(full)-1])] = full
	}
}

// tuple reads the items of a tuple as an array of fixed length.
func tuple(items []tokens, depth int, parse func(tokens, int) (Type, error)) (Type, error) {
	if len(items) == 0 || len(items) > maxLength {
		return Type{}, errLength
	}
	var elem Type
	for i, item := range items {
		t, err := parse(item, depth+1)
		if err != nil {
			return Type{}, err
		}
		if i > 0 && !reflect.DeepEqual(t, elem) {
			return Type{}, errTuple
		}
		elem = t
	}
	return listOf(elem, len(items)), nil
}

// enumOf returns the string type that takes the given literals, if that is
// what they are.
func enumOf(items []tokens) (Type, bool) {
	t := Type{Kind: String}
	for _, item := range items {
		if len(item) != 1 || item[0].kind != quoted {
			return Type{}, false
		}
		t.Enum = append(t.Enum, item[0].text)
	}
	return t, len(items) > 0
}

type tokens []token

// is reports whether t is one of these words or symbols, or opens with one of
// these brackets.
func (t token) is(texts ...string) bool { return t.kind != quoted && slices.Contains(texts, t.text) }

// at returns the zero token outside the list, so that a parser can look ahead
// freely.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (ts tokens) last() token { return ts.at(len(ts) - 1) }

func (ts tokens) from(i int) tokens { return ts[min(i, len(ts)):] }

// index returns the place of the first of these texts, or the list's length.
func (ts tokens) index(texts ...string) int {
	if i := slices.IndexFunc(ts, func(t token) bool { return t.is(texts...) }); i >= 0 {
		return i
	}
	return len(ts)
}

func (ts tokens) cut(text string) (before, after tokens, found bool) {
	i := ts.index(text)
	return ts[:i], ts.from(i + 1), i < len(ts)
}

// skip drops these words from the start.
func (ts tokens) skip(texts ...string) tokens {
	for ts.at(0).is(texts...) {
		ts = ts[1:]
	}
	return ts
}

// split divides the list at the separators that are outside angle brackets,
// and leaves out empty parts. A part takes over the remark after its separator.
func (ts tokens) split(separators ...string) []tokens {
	var parts []tokens
	start, angles := 0, 0
	for i, t := range ts {
		switch {
		case t.is("<"):
			angles++
		case t.is(">"):
			angles = max(angles-1, 0)
		case angles == 0 && t.is(separators...):
			if i > start {
				ts[i-1].remark = cmp.Or(t.remark, ts[i-1].remark)
				parts = append(parts, ts[start:i])
			}
			start = i + 1
		}
	}
	if start < len(ts) {
		parts = append(parts, ts[start:])
	}
	return parts
}

// angled returns what is between a first < and a last >.
func (ts tokens) angled() (tokens, bool) {
	if len(ts) < 3 || !ts[0].is("<") || !ts.last().is(">") {
		return nil, false
	}
	return ts[1 : len(ts)-1], true
}

func (ts tokens) words() []string {
	var words []string
	for _, t := range ts {
		if t.kind == word {
			words = append(words, t.text)
		}
	}
	return words
}

// doc is the comment above the tokens, or else the one after them.
func (ts tokens) doc() string { return cmp.Or(ts.at(0).comment, ts.last().remark) }

// String quotes the start of the tokens for a message.
func (ts tokens) String() string {
	const most = 8
	var out strings.Builder
	for i, t := range ts[:min(len(ts), most)] {
		if i > 0 && t.kind == word && ts[i-1].kind == word {
			out.WriteByte(' ')
		}
		out.WriteString(t.text)
		if t.kind == group {
			out.WriteString("…" + closing[t.text])
		}
	}
	if len(ts) > most {
		out.WriteString("…")
	}
	return "`" + out.String() + "`"
}
