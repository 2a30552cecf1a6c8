package guardian

import (
	"sync/atomic"
	"time"
)

// driverGrace is how late a driver may be. It covers a write to a port that
// takes no bytes, which a driver does not announce.
const driverGrace = 250 * time.Millisecond

// Pulse is what one controller's driver says of itself. A nil Pulse does
// nothing, so that a driver need not know whether it has a guardian.
type Pulse struct {
	moving atomic.Bool
	due    atomic.Int64 // zero while nothing is expected of the driver
}

// SetMoving is called with true before a motion is written, and with false
// once the motors are known to have been stopped.
func (p *Pulse) SetMoving(moving bool) {
	if p != nil {
		p.moving.Store(moving)
	}
}

// Expect says by when the driver will next be heard from.
func (p *Pulse) Expect(by time.Duration) {
	if p != nil {
		p.due.Store(int64(by + driverGrace))
	}
}

// Disconnect says that the driver has let go of its device, so that it may
// take as long as it likes.
func (p *Pulse) Disconnect() {
	if p != nil {
		p.due.Store(0)
	}
}

// Overdue reports whether the motors may be turning with nobody attending to them.
func (p *Pulse) Overdue(now time.Duration) bool {
	due := time.Duration(p.due.Load())
	return p.moving.Load() && due != 0 && now > due
}

func (p *Pulse) state(now time.Duration) byte {
	switch {
	case p.Overdue(now):
		return stuck
	case p.moving.Load():
		return moving
	}
	return parked
}
