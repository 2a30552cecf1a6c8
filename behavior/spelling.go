package behavior

import (
	"strings"

	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// otherSpellings has YAML's other words for true, false and none, in any case.
//
// They are not reserved: each is a fine name, and one that is never declared is
// an int that is 0. So Compile takes them as constants only in rules that do not
// compile otherwise, and every rule that does keeps its meaning.
var otherSpellings = map[string]expr{
	"true": constant(true), "yes": constant(true), "on": constant(true),
	"false": constant(false), "no": constant(false), "off": constant(false),
	"null": constant(""), "none": constant(""),
}

// spelledConstants returns those of the words that the compiler took for
// variables, though nothing declares or writes them.
func (c *compiler) spelledConstants() map[string]expr {
	found := map[string]expr{}
	for _, v := range c.variables {
		if x, ok := otherSpellings[strings.ToLower(v.name)]; ok && v.declared == nil && !v.written {
			found[v.name] = x
		}
	}
	return found
}

// spelledScalar reads a whole value that YAML understands and an expression does
// not: a null, which is none, or a number with a typeset minus sign.
func spelledScalar(n *node, want kind) (x expr, ok bool) {
	if n.Kind == yamlfile.Null {
		if n.Text != "" && (want == "" || want == kindEntity) {
			return constant(""), true
		}
	} else if strings.HasPrefix(n.Text, "−") {
		switch number := n.Any().(type) {
		case int64:
			return constant(number), true
		case float64:
			return constant(number), true
		}
	}
	return expr{}, false
}
