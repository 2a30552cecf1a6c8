package drivers

import "time"

const (
	// pacerMemory is how many polls a Pacer learns from.
	pacerMemory = 256
	// pacerMargin is how long before the tick the slowest of them would have ended.
	pacerMargin = 10 * time.Microsecond
)

// SetTick says that ticks come at the multiples of a period, so that polls can
// be timed by them. Any goroutine may call it. It is for cognet's own use.
func (s *Supervisor) SetTick(period time.Duration) { s.tick.Store(int64(period)) }

// Pacer times a device's regular polls so that they end just before a tick. The
// tick then has a fresh sample, and its commands find the bus free.
//
// It goes by the clock and never waits for a tick, so polls go on while the tick
// is stopped or hangs. A Device embeds it, and uses it on its own goroutine. It
// is for cognet's own use.
type Pacer struct {
	supervisor *Supervisor // nil for a device that nothing supervises

	due   time.Duration              // of the next poll; zero if that is not timed by the tick
	lead  time.Duration              // how long before its tick a poll is due
	took  [pacerMemory]time.Duration // from when each of the latest polls was due until it ended
	polls int
}

// paced is a Device that embeds a Pacer.
type paced interface{ pacer() *Pacer }

func (p *Pacer) pacer() *Pacer { return p }

// NextPoll is called at the end of a poll, and returns the time at which
// the next is due. That is at most a period after this one began, and a sixteenth
// more while polls are getting quicker. Unless the period divides the tick's or
// is a multiple of it, no timing suits every tick, and it is just a period later.
func (p *Pacer) NextPoll(began, period time.Duration) time.Duration {
	var tick time.Duration
	if p.supervisor != nil {
		tick = time.Duration(p.supervisor.tick.Load())
	}
	step := min(tick, period)
	if step <= 0 || max(tick, period)%step != 0 {
		p.due = 0
		return began + period
	}
	end := (began + p.lead + period) / step * step
	p.learn(began, period, step)
	p.due = end - p.lead
	return p.due
}

// learn sets the lead to what all but the slowest of the latest polls needed.
func (p *Pacer) learn(began, period, step time.Duration) {
	if p.due != 0 && began-p.due < step {
		began = min(began, p.due) // waking late is part of what a poll takes
	}
	p.took[p.polls%pacerMemory] = p.supervisor.clock.Now() - began
	p.polls++

	known := p.took[:min(p.polls, pacerMemory)]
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
	needed := min(second, sum/time.Duration(len(known))+step/4) + pacerMargin
	p.lead = min(max(needed, p.lead-period/16), period)
}
