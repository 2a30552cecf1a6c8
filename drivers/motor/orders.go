package motor

import (
	"sync"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/joint"
)

// orders carries commands from the tick to a port's goroutine, and is where a
// command that is late, unsound or from before a reconnection becomes a stop.
type orders struct {
	joints  []Channel
	timeout time.Duration

	mu       sync.Mutex
	commands []joint.Command
	expires  time.Duration
	blocked  []bool // the joint has not been told to stop since its device was lost
}

func newOrders(joints []Channel, timeout time.Duration) *orders {
	return &orders{joints: joints, timeout: timeout, commands: make([]joint.Command, len(joints)), blocked: make([]bool, len(joints))}
}

// put replaces the commands and reports whether that changes anything.
func (o *orders) put(now time.Duration, commands []joint.Command) (changed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	changed = now >= o.expires
	o.expires = now + o.timeout
	for i, c := range commands {
		mode := o.joints[i].Mode
		if !c.Move || !geometry.Finite(c.Velocity) || !geometry.Finite(c.Position) || mode == Passive || protocol.IsWheel(mode) && c.Velocity == 0 {
			c, o.blocked[i] = joint.Command{}, false
		}
		changed = changed || c != o.commands[i]
		o.commands[i] = c
	}
	return changed
}

// take copies out what the joints are to do now.
func (o *orders) take(now time.Duration, into []joint.Command) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for i, c := range o.commands {
		if now >= o.expires || o.blocked[i] {
			c = joint.Command{}
		}
		into[i] = c
	}
}

// expiry is when the commands become stops, unless a tick renews them.
func (o *orders) expiry() time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.expires
}

// discard keeps every joint that is being told to move still, until it has
// been told to stop.
func (o *orders) discard() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for i, c := range o.commands {
		o.blocked[i] = c.Move
	}
}
