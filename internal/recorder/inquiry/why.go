package inquiry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cognet-robot/cognet/engine"
)

// Limits on an explanation.
const (
	maxShown  = 16   // values of one component under one run
	maxCauses = 5000 // in all
	maxPasses = 24   // over the file, to reach values that were written long before
)

// Cause is a value, and the values that its writer was given.
type Cause struct {
	Write
	// How is how the system above came by it: "read", "recalled", "tuned", "streamed" or
	// "streamed earlier". It is empty at the top.
	How string `json:"how,omitempty"`
	// Since is the tick from which it has had this value, as far as the file shows.
	Since  uint64   `json:"since"`
	Inputs []*Cause `json:"inputs,omitempty"`
	// End says why the walk stops here, or what was left out of Inputs.
	End string `json:"end,omitempty"`
}

// Explanation is where a component's values at one tick came from.
type Explanation struct {
	Tick uint64 `json:"tick"`
	// Path leads from the last change among the values back to its likeliest cause.
	Path   []*Step  `json:"path"`
	Values []*Cause `json:"values"`
	Notes
}

type walk struct {
	path      string
	windows   []*window
	scope     Scope
	explained map[run]int // at which depth
	causes    int
}

type run struct {
	system string
	tick   uint64
}

// Why walks back from a component's values at the end of a tick, or of the last
// if tick is nil, to the sensor samples and inputs that they were made from. An
// empty entity means all.
func (s Scope) Why(path, component, entity string, tick *uint64) (*Explanation, error) {
	w, err := load(path, tick)
	if err == nil {
		err = s.check(w)
	}
	if err != nil {
		return nil, err
	}
	if component, err = resolve("component", component, w.components); err != nil {
		return nil, err
	}
	values := w.at(component, w.last)
	if len(values) == 0 {
		return nil, fmt.Errorf("no entity holds %s at tick %d: debug log --component %s shows when it was written", component, w.last, component)
	}
	if entity != "" {
		holders := map[string]*value{}
		for _, v := range values {
			holders[string(v.Entity)] = v
		}
		if entity, err = resolve(component+" on the entity", entity, holders); err != nil {
			return nil, err
		}
		values = []*value{holders[entity]}
	}
	k := &walk{path: path, windows: []*window{w}, scope: s, explained: map[run]int{}}
	e := &Explanation{Tick: w.last, Notes: w.notes}
	e.Path = k.pathTo(slices.MaxFunc(values, func(a, b *value) int { return cmp.Compare(a.since, b.since) }))
	for _, v := range values {
		c := k.explain(v, "", nil)
		if len(s.Filter) > 0 && !s.prune(c) && c.End == "" {
			c.End = "none of its inputs matches the filter"
		}
		e.Values = append(e.Values, c)
	}
	return e, nil
}

// explain follows each run once, and no system twice on the way down, which is
// what ends the loop of a system that recalls what it writes.
func (k *walk) explain(v *value, how string, above []string) *Cause {
	c := &Cause{Write: v.Write, How: how, Since: v.since}
	this := run{v.Writer, cmp.Or(v.Answers, v.Tick)}
	k.causes++
	depth, shown := k.explained[this]
	switch {
	case v.origin() != "":
		c.End = v.origin()
	case shown && (k.scope.Depth == nil || depth <= len(above)): // or else the depth may have cut it shorter there
		c.End = "its run is shown above"
	case k.scope.isBeyond(len(above) + 1):
		c.End = beyondDepth
	case slices.Contains(above, v.Writer):
		c.End = fmt.Sprintf("an earlier run: ask about tick %d to go on", v.since)
	case k.causes > maxCauses:
		c.End = "too much is shown already: ask about this value to go on"
	default:
		k.explained[this] = len(above)
		if err := k.addInputs(c, v, append(slices.Clip(above), v.Writer)); err != nil {
			c.End = err.Error()
		}
	}
	return c
}

func (k *walk) addInputs(c *Cause, v *value, above []string) error {
	tick := cmp.Or(v.Answers, v.Tick)
	w, err := k.window(tick)
	if err != nil {
		return err
	}
	add := func(how string, values []*value) {
		if len(values) > maxShown {
			c.End = fmt.Sprintf("only %d values of %s are shown", maxShown, values[0].Component)
		}
		for _, input := range values[max(len(values)-maxShown, 0):] {
			c.Inputs = append(c.Inputs, k.explain(input, how, above))
		}
	}
	add("tuned", w.tuningOf(v.Writer, tick))
	for _, name := range v.by.Reads {
		add("read", w.at(name, tick))
	}
	for _, name := range v.by.Streams {
		if fresh := w.streamed(name, w.runBefore(v.by, tick), tick); len(fresh) > 0 {
			add("streamed", fresh)
		} else { // what it remembers, such as a latched stop, came from these
			add("streamed earlier", w.at(name, tick))
		}
	}
	for _, name := range v.by.Recalls {
		add("recalled", w.at(name, tick-1))
	}
	return nil
}

// window returns one that knows the world at the end of a tick and of the tick before.
func (k *walk) window(tick uint64) (*window, error) {
	for _, w := range k.windows {
		if w.covers(tick) && w.covers(tick-1) {
			return w, nil
		}
	}
	if len(k.windows) == maxPasses {
		return nil, fmt.Errorf("ask about tick %d to go on", tick)
	}
	w, err := load(k.path, &tick)
	if err == nil {
		k.windows = append(k.windows, w)
	}
	return w, err
}

// runBefore is when a system last ran before a tick, going by its writes: a run
// that wrote nothing leaves no trace.
func (w *window) runBefore(d *engine.Definition, tick uint64) (before uint64) {
	for _, name := range d.Writes {
		for _, list := range w.history[name] {
			for _, v := range list {
				if started := cmp.Or(v.Answers, v.Tick); started < tick {
					before = max(before, started)
				}
			}
		}
	}
	return before
}

// streamed returns the values written after one tick, up to another.
func (w *window) streamed(component string, after, upTo uint64) (values []*value) {
	for _, entity := range slices.Sorted(maps.Keys(w.history[component])) {
		for _, v := range w.history[component][entity] {
			if v.Tick > after && v.Tick <= upTo && len(v.Value) > 0 {
				values = append(values, v)
			}
		}
	}
	slices.SortStableFunc(values, func(a, b *value) int { return cmp.Compare(a.Tick, b.Tick) })
	return values
}
