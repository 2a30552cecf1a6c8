package inquiry

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/engine"
)

// Step is one link of the path that changed a value: a write that differed from the one before it.
type Step struct {
	Write
	// Was is the value before, or absent if there was none.
	Was json.RawMessage `json:"was,omitempty"`
	// Earlier says that the step above came with a delay: its system ran in between.
	Earlier bool `json:"earlier,omitempty"`
	// LastWritten is then the tick of its latest write, which is what a timeout counts from.
	LastWritten uint64 `json:"lastWritten,omitempty"`
	// Also names the other inputs of its writer that changed in the same run as the next step.
	Also []string `json:"also,omitempty"`
	// End says why the path stops here.
	End string `json:"end,omitempty"`
}

// pathTo follows a value back from its last change, through the input that best explains each.
func (k *walk) pathTo(v *value) (path []*Step) {
	var writers []string
	for next := (input{value: v, changed: true}); ; {
		step, change := k.stepFor(next)
		path = append(path, step)
		switch {
		case step.End != "":
		case change.Tick == 1:
			step.End = "it has been so since the first tick"
		case slices.Contains(writers, change.Writer):
			step.End = fmt.Sprintf("an earlier run: ask about tick %d to go on", change.Tick)
		case k.scope.isBeyond(len(path)):
			step.End = beyondDepth
		default:
			writers = append(writers, change.Writer)
			next = k.explainChange(step, change)
		}
		if step.End != "" {
			return path
		}
	}
}

// stepFor finds the write with which an input got its value.
func (k *walk) stepFor(in input) (*Step, *value) {
	step, change := &Step{Write: in.Write, Earlier: !in.changed}, in.value
	if step.Earlier {
		step.LastWritten = in.Tick
	}
	if in.since > k.windows[0].opened {
		w, err := k.window(in.since)
		if err != nil {
			step.End = err.Error()
			return step, change
		}
		list := w.history[in.Component][in.Entity]
		change = cmp.Or(latest(list, in.since), change)
		if before := latest(list, in.since-1); before != nil {
			step.Was = before.Value
		}
		step.Write, step.End = change.Write, change.origin()
	} else if step.Tick = in.since; in.since == 0 {
		step.End = "a starting value"
	} else {
		step.End = "written before this part of the recording"
	}
	return step, change
}

// explainChange returns the input to go on with, or ends the path.
func (k *walk) explainChange(step *Step, change *value) input {
	tick := cmp.Or(change.Answers, change.Tick)
	w, err := k.window(tick)
	if err != nil {
		step.End = err.Error()
		return input{}
	}
	inputs := w.inputsOf(change, tick)
	if len(inputs) == 0 {
		step.End = "its system was given nothing else, so time or its own state changed it"
		return input{}
	}
	best := k.likeliest(inputs, change, step.Was)
	for _, in := range inputs {
		if name := in.Component + " of " + string(in.Entity); in.changed && in.value != best.value && len(step.Also) < maxShown {
			step.Also = append(step.Also, name)
		}
	}
	return best
}

func (v *value) isSample() bool { return v.by != nil && v.by.Edge == engine.Sensor }

// origin says where a value came from if no run in the file made it from others, and is otherwise empty.
func (v *value) origin() string {
	switch {
	case v.Snapshot && v.Tick == 0:
		return "a starting value"
	case v.Snapshot:
		return "written before this part of the recording"
	case v.by == nil:
		return "came from " + cmp.Or(v.Origin, "outside")
	case v.isSample():
		return "a sensor's sample"
	}
	return ""
}
