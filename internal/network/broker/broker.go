// Package broker runs an MQTT 3.1.1 broker inside the process, so that a robot needs
// nothing else installed.
//
// Its rule is that nothing may keep a stop from the robot. So it touches no disk, and no
// limit refuses a connection or a small message. At a limit it drops what is being kept
// for other clients. limits.go lists the limits.
//
// Each connection has a goroutine that reads and one that writes. One lock guards all that
// they share, and is never held while waiting for a client.
package broker

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/cognet-robot/cognet/internal/network/admission"
)

// Options configure a broker.
type Options struct {
	// Listen is a host and port. Port 0 picks a free one.
	Listen string
	// Username and Password, if set, are required of every client.
	Username, Password string
	// Log is told what the broker has refused or dropped. It may be nil.
	Log *slog.Logger

	// StopClient is the id of the robot's connection that reads stops. Its queue
	// is kept short. While it is away, the messages that IsStop picks out are
	// kept for it. IsStop may be nil, and must not block.
	StopClient string
	IsStop     func(topic string, payload []byte) bool
}

// Broker is a running broker.
type Broker struct {
	options       Options
	robotPassword string
	listener      *admission.Listener
	warnings      *warnings
	largePackets  *semaphore.Weighted // in bytes
	subscribing   sync.Mutex          // taken before mu, so that only one subscriber at a time competes for that
	running       sync.WaitGroup

	mu            sync.Mutex
	closed        bool
	clients       map[*client]struct{}
	sessions      map[sessionKey]*session
	departed      []*session // the lasting ones that have no connection, oldest first
	subscriptions filterTree
	filterBytes   int // of all sessions but the robot's
	backlogBytes  int // likewise
	retained      retainedStore
	robot         robotState
}

// Start returns once clients can connect. The broker starts empty, so that no
// retained command or status outlives the process.
func Start(o Options) (*Broker, error) {
	listener, err := admission.Listen(o.Listen)
	if err != nil {
		return nil, err
	}
	b := newBroker(o)
	b.listener = listener
	b.running.Go(b.accept)
	return b, nil
}

func newBroker(o Options) *Broker {
	b := &Broker{
		options: o, robotPassword: rand.Text(), warnings: newWarnings(o.Log), largePackets: semaphore.NewWeighted(maxLargePackets),
		clients: map[*client]struct{}{}, sessions: map[sessionKey]*session{},
	}
	b.robot.drained.L = &b.mu
	return b
}

func (b *Broker) accept() {
	serving := make(chan struct{}, maxServing)
	for {
		conn, err := b.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			b.warnings.add("cannot accept a connection", "error", err)
			time.Sleep(acceptPause)
			continue
		}
		admitted := conn.(*admission.Conn)
		_ = admitted.SetWriteBuffer(socketBuffer) // it fails only if the client has gone
		serving <- struct{}{}
		b.running.Go(func() {
			b.serve(admitted)
			<-serving
		})
	}
}

// Address is the host and port that the broker listens on.
func (b *Broker) Address() string {
	address := *b.listener.Addr().(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(b.options.Listen)
	if address.IP.IsUnspecified() && host != "::" {
		address.IP = net.IPv4zero // Go reports [::] for every wildcard
	}
	return address.String()
}

// Close gives the clients a moment to take what is queued for them, then drops
// them and forgets every message.
func (b *Broker) Close() {
	_ = b.listener.Close() // it only reports a second closing
	b.mu.Lock()
	b.closed = true
	for c := range b.clients {
		c.finish()
	}
	b.robot.drained.Broadcast()
	b.mu.Unlock()
	b.running.Wait()
}

// publish hands a message to its subscribers. It needs the lock.
func (b *Broker) publish(from *client, m *message, retain bool) {
	if retain && !b.retained.put(m, from.isRobot) {
		b.warnings.add("has no room to retain a message, so it was only passed on: clear retained topics, or use another broker", "topic", m.topic)
	}
	b.keepIfStop(m)
	for s, qos := range b.subscriptions.match(m.topic) {
		s.enqueue(delivery{message: m, qos: min(qos, m.qos)}, from)
	}
	b.trimBacklogs()
}
