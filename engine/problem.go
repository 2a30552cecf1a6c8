package engine

import (
	"fmt"
	"slices"
	"strings"
)

// Problem is one thing that is wrong with a set of systems.
type Problem struct {
	// Code is one of two_writers, never_written, never_triggered, unknown_name,
	// ambiguous_name, duplicate_name, uses_without_async, missing_service,
	// cycle, bad_component and bad_system.
	Code    string `json:"code"`
	Message string `json:"message"` // the cause, then the fix
}

// Problems is the error that the check returns: everything wrong, at once.
type Problems []Problem

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.Message
	}
	return strings.Join(lines, "\n")
}

func (p *Problems) add(code, format string, args ...any) {
	if problem := (Problem{code, fmt.Sprintf(format, args...)}); !slices.Contains(*p, problem) {
		*p = append(*p, problem)
	}
}
