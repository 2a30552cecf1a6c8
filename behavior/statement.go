package behavior

import (
	"slices"

	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// statement is a compiled node. It leaves what it would do in the frame's operations, which are
// dropped if the frame has a fault at the end.
type statement func(*frame)

// binding is a name given by let or for_each. Its index in the compiler's list is its slot in the frame.
type binding struct {
	name string
	kind kind
}

var nodeNames = []string{"if", "for_each", "let", "set", "add", "spawn", "despawn", "save"}

// block compiles a list of nodes. What they bind lasts to its end.
func (c *compiler) block(n *node) statement {
	if c.depth == maxDepth && n != nil {
		c.report(n, "nodes are nested more than %d deep: split the rule", maxDepth)
		return nil
	}
	c.depth++
	defer func(bound int) { c.depth, c.bindings = c.depth-1, c.bindings[:bound] }(len(c.bindings))
	var numbers []int
	var body []statement
	for _, item := range n.Elements() {
		number, ok := c.number(item)
		if !ok {
			break
		}
		numbers, body = append(numbers, number), append(body, c.statement(item))
	}
	return func(f *frame) {
		for i, run := range body {
			if !f.enter(numbers[i]) {
				return
			}
			run(f)
		}
	}
}

func (c *compiler) statement(n *node) statement {
	name := n.Text
	if i := slices.IndexFunc(n.Keys, func(key string) bool { return slices.Contains(nodeNames, key) }); i >= 0 {
		name = n.Keys[i]
	} else if len(n.Keys) > 0 {
		name = n.Keys[0]
	}
	argument := n.Get(name)
	switch {
	case name == "save" && (argument == nil || len(n.Keys) == 1 && (argument.Kind == yamlfile.Null || argument.Text == "true")):
		return func(f *frame) { f.emit(operation{kind: opSave}) }
	case name == "then" || name == "else":
		c.report(n, "%s belongs to the if above: remove its dash and line it up with that if", name)
	case !slices.Contains(nodeNames, name):
		c.report(n, "a node is one of if, for_each, let, set, add, spawn, despawn and save%s", suggest.Hint(name, nodeNames))
	case name == "save":
		c.report(n, `save takes no value: write "- save"`)
	case argument == nil || argument.Kind == yamlfile.Null:
		c.report(n, "%s needs a value: put it after the colon, or indent it further on the lines below", name)
	case name == "if":
		return c.branch(n)
	case name == "for_each":
		return c.loop(n)
	case name == "spawn":
		return c.spawn(n)
	case len(n.Keys) > 1 && n.Values[1].Kind != yamlfile.Null:
		c.report(n, "a node does one thing: start each with a dash of its own")
	case name == "despawn":
		entity := as[string](c.expression(argument, kindEntity))
		return func(f *frame) { f.emit(operation{kind: opDespawn, entity: entity(f)}) }
	case name == "let":
		return c.eachAssignment(argument, c.let)
	default:
		return c.eachAssignment(argument, func(target string, n *node) statement { return c.assign(target, n, name == "add") })
	}
	return nil
}

func (c *compiler) eachAssignment(n *node, compile func(target string, n *node) statement) statement {
	var all []statement
	c.eachPair(n, func(target string, n *node) { all = append(all, compile(target, n)) })
	if len(all) == 1 {
		return all[0]
	}
	return func(f *frame) {
		for _, run := range all {
			run(f)
		}
	}
}

func (c *compiler) branch(n *node) statement {
	var text struct {
		If   *node
		Then *node `required:"true"`
		Else *node
	}
	c.decode(n, &text)
	condition := as[bool](c.expression(text.If, kindBool))
	then, otherwise := c.block(text.Then), c.block(text.Else)
	return func(f *frame) {
		if condition(f) {
			then(f)
		} else if text.Else != nil {
			otherwise(f)
		}
	}
}

func (c *compiler) loop(n *node) statement {
	text := struct {
		ForEach string
		As      string
		Do      *node `required:"true"`
	}{As: "it"}
	c.decode(n, &text)
	c.at = n.Get("for_each")
	query, _ := c.queryNamed(text.ForEach)
	slot, number := c.bind(text.As, kindEntity, n.Find("as")), len(c.paths)-1
	body := c.block(text.Do)
	c.bindings = c.bindings[:slot]
	return func(f *frame) {
		for _, e := range f.queries[query] {
			if !f.enter(number) {
				return
			}
			f.lets[slot].Entity = e
			body(f)
		}
	}
}

func (c *compiler) let(name string, n *node) statement {
	x := c.expression(n, "")
	slot, store := c.bind(name, x.kind(), n), x.store()
	return func(f *frame) { store(f, &f.lets[slot]) }
}

func (c *compiler) bind(name string, k kind, at *node) int {
	if len(c.bindings) >= maxVariables {
		c.report(c.rule.declared, "more than %d names are bound at once: use fewer lets", maxVariables)
		return 0
	}
	c.checkName(name, at)
	c.bindings = append(c.bindings, binding{name, k})
	c.lets = max(c.lets, len(c.bindings))
	return len(c.bindings) - 1
}
