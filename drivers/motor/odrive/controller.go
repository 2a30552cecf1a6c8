package odrive

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// groupSize is how many nodes are spoken to at once. Their speeds, two requests
// and their zeros fill the ten frames that the kernel queues.
const groupSize = 4

// controller is a section's nodes in closed loop.
//
// While the cable is broken the kernel keeps what is sent, delivers it whenever the
// bus returns, and cannot be made to drop it. So speeds are followed by a request
// whose answer, the receipt, shows that they have left. Without it no further speed
// is sent, and zeros are queued right behind them.
type controller struct {
	*bus
	settings settings
	moving   bool // a speed other than zero may be in force
	owed     bool // the last receipt did not come
	receipts int  // so that each node gives its voltage in turn
}

func (c *controller) group(first int) []*node {
	return c.nodes[first:min(first+groupSize, len(c.nodes))]
}

// perTurn is a joint's counts in one turn of its motor.
func (c *controller) perTurn(n *node) float64 { return n.CountsPerTurn / c.settings.GearRatio }

func (c *controller) Write(targets []protocol.Target) error {
	if !slices.ContainsFunc(targets, func(t protocol.Target) bool { return t.Speed != 0 }) {
		c.moving = false
		if err := c.sendZero(c.nodes); err != nil {
			return err
		}
		return c.judge(cmp.Or(c.catchUp(), c.receipt(c.nodes)))
	}
	// Once one wheel has let go, another's speed would only swing the robot round.
	if err := c.judge(c.catchUp()); err != nil {
		return err
	}
	c.moving = true
	for first := 0; first < len(c.nodes); first += groupSize {
		if err := c.drive(c.group(first), targets[first:]); err != nil {
			return c.judge(err)
		}
	}
	return nil
}

func (c *controller) drive(group []*node, targets []protocol.Target) error {
	for i, n := range group {
		speed := geometry.Clamp(targets[i].Speed/c.perTurn(n), c.settings.VelLimit)
		if err := c.send(velocityFrame(n.ID, speed)); err != nil {
			_ = c.sendZero(group)
			return n.errorf("was stopped, as its speed could not be sent: %v", err) // which loses the device
		}
	}
	err := c.receipt(group)
	if errors.Is(err, errSilent) {
		_ = c.sendZero(group)
	}
	return err
}

func (c *controller) receipt(nodes []*node) error {
	c.receipts = (c.receipts + 1) % len(c.nodes)
	i := c.receipts % len(nodes)
	err := c.ask(nodes[i:i+1], getSupply)
	c.owed = err != nil
	return err
}

// judge puts a node's own fault before an error of the bus. Silence loses the device
// at once if it is moving, so that a wheel which was given a zero does not leap back to its speed.
func (c *controller) judge(err error) error {
	for _, n := range c.nodes {
		if n.tripped != nil {
			return n.tripped
		}
	}
	if !c.moving && errors.Is(err, errSilent) {
		return fmt.Errorf("%w: %w", protocol.ErrNoReply, err)
	}
	return err
}

func (c *controller) Read(readings []protocol.Reading) error {
	err := c.catchUp()
	if err == nil && c.owed {
		err = c.receipt(c.nodes)
	}
	for first := 0; err == nil && first < len(c.nodes); first += groupSize {
		err = c.ask(c.group(first), getEstimates)
	}
	if err = c.judge(err); err != nil {
		return err
	}
	for i, n := range c.nodes {
		if readings[i], err = c.reading(n); err != nil {
			return err
		}
	}
	return nil
}

func (c *controller) reading(n *node) (protocol.Reading, error) {
	if !n.has(heartbeatID) || c.clock.Now()-n.beatAt > heartbeatWait {
		return protocol.Reading{}, c.noHeartbeat(n)
	}
	if !geometry.Finite(n.position) || !geometry.Finite(n.speed) {
		return protocol.Reading{}, n.errorf("does not know its position or speed: check its encoder")
	}
	perTurn := c.perTurn(n)
	r := protocol.Reading{
		Count: int32(int64(math.Mod(math.Round(n.position*perTurn), 1<<32))), // it wraps, as a counter would
		Speed: n.speed * perTurn, TopSpeed: c.settings.VelLimit * perTurn, Restarted: n.restarted,
	}
	if geometry.Finite(n.volts) && n.volts > 0 {
		r.Voltage = n.volts
	}
	return r, nil
}

// released is joints that were opened as passive, and so are idle.
type released struct{}

func (released) Write([]protocol.Target) error { return nil }

func (released) Read([]protocol.Reading) error {
	return errors.New("an idle ODrive may report zero wherever its wheel is: read joint/state from the running robot")
}
