package broker_test

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

// wire is a client that sends and reads single packets, and nothing unasked.
type wire struct {
	net.Conn
	t  *testing.T
	in *bufio.Reader
}

func dial(t *testing.T, address string) *wire {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(mqtttest.Patience))
	return &wire{conn, t, bufio.NewReader(conn)}
}

func hello(id string, adjust ...func(*packets.ConnectPacket)) *packets.ConnectPacket {
	p := packets.NewControlPacket(packets.Connect).(*packets.ConnectPacket)
	p.ProtocolName, p.ProtocolVersion, p.ClientIdentifier, p.CleanSession = "MQTT", 4, id, true
	for _, f := range adjust {
		f(p)
	}
	return p
}

func lasting(p *packets.ConnectPacket) { p.CleanSession = false }

func as(username, password string) func(*packets.ConnectPacket) {
	return func(p *packets.ConnectPacket) {
		p.UsernameFlag, p.Username, p.PasswordFlag, p.Password = true, username, true, []byte(password)
	}
}

func will(topic, payload string) func(*packets.ConnectPacket) {
	return func(p *packets.ConnectPacket) {
		p.WillFlag, p.WillTopic, p.WillMessage, p.WillQos, p.WillRetain = true, topic, []byte(payload), 1, true
	}
}

// connect logs in to a new session.
func connect(t *testing.T, address, id string, adjust ...func(*packets.ConnectPacket)) *wire {
	t.Helper()
	w := dial(t, address)
	w.send(hello(id, adjust...))
	w.expect("CONNACK 0")
	return w
}

// resume logs in to a lasting session that the broker must have.
func resume(t *testing.T, address, id string) *wire {
	t.Helper()
	w := dial(t, address)
	w.send(hello(id, lasting))
	w.expect("CONNACK 0 resumed")
	return w
}

func (w *wire) send(p packets.ControlPacket) {
	w.t.Helper()
	if err := p.Write(w); err != nil {
		w.t.Fatal(err)
	}
}

func (w *wire) raw(bytes ...byte) {
	w.t.Helper()
	if _, err := w.Write(bytes); err != nil {
		w.t.Fatal(err)
	}
}

func (w *wire) acknowledge(kind, id byte) {
	w.t.Helper()
	first := kind << 4
	if kind == packets.Pubrel {
		first |= 2
	}
	w.raw(first, 2, 0, id)
}

func message(topic, payload string, qos byte, retain bool) *packets.PublishPacket {
	header := packets.FixedHeader{MessageType: packets.Publish, Qos: qos, Retain: retain}
	return &packets.PublishPacket{FixedHeader: header, TopicName: topic, MessageID: 7, Payload: []byte(payload)}
}

// publish returns once the broker has passed the message on.
func (w *wire) publish(topic, payload string, qos byte, retain bool) {
	w.t.Helper()
	w.send(message(topic, payload, qos, retain))
	switch qos {
	case 0:
		w.expectNothing()
	case 1:
		w.expect("PUBACK 7")
	case 2:
		w.expect("PUBREC 7")
		w.acknowledge(packets.Pubrel, 7)
		w.expect("PUBCOMP 7")
	}
}

func subscription(qos byte, filters ...string) *packets.SubscribePacket {
	p := packets.NewControlPacket(packets.Subscribe).(*packets.SubscribePacket)
	p.MessageID, p.Topics = 8, filters
	for range filters {
		p.Qoss = append(p.Qoss, qos)
	}
	return p
}

func (w *wire) subscribe(filter string, qos byte) *wire {
	w.t.Helper()
	w.send(subscription(qos, filter))
	w.expect(fmt.Sprintf("SUBACK [%d]", qos))
	return w
}

func (w *wire) unsubscribe(filter string) {
	w.t.Helper()
	p := packets.NewControlPacket(packets.Unsubscribe).(*packets.UnsubscribePacket)
	p.MessageID, p.Topics = 9, []string{filter}
	w.send(p)
}

// leave says goodbye, and waits until the broker has hung up.
func (w *wire) leave() {
	w.t.Helper()
	w.raw(packets.Disconnect<<4, 0)
	w.expect("closed")
	_ = w.Close()
}

// next describes the next packet. A long payload is given as its length.
func (w *wire) next() string {
	w.t.Helper()
	packet, err := packets.ReadPacket(w.in)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		w.t.Fatal("the broker sent nothing")
	} else if err != nil {
		return "closed"
	}
	flag := func(set bool, word string) string { return map[bool]string{true: " " + word}[set] }
	switch p := packet.(type) {
	case *packets.ConnackPacket:
		return fmt.Sprint("CONNACK ", p.ReturnCode, flag(p.SessionPresent, "resumed"))
	case *packets.SubackPacket:
		return fmt.Sprintf("SUBACK %d", p.ReturnCodes)
	case *packets.PublishPacket:
		text := string(p.Payload)
		if len(text) > 100 {
			text = fmt.Sprint(len(text), " bytes")
		}
		return p.TopicName + "=" + text + flag(p.Qos > 0, fmt.Sprintf("qos%d id%d", p.Qos, p.MessageID)) + flag(p.Retain, "retained") + flag(p.Dup, "again")
	}
	name, _, _ := strings.Cut(packet.String(), ":")
	return fmt.Sprint(name, " ", packet.Details().MessageID)
}

func (w *wire) expect(want ...string) {
	w.t.Helper()
	for _, want := range want {
		if got := w.next(); got != want {
			w.t.Fatalf("got %q, want %q", got, want)
		}
	}
}

// expectNothing shows that the connection is open, and that nothing is queued for it.
func (w *wire) expectNothing() {
	w.t.Helper()
	w.unsubscribe("nothing")
	w.expect("UNSUBACK 9")
}

// skipTo reads up to a packet, and counts those before it.
func (w *wire) skipTo(want string) (skipped int) {
	w.t.Helper()
	for got := w.next(); got != want; got = w.next() {
		if skipped++; got == "closed" {
			w.t.Fatalf("the connection ended before %q", want)
		}
	}
	return skipped
}
