package behavior

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/joint"
)

func TestOnlyTheFailingInstanceFailsAndOnceIsNotSpent(t *testing.T) {
	r := newRig(t, `
rules:
  r:
    on: tick
    once: true
    scope: joint/state
    do:
      - add: {runs: 1}
      - if: 1 / joint.state.velocity > 0
        then: []
        else: {add: {skipped: 1}}
`, Host{})
	r.put("a", joint.State{Velocity: 1})
	r.put("b", joint.State{})
	r.put(strings.Repeat("c", 120), joint.State{Velocity: 1})
	r.tick(2)
	r.want("runs", 1)
	r.want("skipped", 0)
	r.wantFailure("r:b", "rules.r.do[1]", "division by zero")
	r.wantFailure("r:"+strings.Repeat("c", 111), "rules.r.on", "too long")
	r.put("b", joint.State{Velocity: 1})
	r.tick(2)
	r.want("runs", 2)
	if f, failing := get[failure](r, "r:b"); failing {
		t.Errorf("the failure outlived its cause: %+v", f)
	}
}

func TestASumThatOverflowsFailsTheInstanceThatTipsIt(t *testing.T) {
	r := newRig(t, `
variables: {sum: 0.0}
rules:
  r: {on: start, scope: joint/state, do: [add: {runs: 1}, set: {joint.auto: {}}, add: {sum: 1e308}]}
`, Host{})
	r.put("a", joint.State{})
	r.put("b", joint.State{})
	r.tick(2)
	r.want("runs", 1)
	r.wantFailure("r:b", "rules.r.do[2]", "overflows")
	if moved := r.view.Columns[r.slot("joint/auto")].Entities; !slices.Equal(moved, []string{"a"}) || r.variable("sum").Float != 1e308 {
		t.Errorf("moved %v, and the sum is %v", moved, r.variable("sum").Float)
	}
}

func TestSpawnedEntitiesLiveAndGoWhole(t *testing.T) {
	r := newRig(t, `
variables: {oldest: none}
templates:
  crumb: {test/sample: {n: 1}}
  flag: {}
rules:
  drop:
    on: start
    do:
      - {spawn: crumb, at: [1, 2], lifetime: 30ms}
      - {spawn: crumb, with: {sample: {n: 2}}}
      - spawn: flag
  sum:
    on: {after: 10ms}
    queries: {crumbs: crumb}
    do:
      - set: {oldest: first(crumbs)}
      - {for_each: crumbs, as: c, do: {add: {total: c.sample.n}}}
  clear:
    on: {after: 40ms}
    scope: crumb
    do: [despawn: self, set: {behavior.position: [9, 9]}]
  stale: {on: {after: 60ms}, do: {set: {oldest.position: [0, 0]}}}
`, Host{})
	spawnedNow := func(want ...string) {
		t.Helper()
		if got := r.view.Columns[slotSpawned].Entities; !slices.Equal(got, want) {
			t.Fatalf("at %v: %v, want %v", r.view.Now, got, want)
		}
	}
	r.put("front", sample{N: 100})
	r.tick(3)
	r.want("total", 3)
	spawnedNow("crumb-00000001", "crumb-00000002", "flag-00000003")
	if at, _ := get[Position](r, r.variable("oldest").Entity); at != (Position{X: 1, Y: 2}) {
		t.Errorf("the oldest is at %v", at)
	}
	r.tick(1)
	spawnedNow("crumb-00000002", "flag-00000003")
	r.tick(3)
	spawnedNow("flag-00000003")
	r.wantFailure("stale:self", "rules.stale.do", "does not exist")
	if left := slices.Concat(r.view.Columns[slotPosition].Entities, r.view.Columns[r.slot("test/sample")].Entities); !slices.Equal(left, []string{"front"}) {
		t.Errorf("components are left on %v", left)
	}
}

func TestRunawaySpawningAndLoopingStopAtTheirLimits(t *testing.T) {
	r := newRig(t, `
templates: {cell: {}}
rules:
  seed: {on: start, do: {spawn: cell}}
  split: {on: tick, scope: cell, do: {spawn: cell}}
  pairs:
    on: {after: 150ms}
    queries: {cells: cell}
    do: {for_each: cells, as: a, do: {for_each: cells, as: b, do: {add: {pairs: 1}}}}
`, Host{})
	r.tick(16)
	if n := len(r.view.Columns[slotSpawned].Entities); n != maxSpawned {
		t.Errorf("%d entities, want %d", n, maxSpawned)
	}
	r.wantFailure("split:cell-00000001", "rules.split.do", "alive already")
	if f, _ := get[failure](r, "pairs:self"); f.Message != tooManySteps.message {
		t.Errorf("the loops ended with %+v", f)
	}
	r.want("pairs", 0)
}

func TestTheTraceNamesTheNodesThatRanInPreOrder(t *testing.T) {
	r := newRig(t, `
rules:
  r:
    on: {every: 20ms}
    do:
      - if: n == 0
        then: [add: {n: 1}]
        else: [add: {n: 2}]
      - save
`, Host{Trace: true})
	paths := []string{"rules.r.on", "rules.r.do[0]", "rules.r.do[0].then[0]", "rules.r.do[0].else[0]", "rules.r.do[1]"}
	if got := r.program.Paths(); !slices.Equal(got, paths) {
		t.Fatalf("paths: %v", got)
	}
	for i, want := range [][]string{nil, nil, {paths[0], paths[1], paths[2], paths[4]}, nil, {paths[0], paths[1], paths[3], paths[4]}} {
		r.tick(1)
		if got, _ := get[trace](r, "r:self"); got.Nodes != strings.Join(want, " ") {
			t.Errorf("tick %d: %q, want %q", i, got.Nodes, want)
		}
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	r := newRig(t, `
variables: {goal: [1, 2], sum: 0.0}
rules:
  steer:
    on: tick
    scope: [joint/state, body/pose]
    locals: {ticks: 0}
    do:
      - add: {ticks: 1, sum: dt}
      - if: ticks % 2 == 0 && distance(self, goal) > 0.1
        then: {set: {joint.auto: {position: sin(elapsed)}}}
  beat: {on: {every: 30ms}, cooldown: 50ms, queries: {all: joint/state}, do: {for_each: all, do: {add: {seen: 1}}}}
  broken: {on: tick, do: {set: {sum: front.body.pose.x}}}
`, Host{Trace: true})
	for i := range 300 {
		r.put(fmt.Sprint("j", i), joint.State{})
		r.put(fmt.Sprint("j", i), body.Pose{})
	}
	r.tick(20)
	// Applying may allocate when a row comes or goes, so only the machine is measured, over a whole cycle.
	for range 6 {
		if n := alloctest.Count(1, func() { r.effects, _ = r.machine.Exec(r.view, r.effects[:0]) }); n != 0 {
			t.Errorf("%v allocations at %v", n, r.view.Now)
		}
		r.tick(1)
	}
	r.want("seen", 4*300)
}

func TestAViewThatDoesNotFitIsRefused(t *testing.T) {
	r := newRig(t, "rules: {r: {on: tick, do: {add: {n: 1}}}}", Host{})
	r.view.Columns[slotPosition].Values = reflect.ValueOf([]int{})
	for _, view := range []*View{r.view, {}} {
		if _, err := r.machine.Exec(view, nil); err == nil {
			t.Error("no error")
		}
	}
}

// randomRules writes rules that contend for variables, components and names, and sometimes fail.
func randomRules(rng *rand.Rand) string {
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	number := func() string {
		return pick("sample.f", "sample.n", "x", "n", "mine", "elapsed") + pick(" + ", " * ", " / ", " - ") + pick("sample.n", "x", "0.3", "count(marks)")
	}
	var block func(depth int) string
	block = func(depth int) string {
		var nodes []string
		for range 1 + rng.IntN(3) {
			if depth > 0 && rng.IntN(3) == 0 {
				nodes = append(nodes, fmt.Sprintf("{if: %s > %s, then: %s, else: %s}", number(), number(), block(depth-1), block(depth-1)))
				continue
			}
			nodes = append(nodes, pick("{add: {x: "+number()+"}}", "{set: {x: "+number()+"}}", "{add: {n: sample.n, mine: 1}}",
				"{set: {drive.auto: {linear: "+number()+"}}}", "{set: {self.position: ["+number()+", 0]}}", "save",
				"{spawn: mark, at: [sample.f, 0], lifetime: 20ms}", "{despawn: first(marks)}"))
		}
		return "[" + strings.Join(nodes, ", ") + "]"
	}
	text := "variables: {x: 0.5, n: 1}\ntemplates: {mark: {}}\nrules:\n"
	for i := range 2 + rng.IntN(3) {
		text += fmt.Sprintf("  r%d: {on: %s, scope: sample, queries: {marks: mark}, locals: {mine: 1}, %s do: %s}\n", i,
			pick("tick", "appear", "{every: 20ms}", "{changed: n}", "{when: sample.f > x}"), pick("", "once: true,", "delay: 10ms,", "cooldown: 20ms,"), block(2))
	}
	return text
}

func TestSerialAndParallelGiveTheSameEffectsInTheSameOrder(t *testing.T) {
	scheduled := 0
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 9))
		text := randomRules(rng)
		shuffled := func(buckets int, run func(int)) {
			var wg sync.WaitGroup
			for _, i := range rng.Perm(buckets) {
				wg.Go(func() { run(i) })
			}
			wg.Wait()
			scheduled++
		}
		serial, parallel := newRig(t, text, Host{Trace: true}), newRig(t, text, Host{Trace: true, Scheduler: shuffled})
		for tick := range 5 {
			for range 200 {
				entity, s := fmt.Sprint("e", rng.IntN(400)), sample{N: rng.Int64N(4), F: rng.NormFloat64()}
				serial.put(entity, s)
				parallel.put(entity, s)
			}
			// A new machine on each tick also shows that a machine remembers nothing of its own.
			serial.machine, _ = NewMachine(serial.program, Host{Trace: true})
			serial.tick(1)
			parallel.tick(1)
			if !slices.EqualFunc(serial.effects, parallel.effects, sameEffect) {
				t.Fatalf("seed %d, tick %d: the effects differ for\n%s", seed, tick, text)
			}
		}
	}
	if scheduled < 80 {
		t.Errorf("only %d ticks used the scheduler", scheduled)
	}
}

func sameEffect(a, b Effect) bool {
	return a.Slot == b.Slot && a.Entity == b.Entity && a.Value.IsValid() == b.Value.IsValid() &&
		(!a.Value.IsValid() || reflect.DeepEqual(a.Value.Addr().Interface(), b.Value.Addr().Interface()))
}
