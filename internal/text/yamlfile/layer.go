package yamlfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Merge returns a new tree with over laid on base. Maps merge key by key and anything else replaces.
// A key set to null is removed, and one left blank keeps the base's value.
func Merge(base, over *Node) *Node {
	switch {
	case over == nil || base != nil && over.Kind == Null && !over.isSpeltNull():
		return base.Clone()
	case base == nil || base.Kind != Map || over.Kind != Map:
		return over.Clone()
	}
	n := base.Clone()
	n.File, n.Line = over.File, over.Line
	for i, key := range over.Keys {
		if over.Values[i].isSpeltNull() && n.Get(key) != nil {
			n.Delete(key)
		} else {
			n.Put(key, Merge(n.Get(key), over.Values[i]))
		}
	}
	return n
}

// setFile stands for the file in problems with a value given on the command line.
const setFile = "--set"

// Set replaces the value at a dotted key with the given YAML text, adding maps on the way as needed.
// Paths in the text stay relative to the working directory.
func (n *Node) Set(key, text string) Problems {
	refuse := func(format string, args ...any) Problems {
		return Problems{{File: setFile, Key: key, Message: fmt.Sprintf(format, args...)}}
	}
	steps := splitKey(key)
	if len(steps) == 0 || len(steps) > maxDepth {
		return refuse("expected a dotted key and a value, such as mqtt.broker=off")
	}
	value, problems := Parse(setFile, []byte(text))
	if len(problems) > 0 {
		return refuse("%s", problems[0].Message)
	}
	if value.Kind == Null && !value.isSpeltNull() || value.Kind == Scalar && !value.Quoted {
		// No comments on a command line: "#ff8000" and "pass #1" are values.
		value.Kind, value.Text = Scalar, strings.TrimSpace(text)
	}
	value.walk(func(c *Node) { c.Line = 0 })
	for i, step := range steps {
		next := n.child(step)
		if i == len(steps)-1 {
			next = value
		} else if next == nil {
			next = &Node{File: setFile}
		}
		switch n.Kind {
		case Scalar:
			return refuse("%s is a single value and has no keys", strings.Join(steps[:i], "."))
		case List:
			index, err := strconv.Atoi(step)
			if err != nil || index < 0 || index >= len(n.Items) {
				return refuse("%s is a list of %d: give an index that it has, counting from 0, or set the whole list", strings.Join(steps[:i], "."), len(n.Items))
			}
			next.parent, n.Items[index] = n, next
		default:
			n.Kind, n.Text = Map, ""
			n.Put(step, next)
		}
		n = next
	}
	return nil
}

var variable = regexp.MustCompile(`\$?\$\{[^{}]*\}?`)

// Expand replaces ${NAME} and ${NAME:-default} in scalar values; $${ gives a literal ${.
// It works on the parsed tree, so a variable's value is always text and never structure.
func (n *Node) Expand(lookupEnv func(name string) (string, bool)) Problems {
	var problems Problems
	n.walk(func(c *Node) {
		if c.Kind != Scalar || !strings.Contains(c.Text, "${") {
			return
		}
		c.Text = variable.ReplaceAllStringFunc(c.Text, func(match string) string {
			if match[1] == '$' {
				return match[1:]
			}
			inner, closed := strings.CutSuffix(match[2:], "}")
			name, fallback, hasFallback := strings.Cut(inner, ":-")
			if !closed || name == "" {
				problems.Add(c.Problem("${ starts a variable: write ${NAME}, or $${ for the characters themselves"))
				c.reported = true
				return match
			}
			value, set := lookupEnv(name)
			switch {
			case value == "" && hasFallback:
				return fallback
			case !set:
				problems.Add(c.Problem("the environment variable %s is not set: export it, or give a default as ${%[1]s:-value}", name))
				c.reported = true
			}
			return value
		})
	})
	return problems
}

var plainText = regexp.MustCompile(`^(-?[\w/]|\.[\w/])[\w./+-]*$`)

// Marshal writes a tree as YAML that parses back to the same values. Comments and anchors are gone.
func Marshal(n *Node) []byte {
	if n == nil {
		return nil
	}
	var out strings.Builder
	write(&out, n, "")
	return []byte(out.String())
}

// write starts where the line already is, and indents the lines after it.
func write(out *strings.Builder, n *Node, indent string) {
	for i, child := range slices.Concat(n.Values, n.Items) {
		if i > 0 {
			out.WriteString(indent)
		}
		switch {
		case n.Kind == List && child.Kind == Null:
			out.WriteString("- null\n")
			continue
		case n.Kind == List:
			out.WriteString("- ")
		case len(child.Values)+len(child.Items) > 0:
			out.WriteString(scalarText(n.Keys[i], false) + ":\n  " + indent)
		default:
			out.WriteString(scalarText(n.Keys[i], false) + ": ")
		}
		write(out, child, indent+"  ")
	}
	switch {
	case n.Kind == Null:
		out.WriteString(n.Text + "\n")
	case n.Kind == Scalar:
		out.WriteString(scalarText(n.Text, n.Quoted) + "\n")
	case n.Kind == List && len(n.Items) == 0:
		out.WriteString("[]\n")
	case n.Kind == Map && len(n.Keys) == 0:
		out.WriteString("{}\n")
	}
}

func scalarText(text string, quoted bool) string {
	if quoted || !plainText.MatchString(text) || strings.EqualFold(text, "null") {
		return strconv.Quote(text)
	}
	return text
}
