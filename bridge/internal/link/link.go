// Package link is one connection to an MQTT broker, made safe for a robot: it
// knows how late a message may be, and urgent messages pass any queue.
//
// A link is never reconnected. Dial makes a new one, with a clean session and
// a new client, so that nothing queued for the old one is ever delivered.
package link

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

// MaxPayload is the most that is sent or received in one message. A larger one
// that comes in is cut short, to a length that is still over this limit.
const MaxPayload = 4 << 20

// UrgentSuffix is added to the client id for the second connection.
const UrgentSuffix = "-stop"

// maxInFlight bounds the messages that the broker has yet to acknowledge.
const maxInFlight = 256

// Options describe a link.
type Options struct {
	Broker             *url.URL // with a port
	TLS                *tls.Config
	ClientID           string
	Username, Password string
	Will               Outgoing
	Allowed            Allowed       // the will and every message are cut down to this
	Timeout            time.Duration // the longest that the broker may take over anything
	MaxDelay           time.Duration // beyond this a message is Late

	Topics []string
	// Receive gets one message at a time, in order. It must not block.
	Receive func(Message)

	// UrgentTopics, which Topics must cover, are also read over a second connection, so that
	// those of their messages that are Urgent do not wait behind a flood. Each is received
	// once, from the connection that has it first.
	UrgentTopics []string
	Urgent       func(Message) bool
}

// Message is what came in.
type Message struct {
	Topic     string
	Payload   []byte
	Retained  bool          // the broker had kept it from before the link was made
	Late      bool          // it may have left the broker more than MaxDelay ago
	Age       time.Duration // if Late, how long ago that may have been
	Left      time.Time     // the earliest that it can have left the broker
	Overtaken bool          // an urgent message that was sent after it has been received
}

// Outgoing is a message to send.
type Outgoing struct {
	Topic   string
	Payload []byte // not to be changed afterwards
	QoS     byte
	Retain  bool
}

// Link is an open connection. One goroutine at a time may call Publish
// and Close; the other methods are safe for any.
type Link struct {
	options  Options
	ctx      context.Context // ends with the link
	fail     context.CancelCauseFunc
	clients  []mqtt.Client // the main one first
	inFlight []mqtt.Token

	opened time.Time
	proven atomic.Int64 // since opened: when the last answered probe was sent
	probed atomic.Int64 // since opened: when the unanswered probe was sent, or 0

	receiving    sync.Mutex
	deduplicator deduplicator
	main         *truncator
	received     int64 // of the messages that main has read
	answer       answer
	earliestLeft int64 // since opened: Message.Left for the messages that arrive now
	probeNow     chan struct{}
}

// Dial connects and subscribes. The context bounds only the attempt.
func Dial(ctx context.Context, o Options) (*Link, error) {
	l := &Link{options: o, opened: time.Now(), probeNow: make(chan struct{}, 1)}
	l.ctx, l.fail = context.WithCancelCause(context.Background())
	defer context.AfterFunc(ctx, func() { l.fail(ctx.Err()) })()
	if err := l.open(); err != nil {
		l.fail(err)
		return nil, err
	}
	go l.probe()
	return l, nil
}

func (l *Link) open() error {
	o := l.options
	if err := l.connectMain(); err != nil {
		return err
	}
	if len(o.UrgentTopics) > 0 {
		if err := l.connect(mqtt.NewClientOptions().SetClientID(o.ClientID+UrgentSuffix), true); err != nil {
			return SecondError{err}
		}
		// The second connection subscribes first, so that it gets every urgent message that the main one does.
		if err := l.subscribe(l.clients[1], o.UrgentTopics); err != nil {
			return err
		}
	}
	l.proven.Store(int64(time.Since(l.opened)))
	l.receiving.Lock()
	l.earliestLeft = l.proven.Load()
	l.receiving.Unlock()
	return l.subscribe(l.clients[0], o.Topics)
}

func (l *Link) connectMain() error {
	will := l.options.Allowed.limit(l.options.Will)
	options := mqtt.NewClientOptions().SetClientID(l.options.ClientID)
	return l.connect(options.SetBinaryWill(will.Topic, will.Payload, will.QoS, will.Retain), false)
}

func (l *Link) connect(options *mqtt.ClientOptions, onSecond bool) error {
	o := l.options
	conn, err := connect(l.ctx, o)
	if err != nil {
		return err
	}
	context.AfterFunc(l.ctx, func() { _ = conn.Close() })
	stream := newTruncator(conn)
	if !onSecond {
		l.main = stream
	}
	options.Servers = []*url.URL{o.Broker}
	options.SetUsername(o.Username).SetPassword(o.Password).
		SetProtocolVersion(4). // else a refusal is retried as MQTT 3.1, which hides its reason
		SetAutoReconnect(false).
		SetLogger(slog.New(slog.DiscardHandler)). // the default formats every packet, only to discard the text
		SetKeepAlive(o.Timeout).SetPingTimeout(o.Timeout).SetConnectTimeout(o.Timeout).SetWriteTimeout(o.Timeout).
		SetCustomOpenConnectionFn(func(*url.URL, mqtt.ClientOptions) (net.Conn, error) { return stream, nil }).
		SetConnectionLostHandler(func(_ mqtt.Client, err error) { l.fail(err) }).
		SetDefaultPublishHandler(func(_ mqtt.Client, m mqtt.Message) {
			l.receive(Message{Topic: m.Topic(), Payload: m.Payload(), Retained: m.Retained()}, onSecond)
		})
	client := mqtt.NewClient(options)
	l.clients = append(l.clients, client)
	token := client.Connect()
	<-token.Done() // bounded by the connect timeout, and by the link's end closing the socket
	return token.Error()
}

// subscribe asks for QoS 0: on a clean session TCP already delivers all that a
// higher level would, and brokers let a probe's answer pass queued messages of
// the higher levels.
func (l *Link) subscribe(client mqtt.Client, topics []string) error {
	filters := map[string]byte{}
	for _, topic := range topics {
		filters[topic] = 0
	}
	token := client.SubscribeMultiple(filters, nil)
	if err := l.await(token, l.options.Timeout); err != nil {
		return err
	}
	for topic, code := range token.(*mqtt.SubscribeToken).Result() {
		if code == 0x80 {
			return fmt.Errorf("the broker refused the subscription to %s: allow it in the broker's access rules", topic)
		}
	}
	return nil
}

// SecondError is the failure of the second connection, after the broker has taken the first.
type SecondError struct{ error }

func (e SecondError) Unwrap() error { return e.error }

// errStalled ends a link whose broker has stopped answering.
var errStalled = errors.New("the broker has stopped answering")

func (l *Link) await(token mqtt.Token, limit time.Duration) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-l.ctx.Done():
		return l.Err()
	case <-time.After(limit):
		return errStalled
	}
}

// Publish sends a message, and blocks for at most the timeout. A failure ends the link.
func (l *Link) Publish(m Outgoing) { l.publish(m, false) }

// publish keeps a message among those in flight if the broker is to acknowledge it. With
// always it does so at QoS 0 too, where a message is settled once it has been written.
func (l *Link) publish(m Outgoing, always bool) {
	m = l.options.Allowed.limit(m)
	if len(l.inFlight) == maxInFlight {
		l.settle(maxInFlight/2, l.options.Timeout)
	}
	if l.ctx.Err() != nil {
		return
	}
	// If the connection dies just now, the client blocks for its whole timeout.
	queued := make(chan mqtt.Token, 1)
	go func() { queued <- l.send(m) }()
	var token mqtt.Token
	select {
	case token = <-queued:
	case <-l.Done():
		return
	}
	if err := token.Error(); err != nil && l.clients[0].IsConnectionOpen() { // a lost connection reports its own cause
		l.fail(fmt.Errorf("sending to %s: %w", m.Topic, err))
	} else if m.QoS > 0 || always {
		l.inFlight = append(l.inFlight, token)
	}
}

func (l *Link) send(m Outgoing) mqtt.Token {
	return l.clients[0].Publish(m.Topic, m.QoS, m.Retain, m.Payload)
}

// settle waits until the n oldest messages in flight are acknowledged.
func (l *Link) settle(n int, limit time.Duration) {
	deadline := time.Now().Add(limit)
	for _, token := range l.inFlight[:n] {
		if err := l.await(token, time.Until(deadline)); err != nil {
			l.fail(err)
			break
		}
	}
	l.inFlight = append(l.inFlight[:0], l.inFlight[n:]...)
}

// Done is closed when the link has ended.
func (l *Link) Done() <-chan struct{} { return l.ctx.Done() }

// Err says why the link has ended, or is nil.
func (l *Link) Err() error { return context.Cause(l.ctx) }

// Abort ends the link at once, which makes the broker publish the will.
func (l *Link) Abort() { l.fail(net.ErrClosed) }

// Close publishes the will itself, since a broker does not after a DISCONNECT, and ends
// the link. If the broker does not confirm that within the limit, the link is aborted
// instead.
func (l *Link) Close(limit time.Duration) {
	defer time.AfterFunc(limit, l.Abort).Stop()
	defer l.Abort()
	l.publish(l.options.Will, true)
	l.settle(len(l.inFlight), limit)
	for _, client := range l.clients {
		if l.Err() == nil {
			client.Disconnect(uint(limit.Milliseconds()))
		}
	}
}
