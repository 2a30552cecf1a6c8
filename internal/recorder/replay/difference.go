package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// Difference is a place where a replay departs from its recording.
type Difference struct {
	Tick      uint64 `json:"tick"`
	System    string `json:"system"`
	Entity    string `json:"entity"`    // empty if the run failed on one side only
	Component string `json:"component"` // likewise
	Field     string `json:"field"`     // such as "accel.x"; empty if the whole write differs
	Recorded  string `json:"recorded"`  // JSON, or words such as "no write"
	Replayed  string `json:"replayed"`

	// Answers is the tick whose inputs the run took, if it is async or lagged.
	Answers uint64 `json:"answers,omitempty"`
	// Camera, if not empty, is the one whose picture the run was given, and Frame that picture's sequence number.
	Camera string `json:"camera,omitempty"`
	Frame  uint64 `json:"frame,omitempty"`
	// Unsteady says that the system was given the same inputs once more, and gave yet another result.
	Unsteady bool `json:"unsteady,omitempty"`
}

func (d *Difference) String() string {
	place := ""
	if d.Component != "" {
		place = fmt.Sprintf(", entity %s, %s", d.Entity, d.Component)
	}
	if d.Field != "" {
		place += ", field " + d.Field
	}
	text := fmt.Sprintf("tick %d, system %s%s: recorded %s, replayed %s", d.Tick, d.System, place, d.Recorded, d.Replayed)
	switch {
	case d.Camera != "":
		text += fmt.Sprintf("; that run took frame %d of %s, in tick %d", d.Frame, d.Camera, cmp.Or(d.Answers, d.Tick))
	case d.Answers != 0:
		text += fmt.Sprintf("; that run took the values of tick %d", d.Answers)
	}
	if d.Unsteady {
		text += "; a second run on the same inputs gave another result again, so the system is random, or depends on more than its inputs"
	}
	return text
}

// diff finds the first field in which two values differ. Exact JSON spells each
// value one way only, so equal text means equal bits. A field that the type has
// gained since the recording has nothing to differ from.
func diff(recorded, replayed []byte) (field, was, is string, differs bool) {
	if bytes.Equal(recorded, replayed) {
		return "", "", "", false
	}
	a, isObject := recording.Members(recorded)
	if b, alsoObject := recording.Members(replayed); isObject && alsoObject {
		for _, member := range a {
			other := recording.Lookup(b, member.Name)
			if other == nil {
				return member.Name, show(member.Value), "no such field", true
			}
			field, was, is, differs = diff(member.Value, other)
			if differs {
				return within(member.Name, field), was, is, true
			}
		}
		return "", "", "", false
	}
	var x, y []json.RawMessage
	if json.Unmarshal(recorded, &x) != nil || json.Unmarshal(replayed, &y) != nil {
		return "", show(recorded), show(replayed), true
	}
	if len(x) != len(y) {
		return "length", strconv.Itoa(len(x)), strconv.Itoa(len(y)), true
	}
	for i := range x {
		field, was, is, differs = diff(x[i], y[i])
		if differs {
			return within("["+strconv.Itoa(i)+"]", field), was, is, true
		}
	}
	return "", "", "", false
}

func within(outer, inner string) string {
	if inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}

func show(value []byte) string {
	const longest = 200
	switch {
	case len(value) == 0:
		return "a removal"
	case len(value) > longest:
		return strings.ToValidUTF8(string(value[:longest]), "") + "…"
	}
	return string(value)
}
