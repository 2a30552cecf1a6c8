package broker

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// connection is what the broker needs of an admission.Conn.
type connection interface {
	net.Conn
	ProtectIfRoom()
	Exempt()
}

// client is one connection.
type client struct {
	broker *Broker
	conn   connection
	reader timedReader
	in     *bufio.Reader

	// These are set at the login.
	session *session
	isRobot bool

	// The broker's lock guards the rest.
	will       *message
	retainWill bool
	replies    []byte    // packets that go out ahead of the session's queue
	writable   sync.Cond // there is something to write, or finishing is set
	finishing  bool
	forRobot   int // the bytes of its messages that the robot has yet to take
}

var errGoodbye = errors.New("the client has left")

// serve reads a connection until it ends.
func (b *Broker) serve(conn connection) {
	c := &client{broker: b, conn: conn, reader: timedReader{conn: conn}}
	c.in, c.writable.L = bufio.NewReader(&c.reader), &b.mu
	b.mu.Lock()
	b.clients[c] = struct{}{}
	if b.closed {
		c.finish()
	}
	b.mu.Unlock()

	var writing sync.WaitGroup
	writing.Go(c.write)
	err := c.logIn()
	for err == nil {
		err = c.readPacket()
	}
	if v, ok := errors.AsType[violation](err); ok {
		b.warnings.add("dropped a client", "from", conn.RemoteAddr(), "error", v.error)
	}

	b.mu.Lock()
	delete(b.clients, c)
	c.leave()
	c.waitForRobot() // its will counts like any other message
	b.mu.Unlock()
	writing.Wait()
}

func (c *client) readPacket() error {
	h, err := readHeader(c.in)
	if err != nil {
		return err
	}
	if h.RemainingLength > maxSmallPacket && !c.isRobot {
		ctx, cancel := context.WithTimeout(context.Background(), largeWaitLimit)
		defer cancel()
		noRoom := c.broker.largePackets.Acquire(ctx, int64(h.RemainingLength))
		c.reader.until = time.Now().Add(largeReadLimit)
		defer func() { c.reader.until = time.Time{} }()
		if noRoom != nil {
			return c.skipMessage(h)
		}
		defer c.broker.largePackets.Release(int64(h.RemainingLength))
	}
	packet, err := readBody(c.in, h)
	if err != nil {
		return err
	}
	return c.handle(packet)
}

// skipMessage drops a large message but keeps its sender, whose next may be a stop.
func (c *client) skipMessage(h packets.FixedHeader) error {
	excess := h.RemainingLength - maxSmallPacket
	h.RemainingLength = maxSmallPacket
	packet, err := readBody(c.in, h)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, c.in, int64(excess)); err != nil {
		return err
	}
	p := packet.(*packets.PublishPacket)
	c.broker.warnings.add("dropped a large message, since too many were arriving at once: send fewer, or use another broker", "topic", p.TopicName)
	c.broker.mu.Lock()
	defer c.broker.mu.Unlock()
	c.acknowledge(p)
	return nil
}

func (c *client) handle(packet packets.ControlPacket) error {
	b, s := c.broker, c.session
	if _, ok := packet.(*packets.SubscribePacket); ok && !c.isRobot {
		b.subscribing.Lock()
		defer b.subscribing.Unlock()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if c.finishing {
		return errGoodbye
	}
	switch p := packet.(type) {
	case *packets.PublishPacket:
		return c.receive(p)
	case *packets.PubackPacket, *packets.PubcompPacket:
		s.completed(p.Details().MessageID)
	case *packets.PubrecPacket:
		s.received(p.MessageID)
		c.reply(acknowledgement(packets.Pubrel, p.MessageID))
	case *packets.PubrelPacket:
		s.unreleased.SetBit(&s.unreleased, int(p.MessageID), 0)
		c.reply(acknowledgement(packets.Pubcomp, p.MessageID))
	case *packets.SubscribePacket:
		return c.subscribe(p)
	case *packets.UnsubscribePacket:
		c.unsubscribe(p)
	case *packets.PingreqPacket:
		c.reply([]byte{packets.Pingresp << 4, 0})
	case *packets.DisconnectPacket:
		c.will = nil
		return errGoodbye
	default:
		return violationf("a client that has logged in may not send a %T", p)
	}
	return nil
}

// receive passes a message on at once, even at QoS 2, so that a stop does not
// depend on the rest of the handshake.
func (c *client) receive(p *packets.PublishPacket) error {
	if err := checkMessage(p.TopicName, p.Qos); err != nil {
		return err
	}
	if len(p.Payload) > maxPayload {
		return tooLarge(uint64(len(p.Payload)))
	}
	// Without the flag it is a new message: a restarted sender uses its ids again.
	unreleased := &c.session.unreleased
	repeated := p.Qos == 2 && p.Dup && unreleased.Bit(int(p.MessageID)) == 1
	if p.Qos == 2 {
		unreleased.SetBit(unreleased, int(p.MessageID), 1)
	}
	if !repeated {
		c.broker.publish(c, &message{topic: p.TopicName, payload: p.Payload, qos: p.Qos}, p.Retain)
	}
	c.acknowledge(p)
	c.waitForRobot()
	return nil
}

func (c *client) acknowledge(p *packets.PublishPacket) {
	switch p.Qos {
	case 1:
		c.reply(acknowledgement(packets.Puback, p.MessageID))
	case 2:
		c.reply(acknowledgement(packets.Pubrec, p.MessageID))
	}
}

// leave detaches a client from its session, and publishes its will. It needs the lock, and
// does nothing the second time.
func (c *client) leave() {
	c.finish()
	if c.session != nil && c.session.client == c {
		c.session.detach()
	}
	if will := c.will; will != nil && !c.broker.closed {
		c.will = nil
		c.broker.publish(c, will, c.retainWill)
	}
}
