package scenario

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/hil/internal/expect"
)

// Verb is what a step does.
type Verb string

// The verbs.
const (
	Set        Verb = "set"        // sends an input once, or again and again For a time
	Hold       Verb = "hold"       // keeps sending an input while later steps run
	Release    Verb = "release"    // ends a Hold
	Inject     Verb = "fault"      // starts a fault, which heals by itself if For is given
	Heal       Verb = "heal"       // ends a fault, or All of them
	Wait       Verb = "wait"       // lets time pass, or waits for conditions
	Expect     Verb = "expect"     // the conditions hold now
	Eventually Verb = "eventually" // they all hold at some moment Within a time
	Always     Verb = "always"     // they hold For a time, or else to the end
	Never      Verb = "never"      // none holds For a time, or else to the end
	Remember   Verb = "remember"   // keeps values for later conditions
	Robot      Verb = "robot"      // stops, kills or starts the robot's software
	Exec       Verb = "exec"       // runs a program
	Tune       Verb = "tune"       // changes settings of the running robot
)

// All is the Subject of a Heal that ends every fault.
const All = "all"

// Step is one entry under "steps".
type Step struct {
	Line    int
	Verb    Verb
	Subject string // the input, the kind of fault, or what to do to the robot
	JSON    string // the input's value
	On      string // what the fault is injected into
	Amount  float64
	For     time.Duration
	Within  time.Duration

	Conditions []expect.Condition
	Memos      []Memo
	Command    []string
	Settings   map[string]json.RawMessage // of a Tune, by key
}

// Memo is a value to remember, and the name to give it.
type Memo struct {
	Name string
	Path expect.Path
}

// String returns the step as the inside of a YAML flow mapping.
func (s Step) String() string {
	var parts []string
	for _, c := range s.Conditions {
		parts = append(parts, c.Text)
	}
	subject := s.Subject
	switch {
	case s.Verb == Tune:
		subject = s.tuneText()
	case s.Verb == Exec:
		subject = "[" + list(s.Command) + "]"
	case len(parts) == 1:
		subject = list(parts)
	case len(parts) > 1:
		subject = "[" + list(parts) + "]"
	case s.Verb == Wait:
		return "wait: " + s.For.String()
	case s.Verb == Remember:
		for _, m := range s.Memos {
			parts = append(parts, m.Name+": "+m.Path.String())
		}
		subject = "{" + strings.Join(parts, ", ") + "}"
	}
	text := string(s.Verb) + ": " + subject
	if s.JSON != "" {
		text += ", to: " + s.JSON
	}
	if s.On != "" {
		text += ", on: " + s.On
	}
	if f, _ := FindFault(s.Subject); s.Verb == Inject && f.Setting == "by" {
		text += ", by: " + delayOf(s.Amount).String()
	} else if s.Verb == Inject && f.Setting != "" {
		text += fmt.Sprintf(", %s: %g", f.Setting, s.Amount)
	}
	if s.For > 0 {
		text += ", for: " + s.For.String()
	}
	if s.Within > 0 {
		text += ", within: " + s.Within.String()
	}
	return text
}

// delayOf turns the Amount of a delay into a duration.
func delayOf(amount float64) time.Duration {
	return time.Duration(amount * float64(time.Second)).Round(time.Microsecond)
}

func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return strings.Join(quoted, ", ")
}
