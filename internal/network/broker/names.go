package broker

import (
	"io"
	"strings"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// The broker takes every name that MQTT allows. This file explains those that it does not.

func checkMessage(topic string, qos byte) error {
	if topic == "" || strings.ContainsAny(topic, "+#") {
		return violationf("nothing can be published on %.200q: a topic must not be empty, or hold + or #, which are for subscribing: rename it", topic)
	}
	if qos > 2 {
		return violationf("MQTT has no QoS %d: use 0, 1 or 2", qos)
	}
	return nil
}

// lastRead remembers what was read last, which after a bad name is that name, or its end.
type lastRead struct {
	io.Reader
	last []byte
}

func (r *lastRead) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.last = p[:n]
	return n, err
}

func badName(kind byte, name []byte) error {
	const rule = "must be UTF-8 text without a zero byte, on any MQTT broker"
	if kind == packets.Connect { // the name may be a user, and that a token
		return violationf("its client id, user and will's topic %s: correct them in the client", rule)
	}
	return violationf("the topic %.200q %s: rename it, or have the client send UTF-8", name, rule)
}

// isSpecial reports whether a filter asks for something that other brokers give under that name.
func isSpecial(filter string) bool {
	return strings.HasPrefix(filter, "$SYS/") || strings.HasPrefix(filter, "$share/")
}
