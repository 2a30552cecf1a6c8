package catalog

import (
	"slices"
	"strings"
	"unicode"
)

// Find returns the part that a person means. An exact name wins over one in
// another case or with other punctuation, and that over a name on the box. At
// each of those steps the user's own part wins over ours.
func (c Catalog) Find(section Section, typed string) (Part, bool) {
	folded := Fold(typed)
	for _, matches := range []func(Part) bool{
		func(p Part) bool { return p.Name == typed },
		func(p Part) bool { return folded != "" && Fold(p.Name) == folded },
		func(p Part) bool { return p.isSoldAs(folded) },
	} {
		if i := slices.IndexFunc(c, func(p Part) bool { return p.Section == section && matches(p) }); i >= 0 {
			return c.replacementFor(c[i]), true
		}
	}
	return Part{}, false
}

// replacementFor lets a user's part that takes the name of ours take its other names too.
func (c Catalog) replacementFor(found Part) Part {
	return c[slices.IndexFunc(c, func(p Part) bool { return p.Section == found.Section && p.Name == found.Name })]
}

// Name returns the name of the part that a person means, or else what they typed.
func (c Catalog) Name(section Section, typed string) string {
	if p, ok := c.Find(section, typed); ok {
		return p.Name
	}
	return typed
}

// isSoldAs also takes a model that follows the part's own name.
func (p Part) isSoldAs(folded string) bool {
	model := strings.TrimPrefix(folded, Fold(p.Name))
	return slices.ContainsFunc(p.SoldAs, func(printed string) bool {
		name := Fold(printed)
		if strings.HasSuffix(printed, "*") {
			return strings.HasPrefix(folded, name) || strings.HasPrefix(model, name)
		}
		return folded == name || model == name
	})
}

// Fold leaves only a name's letters, in lower case, and its digits.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '×':
			return 'x'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
