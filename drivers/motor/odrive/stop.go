package odrive

import (
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

const (
	// repeatEvery is how often a command is sent again while its effect is awaited.
	repeatEvery = 20 * time.Millisecond
	// brakeTime is the longest that a wheel is braked. One that still turns may have
	// a broken encoder, or be in a mode that ignores speeds, and only idling stops that.
	brakeTime = 1500 * time.Millisecond
)

// Stop brakes the wheels, and idles them once all are at rest: an idle wheel coasts.
// It uses only what both firmwares share, so it need not identify them.
func (b *bus) Stop(setup protocol.Setup) error {
	failed := b.begin(setup.Joints)
	if err := b.stop(b.nodes); err != nil {
		return err
	}
	return failed
}

func (b *bus) stop(nodes []*node) error {
	began := b.clock.Now()
	for _, n := range nodes {
		n.rested = false
	}
	err := b.holdStill(nodes, brakeTime, nil, func(n *node) bool {
		if !n.has(heartbeatID) {
			return b.clock.Now()-began >= heartbeatWait
		}
		return n.rested || n.busy() || !n.beat.readable() || !geometry.Finite(n.speed)
	})
	if err != nil {
		return err
	}
	// A node that is not heard may still be braking, and is left to its watchdog.
	var heard []*node
	for _, n := range nodes {
		if n.has(heartbeatID) && n.beat.readable() {
			heard = append(heard, n)
		}
	}
	idle := func(n *node) { _ = b.send(stateFrame(n.ID, stateIdle)) }
	if err := b.holdStill(heard, heartbeatWait, idle, func(n *node) bool { return n.is(stateIdle) }); err != nil {
		return err
	}
	// A motor that was idled while it turned gets a moment to run down.
	if !all(heard, standing) {
		if err := b.holdStill(heard, heartbeatWait, nil, standing); err != nil {
			return err
		}
	}
	return problems(nodes, b.unstopped)
}

// standing is also true of a node that gives no speed, for which being idle has to do.
func standing(n *node) bool { return n.rested || !n.has(getEstimates) || !geometry.Finite(n.speed) }

func (b *bus) unstopped(n *node) error {
	switch {
	case !n.has(heartbeatID):
		return b.noHeartbeat(n)
	case !n.beat.readable():
		return n.unknownHeartbeat()
	case !n.is(stateIdle):
		return n.errorf("stays in state %d though it is told to idle: cut its power", n.beat.state())
	case !standing(n):
		return n.errorf("is idle, but its motor still coasts at %.2g turns a second: nothing is braking it", n.speed)
	}
	return nil
}

// holdStill repeats a speed of zero, and whatever also sends, until done holds for
// every node or the time is up. It sends them at least once. A frame that cannot
// be sent is no error here: the caller goes by what the nodes say.
//
// On 0.5 a request feeds the watchdog, and on a bad cable it could arrive where
// the zero does not. So estimates are asked for only from a node that needs it.
func (b *bus) holdStill(nodes []*node, limit time.Duration, also func(*node), done func(*node) bool) error {
	allDone := func() bool { return all(nodes, done) }
	for end := b.clock.Now() + limit; ; {
		_ = b.sendZero(nodes)
		for _, n := range nodes {
			if also != nil {
				also(n)
			}
			if n.mustAsk {
				n.mustAsk = false
				_ = b.send(request(n.ID, getEstimates))
			}
		}
		if finished, err := b.listen(repeatEvery, allDone); finished || err != nil || b.clock.Now() >= end {
			return err
		}
	}
}
