package link

import (
	"errors"
	"net"
	"net/url"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// flakyBroker allows everything, but drops the connections for which a repeating pattern has an x.
func flakyBroker(t *testing.T, pattern string) *url.URL {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for n := 0; ; n++ {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go answerAll(conn, pattern[n%len(pattern)] == 'x')
		}
	}()
	return &url.URL{Scheme: "tcp", Host: listener.Addr().String()}
}

func answerAll(conn net.Conn, drop bool) {
	defer func() { _ = conn.Close() }()
	for {
		packet, err := packets.ReadPacket(conn)
		if err != nil || drop {
			return
		}
		id := packet.Details().MessageID
		switch packet.(type) {
		case *packets.ConnectPacket:
			_, _ = conn.Write([]byte{packets.Connack << 4, 2, 0, 0})
		case *packets.UnsubscribePacket:
			_, _ = conn.Write([]byte{packets.Unsuback << 4, 2, byte(id >> 8), byte(id)})
		case *packets.PublishPacket:
			if id != 0 {
				_, _ = conn.Write([]byte{packets.Puback << 4, 2, byte(id >> 8), byte(id)})
			}
		}
	}
}

func TestABrokerThatTakesOnlyOneConnectionIsToldApart(t *testing.T) {
	for pattern, want := range map[string]bool{".x": true, "x": false} {
		_, err := Dial(t.Context(), Options{
			Broker: flakyBroker(t, pattern), ClientID: "a", Will: Outgoing{Topic: "a"}, Timeout: 5 * time.Second, UrgentTopics: []string{"b"},
		})
		if _, second := errors.AsType[SecondError](err); err == nil || second != want {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}

func TestALinkThatDropsConnectionsIsNotTakenForABrokersRule(t *testing.T) {
	wanted := Allowed{Retain: true, QoS: 1}
	for _, pattern := range []string{".", ".x", ".xx", "..x", ".xx.", "..xx", ".xx.......", ".xxxx.....", ".x.x.xx..."} {
		o := Options{Broker: flakyBroker(t, pattern), ClientID: "a", Will: Outgoing{Topic: "a"}, Allowed: wanted, Timeout: 5 * time.Second}
		if found, sure := FindAllowed(t.Context(), o, Outgoing{Topic: "b"}); sure && found != wanted || pattern == "." && !sure {
			t.Errorf("%s: found %+v, and sure is %v", pattern, found, sure)
		}
	}
}
