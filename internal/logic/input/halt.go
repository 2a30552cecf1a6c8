package input

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/internal/text/shortname"
	"github.com/cognet-robot/cognet/types/safety"
)

// A halt is safety/stop engaged, or safety/auto turned off. Neither can do harm,
// so a text that plainly asks for one is obeyed whatever its form.
type halt struct {
	row     engine.Row
	example string   // its exact form
	fields  []string // what people call its field
	asks    []string // the words that ask for it
	denies  []string // the words that ask for the opposite
}

var (
	yesWords  = []string{"true", "on", "yes", "1", "1.0"}
	noWords   = []string{"false", "off", "no", "0", "0.0"}
	stopWords = []string{"engaged", "engage", "stop", "stopped", "estop", "emergency", "halt", "press", "pressed"}

	stopHalt = halt{
		row: engine.Row{Component: "safety/stop", Value: safety.Stop{Engaged: true}}, example: `{"engaged":true}`,
		fields: stopWords, asks: slices.Concat(yesWords, stopWords), denies: noWords,
	}
	autoOffHalt = halt{
		row: engine.Row{Component: "safety/auto", Value: safety.Auto{}}, example: `{"enabled":false}`,
		fields: []string{"enabled", "enable", "auto"}, asks: slices.Concat(noWords, []string{"stop", "disable", "disabled"}), denies: yesWords,
	}
	halts = map[string]*halt{stopHalt.row.Component: &stopHalt, autoOffHalt.row.Component: &autoOffHalt}
)

// IsHalt reports whether a row engages the stop or turns auto off.
func IsHalt(row engine.Row) bool {
	return row.Value == stopHalt.row.Value || row.Value == autoOffHalt.row.Value
}

var word = regexp.MustCompile(`[a-z0-9]+(\.[0-9]+)?`)

// askedBy reads a text as a person would. What it says of the field decides,
// and a yes there outweighs a no. If it names no field, any word that asks will do.
func (h *halt) askedBy(text []byte) bool {
	text = bytes.ReplaceAll(text[:min(len(text), schema.MaxBytes)], []byte{0}, nil) // which leaves UTF-16's letters
	words := word.FindAllString(strings.ToLower(string(text)), -1)
	denied := false
	for i := 1; i < len(words); i++ {
		if slices.Contains(h.fields, words[i-1]) {
			if slices.Contains(h.asks, words[i]) {
				return true
			}
			denied = denied || slices.Contains(h.denies, words[i])
		}
	}
	return !denied && slices.ContainsFunc(words, func(w string) bool { return slices.Contains(h.asks, w) })
}

// AsksForHalt is for a client, which does not know the robot's other inputs. It
// reports whether a value for a component, by its full or short name, would be a halt.
func AsksForHalt(component string, text []byte) bool {
	for full, h := range halts {
		if shortname.Fits(strings.ToLower(component), full) {
			return h.askedBy(text)
		}
	}
	return false
}

// readHalt returns the halt that a value for the named component asks for, if it does.
func (q *Queue) readHalt(name string, text []byte) (engine.Row, bool) {
	if i := shortname.Index(q.names, strings.ToLower(name)); i >= 0 {
		if h := halts[q.names[i]]; h != nil && h.askedBy(text) {
			return h.row, true
		}
	}
	return engine.Row{}, false
}

// namedValue finds a component that may be a halt, with its value, in a text that need not be JSON.
// The value may hold objects two deep, as a ROS message's header does.
var namedValue = regexp.MustCompile(`(?i)(?:^|[\s"'{,])((?:safety\\?/)?(?:stop|auto))["']?\s*[:=]\s*(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*|[^,}]*)`)

// HaltAnyway obeys the halts in the text of a request that is being refused, and
// returns what to add to the refusal: nothing, if the text held none.
func (q *Queue) HaltAnyway(text []byte, origin string) (note string) {
	var rows []engine.Row
	for _, found := range namedValue.FindAllSubmatch(text, -1) {
		if row, ok := q.readHalt(strings.ReplaceAll(string(found[1]), `\`, ""), found[2]); ok && !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 || q.Put(engine.Mutation{Entity: engine.Self, Rows: rows, Origin: origin}, Source{}, nil) != nil {
		return ""
	}
	return obeyedAnyway(rows)
}

func obeyedAnyway(rows []engine.Row) (note string) {
	for _, row := range rows {
		note += fmt.Sprintf("; %s was set to %s all the same", row.Component, halts[row.Component].example)
	}
	return note
}
