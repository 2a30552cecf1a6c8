package admission

import (
	"net"
	"net/netip"
	"slices"
	"time"
)

type place int

const (
	uncounted place = iota // closed, or exempt
	amongEvictable
	amongProtected
)

// Conn is an accepted connection. Any goroutine may call its methods.
type Conn struct {
	*net.TCPConn
	listener *Listener
	machine  netip.Addr
	accepted time.Time
	place    place
}

// ProtectIfRoom keeps the connection from being evicted, unless the most that may be
// protected already are.
func (c *Conn) ProtectIfRoom() {
	l := c.listener
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.place == amongEvictable && len(l.protected) < l.limit/2 {
		c.move(amongProtected)
	}
}

// Protect keeps the connection from being evicted. If too many are then protected, the one
// whose last Protect is the oldest becomes evictable again.
func (c *Conn) Protect() {
	l := c.listener
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.place == uncounted {
		return
	}
	c.move(amongProtected)
	if len(l.protected) > l.limit/2 {
		l.protected[0].move(amongEvictable)
	}
}

// Exempt takes the connection out of the count for good, so that nothing can
// displace it. The caller must bound how many it exempts.
func (c *Conn) Exempt() {
	c.listener.mu.Lock()
	defer c.listener.mu.Unlock()
	c.move(uncounted)
}

// Close ends the connection and frees its place.
func (c *Conn) Close() error {
	defer c.Exempt()
	return c.TCPConn.Close()
}

// move needs the listener's lock.
func (c *Conn) move(to place) {
	l := c.listener
	isThis := func(other *Conn) bool { return other == c }
	switch c.place {
	case amongEvictable:
		l.evictable = slices.DeleteFunc(l.evictable, isThis)
		l.perMachine[c.machine]--
		if l.perMachine[c.machine] == 0 {
			delete(l.perMachine, c.machine)
		}
	case amongProtected:
		l.protected = slices.DeleteFunc(l.protected, isThis)
	}
	c.place = to
	switch to {
	case amongEvictable:
		l.evictable = append(l.evictable, c)
		l.perMachine[c.machine]++
	case amongProtected:
		l.protected = append(l.protected, c)
	case uncounted:
		select {
		case l.freed <- struct{}{}:
		default:
		}
	}
}
