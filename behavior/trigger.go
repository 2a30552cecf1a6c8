package behavior

import (
	"math"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// trigger reports whether an instance fires on this tick, and updates what it remembers. On the
// instance's first tick the state is zero and isNew is true. A nil trigger fires on every tick.
type trigger func(f *frame, s *triggerState, isNew bool) bool

const (
	never       = time.Duration(math.MaxInt64)
	triggerHelp = "a trigger is one of tick, start, appear, {after: 2s}, {every: 1s}, {when: CONDITION}, {changed: VARIABLE}, {enter: REGION} and {leave: REGION}"
)

func (c *compiler) trigger(n *node) trigger {
	name, argument := n.Text, (*node)(nil)
	if len(n.Keys) > 0 {
		name, argument = n.Keys[0], n.Values[0]
	}
	switch {
	case len(n.Keys) > 1 && n.Values[1].Kind != yamlfile.Null:
		c.report(n.Values[1], "a rule has one trigger: put once, delay and cooldown beside on, and another trigger in another rule")
	case argument == nil && name == "tick":
	case argument == nil && (name == "start" || name == "appear"):
		if name == "appear" && c.rule.scope < 0 {
			c.report(n, "appear fires when an entity comes into the rule's scope: add one, such as scope: joint/state")
		}
		return func(_ *frame, _ *triggerState, isNew bool) bool { return isNew }
	case argument != nil && (name == "after" || name == "every"):
		return timer(c.duration(argument), name == "every")
	case argument != nil && name == "when":
		return edge(as[bool](c.expression(argument, kindBool)), true)
	case argument != nil && (name == "enter" || name == "leave"):
		return edge(c.region(argument), name == "enter")
	case argument != nil && name == "changed":
		return changed(c.expression(argument, "").store())
	default:
		names := []string{"tick", "start", "appear", "after", "every", "when", "changed", "enter", "leave"}
		c.report(n, "%s%s", triggerHelp, suggest.Hint(name, slices.DeleteFunc(names, func(s string) bool { return s == name })))
	}
	return nil
}

func (c *compiler) duration(n *node) (d time.Duration) {
	if c.decode(n, &d) && (d <= 0 || d > 8760*time.Hour) {
		c.report(n, "give a time above zero and up to 8760h")
	}
	return d
}

func timer(period time.Duration, repeats bool) trigger {
	return func(f *frame, s *triggerState, isNew bool) bool {
		if isNew {
			s.Due = f.now + period
		}
		switch {
		case f.now < s.Due:
			return false
		case repeats: // at the original times, and only once for all those missed in a pause
			s.Due = f.now + period - (f.now-s.Due)%period
		default:
			s.Due = never
		}
		return true
	}
}

// edge fires when a condition turns to the given side. Before the first tick it counts as false.
func edge(condition func(*frame) bool, side bool) trigger {
	return func(f *frame, s *triggerState, _ bool) bool {
		was := s.Last.Bool
		s.Last = value{Type: kindBool, Bool: condition(f)}
		return s.Last.Bool == side && was != side
	}
}

func changed(watch func(*frame, *value)) trigger {
	return func(f *frame, s *triggerState, _ bool) bool {
		was := s.Last
		watch(f, &s.Last)
		return was.Type == s.Last.Type && was != s.Last
	}
}

// region compiles a sphere or a box into the condition that something is inside it.
func (c *compiler) region(n *node) func(*frame) bool {
	var r struct{ Of, Center, Radius, Min, Max *node }
	if !c.decode(n, &r) {
		return nil
	}
	var where func(*frame) vec3
	if r.Of != nil {
		where = as[vec3](c.expression(r.Of, kindVec))
	} else {
		where = as[vec3](c.convert(c.self(), kindVec))
	}
	switch {
	case r.Center != nil && r.Radius != nil && r.Min == nil && r.Max == nil:
		center, radius := as[vec3](c.expression(r.Center, kindVec)), c.expression(r.Radius, kindFloat)
		reach := as[float64](radius)
		if radius.constant && reach(&frame{}) <= 0 {
			c.report(r.Radius, "the region is empty: give a radius above zero")
		}
		return func(f *frame) bool { return f.finite(distance(where(f), center(f))) <= reach(f) }
	case r.Center == nil && r.Radius == nil && r.Min != nil && r.Max != nil:
		least, most := c.expression(r.Min, kindVec), c.expression(r.Max, kindVec)
		low, high := as[vec3](least), as[vec3](most)
		if least.constant && most.constant && !ordered(low(&frame{}), high(&frame{})) {
			c.report(r.Max, "the region is empty: no part of max may be below that of min")
		}
		return func(f *frame) bool {
			p, l, h := where(f), low(f), high(f)
			return ordered(l, p) && ordered(p, h)
		}
	}
	c.report(n, "a region is {center: [x, y], radius: r} or {min: [x, y], max: [x, y]}")
	return nil
}

func ordered(a, b vec3) bool { return a.X <= b.X && a.Y <= b.Y && a.Z <= b.Z }
