// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"
)

// maxLength bounds the quadratic comparison. Nothing longer is a typo of a name.
const maxLength = 128

// maxListed keeps a message short, yet has room for all of a stock robot's components.
const maxListed = 40

var fold = strings.NewReplacer("-", "_", " ", "_")

// Closest returns the known name most like word, or "" if none is near.
// Letter case and the choice between "-" and "_" do not count as differences.
func Closest(word string, known []string) string {
	if len(word) > maxLength {
		return ""
	}
	typed := []rune(fold.Replace(strings.ToLower(word)))
	best, least := "", min(3, (len(typed)+1)/3)+1
	for _, name := range known {
		if len(name) > maxLength {
			continue
		}
		d := distance(typed, []rune(fold.Replace(strings.ToLower(name))))
		if d < least || d == least && best != "" && name < best {
			best, least = name, d
		}
	}
	return best
}

// Hint returns `; did you mean "name"?` to end a message with, or "" if no name is near.
func Hint(word string, known []string) string {
	if name := Closest(word, known); name != "" {
		return `; did you mean "` + name + `"?`
	}
	return ""
}

// ClosestOrList ends a message about an unknown name: it offers the nearest of the
// known ones, or lists them if none is near.
func ClosestOrList(word string, known []string) string {
	if nearest := Closest(word, known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return List(known)
}

// List ends a message about an unknown name with the known ones, or the first maxListed of them.
func List(known []string) string {
	switch {
	case len(known) == 0:
		return "there are none"
	case len(known) > maxListed:
		return "use one of " + strings.Join(known[:maxListed], ", ") + ", …"
	}
	return "use one of " + strings.Join(known, ", ")
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := last[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, row[j]+1, last[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
