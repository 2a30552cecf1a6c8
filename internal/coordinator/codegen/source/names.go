package source

import (
	"strings"
	"unicode"
)

// Words splits a name at its separators and capitals, and returns the parts in
// lower case: IMUSample and imu_sample both give imu and sample.
func Words(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if unicode.IsUpper(r) && i > 0 &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Snake returns a name in snake case.
func Snake(name string) string { return strings.Join(Words(name), "_") }

// Kebab returns a name in kebab case.
func Kebab(name string) string { return strings.Join(Words(name), "-") }

// Pascal joins the parts of a name, each with a capital. Capitals that it has
// already are kept.
func Pascal(name string) string {
	var out []rune
	start := true
	for _, r := range name {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			start = true
		case start:
			out, start = append(out, unicode.ToUpper(r)), false
		default:
			out = append(out, r)
		}
	}
	return string(out)
}
