package unattended

import (
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/safety"
)

// spell is what is seen for some time, once every 100 ms.
type spell struct {
	seconds float64
	Sight
}

func stopped(seconds float64, reason string) spell {
	return spell{seconds, Sight{Status: safety.Status{Stopped: true, Reason: reason}}}
}

func TestWhenAutoTurnsOnByItself(t *testing.T) {
	var (
		on      = spell{1, Sight{Status: safety.Status{Auto: true}}}
		lost    = stopped(1, Lost("base"))
		ready   = spell{seconds: 2}
		nearly  = spell{seconds: 1.9}
		halt    = spell{0.1, Sight{Halt: "a person"}}
		latched = spell{1, Sight{Status: safety.Status{Stopped: true, Latched: true, Reason: Lost("base")}}}
		noAuto  = spell{1, Sight{Hold: safety.Hold{NoAuto: "look is paused"}}}
		noGuard = spell{1, Sight{Status: on.Status, Hold: safety.Hold{Active: true, Reason: "control/guard was switched off"}}}
		cycle   = []spell{on, lost, ready}
	)
	for name, c := range map[string]struct {
		allowed Wait
		spells  []spell
		times   int
	}{
		"it starts once clear":               {Start, []spell{stopped(60, "cliff/request: no fix"), noAuto, ready}, 1},
		"it does not start early":            {Start, []spell{nearly, lost, nearly, noAuto, nearly}, 0},
		"it does not start long after":       {Start, []spell{stopped(121, Starting("base")), ready, ready}, 0},
		"it does not start after a halt":     {Start, []spell{lost, halt, ready, ready}, 0},
		"it does not start after a release":  {Start, []spell{latched, ready, ready}, 0},
		"starting is not resuming":           {Start, []spell{on, lost, ready, ready}, 0},
		"resuming is not starting":           {Resume, []spell{lost, ready, ready}, 0},
		"it resumes after a loss":            {Resume, []spell{on, lost, stopped(1, Starting("base")), ready}, 1},
		"it resumes after a held tick":       {Resume, []spell{on, stopped(0.1, HeldUp), ready}, 1},
		"it does not resume early":           {Resume, []spell{on, lost, nearly, lost, nearly}, 0},
		"not after a long loss":              {Resume, []spell{on, stopped(31, Lost("base")), ready, ready}, 0},
		"not after another stop":             {Resume, []spell{on, stopped(1, "the guardian is lost"), ready, ready}, 0},
		"not after a loss and another stop":  {Resume, []spell{on, lost, stopped(0.1, "cliff/request: base is lost"), lost, ready, ready}, 0},
		"not after a halt during the loss":   {Resume, []spell{on, lost, halt, lost, ready, ready}, 0},
		"not after a halt while it waits":    {Resume, []spell{on, lost, nearly, halt, ready, ready}, 0},
		"not after a halt with the loss":     {Resume, []spell{on, {0.1, Sight{Status: lost.Status, Halt: "a person"}}, lost, ready, ready}, 0},
		"not after a latch":                  {Resume, []spell{on, latched, ready, ready}, 0},
		"not after its logic was out":        {Resume, []spell{on, lost, noAuto, ready, ready}, 0},
		"not after the guard was paused":     {Resume, []spell{on, noGuard, lost, ready, ready}, 0},
		"three times in a minute":            {Resume, slices.Repeat(cycle, 5), 3},
		"again once that minute has gone by": {Resume, slices.Concat(slices.Repeat(cycle, 3), []spell{{50, on.Sight}}, cycle), 4},
	} {
		t.Run(name, func(t *testing.T) {
			policy := New(c.allowed == Start, c.allowed == Resume, []engine.Entity{"base"}, "", 0)
			var now time.Duration
			times := 0
			for _, s := range c.spells {
				for range int(s.seconds*10 + 0.5) {
					now += 100 * time.Millisecond
					s.Now = now
					if ended, givenUp := policy.See(s.Sight); ended == c.allowed && givenUp == "" {
						times++
					}
				}
			}
			if times != c.times {
				t.Errorf("auto was turned on %d times, not %d", times, c.times)
			}
		})
	}
}

func TestATickThatWasHeldForLongIsNoBriefFault(t *testing.T) {
	policy := New(false, true, nil, "", 0)
	policy.See(Sight{Now: time.Second, Status: safety.Status{Auto: true}})
	if ended, givenUp := policy.See(Sight{Now: time.Minute, Status: safety.Status{Stopped: true, Reason: HeldUp}}); ended != Resume || givenUp == "" {
		t.Errorf("it is still waiting: %q, %q", ended, givenUp)
	}
}
