package motor

import (
	"math"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

const (
	// widestDeadBand is the share of stall_power within which a sound wheel may stand.
	widestDeadBand = 0.6
	// startsWithin is how long a sound wheel may take to show a count once it has the power.
	startsWithin = 100 * time.Millisecond
	// triesToStall is how many moves in a row may go beyond any dead band without a count.
	triesToStall = 3
	// strayPower is the share of full power that is worth taking from a wheel that should stand.
	strayPower = 0.05
)

// loopPower follows the power that an accumulating speed loop gives a wheel that
// does not count. The controller does not report it, so it is kept as a range, in
// shares of full power, that holds it if the wheel is sound.
type loopPower struct {
	loop  protocol.AccumulatingLoop // nil for any other controller
	limit float64                   // stall_power

	asked     float64 // counts/s
	askedAt   time.Duration
	owed      float64 // counts asked for since the encoder last counted
	low, high float64
	atLimit   time.Duration // for how long the whole range has been at the limit
	pastBand  time.Duration // and for how long beyond the widest dead band
	tries     int           // how often it has been there for startsWithin, since the encoder last counted
}

// ask notes a command, or that the last one still stands.
func (p *loopPower) ask(now time.Duration, speed float64) {
	if p.loop == nil {
		return
	}
	elapsed := min(now-p.askedAt, trustFor) // after a longer gap, the command may not have arrived
	if p.low >= p.limit || p.high <= -p.limit {
		p.atLimit += elapsed
	} else {
		p.atLimit = 0
	}
	p.countTries(elapsed)
	added := p.loop.PowerRate(p.asked, p.owed) * elapsed.Seconds()
	p.low, p.high = geometry.Clamp(p.low+added, 1), geometry.Clamp(p.high+added, 1)
	p.owed += p.asked * elapsed.Seconds()
	p.asked, p.askedAt = speed, now
}

// countTries catches a dead encoder in moves that all end before the power is at its limit.
func (p *loopPower) countTries(elapsed time.Duration) {
	if band := widestDeadBand * p.limit; p.low <= band && p.high >= -band {
		p.pastBand = 0
		return
	}
	if p.pastBand < startsWithin && p.pastBand+elapsed >= startsWithin {
		p.tries++
	}
	p.pastBand += elapsed
}

// counted notes that the wheel has turned. Should it stand from now on, its power
// is in its dead band: on the side that it turned to, unless it is being reversed.
func (p *loopPower) counted(direction float64) {
	p.low, p.high = -widestDeadBand*p.limit, widestDeadBand*p.limit
	switch {
	case direction > 0 && p.asked >= 0:
		p.low = 0
	case direction < 0 && p.asked <= 0:
		p.high = 0
	}
	p.owed, p.atLimit, p.tries = 0, 0, 0
}

// cleared notes a command that takes the power away. If it was not confirmed, it may have been lost.
func (p *loopPower) cleared(confirmed bool) {
	if confirmed {
		p.low, p.high = 0, 0
	}
	p.low, p.high, p.owed, p.atLimit = min(p.low, 0), max(p.high, 0), 0, 0
}

// mustTurn reports whether a sound wheel would have counted by now.
func (p *loopPower) mustTurn() bool { return p.atLimit >= startsWithin || p.tries >= triesToStall }

// isStray reports whether the loop has stopped adding to a power that it has left on.
// If the encoder is dead, that power turns the wheel, and never reaches the limit.
func (p *loopPower) isStray() bool {
	if p.loop == nil || p.loop.PowerRate(p.asked, p.owed) != 0 {
		return false
	}
	creeps := p.asked != 0 && p.low != p.high // it was turning, at a speed that the loop ignores
	return creeps || max(p.low, -p.high) > strayPower
}

// push is the share of full power that the loop adds in some time while the wheel turns at a speed.
func (p *loopPower) push(speed float64, elapsed time.Duration) float64 {
	return math.Abs(p.loop.PowerRate(p.asked-speed, 0)) * elapsed.Seconds()
}
