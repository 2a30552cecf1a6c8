package hil

import (
	"time"

	"github.com/cognet-robot/cognet/hil/internal/scenario"
)

// moveArm sends a joint towards a position in one of the ways that there are, or hands it back.
func (g *generator) moveArm(key string, position float64) {
	goal := key + "/joint/goal"
	switch n := g.manner.IntN(100); {
	case n < 45:
		g.set(goal, `{"position":%g}`, position)
	case n < 65:
		g.set(goal, `{"position":%g,"duration":%g}`, position, between(g.manner, 0, 4))
	case n < 75:
		from, step := between(g.manner, -0.5, 0.5), between(g.manner, -0.08, 0.08)
		for i := range 10 {
			g.set(goal, `{"position":%.3f}`, from+float64(float64(i)*step))
			g.add(scenario.Step{Verb: scenario.Wait, For: time.Duration(15+g.manner.IntN(30)) * time.Millisecond})
		}
	case n < 85 || !g.plays:
		g.set(goal, `{"release":true}`)
	default:
		g.set(goal, `{"release":true}`)
		g.set("joint/trajectory", `{"joints":[%q],"points":[{"time":0,"positions":[%g]},{"time":%g,"positions":[%g]}]}`,
			key, between(g.manner, -0.3, 0.3), between(g.manner, 0.01, 3), position)
		if g.manner.IntN(4) > 0 {
			g.set("safety/auto", `{"enabled":true}`)
		}
	}
}
