package yamlfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// maxProblems bounds one step's report. A file with more is not the kind of file that was expected.
const maxProblems = 200

// Problem is one mistake in a file. Its message states the cause and the fix.
type Problem struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Key     string `json:"key,omitempty"`
	Message string `json:"message"`
}

// Error returns "file:line: key: message", without the parts that are unknown.
func (p Problem) Error() string {
	place := p.File
	if p.Line > 0 {
		place = cmp.Or(place, "line") + ":" + strconv.Itoa(p.Line)
	}
	return strings.Join(slices.DeleteFunc([]string{place, p.Key, p.Message}, func(s string) bool { return s == "" }), ": ")
}

// Problems is an error that lists mistakes, one a line. Return it as an error through Err.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns nil if there are no problems, and otherwise the problems in order of file and line.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return slices.Clone(ps).sorted()
}

func (ps Problems) sorted() Problems {
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return ps
}

// Add appends a problem, unless it is already listed or the list is too long to read.
func (ps *Problems) Add(p Problem) {
	switch {
	case len(*ps) > maxProblems || slices.Contains(*ps, p):
	case len(*ps) == maxProblems:
		*ps = append(*ps, Problem{File: p.File, Line: p.Line, Message: "there are more problems: fix these first"})
	default:
		*ps = append(*ps, p)
	}
}

// shown quotes a user's text for a message, cut short if it is long.
func shown(text string) string {
	if r := []rune(text); len(r) > 60 {
		text = string(r[:60]) + "…"
	}
	return strconv.Quote(text)
}
