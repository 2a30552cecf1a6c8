package engine

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxSystems = 1 << 16
	maxLag     = 10_000
)

// checker works out a plan for a set of systems, and everything that is wrong
// with it, without touching the running world.
type checker struct {
	options  *Options
	problems Problems

	components map[string]*declared
	typeNames  map[reflect.Type]string
	names      *names
	systems    *names
	members    []*member
	outside    map[string][]string // the components of each outside writer, resolved
	constants  []string
}

// declared is a component as the plan sees it.
type declared struct {
	Component
	layout *layout
	given  bool // by this change, rather than taken over from the running world
	writer string
	member *member // the writer, if it is a system
}

// member is a system as the plan sees it.
type member struct {
	node     *node
	def      Definition // with full names
	triggers []string   // components
	beats    []time.Duration
	clock    bool
	edges    []edge // from the systems that run before it
	next     []*member
	waiting  int
}

func newChecker(options *Options) *checker {
	return &checker{options: options, components: map[string]*declared{}, typeNames: map[reflect.Type]string{}}
}

// register adds a component. A Go type takes the place of one built from a
// schema under the same name, since it is that schema's generated type.
func (c *checker) register(component Component) {
	if component.Type == nil || !validName(component.Name) {
		c.problems.add("bad_component", "component %q needs a type and a proper name: %s", component.Name, nameRule)
		return
	}
	if old := c.components[component.Name]; old != nil {
		old.Exported = old.Exported || component.Exported
		switch {
		case old.Type == component.Type, component.builtAtRunTime() && !old.builtAtRunTime():
			return
		case !old.builtAtRunTime() || component.builtAtRunTime() && old.given:
			c.problems.add("duplicate_name", "two components are named %s (%s and %s): rename one, or register it under another name",
				component.Name, describeType(old.Type), describeType(component.Type))
			return
		}
		component.Exported = old.Exported
	}
	l, err := newLayout(component.Type)
	if err != nil {
		c.problems.add("bad_component", "component %s: %v: use exported fields that are booleans, numbers, strings, or structs, arrays and slices of those", component.Name, err)
	}
	c.components[component.Name] = &declared{Component: component, layout: l, given: true}
	if other, taken := c.typeNames[component.Type]; taken && !component.builtAtRunTime() {
		c.problems.add("duplicate_name", "the type %v is registered as both %s and %s: give each component a type of its own", component.Type, other, component.Name)
	}
	c.typeNames[component.Type] = component.Name
}

func describeType(t reflect.Type) string {
	if t.Name() == "" {
		return "one built at run time"
	}
	return t.PkgPath() + "." + t.Name()
}

func (c *checker) componentFor(t reflect.Type) string {
	if name, ok := c.typeNames[t]; ok {
		return name
	}
	name := nameOf(t)
	c.register(Component{Name: name, Type: t})
	return name
}

// check resolves the systems and returns them in the order in which they run.
func (c *checker) check(nodes []*node) []*member {
	if len(nodes) > maxSystems {
		c.problems.add("bad_system", "%d systems are over the limit of %d: merge some", len(nodes), maxSystems)
		return nil
	}
	c.names, c.systems = newNames("component", len(c.components)), newNames("system", len(nodes))
	for name := range c.components {
		c.names.add(name)
	}
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(a.def.Name, b.def.Name) })
	members := make([]member, len(nodes))
	for i, n := range nodes {
		name := n.def.Name
		if _, outside := c.options.Outside[name]; outside || c.systems.full[name] || name == configWriter {
			c.problems.add("duplicate_name", "two systems are named %s: give one another name with engine.Named", name)
		} else if !validName(name) {
			c.problems.add("bad_system", "%q is no name for a system: %s", name, nameRule)
		}
		c.systems.add(name)
		members[i] = member{node: n, def: *n.def}
		c.members = append(c.members, &members[i])
	}
	for _, m := range c.members {
		c.resolve(m)
		c.checkSchedule(m)
	}
	c.assignWriters()
	for _, m := range c.members {
		c.checkInputs(m)
	}
	return c.order()
}

// resolveAll returns the full names; one that does not resolve becomes empty.
func (c *checker) resolveAll(in *names, who, verb string, list []string) []string {
	if len(list) == 0 {
		return nil
	}
	full := make([]string, len(list))
	for i, name := range list {
		var p *Problem
		full[i], p = in.resolve(name)
		if p != nil {
			c.problems.add(p.Code, "%s %s %s, but %s", who, verb, name, p.Message)
		}
	}
	return full
}

func (c *checker) resolve(m *member) {
	d := &m.def
	d.Reads = c.resolveAll(c.names, d.Name, "reads", d.Reads)
	d.Recalls = c.resolveAll(c.names, d.Name, "recalls", d.Recalls)
	d.Streams = c.resolveAll(c.names, d.Name, "streams", d.Streams)
	d.Writes = c.resolveAll(c.names, d.Name, "writes", d.Writes)
	d.Optional = c.resolveAll(c.names, d.Name, "reads", d.Optional)
	d.HasAll = c.resolveAll(c.names, d.Name, "reads", d.HasAll)
	d.After = c.resolveAll(c.systems, d.Name, "runs after", d.After)
	d.Before = c.resolveAll(c.systems, d.Name, "runs before", d.Before)
	if depths := d.Depths; depths != nil {
		d.Depths = map[string]int{}
		for _, name := range slices.Sorted(maps.Keys(depths)) {
			d.Depths[c.resolveAll(c.names, d.Name, "streams", []string{name})[0]] = depths[name]
			if depths[name] < 1 || depths[name] > maxDepth {
				c.problems.add("bad_system", "%s streams %s with depth %d: use 1 to %d", d.Name, name, depths[name], maxDepth)
			}
		}
	}

	d.On = slices.Clone(d.On)
	for i, on := range d.On {
		period, isBeat := c.beat(on)
		switch {
		case on == Clock:
			m.clock = true
		case isBeat && period <= 0:
			c.problems.add("bad_system", "%s runs on %s, which is no rate: use a beat such as 10hz or 0.5hz", d.Name, on)
		case isBeat:
			m.beats = append(m.beats, period)
		default:
			d.On[i] = c.resolveAll(c.names, d.Name, "runs on", []string{on})[0]
			m.triggers = append(m.triggers, d.On[i])
		}
	}
	if len(d.On) == 0 {
		m.triggers = slices.Concat(d.Reads, d.Streams)
		if len(m.triggers) == 0 {
			c.problems.add("never_triggered", `%s reads and streams nothing, so nothing would run it: give it a Schedule with On "clock" or a beat`, d.Name)
		}
	}
}

// beat returns the period of a named beat, or of one written as a rate.
func (c *checker) beat(name string) (time.Duration, bool) {
	if period, ok := c.options.Beats[name]; ok {
		return period, true
	}
	number, ok := strings.CutSuffix(strings.ToLower(name), "hz")
	if !ok {
		return 0, false
	}
	rate, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if rate < 1e-6 || math.IsNaN(rate) {
		return 0, err == nil
	}
	return time.Duration(math.Round(1e9 / rate)), err == nil
}

func (c *checker) checkSchedule(m *member) {
	d := &m.def
	if len(d.Uses) > 0 && !d.Async {
		c.problems.add("uses_without_async", "%s uses %s, which could block the tick: set Async in its Schedule", d.Name, strings.Join(d.Uses, " and "))
	}
	if d.Worker && d.offTick() || d.Async && d.Lag > 0 {
		c.problems.add("bad_system", "%s is more than one of worker, lagged and async: keep one", d.Name)
	}
	if d.Lag < 0 || d.Lag > maxLag {
		c.problems.add("bad_system", "%s has a lag of %d: use 0 to %d ticks", d.Name, d.Lag, maxLag)
	}
	if d.Timeout < 0 || d.Timeout > 0 && !d.offTick() {
		c.problems.add("bad_system", "%s has a timeout of %v: only async and lagged systems have one, and it is positive", d.Name, d.Timeout)
	}
	if d.Edge != "" && d.Edge != Sensor && d.Edge != Actuator {
		c.problems.add("bad_system", "%s has the edge %q: use engine.Sensor or engine.Actuator", d.Name, d.Edge)
	}
}

func (c *checker) assignWriters() {
	claim := func(name, writer string, m *member) {
		switch component := c.components[name]; {
		case component == nil:
		case component.writer == "":
			component.writer, component.member = writer, m
		case component.writer != writer:
			c.problems.add("two_writers", "%s is written by both %s and %s: keep one writer, and let the other write a component of its own", name, component.writer, writer)
		case m != nil && component.member == m:
			c.problems.add("two_writers", "%s declares twice that it writes %s: keep one", writer, name)
		}
	}
	c.outside = map[string][]string{}
	for _, writer := range slices.Sorted(maps.Keys(c.options.Outside)) {
		c.outside[writer] = c.resolveAll(c.names, writer, "writes", c.options.Outside[writer])
		for _, name := range c.outside[writer] {
			claim(name, writer, nil)
		}
	}
	for _, m := range c.members {
		for _, name := range m.def.Writes {
			claim(name, m.def.Name, m)
		}
	}
	c.constants = c.resolveAll(c.names, configWriter, "sets", c.options.Constants)
	for _, name := range c.constants {
		if component := c.components[name]; component != nil && component.writer == "" {
			component.writer = configWriter
		}
	}
}

func (c *checker) checkInputs(m *member) {
	d := &m.def
	unwritten := func(name string) bool {
		component := c.components[name]
		return component != nil && component.writer == "" && !slices.Contains(d.Optional, name)
	}
	for _, use := range []struct {
		verb  string
		names []string
	}{{"reads", d.Reads}, {"recalls", d.Recalls}, {"streams", d.Streams}} {
		for _, name := range use.names {
			if unwritten(name) {
				c.problems.add("never_written", "%s %s %s, which nothing writes: add its writer, list it under inputs, or mark the read optional", d.Name, use.verb, name)
			}
		}
	}
	for _, name := range m.triggers {
		if len(d.On) > 0 && unwritten(name) {
			c.problems.add("never_triggered", "%s runs on %s, which nothing writes: add its writer, or run it on something else", d.Name, name)
		}
	}
}

// recallsOnly reports whether a system sees a component only a tick late.
func (d *Definition) recallsOnly(name string) bool {
	return slices.Contains(d.Recalls, name) && !slices.Contains(d.Reads, name) && !slices.Contains(d.Streams, name)
}

func (c *checker) componentNames() []string { return slices.Sorted(maps.Keys(c.components)) }
