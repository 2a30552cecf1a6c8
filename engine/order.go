package engine

import (
	"cmp"
	"container/heap"
	"fmt"
	"slices"
	"strings"
)

// edge says that a system runs after another, and why.
type edge struct {
	from      *member
	reason    reason
	component string
}

// reason is why an edge exists. Its order decides which edge of a cycle the error suggests removing.
type reason uint8

const (
	byRead reason = iota
	byTrigger
	byAfter
	byBefore
	byStream
)

const maxCyclesReported = 100

// order sorts the systems: by the data and after/before, then by priority,
// then by name.
func (c *checker) order() []*member {
	c.link()
	var ready byPriority
	for _, m := range c.members {
		m.waiting = len(m.edges)
		for _, e := range m.edges {
			e.from.next = append(e.from.next, m)
		}
		if m.waiting == 0 {
			ready = append(ready, m)
		}
	}
	heap.Init(&ready)
	sorted := make([]*member, 0, len(c.members))
	for len(ready) > 0 {
		m := heap.Pop(&ready).(*member)
		sorted = append(sorted, m)
		for _, next := range m.next {
			next.waiting--
			if next.waiting == 0 {
				heap.Push(&ready, next)
			}
		}
	}
	for i, more := 0, len(sorted) < len(c.members); more && i < maxCyclesReported; i++ {
		more = c.reportCycle()
	}
	return sorted
}

func (c *checker) link() {
	byName := func(name string) *member {
		i, found := slices.BinarySearchFunc(c.members, name, func(m *member, name string) int { return cmp.Compare(m.def.Name, name) })
		if !found {
			return nil
		}
		return c.members[i]
	}
	for _, m := range c.members {
		follow := func(why reason, name string) {
			component := c.components[name]
			if component == nil || component.member == nil || component.member.def.offTick() {
				return // written before the tick's first system, if at all
			}
			if why == byTrigger && (component.member == m || m.def.recallsOnly(name)) {
				return // it runs on the next tick
			}
			if !slices.ContainsFunc(m.edges, func(e edge) bool { return e.component == name }) {
				m.edges = append(m.edges, edge{component.member, why, name})
			}
		}
		for _, name := range m.def.Streams {
			follow(byStream, name)
		}
		for _, name := range m.def.Reads {
			follow(byRead, name)
		}
		for _, name := range m.triggers {
			follow(byTrigger, name)
		}
		for _, name := range m.def.After {
			if other := byName(name); other != nil {
				m.edges = append(m.edges, edge{from: other, reason: byAfter})
			}
		}
		for _, name := range m.def.Before {
			if other := byName(name); other != nil {
				other.edges = append(other.edges, edge{from: m, reason: byBefore})
			}
		}
	}
}

// step is one edge of a path.
type step struct {
	to    *member
	index int
}

func (s step) edge() edge { return s.to.edges[s.index] }

// reportCycle reports one cycle and takes out the edge that its fix names, so
// that the fixes of all reported cycles together leave none.
func (c *checker) reportCycle() bool {
	done := map[*member]bool{}
	var path []step
	var visit func(m *member) []step
	visit = func(m *member) []step {
		if i := slices.IndexFunc(path, func(s step) bool { return s.to == m }); i >= 0 {
			return path[i:]
		}
		if done[m] || m.waiting == 0 {
			return nil
		}
		for i, e := range m.edges {
			path = append(path, step{m, i})
			if cycle := visit(e.from); cycle != nil {
				return cycle
			}
			path = path[:len(path)-1]
		}
		done[m] = true
		return nil
	}
	for _, m := range c.members {
		if cycle := visit(m); cycle != nil {
			links := make([]string, len(cycle))
			for i, s := range cycle {
				links[i], _ = s.explain()
			}
			weakest := slices.MinFunc(cycle, func(a, b step) int { return cmp.Compare(a.edge().reason, b.edge().reason) })
			_, fix := weakest.explain()
			c.problems.add("cycle", "cycle: %s: %s", strings.Join(links, ", "), fix)
			weakest.to.edges = slices.Delete(weakest.to.edges, weakest.index, weakest.index+1)
			return true
		}
	}
	return false
}

func (s step) explain() (link, fix string) {
	e := s.edge()
	to, from := s.to.def.Name, e.from.def.Name
	switch e.reason {
	case byAfter:
		return to + " runs after " + from, fmt.Sprintf("take %s out of %s's After", from, to)
	case byBefore:
		return from + " runs before " + to, fmt.Sprintf("take %s out of %s's Before", to, from)
	case byTrigger:
		return fmt.Sprintf("%s runs on %s from %s", to, e.component, from), fmt.Sprintf("let %s recall %s", to, e.component)
	case byStream:
		return fmt.Sprintf("%s streams %s from %s", to, e.component, from), fmt.Sprintf("turn %s's stream of %s into a recall", to, e.component)
	default:
		return fmt.Sprintf("%s reads %s from %s", to, e.component, from), fmt.Sprintf("turn %s's read of %s into a recall", to, e.component)
	}
}

type byPriority []*member

func (h byPriority) Len() int      { return len(h) }
func (h byPriority) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *byPriority) Push(m any)   { *h = append(*h, m.(*member)) }

func (h byPriority) Less(i, j int) bool {
	a, b := &h[i].def, &h[j].def
	return a.Priority < b.Priority || a.Priority == b.Priority && a.Name < b.Name
}

func (h *byPriority) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
