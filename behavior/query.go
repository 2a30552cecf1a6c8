package behavior

import (
	"maps"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// query selects the entities that hold all of some components and, if it names one, came from a template.
type query struct {
	slots    []int
	template string
}

// query compiles a list of components and templates. It also returns the folders of the components
// that its entities are known to hold.
func (c *compiler) query(n *node) (index int, folders []string) {
	var q query
	holds := func(slot int) {
		folder, _, _ := strings.Cut(c.slots[slot].Name, "/")
		folders = append(folders, folder)
	}
	if len(n.Elements()) == 0 {
		c.report(n, "name at least one component or template, such as joint/state")
	}
	for _, term := range n.Elements() {
		c.at = term
		t := c.templates[term.Text]
		switch {
		case term.Kind != yamlfile.Scalar:
			c.report(term, "expected the name of a component or template, such as joint/state")
		case t != nil && q.template != "":
			c.report(term, "an entity comes from one template only: keep one")
		case t != nil:
			q.template, q.slots = t.name, slices.Insert(q.slots, 0, slotSpawned)
			holds(slotPosition)
			for _, part := range t.parts {
				holds(part.slot)
			}
		default:
			if component := c.componentNamed(term.Text, term); component != nil {
				q.slots = append(q.slots, c.readSlot(component))
				holds(c.slot(component))
			}
		}
	}
	index = slices.IndexFunc(c.queries, func(old query) bool { return old.template == q.template && slices.Equal(old.slots, q.slots) })
	if index < 0 {
		index, c.queries = len(c.queries), append(c.queries, q)
	}
	return index, folders
}

// queryNamed returns the index of one of the rule's queries, or reports that there is none.
func (c *compiler) queryNamed(name string) (int, bool) {
	var queries map[string]int
	if c.rule != nil {
		queries = c.rule.queries
	}
	index, ok := queries[name]
	if !ok {
		c.report(c.at, "%q is not one of this rule's queries: add it under queries%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(queries))))
	}
	return index, ok
}

// evaluate returns the query's entities in order, using the buffer if it needs one.
func (q *query) evaluate(columns []column, buffer *[]string) []string {
	first := &columns[q.slots[0]]
	if len(q.slots) == 1 && q.template == "" {
		return first.entities
	}
	found := (*buffer)[:0]
	for i, e := range first.entities {
		if q.template == "" || rowsOf[spawned](first)[i].Template == q.template {
			found = append(found, e)
		}
	}
	for _, slot := range q.slots[1:] {
		holders := columns[slot].entities
		found = slices.DeleteFunc(found, func(e string) bool {
			for len(holders) > 0 && holders[0] < e {
				holders = holders[1:]
			}
			return len(holders) == 0 || holders[0] != e
		})
	}
	*buffer = found
	return found
}
