package hil

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/cognet-robot/cognet/hil/internal/scenario"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// actionsPerSeed makes a scenario of about six seconds.
const actionsPerSeed = 20

// generator makes the random scenario of one seed.
type generator struct {
	*soakSubject
	*rand.Rand
	sideways   *rand.Rand // draws lateral by itself, so that a seed's other steps do not depend on it
	manner     *rand.Rand // likewise, how an arm is moved
	faultKinds []string   // the few that this seed injects
	steps      []scenario.Step
	repeating  bool
}

func (d *soakSubject) generate(seed uint64) *scenario.Scenario {
	g := generator{soakSubject: d, Rand: rand.New(rand.NewPCG(seed, 0x50a4)), sideways: rand.New(rand.NewPCG(seed, 0x51de)), manner: rand.New(rand.NewPCG(seed, 0xa4a))}
	// A few kinds at a time meet each other more often than all would, and leave the robot time to move.
	for range 1 + g.IntN(5) {
		g.faultKinds = append(g.faultKinds, pick(g.Rand, d.kinds))
	}
	s := d.template
	s.With = s.With.Clone()
	if d.config.Avoid != nil && d.drives {
		g.drawRoom(s.With)
		g.driveAtThings()
	} else {
		g.actions(actionsPerSeed)
	}
	s.Seed, s.Steps = seed, append(g.steps, scenario.Step{Verb: scenario.Wait, For: 600 * time.Millisecond})
	s.With.Put(drawnKey, yamlfile.Merge(s.With.Get(drawnKey), d.drawMotors(seed)))
	return &s
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (g *generator) add(steps ...scenario.Step) { g.steps = append(g.steps, steps...) }

// span returns a random time. It favours short times, where the races are.
func (g *generator) span(longest time.Duration) time.Duration {
	share := g.Float64()
	return time.Millisecond + time.Duration(share*share*float64(longest)).Round(time.Millisecond)
}

func (g *generator) between(low, high float64) float64 { return between(g.Rand, low, high) }

func between(r *rand.Rand, low, high float64) float64 {
	return math.Round(float64(low+float64((high-low)*r.Float64()))*1000) / 1000
}

func (g *generator) set(input, format string, values ...any) {
	g.add(scenario.Step{Verb: scenario.Set, Subject: input, JSON: fmt.Sprintf(format, values...)})
}

func (g *generator) actions(count int) {
	for range count {
		g.action()
		if g.IntN(4) > 0 {
			g.add(scenario.Step{Verb: scenario.Wait, For: g.span(time.Second)})
		}
	}
}

func (g *generator) action() {
	switch n := g.IntN(100); {
	case n < 45:
		g.command()
	case n < 70:
		g.fault()
	case n < 76:
		g.set("safety/stop", `{"engaged":true}`)
		if g.IntN(3) > 0 {
			g.add(scenario.Step{Verb: scenario.Wait, For: g.span(time.Second / 2)})
			g.set("safety/stop", `{"engaged":false}`)
		}
	case n < 89:
		g.set("safety/stop", `{"engaged":false}`)
	case n < 92:
		g.set("safety/auto", `{"enabled":%t}`, g.IntN(3) > 0)
	case n < 98:
		g.add(scenario.Step{Verb: scenario.Heal, Subject: scenario.All})
	default:
		g.add(scenario.Step{Verb: scenario.Robot, Subject: pick(g.Rand, []string{"stop", "kill"})},
			scenario.Step{Verb: scenario.Wait, For: g.span(time.Second)},
			scenario.Step{Verb: scenario.Robot, Subject: "start"})
	}
}

// command asks for up to twice what is allowed, and now and then for the absurd.
func (g *generator) command() {
	if g.drivesByPad() {
		return
	}
	scale := 2.0
	if g.IntN(20) == 0 {
		scale = 1e300
	}
	if len(g.arm) > 0 && (!g.drives || g.IntN(2) == 0) {
		g.moveArm(pick(g.Rand, g.arm), g.between(-2, 2)*scale)
		return
	}
	if g.repeating && g.IntN(2) == 0 {
		g.repeating = false
		g.add(scenario.Step{Verb: scenario.Release, Subject: "drive/teleop"})
		return
	}
	drive := g.config.Drive
	linear, angular := g.between(-drive.MaxSpeed, drive.MaxSpeed)*scale, g.between(-drive.MaxTurn, drive.MaxTurn)*scale
	switch g.IntN(4) {
	case 0:
		linear = 0
	case 1:
		angular = 0
	}
	fields := fmt.Sprintf(`"linear":%g,"angular":%g`, linear, angular)
	if g.sideways.IntN(2) == 0 { // also to a base that must ignore it
		fields += fmt.Sprintf(`,"lateral":%g`, between(g.sideways, -drive.MaxSpeed, drive.MaxSpeed)*scale)
	}
	if g.IntN(3) == 0 {
		fields += fmt.Sprintf(`,"duration":%g`, g.between(0, 1.5*drive.MaxDuration.Seconds()))
	}
	g.set("drive/teleop", "{%s}", fields)
	g.repeating = g.IntN(3) == 0
	if g.repeating {
		g.steps[len(g.steps)-1].Verb = scenario.Hold
	}
}

func (g *generator) fault() {
	kind := pick(g.Rand, g.faultKinds)
	g.inject(kind, pick(g.Rand, g.targets[kind]))
}

func (g *generator) inject(kind, target string) {
	step := scenario.Step{Verb: scenario.Inject, Subject: kind, On: target}
	if g.IntN(8) > 0 {
		step.For = g.span(3 * time.Second)
	}
	switch f, _ := scenario.FindFault(kind); f.Setting {
	case "rate":
		step.Amount = g.between(0.01, 1)
	case "by":
		step.Amount = g.span(time.Second / 2).Seconds()
	case "roll", "position":
		step.Amount = g.between(max(f.Min, -3), min(f.Max, 3))
	case "voltage":
		step.Amount = g.between(1, 11)
	}
	g.add(step)
}
