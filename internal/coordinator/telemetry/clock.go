package telemetry

import "time"

// maxDrift is how fast two machines' clocks are taken to part, at most: 1 part in 1,000.
const maxDrift = 1000

// Clock converts between the tick's clock and this machine's date. The robot's own date
// plays no part, so it need not be set.
//
// It errs to one side, by the link's shortest delay: a time that it gives on the tick's
// clock is early, so a command never looks younger than it is.
type Clock struct {
	zero    time.Time // the latest date at which the tick's clock can have read zero
	learned time.Time
}

// Date returns the date of a time on the tick's clock.
func (c Clock) Date(t time.Duration) time.Time { return c.zero.Add(t) }

func (c Clock) onTick(date time.Time) time.Duration { return date.Sub(c.zero) }

// learn takes a reading of the tick's clock that was made between two dates. It keeps to
// the quickest answer so far, so that a frame which was held up does not seem new.
func (c *Clock) learn(reading time.Duration, asked, answered time.Time) {
	asked, answered = asked.Round(0), answered.Round(0) // dates alone, since the monotonic clock stands still in a suspend
	earliest, latest := asked.Add(-reading), answered.Add(-reading)
	c.zero = c.zero.Add(max(answered.Sub(c.learned), 0) / maxDrift)
	if c.learned.IsZero() || c.zero.After(latest) || c.zero.Before(earliest) { // before, if the date was set forward
		c.zero = latest
	}
	c.learned = answered
}
