package source

import (
	"regexp"
	"strconv"
	"strings"
)

type language string

const (
	python     language = ".py"
	typescript language = ".ts"
	rust       language = ".rs"
)

type tokenKind int

const (
	none tokenKind = iota
	word
	number
	quoted
	symbol
	group // a pair of brackets, whose text is the opening one
)

type token struct {
	kind    tokenKind
	text    string
	written string // as the file has it, unless it is a group
	inside  tokens // of a group
	line    int
	column  int
	first   bool   // it starts a line
	comment string // directly above it
	remark  string // after it, on its line
}

var (
	wordPattern   = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*`)
	numberPattern = regexp.MustCompile(`^[0-9](?:[eE][-+]|[0-9A-Za-z_.])*`)
	pythonQuote   = regexp.MustCompile(`^[rRbBuUfF]{0,2}("""|'''|"|')`)
	rustRawQuote  = regexp.MustCompile(`^[bc]?r(#*)"`)
	rustCharacter = regexp.MustCompile(`^'(?:\\.[^'\n]{0,8}|[^'\\\n])'`)
	regexpLiteral = regexp.MustCompile(`^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/`)
	commentMargin = regexp.MustCompile(`(?m)^[ \t]*\*+ ?`)
)

// lexer turns text into a tree of tokens, in which each pair of brackets is
// one token. A parser can then skip a body without understanding it.
type lexer struct {
	language  language
	rest      string
	line      int
	column    int
	lineEmpty bool // no token has started on this line
	comment   string
	failure   *Problem
}

func (l *lexer) take(n int) string {
	text := l.rest[:n]
	l.rest = l.rest[n:]
	l.line += strings.Count(text, "\n")
	l.column += n
	return text
}

func (l *lexer) fail(line int, message string) {
	if l.failure == nil {
		l.failure = &Problem{Line: line, Message: message}
	}
	l.rest = ""
}

// until reads tokens up to the bracket that closes open.
func (l *lexer) until(open token, depth int) tokens {
	if depth > maxNesting {
		l.fail(l.line, errNesting.Error())
	}
	var out tokens
	for l.skipSpace(out); l.rest != ""; l.skipSpace(out) {
		t := token{line: l.line, column: l.column, first: l.lineEmpty, comment: l.comment}
		l.lineEmpty, l.comment = false, ""
		switch c := l.rest[:1]; c {
		case "(", "[", "{":
			t.kind, t.text = group, l.take(1)
			t.inside = l.until(t, depth+1)
		case ")", "]", "}":
			if l.take(1) != closing[open.text] {
				l.fail(l.line, "this "+c+" has no opening bracket to match")
			}
			return out
		default:
			from := l.rest
			t.kind, t.text = l.atom(out.last(), depth)
			t.written = from[:len(from)-len(l.rest)]
		}
		out = append(out, t)
	}
	if open.kind == group {
		l.fail(open.line, "this "+open.text+" is never closed")
	}
	return out
}

var closing = map[string]string{"(": ")", "[": "]", "{": "}"}

// skipSpace passes blanks and comments. It keeps a comment for the next token,
// or gives it to the last one if that is on the same line.
func (l *lexer) skipSpace(before tokens) {
	lineComment := "//"
	if l.language == python {
		lineComment = "#"
	}
	for blank := false; l.rest != ""; {
		var text string
		switch {
		case l.rest[0] == '\n':
			if blank {
				l.comment = ""
			}
			l.take(1)
			l.column, l.lineEmpty, blank = 0, true, true
			continue
		case strings.IndexByte(" \t\f", l.rest[0]) >= 0:
			l.take(1)
			continue
		case strings.HasPrefix(l.rest, "\\\n"):
			l.take(2)
			continue
		case strings.HasPrefix(l.rest, lineComment):
			text, _, _ = strings.Cut(l.rest, "\n")
			text = strings.TrimLeft(l.take(len(text)), "/#!:")
		case l.language != python && strings.HasPrefix(l.rest, "/*"):
			text = l.blockComment()
		default:
			return
		}
		blank, text = false, strings.TrimSpace(text)
		if !l.lineEmpty && len(before) > 0 && (l.rest == "" || l.rest[0] == '\n') {
			before[len(before)-1].remark = text
		} else if len(l.comment) < maxComment {
			l.comment = strings.TrimSpace(l.comment + "\n" + text)
		}
	}
}

const maxComment = 16 << 10

func (l *lexer) blockComment() string {
	depth := 1
	for i := 2; i+1 < len(l.rest); i++ {
		switch pair := l.rest[i : i+2]; {
		case pair == "/*" && l.language == rust:
			depth, i = depth+1, i+1
		case pair == "*/" && depth > 1:
			depth, i = depth-1, i+1
		case pair == "*/":
			return commentMargin.ReplaceAllString(l.take(i + 2)[2:i], "")
		}
	}
	l.fail(l.line, "this comment is never closed")
	return ""
}

// atom reads one token that is not a bracket.
func (l *lexer) atom(previous token, depth int) (tokenKind, string) {
	// No pattern needs more, and a regexp is much faster on a short text.
	head := l.rest[:min(len(l.rest), 512)]
	c := head[0]
	switch l.language {
	case python:
		if m := pythonQuote.FindStringSubmatch(head); m != nil {
			return quoted, l.quote(len(m[0]), m[1], true, depth)
		}
	case rust:
		if m := rustRawQuote.FindStringSubmatch(head); m != nil {
			return quoted, l.quote(len(m[0]), `"`+m[1], false, depth)
		}
		if m := rustCharacter.FindString(head); m != "" {
			return quoted, l.take(len(m))
		}
		if strings.HasPrefix(head, "r#") && wordPattern.MatchString(head[2:]) {
			l.take(2)
			head = head[2:]
		}
	case typescript:
		if c == '\'' || c == '`' {
			return quoted, l.quote(1, head[:1], true, depth)
		}
		// After a value a slash divides; anywhere else it starts a pattern.
		if c == '/' && (previous.kind == none || previous.kind == symbol && !previous.is("!") || previous.is("return")) {
			if m := regexpLiteral.FindString(head); m != "" {
				return symbol, l.take(len(m))
			}
		}
	}
	if c == '"' {
		return quoted, l.quote(1, `"`, true, depth)
	}
	if m := wordPattern.FindString(head); m != "" {
		return word, l.take(len(m))
	}
	if m := numberPattern.FindString(head); m != "" {
		return number, l.take(len(m))
	}
	for _, s := range []string{"::", "...", "=>", "->", "++", "--"} {
		if strings.HasPrefix(head, s) {
			return symbol, l.take(len(s))
		}
	}
	return symbol, l.take(1)
}

// quote reads a string whose opening is that many bytes long.
func (l *lexer) quote(opening int, end string, escapes bool, depth int) string {
	line := l.line
	oneLine := l.language != rust && (end == `"` || end == `'`)
	l.take(opening)
	var text strings.Builder
	for l.rest != "" && (!oneLine || l.rest[0] != '\n') {
		switch {
		case strings.HasPrefix(l.rest, end):
			l.take(len(end))
			return text.String()
		case end == "`" && strings.HasPrefix(l.rest, "${"):
			text.WriteString(l.take(2))
			l.until(token{kind: group, text: "{", line: l.line}, depth+1)
		case escapes && l.rest[0] == '\\' && len(l.rest) > 1:
			if r, _, tail, err := strconv.UnquoteChar(l.rest, 0); err == nil {
				l.take(len(l.rest) - len(tail))
				text.WriteRune(r)
			} else {
				text.WriteString(l.take(2)[1:])
			}
		default:
			text.WriteString(l.take(1))
		}
	}
	l.fail(line, "this string is never closed")
	return ""
}
