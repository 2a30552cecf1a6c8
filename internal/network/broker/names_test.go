package broker_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

func TestEveryNameThatMQTTAllowsIsTaken(t *testing.T) {
	at := start(t, broker.Options{}).Address()
	for _, name := range []string{"home/Front door", "küche/温度", "/a//b/", `../a\b:*?`, "$aws/x", " ", strings.Repeat("long/", 2000)} {
		connect(t, at, "sender "+name[:min(len(name), 100)]).publish(name, "kept", 1, true)
		client := mqtttest.Connect(t, "tcp://"+at, name)
		client.Await(name, "kept")
	}
}

func TestANameThatIsRefusedIsExplained(t *testing.T) {
	publish := func(topic string) func(*wire) {
		return func(w *wire) {
			w.send(hello(""))
			w.raw(append([]byte{0x30, byte(2 + len(topic)), 0, byte(len(topic))}, topic...)...)
		}
	}
	for want, send := range map[string]func(*wire){
		`k\\xfcche\" must be UTF-8`: publish("k\xfcche"),
		`a\\x00b\" must be UTF-8`:   publish("a\x00b"),
		`room #1\": a topic must`:   publish("room #1"),
		"over 1,024 bytes":          func(w *wire) { w.send(hello(strings.Repeat("x", 1025))) },
		"with an empty client id":   func(w *wire) { w.send(hello("", lasting)) },
		"its client id, user":       func(w *wire) { w.raw([]byte("\x10\x0d\x00\x04MQTT\x04\x02\x00\x00\x00\x01\xff")...) },
		"no shared subscriptions": func(w *wire) {
			w.send(hello(""))
			w.send(subscription(0, "$share/group/a"))
		},
	} {
		var log mqtttest.Output
		send(dial(t, start(t, broker.Options{Log: slog.New(slog.NewTextHandler(&log, nil))}).Address()))
		mqtttest.Until(t, "the log to say "+want, func() bool { return strings.Contains(log.String(), want) })
	}
}
