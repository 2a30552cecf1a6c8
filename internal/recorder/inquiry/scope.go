package inquiry

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// Scope narrows an explanation. The zero value leaves it whole.
type Scope struct {
	// Depth, if not nil, is how many runs to go back through.
	Depth *int
	// Filter keeps only the inputs that lead to a value whose component, entity or
	// writer has one of these texts in its name.
	Filter []string
}

const beyondDepth = "raise --depth to go on"

func (s Scope) isBeyond(depth int) bool { return s.Depth != nil && depth > *s.Depth }

func (s Scope) matches(names ...string) bool {
	return slices.ContainsFunc(s.Filter, func(text string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, text) })
	})
}

// check refuses a filter that nothing in the recording could match.
func (s Scope) check(w *window) error {
	names := slices.Concat(slices.Collect(maps.Keys(w.components)), slices.Collect(maps.Keys(w.systems)), slices.Collect(maps.Values(w.writers)))
	for _, entities := range w.history {
		for entity := range entities {
			names = append(names, string(entity))
		}
	}
	slices.Sort(names)
	for _, text := range s.Filter {
		if !(Scope{Filter: []string{text}}).matches(names...) {
			return fmt.Errorf("no component, entity or system in the recording has %q in its name%s", text, suggest.Hint(text, slices.Compact(names)))
		}
	}
	return nil
}

// prune drops the inputs that lead to no match, and reports whether c is or leads to one.
func (s Scope) prune(c *Cause) bool {
	c.Inputs = slices.DeleteFunc(c.Inputs, func(input *Cause) bool { return !s.prune(input) })
	return len(c.Inputs) > 0 || s.matches(c.Component, string(c.Entity), c.Writer)
}
