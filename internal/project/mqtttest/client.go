// Package mqtttest is what tests need around a broker: a client that remembers
// what it hears, a link that can stall, and a Mosquitto of their own.
package mqtttest

import (
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/types/safety"
)

// Patience is how long anything is waited for; the machine may be very slow.
const Patience = time.Minute

// Until polls a condition, and fails the test if it does not come true.
func Until(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for began := time.Now(); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > Patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Client is an MQTT client whose every failure fails the test.
type Client struct {
	mqtt.Client
	t     testing.TB
	mu    sync.Mutex
	heard map[string][]string
}

// Connect connects to a broker's URL and subscribes to a filter.
func Connect(t testing.TB, broker, filter string, adjust ...func(*mqtt.ClientOptions)) *Client {
	t.Helper()
	c := &Client{t: t, heard: map[string][]string{}}
	options := mqtt.NewClientOptions().AddBroker(broker).SetClientID(rand.Text()).SetAutoReconnect(false)
	for _, f := range adjust {
		f(options)
	}
	c.Client = mqtt.NewClient(options)
	c.must(c.Connect())
	t.Cleanup(func() { c.Disconnect(100) })
	c.must(c.Subscribe(filter, 0, func(_ mqtt.Client, m mqtt.Message) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.heard[m.Topic()] = append(c.heard[m.Topic()], string(m.Payload()))
	}))
	return c
}

func (c *Client) must(token mqtt.Token) {
	c.t.Helper()
	if !token.WaitTimeout(Patience) || token.Error() != nil {
		c.t.Fatalf("the broker did not confirm: %v", token.Error())
	}
}

// Send publishes a message and waits until the broker has it.
func (c *Client) Send(topic, payload string) {
	c.t.Helper()
	c.must(c.Publish(topic, 1, false, payload))
}

// Retain is Send for a retained message.
func (c *Client) Retain(topic, payload string) {
	c.t.Helper()
	c.must(c.Publish(topic, 1, true, payload))
}

// Heard returns every payload received on a topic so far.
func (c *Client) Heard(topic string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.heard[topic])
}

// Forget empties what has been heard.
func (c *Client) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.heard)
}

// Await returns the first payload on a topic that contains some text, waiting
// for it if need be.
func (c *Client) Await(topic, text string) string {
	c.t.Helper()
	for began := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		heard := c.Heard(topic)
		if i := slices.IndexFunc(heard, func(p string) bool { return strings.Contains(p, text) }); i >= 0 {
			return heard[i]
		}
		if time.Since(began) > Patience {
			c.t.Fatalf("%s never carried %q; its last messages: %.300q", topic, text, heard[max(0, len(heard)-3):])
		}
	}
}

// Last returns the newest message on a topic as a T, which is zero if there is none.
func Last[T any](c *Client, topic string) (value T) {
	c.t.Helper()
	if heard := c.Heard(topic); len(heard) > 0 {
		if err := json.Unmarshal([]byte(heard[len(heard)-1]), &value); err != nil {
			c.t.Fatalf("%s: %v", topic, err)
		}
	}
	return value
}

// EnableAuto lets a robot's own logic move it, unless it may already. Call it
// while waiting, since a stop switches that off, and a starved robot stops.
func (c *Client) EnableAuto(robot string) {
	c.t.Helper()
	if self := "cognet/" + robot + "/self/"; !Last[safety.Status](c, self+"safety/status").Auto {
		c.Send(self+"safety/auto/set", `{"enabled":true}`)
	}
}
