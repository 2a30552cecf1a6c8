package motor

import (
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/guardian"
)

// watchedClock is the clock of a running robot's motor driver. It tells the
// guardian of every wait, so that a patient driver is not taken for a stuck one.
type watchedClock struct {
	drivers.Clock
	unit  *drivers.Unit
	pulse *guardian.Pulse // nil without a guardian
	dueBy time.Duration   // if not zero, waiting past this time is no sign of life
}

func (c *watchedClock) Sleep(d time.Duration) {
	c.Announce(d)
	c.Clock.Sleep(d)
}

// Announce implements protocol.Watcher.
func (c *watchedClock) Announce(wait time.Duration) {
	if c.pulse == nil {
		return
	}
	until := c.Now() + wait
	if c.dueBy != 0 {
		until = min(until, c.dueBy)
	}
	c.pulse.Expect(until)
}

// Stopping implements protocol.Watcher.
func (c *watchedClock) Stopping() bool { return c.unit != nil && c.unit.Stopping() }
