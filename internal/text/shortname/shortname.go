// Package shortname finds the component or system that a name means. A full name
// has parts joined by slashes, such as "drive/teleop". It may be written without
// its leading parts, as "teleop", where that fits no other name.
//
// The rule about which name wins is the engine's, so that a name means the same
// everywhere. This package adds the errors.
package shortname

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// ErrAmbiguous is in the error for a name that fits several full names.
var ErrAmbiguous = errors.New("ambiguous")

// Of returns the last part of a full name.
func Of(full string) string { return full[strings.LastIndexByte(full, '/')+1:] }

// Fits reports whether a name is the full name, or that without some leading parts.
func Fits(name, full string) bool { return Index([]string{full}, name) == 0 }

// Index returns the place of the full name that a name means, or -1 if it means
// none or is ambiguous. It does not allocate.
func Index(names []string, name string) int { return engine.IndexOfName(names, name) }

// Set is the full names of one kind of thing, and how an error speaks of them.
type Set struct {
	Kind  string // such as "component"
	Names []string
}

// Find is Index with an error that says why there is no match, and what to write instead.
func (s Set) Find(name string) (int, error) {
	if i := Index(s.Names, name); i >= 0 {
		return i, nil
	}
	matches := slices.DeleteFunc(slices.Clone(s.Names), func(full string) bool { return !Fits(name, full) })
	if len(matches) > 0 {
		return -1, Ambiguous(name, matches...)
	}
	return -1, Unknown(s.Kind, name, s.nearest(name), suggest.List(slices.Sorted(slices.Values(s.Names))))
}

// Resolve is Find for a caller that wants the full name.
func (s Set) Resolve(name string) (string, error) {
	i, err := s.Find(name)
	if err != nil {
		return "", err
	}
	return s.Names[i], nil
}

// Ambiguous returns the error for a name that fits all the given full names.
func Ambiguous(name string, matches ...string) error {
	return fmt.Errorf("%q is %w: write one of %s", name, ErrAmbiguous, strings.Join(slices.Sorted(slices.Values(matches)), ", "))
}

// Unknown returns the error for a name that fits nothing. It offers the nearest name, or if that is empty, the advice.
func Unknown(kind, name, nearest, advice string) error {
	if nearest != "" {
		advice = fmt.Sprintf("did you mean %q?", nearest)
	}
	return fmt.Errorf("there is no %s %.130q: %s", kind, name, advice)
}

// nearest returns the full or short name that a misspelt one most resembles, or "".
func (s Set) nearest(name string) string {
	spellings := slices.Clone(s.Names)
	for _, full := range s.Names {
		spellings = append(spellings, Of(full))
	}
	// The last part alone finds a name that was given the wrong folder.
	return cmp.Or(suggest.Closest(name, spellings), suggest.Closest(Of(name), spellings))
}
