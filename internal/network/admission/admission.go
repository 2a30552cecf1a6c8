// Package admission bounds a server's connections without ever turning a new one
// away, since the new one may carry a stop.
//
// Every connection starts in the lobby, where it is served like any other. When
// the server is full, an old one in the lobby is closed to make room. A client
// that has logged in can be given a seat, which keeps it safe from that. There
// are seats for only half of the connections, so the lobby always has room.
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

	mu      sync.Mutex
	lobby   []*Conn            // in the order of their coming there
	seated  []*Conn            // likewise
	crowds  map[netip.Addr]int // how many in the lobby each machine has
	vacancy chan struct{}      // told when a connection has left
}

// Listen takes a TCP address.
func Listen(address string) (*Listener, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	l := &Listener{
		TCPListener: listener.(*net.TCPListener), limit: maxConnections,
		crowds: map[netip.Addr]int{}, vacancy: make(chan struct{}, 1),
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
		case <-l.vacancy:
		}
	}
}

// enter puts a connection in the lobby, or else returns the one that must go
// first: the oldest from the machine that has the most there.
func (l *Listener) enter(c *Conn) (unwanted *Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.lobby)+len(l.seated) < l.limit {
		c.accepted = time.Now()
		c.move(inLobby)
		return nil
	}
	most := 0
	for _, count := range l.crowds {
		most = max(most, count)
	}
	return l.lobby[slices.IndexFunc(l.lobby, func(c *Conn) bool { return l.crowds[c.machine] == most })]
}

func (l *Listener) evict(c *Conn) {
	l.mu.Lock()
	stillThere := c.place == inLobby
	if stillThere {
		c.move(outside)
	}
	l.mu.Unlock()
	if stillThere {
		_ = c.SetLinger(0) // so that the kernel frees what the client never read
		_ = c.TCPConn.Close()
	}
}
