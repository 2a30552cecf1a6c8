// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import "strings"

// maxLength bounds the quadratic comparison. Nothing longer is a typo of a name.
const maxLength = 128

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
