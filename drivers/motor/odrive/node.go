package odrive

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/host/hints"
)

// A motor is at rest once it is slower than restSpeed, 1 cm/s on a hoverboard's wheel, and
// until it is faster than the noise of an estimate. Both are in turns a second.
const restSpeed, speedNoise = 0.02, 0.1

// node is one axis, and what has been heard from it.
type node struct {
	protocol.Channel
	firmware *firmware // nil until it is identified

	heardAt  time.Duration
	answered uint32 // a bit for each command that has come since it was last forgotten
	beat     heartbeat
	beatAt   time.Duration
	version  version
	reason   uint32  // 0.6's active errors, and why it last disarmed
	position float64 // motor turns
	speed    float64 // motor turns a second
	volts    float64

	rested    bool
	mustAsk   bool // a heartbeat has come and no estimate, so it sends none unasked
	measured  bool // an estimate has come since the last heartbeat
	restarted bool // its position does not go on from that of an earlier connection

	armSent bool  // it may be in closed loop, whatever its last heartbeat said
	driving bool  // from now on it must stay in closed loop
	tripped error // why it did not
}

func (n *node) has(c command) bool { return n.answered&(1<<c) != 0 }
func (n *node) forget(c command)   { n.answered &^= 1 << c }

// is reports whether a heartbeat has come, with this state.
func (n *node) is(state byte) bool { return n.has(heartbeatID) && n.beat.is(state) }

// busy reports whether the node is in a procedure of its own, such as a calibration.
func (n *node) busy() bool {
	return n.has(heartbeatID) && n.beat.readable() && !n.is(stateIdle) && !n.is(stateClosedLoop)
}

func (n *node) hear(now time.Duration, c command, f drivers.CANFrame) {
	switch {
	case c == heartbeatID:
		n.beat, n.beatAt = heartbeat(f), now
		n.mustAsk, n.measured = !n.measured, false
		if n.driving && n.tripped == nil {
			n.tripped = n.notRunning()
		}
	case c == getVersion:
		n.version = version(f)
	case f.Len != 8: // perhaps another host's request, which need not be a remote frame
		return
	case c == getEstimates:
		n.position, n.speed = floats(f)
		n.rested = math.Abs(n.speed) < restSpeed || n.rested && math.Abs(n.speed) < speedNoise
		n.measured = true
	case c == getSupply:
		n.volts, _ = floats(f)
	case c == getErrors && n.firmware == firmware06:
		active, disarmed := words(f)
		n.reason = active | disarmed
	default:
		return
	}
	n.heardAt = now
	n.answered |= 1 << c
}

func (n *node) errorf(format string, values ...any) error {
	return protocol.AboutJoints(fmt.Errorf("%s: the ODrive at node %d %w", n.Key, n.ID, fmt.Errorf(format, values...)), n.Key)
}

func (n *node) unknownHeartbeat() error {
	return n.errorf("sends the heartbeat %v, which is not that of firmware 0.5 or 0.6: install one of those, or correct the id if this is another device", n.beat)
}

// unfit says why the node must not be armed. An expired watchdog is no reason: it
// shows only that the host was silent, as it is whenever cognet is not running.
// Any other error stays in the ODrive until a person clears it there.
func (n *node) unfit() error {
	if !n.firmware.fits(n.beat) {
		return n.unknownHeartbeat()
	}
	if fault := n.firmware.fault(n.beat, n.reason); fault != "" {
		return n.errorf("reports %s: find the cause, with dump_errors(odrv0) in odrivetool, then run odrv0.clear_errors() %s", fault, hints.OrCyclePower)
	}
	if n.busy() {
		return n.errorf("is in state %d, such as a calibration: let that finish", n.beat.state())
	}
	return nil
}

func (n *node) timedOut() bool { return (n.beat.errors()|n.reason)&n.firmware.watchdog != 0 }

// notRunning says why the last heartbeat is not that of a sound axis in closed loop.
func (n *node) notRunning() error {
	switch err := n.unfit(); {
	case err != nil:
		return err
	case n.timedOut():
		return n.errorf("heard nothing for its watchdog_timeout, and let go: check the cable, and that the timeout is as long as watchdog")
	case !n.beat.is(stateClosedLoop):
		return n.errorf("has gone idle, as after a restart: check its power, and that no other program commands it")
	}
	return nil
}

func all(nodes []*node, is func(*node) bool) bool {
	for _, n := range nodes {
		if !is(n) {
			return false
		}
	}
	return true
}

func problems(nodes []*node, check func(*node) error) (err error) {
	for _, n := range nodes {
		err = errors.Join(err, check(n))
	}
	return err
}
