package admission

import (
	"net"
	"net/netip"
	"slices"
	"time"
)

type place int

const (
	outside place = iota // closed, or exempt
	inLobby
	inSeat
)

// Conn is an accepted connection. Any goroutine may call its methods.
type Conn struct {
	*net.TCPConn
	listener *Listener
	machine  netip.Addr
	accepted time.Time
	place    place
}

// Sit gives the connection a seat if one is free.
func (c *Conn) Sit() {
	l := c.listener
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.place == inLobby && len(l.seated) < l.limit/2 {
		c.move(inSeat)
	}
}

// TakeSeat gives the connection a seat in any case. If none is free, the one
// that has gone longest without taking its seat returns to the lobby.
func (c *Conn) TakeSeat() {
	l := c.listener
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.place == outside {
		return
	}
	c.move(inSeat)
	if len(l.seated) > l.limit/2 {
		l.seated[0].move(inLobby)
	}
}

// Exempt takes the connection out of the count for good, so that nothing can
// displace it. The caller must bound how many it exempts.
func (c *Conn) Exempt() {
	c.listener.mu.Lock()
	defer c.listener.mu.Unlock()
	c.move(outside)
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
	case inLobby:
		l.lobby = slices.DeleteFunc(l.lobby, isThis)
		l.crowds[c.machine]--
		if l.crowds[c.machine] == 0 {
			delete(l.crowds, c.machine)
		}
	case inSeat:
		l.seated = slices.DeleteFunc(l.seated, isThis)
	}
	c.place = to
	switch to {
	case inLobby:
		l.lobby = append(l.lobby, c)
		l.crowds[c.machine]++
	case inSeat:
		l.seated = append(l.seated, c)
	case outside:
		select {
		case l.vacancy <- struct{}{}:
		default:
		}
	}
}
