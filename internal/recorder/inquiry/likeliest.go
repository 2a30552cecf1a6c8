package inquiry

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
)

// A recording shows what a run was given, and not what its code looked at. So the
// input behind a change is chosen by its values and its timing.

// input is a value that a run was given, and how well it explains a change in what that run wrote.
type input struct {
	*value
	recalled bool
	changed  bool    // since the run before
	changes  int     // in the ticks before the run
	followed float64 // the share of those changes with which the output changed too
}

// likeliest chooses among the inputs of the run that changed a value from was.
func (k *walk) likeliest(inputs []input, output *value, was []byte) input {
	best := func(inputs []input) input {
		return slices.MaxFunc(inputs, func(a, b input) int { return compareInputs(a, b, output) })
	}
	if passed := slices.DeleteFunc(slices.Clone(inputs), func(in input) bool { return !passedOn(in, output, was) }); len(passed) > 0 {
		return best(passed)
	}
	chosen := best(inputs)
	if chosen.changes <= 1 || output.began == output.Tick || output.began <= k.windows[0].opened {
		return chosen
	}
	// Both keep changing. Unless that input is also what set the output off, look for what did.
	w, err := k.window(output.began)
	if err != nil {
		return chosen
	}
	first := latest(w.history[output.Component][output.Entity], output.began)
	if first == nil || first.by == nil {
		return chosen
	}
	then := w.inputsOf(first, cmp.Or(first.Answers, first.Tick))
	if len(then) == 0 || slices.ContainsFunc(then, func(in input) bool { return in.isSame(chosen) && in.changed && in.followed > 0.5 }) {
		return chosen
	}
	trigger := best(then)
	if trigger.isSame(chosen) { // nothing else changed then, so a quiet input may have timed out
		if then = slices.DeleteFunc(then, func(in input) bool { return in.changes > 1 }); len(then) > 0 {
			trigger = best(then)
		}
	}
	if i := slices.IndexFunc(inputs, trigger.isSame); i >= 0 {
		return inputs[i]
	}
	return chosen
}

func (in input) isSame(other input) bool {
	return in.Component == other.Component && in.Entity == other.Entity
}

// fraction finds the numbers that two values are unlikely to share by chance.
var fraction = regexp.MustCompile(`-?\d+\.\d+(e[-+]?\d+)?`)

// passedOn reports whether a number that is new in the output is in the input.
func passedOn(in input, output *value, was []byte) bool {
	const most = 64
	holds := func(value, number []byte) bool {
		return slices.ContainsFunc(fraction.FindAll(value, most), func(other []byte) bool { return bytes.Equal(other, number) })
	}
	return slices.ContainsFunc(fraction.FindAll(output.Value, most), func(number []byte) bool { return !holds(was, number) && holds(in.Value, number) })
}

// compareInputs is positive if a is the likelier cause. A noisy reading also changes when the output does not.
func compareInputs(a, b input, output *value) int {
	prefer := func(x, y bool) int {
		switch {
		case x == y:
			return 0
		case x:
			return 1
		}
		return -1
	}
	if !a.changed && !b.changed {
		return cmp.Or(prefer(!a.recalled, !b.recalled), cmp.Compare(a.since, b.since))
	}
	return cmp.Or(
		prefer(a.changed, b.changed),
		prefer(!a.recalled, !b.recalled),
		cmp.Compare(a.followed, b.followed),
		prefer(!a.isSample(), !b.isSample()),
		cmp.Compare(b.changes, a.changes),
		prefer(a.Entity == output.Entity, b.Entity == output.Entity),
	)
}

// inputsOf lists what the run behind a write was given, but for what its system wrote itself.
func (w *window) inputsOf(output *value, tick uint64) (inputs []input) {
	d, before := output.by, w.runBefore(output.by, tick)
	hasReads := len(d.Reads)+len(d.Streams) > 0
	for _, tune := range w.tuningOf(d.Name, tick) {
		inputs = append(inputs, input{value: tune, changed: tune.since > before, changes: 1, followed: 1})
	}
	for _, name := range slices.Compact(slices.Concat(d.Reads, d.Streams, d.Recalls)) {
		if slices.Contains(d.Writes, name) {
			continue
		}
		in, delay := input{recalled: !slices.Contains(d.Reads, name) && !slices.Contains(d.Streams, name)}, uint64(0)
		if in.recalled {
			delay = 1
		}
		for _, entity := range slices.Sorted(maps.Keys(w.history[name])) {
			list := w.history[name][entity]
			if in.value = latest(list, tick-delay); in.value == nil {
				continue
			}
			in.changed = in.since+delay > before
			in.changes, in.followed = w.compareChanges(list, output, tick-delay, delay)
			// What is recalled and keeps changing is feedback, such as a wheel's speed: it follows the output.
			if !in.recalled || !hasReads || in.changed && in.changes <= 1 {
				inputs = append(inputs, in)
			}
		}
	}
	return inputs
}

// compareChanges counts an input's changes in the window up to a tick, and the share of
// them after which the next run changed the output.
func (w *window) compareChanges(list []*value, output *value, upTo, delay uint64) (changes int, followed float64) {
	outputs := w.history[output.Component][output.Entity]
	for i, v := range list {
		if v.Tick <= w.first || v.Tick > upTo || i > 0 && bytes.Equal(list[i-1].Value, v.Value) {
			continue
		}
		changes++
		next := slices.IndexFunc(outputs, func(o *value) bool { return cmp.Or(o.Answers, o.Tick) >= v.Tick+delay })
		if next < 0 || outputs[next].since == outputs[next].Tick { // the run that is being explained may land after the window
			followed++
		}
	}
	return changes, followed / float64(max(changes, 1))
}
