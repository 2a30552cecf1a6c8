// Package pace times a device's regular polls so that they end just before a tick.
// The tick then has a fresh sample, and its commands find the bus free.
package pace

import (
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
)

const (
	// memory is how many polls a Pacer learns from.
	memory = 256
	// margin is how long before the tick the slowest of them would have ended.
	margin = 10 * time.Microsecond
)

// Ticks is when a robot's ticks come: at the multiples of a period, on its clock.
type Ticks struct {
	Clock  clock.Clock
	period atomic.Int64 // zero until it is known
}

// SetPeriod may be called from any goroutine.
func (t *Ticks) SetPeriod(period time.Duration) { t.period.Store(int64(period)) }

// Pace has a device's polls timed by these ticks, if it embeds a Pacer.
func (t *Ticks) Pace(device any) {
	if d, ok := device.(interface{ follow(*Ticks) }); ok {
		d.follow(t)
	}
}

// Pacer says when one device is next to be polled. The device embeds it, and uses it on its own goroutine.
//
// It goes by the clock and never waits for a tick, so polls go on while the tick is stopped or hangs.
type Pacer struct {
	ticks *Ticks // nil for a device that nothing supervises

	due   time.Duration         // of the next poll; zero if that is not timed by the tick
	lead  time.Duration         // how long before its tick a poll is due
	took  [memory]time.Duration // from when each of the latest polls was due until it ended
	polls int
}

func (p *Pacer) follow(t *Ticks) { p.ticks = t }

// NextPoll is called at the end of a poll, and returns how long after this one
// began the next is due, as Poll does. That is at most a period, and a sixteenth
// more while polls are getting quicker. Unless the period divides the tick's or
// is a multiple of it, no timing suits every tick, and it is just a period.
func (p *Pacer) NextPoll(began, period time.Duration) time.Duration {
	var tick time.Duration
	if p.ticks != nil {
		tick = time.Duration(p.ticks.period.Load())
	}
	step := min(tick, period)
	if step <= 0 || max(tick, period)%step != 0 {
		p.due = 0
		return period
	}
	end := (began + p.lead + period) / step * step
	p.learn(began, period, step)
	p.due = end - p.lead
	return p.due - began
}

// learn sets the lead to what all but the slowest of the latest polls needed.
func (p *Pacer) learn(began, period, step time.Duration) {
	if p.due != 0 && began-p.due < step {
		began = min(began, p.due) // waking late is part of what a poll takes
	}
	p.took[p.polls%memory] = p.ticks.Clock.Now() - began
	p.polls++

	known := p.took[:min(p.polls, memory)]
	var sum, longest, second time.Duration
	for _, took := range known {
		sum += took
		second = max(second, min(took, longest))
		longest = max(longest, took)
	}
	if len(known) == 1 {
		second = longest
	}
	// On a busy machine, to allow for every delay would make all samples old.
	needed := min(second, sum/time.Duration(len(known))+step/4) + margin
	p.lead = min(max(needed, p.lead-period/16), period)
}
