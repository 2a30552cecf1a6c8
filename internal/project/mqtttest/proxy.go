package mqtttest

import (
	"net"
	"strings"
	"sync"
	"testing"
)

// Proxy is a TCP link to a broker, or any server, that can go bad, as Wi-Fi does.
type Proxy struct {
	URL string

	mu      sync.Mutex
	changed *sync.Cond
	conns   []net.Conn // in pairs, in the order in which they were made
	stalled int        // that many pairs, from the first, pass nothing
	down    bool
	shape   shape
}

// NewProxy forwards a free loopback port to a tcp:// broker.
func NewProxy(t testing.TB, broker string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &Proxy{URL: "tcp://" + listener.Addr().String()}
	p.changed = sync.NewCond(&p.mu)
	t.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.join(client, strings.TrimPrefix(broker, "tcp://"))
		}
	}()
	return p
}

func (p *Proxy) join(client net.Conn, broker string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down {
		_ = client.Close()
		return
	}
	server, err := net.Dial("tcp", broker)
	if err != nil {
		_ = client.Close()
		return
	}
	go p.copy(client, server, len(p.conns)/2, toClient)
	go p.copy(server, client, len(p.conns)/2, toServer)
	p.conns = append(p.conns, client, server)
}

func (p *Proxy) copy(to, from net.Conn, pair int, way direction) {
	line := make(chan packet, maxPackets)
	defer close(line)
	go deliver(to, from, line)
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		p.mu.Lock()
		for pair < p.stalled && !p.down {
			p.changed.Wait()
		}
		packets := p.shape.schedule(buffer[:n], way)
		p.mu.Unlock()
		for _, next := range packets {
			line <- next
		}
		if err != nil {
			return
		}
	}
}

func (p *Proxy) set(stalled int, down bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stalled, p.down = stalled, down
	for i := 0; down && i < len(p.conns); i++ {
		_ = p.conns[i].Close()
	}
	p.changed.Broadcast()
}

// Stall holds up every byte, and closes nothing.
func (p *Proxy) Stall() { p.set(1<<30, false) }

// StallFirst holds up only the first connection that was made.
func (p *Proxy) StallFirst() { p.set(1, false) }

// Cut closes every connection and refuses new ones.
func (p *Proxy) Cut() { p.set(0, true) }

// Restore ends a stall, delivering what it held up, or a cut.
func (p *Proxy) Restore() { p.set(0, false) }
