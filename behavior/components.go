package behavior

import (
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// componentAt finds the component whose full name, or unambiguous short name, starts a path.
// It also returns how many words that took.
func (c *compiler) componentAt(path []string) (*Component, int) {
	if len(path) >= 2 {
		for i := range c.components {
			if dotted(c.components[i].Name) == dotted(path[0]+"."+path[1]) {
				return &c.components[i], 2
			}
		}
	}
	if len(path) >= 1 {
		if candidates := c.shortNamed(path[0]); len(candidates) == 1 {
			return candidates[0], 1
		}
	}
	return nil, 0
}

func (c *compiler) shortNamed(word string) (found []*Component) {
	for i := range c.components {
		if strings.HasSuffix("."+dotted(c.components[i].Name), "."+dotted(word)) {
			found = append(found, &c.components[i])
		}
	}
	return found
}

// componentNamed resolves a name that stands alone, written with a slash or a dot.
func (c *compiler) componentNamed(name string, at *node) *Component {
	path := strings.Split(dotted(name), ".")
	component, used := c.componentAt(path)
	if used != len(path) {
		c.at = at
		c.unknownComponent(path, slices.Collect(maps.Keys(c.templates)))
		return nil
	}
	return component
}

func (c *compiler) unknownComponent(path, others []string) {
	var full, short []string
	if candidates := c.shortNamed(path[0]); len(candidates) > 1 {
		for _, component := range candidates {
			full = append(full, dotted(component.Name))
		}
		c.mistake("%q could be %s: write the one that is meant", path[0], strings.Join(full, " or "))
		return
	}
	for _, component := range c.components {
		name := dotted(component.Name)
		full, short = append(full, name), append(short, name[strings.LastIndex(name, ".")+1:])
	}
	name := strings.Join(path[:min(2, len(path))], ".")
	hint := suggest.Hint(name, full)
	if hint == "" {
		hint = suggest.Hint(path[0], append(short, others...))
	}
	if hint == "" {
		hint = ": cognet debug graph lists the robot's components"
	}
	c.mistake("there is no component %q%s", name, hint)
}

// componentReference is reference where a component is expected, so that a single word is a short name.
func (c *compiler) componentReference(tree ast.Node, depth int) reference {
	word, ok := tree.(*ast.IdentifierNode)
	if !ok {
		return c.reference(tree, depth)
	}
	if component := c.componentNamed(word.Value, c.at); component != nil {
		return c.ownerless(component)
	}
	return reference{}
}

// ownerless decides whose a component is when no entity comes before it: the instance's if it is from
// the same folder as one in the rule's scope, and otherwise the robot's.
func (c *compiler) ownerless(component *Component) reference {
	if c.rule != nil && slices.Contains(c.rule.folders, strings.Split(component.Name, "/")[0]) {
		return wholeComponent(component, c.self())
	}
	if component.PerDevice {
		c.mistake("say whose %s is meant: put a device's or joint's key before it, as in KEY.%s, or give the rule a scope", component.Name, dotted(component.Name))
		return reference{}
	}
	ref := wholeComponent(component, constant(robot))
	ref.orResource = true
	return ref
}
