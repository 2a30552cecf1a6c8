package broker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/cognet-robot/cognet/internal/network/broker"
)

func TestProtocol(t *testing.T) {
	testProtocol(t, func(t *testing.T) string { return start(t, broker.Options{}).Address() })
}

// testProtocol is what any broker must do. Mosquitto is held to it as well.
func testProtocol(t *testing.T, newBroker func(*testing.T) string) {
	for name, test := range map[string]func(*testing.T, string){
		"the lower QoS counts":       lowerQoS,
		"wildcards":                  wildcards,
		"retained messages":          retainedMessages,
		"wills":                      wills,
		"a silent client is dropped": keepAlive,
		"a lasting session":          lastingSession,
		"what was not acknowledged is sent again":  resending,
		"a repeated QoS 2 message comes once":      repeatedMessage,
		"a client id belongs to its newest client": takeover,
		"an UNSUBACK is behind queued messages":    unsubackInOrder,
		"the largest message":                      largestMessage,
		"logins":                                   logins,
		"nonsense ends a connection":               nonsense,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newBroker(t))
		})
	}
}

func lowerQoS(t *testing.T, at string) {
	sender := connect(t, at, "sender")
	for subscribed := range byte(3) {
		for sent := range byte(3) {
			reader := connect(t, at, "").subscribe("a", subscribed)
			sender.publish("a", "x", sent, false)
			reader.expect([]string{"a=x", "a=x qos1 id1", "a=x qos2 id1"}[min(subscribed, sent)])
			reader.leave()
		}
	}
}

func wildcards(t *testing.T, at string) {
	topics := []string{"a", "a/", "a/b", "a/b/c", "/a", "Front door/é.*>", "$x/a"}
	sender := connect(t, at, "sender")
	for _, topic := range topics {
		sender.publish(topic, "x", 1, true)
	}
	for filter, want := range map[string][]string{
		"#": topics[:6], "a/#": topics[:4], "+": {"a"}, "a/+": {"a/", "a/b"}, "+/a": {"/a"}, "+/b/#": {"a/b", "a/b/c"},
		"Front door/+": {topics[5]}, "$x/#": {"$x/a"}, "A": nil,
	} {
		reader := connect(t, at, "").subscribe(filter, 0)
		retained := map[string]bool{}
		for range want {
			retained[reader.next()] = true
		}
		for _, topic := range topics {
			sender.publish(topic, "live", 1, false)
		}
		for _, topic := range want {
			if reader.expect(topic + "=live"); !retained[topic+"=x retained"] {
				t.Errorf("%s lacks %s: %v", filter, topic, retained)
			}
		}
		reader.unsubscribe(filter)
		reader.expect("UNSUBACK 9")
		sender.publish("a", "late", 1, false)
		reader.expectNothing()
	}
}

func retainedMessages(t *testing.T, at string) {
	sender, early := connect(t, at, "sender"), connect(t, at, "early").subscribe("a", 0)
	sender.publish("a", "old", 1, true)
	sender.publish("a", "new", 1, true)
	connect(t, at, "late").subscribe("a", 2).expect("a=new qos1 id1 retained")
	sender.publish("a", "", 1, true)
	early.expect("a=old", "a=new", "a=")
	connect(t, at, "later").subscribe("a", 0).expectNothing()
}

func wills(t *testing.T, at string) {
	reader := connect(t, at, "reader").subscribe("a", 0)
	connect(t, at, "polite", will("a", "polite")).leave()
	_ = connect(t, at, "lost", will("a", "lost")).Close()
	reader.expect("a=lost")
	connect(t, at, "late").subscribe("a", 0).expect("a=lost retained")
}

func keepAlive(t *testing.T, at string) {
	reader := connect(t, at, "reader").subscribe("a", 0)
	connect(t, at, "silent", will("a", "gone"), func(p *packets.ConnectPacket) { p.Keepalive = 1 }).expect("closed")
	reader.expect("a=gone")
	reader.raw(packets.Pingreq<<4, 0)
	reader.expect("PINGRESP 0")
}

func lastingSession(t *testing.T, at string) {
	connect(t, at, "laptop", lasting).subscribe("a", 1).leave()
	sender := connect(t, at, "sender")
	for qos := range byte(3) {
		sender.publish("a", fmt.Sprint(qos), qos, false)
	}
	back := resume(t, at, "laptop")
	back.expect("a=1 qos1 id1", "a=2 qos1 id2")
	back.leave()
	connect(t, at, "laptop").leave()
	sender.publish("a", "x", 1, false)
	connect(t, at, "laptop", lasting).expectNothing()
}

func resending(t *testing.T, at string) {
	reader, sender := connect(t, at, "laptop", lasting).subscribe("a", 2), connect(t, at, "sender")
	sender.publish("a", "done", 1, false)
	sender.publish("a", "unanswered", 1, false)
	sender.publish("a", "half done", 2, false)
	reader.expect("a=done qos1 id1", "a=unanswered qos1 id2", "a=half done qos2 id3")
	reader.acknowledge(packets.Puback, 1)
	reader.acknowledge(packets.Pubrec, 3)
	reader.expect("PUBREL 3")
	reader.leave()

	reader = resume(t, at, "laptop")
	reader.expect("a=unanswered qos1 id2 again", "PUBREL 3")
	reader.acknowledge(packets.Puback, 2)
	reader.acknowledge(packets.Pubcomp, 3)
	reader.leave()
	resume(t, at, "laptop").expectNothing()
}

func repeatedMessage(t *testing.T, at string) {
	reader, sender := connect(t, at, "reader").subscribe("a", 0), connect(t, at, "sender", lasting)
	m := message("a", "x", 2, false)
	sender.send(m)
	sender.expect("PUBREC 7")
	sender.leave()
	sender, m.Dup = resume(t, at, "sender"), true
	sender.send(m)
	sender.expect("PUBREC 7")
	sender.acknowledge(packets.Pubrel, 7)
	sender.expect("PUBCOMP 7")
	reader.expect("a=x")
	reader.expectNothing()
}

func takeover(t *testing.T, at string) {
	first := connect(t, at, "twin").subscribe("a", 0)
	second := connect(t, at, "twin")
	first.expect("closed")
	second.publish("a", "x", 1, false)
	second.expectNothing()
}

func unsubackInOrder(t *testing.T, at string) {
	reader, sender := connect(t, at, "reader").subscribe("a", 0), connect(t, at, "sender")
	const count = 64 // more than the sockets hold
	for range count {
		sender.publish("a", strings.Repeat("x", 64<<10), 1, false)
	}
	reader.unsubscribe("nothing")
	if before := reader.skipTo("UNSUBACK 9"); before != count {
		t.Errorf("the answer came after %d of %d messages", before, count)
	}
}

func largestMessage(t *testing.T, at string) {
	reader := connect(t, at, "reader").subscribe("a", 1)
	connect(t, at, "sender").publish("a", strings.Repeat("x", 8<<20), 1, true)
	reader.expect("a=8388608 bytes qos1 id1")
	connect(t, at, "late").subscribe("a", 0).expect("a=8388608 bytes retained")
}

func logins(t *testing.T, at string) {
	for want, adjust := range map[string]func(*packets.ConnectPacket){
		"CONNACK 0": func(p *packets.ConnectPacket) { p.ProtocolName, p.ProtocolVersion = "MQIsdp", 3 },
		"CONNACK 1": func(p *packets.ConnectPacket) { p.ProtocolVersion = 6 },
		"CONNACK 2": func(p *packets.ConnectPacket) { p.ClientIdentifier, p.CleanSession = "", false },
		"closed":    will("a/#", "x"),
	} {
		w := dial(t, at)
		w.send(hello("my client.1", adjust))
		w.expect(want)
	}
}

func nonsense(t *testing.T, at string) {
	for _, bytes := range [][]byte{
		{0x30, 4, 0, 1, '#', 'x'},  // a wildcard in a topic
		{0x30, 3, 0, 0, 'x'},       // no topic
		{0x30, 4, 0, 1, 0xff, 'x'}, // not UTF-8
		{0x36, 5, 0, 1, 'a', 0, 1}, // QoS 3
		{0x30, 2, 0, 9},            // a topic longer than its packet
		{0x82, 2, 0, 1},            // a SUBSCRIBE to nothing
		{0x20, 2, 0, 0},            // a CONNACK
		{0x00, 0},                  // no such packet
	} {
		w := connect(t, at, "")
		w.raw(bytes...)
		w.expect("closed")
	}
	w := dial(t, at)
	w.send(message("a", "before the login", 1, false))
	w.expect("closed")
}
