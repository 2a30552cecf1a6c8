// Package admission bounds a server's connections without ever refusing a new one, since
// the new one may carry a stop.
//
// Every connection starts as evictable: it is served like any other, but when the server
// is full, an old evictable one is closed to make room. A client that has logged in can be
// protected from that. At most half of the connections are protected, so there is always
// one to close.
package admission

import (
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"time"
)

const (
	maxConnections = 512

	// grace is the time that a connection has for its request before it can be
	// closed to make room. Newer ones wait in the kernel's queue meanwhile, so a
	// longer grace would delay a stop that is among them.
	grace = 200 * time.Millisecond
)

// Listener accepts connections of the type *Conn.
type Listener struct {
	*net.TCPListener
	limit int

	mu         sync.Mutex
	evictable  []*Conn            // in the order in which they became so
	protected  []*Conn            // likewise
	perMachine map[netip.Addr]int // how many evictable connections each machine has
	freed      chan struct{}      // notified when a connection has left the count
}

// Listen takes a TCP address.
func Listen(address string) (*Listener, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	l := &Listener{
		TCPListener: listener.(*net.TCPListener), limit: maxConnections,
		perMachine: map[netip.Addr]int{}, freed: make(chan struct{}, 1),
	}
	// The drivers need descriptors to reconnect, and so does the other server.
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) == nil && files.Cur/4 < maxConnections {
		l.limit = max(2, int(files.Cur/4))
	}
	return l, nil
}

// Accept returns the next connection, once there is room for it.
func (l *Listener) Accept() (net.Conn, error) {
	socket, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	c := &Conn{TCPConn: socket, listener: l}
	if remote, ok := socket.RemoteAddr().(*net.TCPAddr); ok {
		c.machine = remote.AddrPort().Addr()
	}
	for {
		unwanted := l.enter(c)
		if unwanted == nil {
			return c, nil
		}
		select {
		case <-time.After(grace - time.Since(unwanted.accepted)):
			l.evict(unwanted)
		case <-l.freed:
		}
	}
}

// enter counts a new connection as evictable. If there is no room, it returns the one to
// close first: the oldest from the machine that has the most evictable ones.
func (l *Listener) enter(c *Conn) (unwanted *Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.evictable)+len(l.protected) < l.limit {
		c.accepted = time.Now()
		c.move(amongEvictable)
		return nil
	}
	most := 0
	for _, count := range l.perMachine {
		most = max(most, count)
	}
	return l.evictable[slices.IndexFunc(l.evictable, func(c *Conn) bool { return l.perMachine[c.machine] == most })]
}

func (l *Listener) evict(c *Conn) {
	l.mu.Lock()
	stillThere := c.place == amongEvictable
	if stillThere {
		c.move(uncounted)
	}
	l.mu.Unlock()
	if stillThere {
		_ = c.SetLinger(0) // so that the kernel frees what the client never read
		_ = c.TCPConn.Close()
	}
}
