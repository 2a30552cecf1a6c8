package behavior

import (
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/types/safety"
)

func TestYAMLsOtherSpellingsAreConstants(t *testing.T) {
	for want, spellings := range map[value][]string{
		{Type: kindBool, Bool: true}:  {"True", "TRUE", "yes", "Yes", "on", "ON", "not False"},
		{Type: kindBool}:              {"False", "FALSE", "no", "NO", "off", "Off", "True && Off"},
		{Type: kindEntity}:            {"null", "Null", "NULL", "~", "None", "nil"},
		{Type: kindInt, Int: 10}:      {"+10", "010", "0xA", "0o12", "0b1010", "1_0"},
		{Type: kindInt, Int: -2}:      {"−2"},
		{Type: kindFloat, Float: -.5}: {"-.5", "-5E-1", "−0.5"},
	} {
		other := map[kind]string{kindBool: "not a", kindEntity: "front", kindInt: "7", kindFloat: "7.0"}[want.Type]
		for _, text := range spellings {
			r := newRig(t, "variables:\n  a: "+text+"\n  b: {type: "+string(want.Type)+"}\n"+
				"rules:\n  r:\n    on: start\n    do:\n    - set: {b: "+other+"}\n    - set:\n        b: "+text, Host{})
			r.tick(2)
			if a, b := r.variable("a"), r.variable("b"); a != want || b != want {
				t.Errorf("%s is %+v when declared and %+v when set, want %+v", text, a, b, want)
			}
		}
	}
}

func TestOtherSpellingsServeInConditionsLocalsAndFields(t *testing.T) {
	r := newRig(t, `
variables: {target: none}
rules:
  r:
    on: {when: True}
    locals: {armed: Yes}
    do:
      - let: {late: OFF}
      - if: armed == True && late == False && target == null
        then: {set: {front.safety.status: {stopped: on}}}
`, Host{})
	r.tick(2)
	if status, _ := get[safety.Status](r, "front"); !status.Stopped {
		t.Errorf("got %+v", status)
	}
}

func TestTheSameWordsStayNames(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want int64
	}{
		"declared":                {"variables: {armed: False, on: 5}\nrules: {r: {on: start, do: {set: {n: on}}}}", 5},
		"written by a later rule": {"variables: {armed: False}\nrules: {r: {on: tick, do: {set: {n: no}}}, s: {on: tick, do: {set: {no: 4}}}}", 4},
		"only read, as an int":    {"rules: {r: {on: start, do: {set: {n: True + off + 3}}}}", 3},
	} {
		r := newRig(t, c.text, Host{})
		if r.tick(3); r.variable("n").Int != c.want {
			t.Errorf("%s: got %+v, want %d", name, r.variable("n"), c.want)
		}
	}
}

func TestSpellingsThatCannotServeAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"variables: {a: .inf}":                       "only finite numbers",
		"variables: {a: -.Inf}":                      "only finite numbers",
		"variables: {a: .NaN}":                       "only finite numbers",
		"variables: {a: 1 − 2}":                      "retype",
		"variables: {a: {type: float, value: null}}": "the expression is missing",
		"variables: {a: {type: float, value: True}}": "expected type float, not bool",
		"variables: {a: }":                           "the expression is missing",
	} {
		if _, err := Compile(testSchema, Source{"rules.yaml", text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	p, err := Compile(testSchema, Source{"rules.yaml", "rules: {r: {on: start, do: {set: {armed: True}}}}"})
	if err != nil || len(p.warnings) != 1 || !strings.Contains(p.warnings[0].Message, "write true, false or none") {
		t.Errorf("an undeclared variable set to True: %v, %+v", err, p)
	}
}
