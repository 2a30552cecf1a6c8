package schema

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// scanner reads JSON syntax in place. encoding/json would hide duplicate keys,
// replace the escapes that keep strings exact, and slow replay several times.
type scanner struct {
	data  []byte
	at    int
	depth int // the levels of nesting still allowed
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) expected(what string) *Error {
	if s.at >= len(s.data) {
		return &Error{Problem: "not JSON: it ends where " + what + " should be"}
	}
	return &Error{Problem: fmt.Sprintf("not JSON: expected %s at byte %d, found %s", what, s.at+1, quote(s.data[s.at:]))}
}

// each reads the object or array that opens at the current byte, and calls
// item for every member, with its key if it has one.
func (s *scanner) each(item func(key []byte) *Error) *Error {
	closer := s.data[s.at] + 2 // in ASCII both closing brackets come two after the opening ones
	s.at++
	s.depth--
	if s.depth < 0 {
		return &Error{Problem: "nested too deeply"}
	}
	for first := true; !s.take(closer); first = false {
		if !first && !s.take(',') {
			return s.expected("a comma or " + string(closer))
		}
		var key []byte
		if closer == '}' {
			if s.peek() != '"' {
				return s.expected("a field name in double quotes")
			}
			var err *Error
			if key, err = s.text(); err != nil {
				return err
			}
			if !s.take(':') {
				return s.expected("a colon")
			}
		}
		if err := item(key); err != nil {
			return err
		}
	}
	s.depth++
	return nil
}

// text reads the string that opens at the current byte. The result may alias the input.
func (s *scanner) text() ([]byte, *Error) {
	s.at++
	var unescaped []byte
	for start := s.at; s.at < len(s.data) && s.data[s.at] >= ' '; {
		switch s.data[s.at] {
		case '"':
			s.at++
			if unescaped == nil {
				return s.data[start : s.at-1], nil
			}
			return append(unescaped, s.data[start:s.at-1]...), nil
		case '\\':
			var ok bool
			if unescaped, ok = s.escape(append(unescaped, s.data[start:s.at]...)); !ok {
				return nil, s.expected("a valid escape")
			}
			start = s.at
		default:
			s.at++
		}
	}
	return nil, s.expected("a closing quote")
}

func (s *scanner) escape(dst []byte) ([]byte, bool) {
	if s.at+1 < len(s.data) {
		if i := bytes.IndexByte([]byte(`"\/bfnrt`), s.data[s.at+1]); i >= 0 {
			s.at += 2
			return append(dst, "\"\\/\b\f\n\r\t"[i]), true
		}
	}
	r, ok := s.codeUnit()
	if !ok {
		return nil, false
	}
	s.at += 6
	if r >= 0xdc80 && r <= 0xdcff { // a byte that was not UTF-8
		return append(dst, byte(r)), true
	}
	if low, ok := s.codeUnit(); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
		r = utf16.DecodeRune(r, low)
		s.at += 6
	}
	return utf8.AppendRune(dst, r), true
}

func (s *scanner) codeUnit() (rune, bool) {
	rest := s.data[s.at:]
	if len(rest) < 6 || rest[0] != '\\' || rest[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(rest[2:6]), 16, 16)
	return rune(unit), err == nil
}

// scalar reads a string, a number, true, false or null.
func (s *scanner) scalar() (token []byte, quoted bool, err *Error) {
	if s.peek() == '"' {
		token, err = s.text()
		return token, true, err
	}
	rest := s.data[s.at:]
	n := numberLength(rest)
	for _, word := range [...]string{"true", "false", "null"} {
		if n == 0 && len(rest) >= len(word) && string(rest[:len(word)]) == word {
			n = len(word)
		}
	}
	if n == 0 {
		return nil, false, s.expected("a value")
	}
	s.at += n
	return rest[:n], false, nil
}

// numberLength is the length of the JSON number that b starts with, or 0.
func numberLength(b []byte) int {
	at := 0
	accept := func(one, other byte) bool {
		if at < len(b) && (b[at] == one || b[at] == other) {
			at++
			return true
		}
		return false
	}
	digits := func() bool {
		start := at
		for at < len(b) && b[at]-'0' <= 9 {
			at++
		}
		return at > start
	}
	accept('-', '-')
	if !accept('0', '0') && !digits() || accept('.', '.') && !digits() {
		return 0
	}
	if accept('e', 'E') {
		accept('+', '-')
		if !digits() {
			return 0
		}
	}
	return at
}

func (s *scanner) skip() *Error {
	if c := s.peek(); c == '{' || c == '[' {
		return s.each(func([]byte) *Error { return s.skip() })
	}
	_, _, err := s.scalar()
	return err
}

// quote shows the start of someone's text in a message.
func quote(text []byte) string {
	const most = 40
	if len(text) > most {
		return strconv.Quote(string(text[:most])) + "…"
	}
	return strconv.Quote(string(text))
}
