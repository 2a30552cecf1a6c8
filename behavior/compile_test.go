package behavior

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/joint"
)

func doing(nodes string) string { return "rules:\n  r:\n    on: tick\n    do:\n      - " + nodes }

func asking(condition string) string { return doing(fmt.Sprintf("{if: %q, then: []}", condition)) }

var mistakes = [][2]string{
	{"", "the file is empty"},
	{"version: 2", "not one of 1"},
	{"rule: {}", `did you mean "rules"?`},
	{"rules: [a]", "without dashes"},
	{"rules: {r: {do: []}}", "rules.r.on: this key is required"},
	{"rules: {a b: {on: tick, do: []}}", "a name is a letter"},
	{"rules: {r: {on: tik, do: []}}", `did you mean "tick"?`},
	{"rules: {r: {on: {every: 1s, once: true}, do: []}}", "one trigger"},
	{"rules: {r: {on: {every: 0s}, do: []}}", "above zero"},
	{"rules: {r: {on: {after: 2}, do: []}}", "has no unit"},
	{"rules: {r: {on: appear, do: []}}", "add one, such as scope"},
	{"rules: {r: {on: {enter: {center: [0, 0]}}, do: []}}", "a region is"},
	{"rules: {r: {on: {leave: {min: [1, 1], max: [0, 2]}}, do: []}}", "the region is empty"},
	{"rules: {r: {on: tick, scope: joint/stat, do: []}}", `did you mean "joint.state"?`},
	{"variables: {a: elapsed}", "must be a constant"},
	{"variables: {a: {type: int, value: 0.5}}", "expected an int"},
	{"variables: {dt: 0}", "already has a meaning"},
	{"variables: {a: 0,5}", "decimals with a point"},
	{"variables: {a-b: 0}", "cannot be used in expressions"},
	{"positions: drive/auto", "needs float fields x and y"},
	{doing("sett: {a: 1}"), `rules.yaml:5: rules.r.do[0]: a node is one of`},
	{doing("else: []"), "belongs to the if above"},
	{doing("{set: {a: 1}, add: {b: 1}}"), "does one thing"},
	{doing("set: {a: 0.5}"), "not declared, so it is an int"},
	{doing("set: {dt: 1}"), "cannot change"},
	{doing("set: {front: 1}"), "is an entity"},
	{doing("set: {a: clamp(b, 0, 1)}"), "a comma ends the value"},
	{doing("set: {drive.auto.linear: 1}"), "set as a whole"},
	{doing("set: {drive.auto: {liner: 1}}"), `rules.r.do[0].set.drive.auto.liner: there is no field "liner"; did you mean "linear"?`},
	{doing("set: {drive.auto: {linear: true}}"), "expected type float, not bool"},
	{doing("set: {drive.teleop: {}}"), "may not set drive/teleop: people do"},
	{doing("set: {joint.auto: {}}"), "say whose joint/auto"},
	{doing("set: {auto: {}}"), "is ambiguous: write one of drive.auto, joint.auto"},
	{doing("set: {frnt.joint.auto: {}}"), `did you mean "front"?`},
	{doing("set: {behavior.variable: {}}"), "no component"},
	{doing("add: {drive.auto: {linear: 1}}"), "use set for a component"},
	{doing("let: {a: 1}\n      - let: {a: 2}"), "already the name"},
	{doing("{for_each: balls, do: []}"), "not one of this rule's queries"},
	{doing("spawn: ball"), "no template"},
	{asking("1"), "expected a bool"},
	{asking("a = 1"), "compare with =="},
	{asking("1 / 0 > a"), "division by zero"},
	{asking("true + 1"), "+ takes (int, int) or"},
	{asking("distanse(self, self) > 1"), `did you mean "distance"?`},
	{asking("body.pos.x > 1"), `did you mean "body.pose"?`},
	{asking("body.pose > 1"), "add one of the fields x, y, heading"},
	{asking("teleop.linear > 1"), "nothing on this robot writes drive/teleop"},
	{asking("has(pose.x)"), "has takes a component"},
	{asking("let a = 1; a"), "no such form"},
	{asking(strings.Repeat("-", 100) + "a > 0"), "nested more than 64"},
	{asking(strings.Repeat("(", 3000)), "over 2000 characters"},
	{doing(strings.Repeat("{if: true, then: ", 20) + "[]" + strings.Repeat("}", 20)), "nested more than 16"},
}

func TestEachMistakeIsReportedOnceWithItsPlace(t *testing.T) {
	tooBig := [][2]string{
		{"rules: {r: {on: tick, do: [" + strings.Repeat("save,", maxNodes) + "]}}", "more than 10000 nodes"},
		{"rules: {r: {on: tick, do: [&a {set: {a: " + strings.Repeat("(a+a+a+a+a+a+a+a)+", 50) + "a}}" + strings.Repeat(", *a", 200) + "]}}", "more than 100000 terms"},
	}
	for _, c := range append(tooBig, mistakes...) {
		_, err := Compile(testSchema, Source{"rules.yaml", c[0]})
		if err == nil || !strings.HasPrefix(err.Error(), "rules.yaml:") || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.100q: got %v, want only %q", c[0], err, c[1])
		}
	}
}

func TestAllMistakesInAllFilesComeAtOnce(t *testing.T) {
	_, err := Compile(testSchema,
		Source{"a.yaml", "variables: {n: 0}\n" + doing("set: {n: true}\n      - spawn: nothing")},
		Source{"b.yaml", "variables: {n: 0}\nrules:\n  r: {on: never, do: []}"},
		Source{"c.yaml", "rules:\n\tr: 1"})
	var places []string
	for line := range strings.Lines(fmt.Sprint(err)) {
		places = append(places, strings.Fields(line)[0])
	}
	if got := strings.Join(places, " "); got != "a.yaml:6: a.yaml:7: b.yaml:1: b.yaml:3: b.yaml:3: c.yaml:2:" {
		t.Errorf("got:\n%v", err)
	}
}

func TestAVariableThatIsOnlyReadIsAWarning(t *testing.T) {
	r := newRig(t, doing("set: {laps: lasp + 1}"), Host{})
	if got := fmt.Sprint(r.program.Warnings()); !strings.HasPrefix(got, "rules.yaml:5:") || !strings.HasSuffix(got, `did you mean "laps"?`) {
		t.Errorf("got %s", got)
	}
	if got := newRig(t, doing("set: {laps: laps + 1}"), Host{}).program.Warnings(); got != nil {
		t.Errorf("got %v", got)
	}
}

// FuzzCompile also runs what compiles, since the compiler's checks are all that the machine relies on.
func FuzzCompile(f *testing.F) {
	f.Add(greeter, "front.blobs.blobs[a].x ?? distance(self, q) * 2 > max(1, l, dt)")
	for _, c := range mistakes {
		f.Add(c[0], "sample.at.x < 1 ? q.position : [1, 2]")
	}
	f.Fuzz(func(t *testing.T, file, expression string) {
		around := fmt.Sprintf("rules: {r: {on: tick, queries: {q: sample}, locals: {l: 1}, do: {let: {v: %q}}}}", expression)
		for _, text := range []string{file, around} {
			if _, err := Compile(testSchema, Source{"rules.yaml", text}); err != nil {
				continue
			}
			r := newRig(t, text, Host{Trace: true, Store: &memoryStore{}})
			r.put("self", body.Pose{})
			r.put("self", sample{N: 1})
			r.put("front", joint.State{})
			r.tick(3)
		}
	})
}
