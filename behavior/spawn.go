package behavior

import (
	"maps"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// template is the components that a spawned entity starts with.
type template struct {
	name     string
	parts    []part
	declared *node
}

func (c *compiler) declareTemplate(name string, n *node) {
	c.checkLabel(name, n)
	if first := c.templates[name]; first != nil {
		c.report(n, "a template of this name is already at %s:%d: rename one", first.declared.File, first.declared.Line)
	}
	c.templates[name] = &template{name: name, parts: c.overlay(nil, n), declared: n}
}

// overlay compiles a map of components, each in place of the same one among the parts.
func (c *compiler) overlay(parts []part, n *node) []part {
	parts = slices.Clone(parts)
	c.eachPair(n, func(name string, n *node) {
		if component := c.componentNamed(name, n); component != nil {
			parts = replacePart(parts, c.part(component, n))
		}
	})
	return parts
}

func replacePart(parts []part, p part) []part {
	return append(slices.DeleteFunc(parts, func(old part) bool { return old.slot == p.slot }), p)
}

func (c *compiler) spawn(n *node) statement {
	var text struct {
		Spawn              string
		At, With, Lifetime *node
	}
	c.decode(n, &text)
	t := c.templates[text.Spawn]
	if t == nil {
		if text.Spawn != "" {
			c.report(n.Get("spawn"), "there is no template %q: add it under templates%s", text.Spawn, suggest.Hint(text.Spawn, slices.Sorted(maps.Keys(c.templates))))
		}
		return nil
	}
	parts := c.overlay(t.parts, text.With)
	if text.At != nil {
		parts = replacePart(parts, c.part(c.componentNamed(c.slots[slotPosition].Name, text.At), text.At))
	}
	var lifetime time.Duration
	if text.Lifetime != nil {
		lifetime = c.duration(text.Lifetime)
	}
	return func(f *frame) {
		mark := f.take(slotSpawned)
		s := (*spawned)(mark.pointer)
		*s = spawned{Template: t.name}
		if lifetime > 0 {
			s.Expires = f.now + lifetime
		}
		f.emit(operation{kind: opSpawn, cell: mark})
		for i := range parts {
			f.emit(operation{kind: opSetOnSpawned, index: parts[i].slot, cell: parts[i].build(f)})
		}
	}
}
