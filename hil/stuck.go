package hil

import (
	"context"
	"fmt"
	"time"
)

// stuckLooks is how many times in a row a system must be found running, with the
// virtual clock standing still, before it is given up.
const stuckLooks = 60

// interruptedLooks is how many looks an interrupted run is given to end in good order.
const interruptedLooks = 5

const systemsReturn = "every system to return"

var stuckLookEvery = time.Second

// unlessStuck returns what perform does, or gives up on a system that never returns.
// In lockstep that stops the clock itself, so no step's deadline would pass. An
// interrupted run is given up whatever holds it, since none of its devices is real.
func (r *run) unlessStuck(perform func() Result) Result {
	result := r.result
	ended := make(chan Result, 1)
	go func() { ended <- perform() }()
	pace := time.NewTicker(stuckLookEvery)
	defer pace.Stop()
	var at time.Duration
	var looks, looksSinceInterrupt int
	for {
		select {
		case result := <-ended:
			return result
		case <-pace.C:
		}
		var system string
		if w := r.world.Load(); w != nil {
			system = w.Running()
		}
		looks++
		if system == "" || r.processFaults.has("hang", system) || r.clock.Now() != at {
			looks, at = 0, r.clock.Now()
		}
		if looks > 1 && r.ctx.Err() != nil {
			result.Outcome, result.Error = Invalid, fmt.Sprintf("%v in %s", context.Cause(r.ctx), system)
			return result
		}
		if r.ctx.Err() != nil {
			looksSinceInterrupt++
		}
		if looksSinceInterrupt >= interruptedLooks {
			result.Outcome, result.Duration = Invalid, at
			result.Error = fmt.Sprintf("interrupted at %v, and given up: if it had hung, look for a driver that never waits, such as one whose Poll returns 0", at)
			return result
		}
		if looks >= stuckLooks {
			result.Outcome, result.Duration = Failed, at
			result.Failure = r.fail(0, systemsReturn, fmt.Sprintf("%s still running after %v", system, stuckLooks*stuckLookEvery))
			return result
		}
	}
}
