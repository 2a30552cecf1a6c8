package behavior

import (
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

var noSuchEntity = &fault{message: "the entity does not exist, so nothing can be set on it: test for that with alive()"}

// assign compiles one pair of a set or add node.
func (c *compiler) assign(target string, n *node, adds bool) statement {
	c.at = n
	_, isQuery := c.rule.queries[target]
	switch {
	case !identifier.MatchString(target) || n.Kind == yamlfile.Map && !slices.Contains(c.namesInScope(), target):
		if adds {
			c.report(n, "add works on variables and locals: use set for a component")
			return nil
		}
		return c.setComponent(target, n)
	case isQuery || slices.Contains(reserved, target) || slices.ContainsFunc(c.bindings, func(b binding) bool { return b.name == target }):
		c.report(n, "%q cannot change: only variables, locals and components can be set", target)
		return nil
	}
	if i := indexOf(c.rule.locals, target); i >= 0 {
		return setLocal(i, c.assigned(&c.rule.locals[i], n, adds), adds)
	}
	i := c.variableNamed(target)
	c.variables[i].written = true
	v, kind := c.variables[i], opSetVariable
	if adds {
		kind = opAddVariable
	}
	if v.declared == nil {
		x := c.expression(n, "")
		if x.kind() != kindInt && x.kind() != "" {
			c.report(n, "%q is not declared, so it is an int and cannot hold this %s: declare it under variables%s",
				target, x.kind(), suggest.Hint(target, c.namesInScope()))
		}
		return setVariable(kind, i, x.store())
	}
	return setVariable(kind, i, c.assigned(&v, n, adds))
}

func (c *compiler) assigned(v *variable, n *node, adds bool) func(*frame, *value) {
	if adds && (v.start.Type == kindBool || v.start.Type == kindEntity) {
		c.report(n, "%q is of type %s, and only numbers and vectors can be added to: use set", v.name, v.start.Type)
		return nil
	}
	return c.expression(n, v.start.Type).store()
}

func setVariable(kind operationKind, index int, store func(*frame, *value)) statement {
	return func(f *frame) {
		cell := f.take(slotVariable)
		store(f, (*value)(cell.pointer))
		f.emit(operation{kind: kind, index: index, cell: cell})
	}
}

func setLocal(index int, store func(*frame, *value), adds bool) statement {
	return func(f *frame) {
		next := &f.locals[index].next
		if !adds {
			store(f, next)
			return
		}
		store(f, &f.scratch)
		if !next.add(&f.scratch) {
			f.fail(overflow)
		}
	}
}

// setComponent compiles a pair such as `shoulder.joint.auto: {position: 1}`.
func (c *compiler) setComponent(target string, n *node) statement {
	if !strings.ContainsAny(target, `"'`) {
		target = dotted(target)
	}
	tree := c.parse(target)
	if tree == nil {
		return nil
	}
	ref := c.componentReference(tree, 0)
	switch {
	case ref.failed():
		return nil
	case ref.component == nil || ref.inner:
		c.report(n, "a component is set as a whole: give its fields below its name, as in drive.auto: {linear: 0.2}")
		return nil
	}
	part, owner := c.part(ref.component, n), ref.owner
	entity := as[string](owner)
	if owner.constant && len(entity(&frame{})) > maxEntityLength {
		c.report(n, "an entity's name is at most %d bytes long: shorten it", maxEntityLength)
	}
	return func(f *frame) {
		e := entity(f)
		// Setting a component on an entity that has gone would create it again, uncounted by any limit.
		if !owner.constant && e != f.self && !f.alive(e) || e == "" {
			f.failAbout(noSuchEntity, e)
		}
		f.emit(operation{kind: opSetComponent, index: part.slot, entity: e, cell: part.build(f)})
	}
}

// part is a compiled value of one component.
type part struct {
	slot   int
	fields []fieldWriter
}

func (c *compiler) part(component *Component, n *node) part {
	if component.ReadOnly != "" {
		c.report(n, "behaviours may not set %s: %s", component.Name, component.ReadOnly)
	}
	p := part{slot: c.slot(component)}
	c.slots[p.slot].Written = true
	if n.Kind != yamlfile.Null {
		p.fields = c.writers(component.Type, 0, n)
	}
	return p
}

func (p *part) build(f *frame) *cell {
	cell := f.take(p.slot)
	cell.value.SetZero()
	for _, write := range p.fields {
		write(f, cell.pointer)
	}
	return cell
}
