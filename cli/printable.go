package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Names, values and errors come from robots, workers and files. This file keeps a terminal
// from obeying any control characters in them.

// isCommand reports whether a terminal would act on a character instead of showing it.
func isCommand(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// printable is for text that must keep to its line or its cell of a table. It
// quotes text that would not.
func printable(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isCommand) {
		return strconv.Quote(text)
	}
	return text
}

// textOnly returns a writer that passes on text, newlines and tabs. It writes
// any other command as an escape such as \u001b, so that JSON keeps its meaning.
func textOnly(to io.Writer) io.Writer { return &textWriter{to: to} }

type textWriter struct {
	to      io.Writer
	pending []byte // the start of a character whose end is in the next write
	out     []byte
}

func (w *textWriter) Write(data []byte) (int, error) {
	w.pending, w.out = append(w.pending, data...), w.out[:0]
	rest := w.pending
	for utf8.FullRune(rest) {
		r, size := utf8.DecodeRune(rest)
		invalid := r == utf8.RuneError && size == 1
		if invalid || isCommand(r) && r != '\n' && r != '\t' {
			w.out = fmt.Appendf(w.out, `\u%04x`, r)
		} else {
			w.out = append(w.out, rest[:size]...)
		}
		rest = rest[size:]
	}
	w.pending = append(w.pending[:0], rest...)
	if _, err := w.to.Write(w.out); err != nil {
		return 0, err
	}
	return len(data), nil
}
