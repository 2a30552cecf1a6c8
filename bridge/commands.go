package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/cognet-robot/cognet/bridge/internal/link"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/types/safety"
)

// Limits on explanations, so that a flood of bad input does not become one of errors.
const (
	refusalRate  = 20 // a second
	refusalBurst = 100
)

var (
	errRetained  = errors.New("a retained command is never obeyed: publish it without retain, and clear this one with an empty retained message")
	errHeldUp    = errors.New("the network held this up for longer than mqtt.max_delay: send it again")
	errOvertaken = errors.New("a stop was sent after this, and has already been obeyed")
	errKeptStop  = errors.New("this stop is retained, so it is obeyed again at every connection: clear it with an empty retained message")
)

// refusal is a message on the errors topic.
type refusal struct {
	Topic   string `json:"topic"`
	Error   string `json:"error"`
	Skipped int64  `json:"skipped,omitempty"` // refusals before this one that were not explained
	Time    string `json:"_time"`
}

// commands puts what arrives on /set topics into the input queue.
type commands struct {
	robot     Robot
	prefix    string
	presence  *presence
	wake      func() // the publisher
	known     map[string]engine.Component
	stopTopic string

	refusals chan refusal
	allowed  *rate.Limiter
	logged   rate.Sometimes
	skipped  atomic.Int64

	interrupted time.Duration // what Inputs.Interrupted last returned to the loop
	probeDue    atomic.Bool
}

func newCommands(robot Robot, plan *Plan, presence *presence, wake func()) *commands {
	return &commands{
		robot: robot, prefix: robot.topicPrefix(), presence: presence, wake: wake,
		known: plan.known, stopTopic: robot.topicPrefix() + "self/safety/stop/set",
		refusals: make(chan refusal, refusalBurst), allowed: rate.NewLimiter(refusalRate, refusalBurst),
		logged: rate.Sometimes{Interval: time.Second},
	}
}

// filters returns the topics to subscribe to. They also match components that are
// not inputs, so that whoever tries to set one can be told why it failed.
func (c *commands) filters() []string {
	filters := []string{c.prefix + "+/+/set/#", c.prefix + "+/+/+/set/#"}
	for _, in := range c.robot.Inputs.Inputs() {
		if strings.Count(in.Name, "/") > 1 {
			filters = append(filters, c.prefix+"+/"+in.Name+"/set/#")
		}
	}
	return filters
}

// address takes apart <prefix><entity>/<component>/set[/<field>].
func (c *commands) address(topic string) (e engine.Entity, component, field string, ok bool) {
	rest, ok := strings.CutPrefix(topic, c.prefix)
	entity, rest, _ := strings.Cut(rest, "/")
	if _, ownExport := c.known[rest]; !ok || ownExport || entity == "info" {
		return "", "", "", false
	}
	rest += "/"
	at := strings.LastIndex(rest, "/set/")
	if at < 0 {
		return "", "", "", false
	}
	field = strings.ReplaceAll(strings.Trim(rest[at+len("/set/"):], "/"), "/", ".")
	return engine.Entity(entity), rest[:at], field, true
}

func (c *commands) isStop(m link.Message) bool {
	if !strings.HasPrefix(m.Topic, c.stopTopic) {
		return false
	}
	e, component, field, _ := c.address(m.Topic)
	command, err := c.robot.Inputs.Parse(e, component, field, m.Payload)
	return err == nil && command.Rows[0].Value == safety.Stop{Engaged: true}
}

func (c *commands) receive(m link.Message) {
	e, component, field, ok := c.address(m.Topic)
	if !ok {
		return
	}
	command, err := c.robot.Inputs.Parse(e, component, field, m.Payload)
	switch {
	case err == nil && input.IsHalt(command.Rows[0]):
		if m.Retained {
			c.refuse(m.Topic, errKeptStop)
		}
	case len(m.Payload) > link.MaxPayload: // it was cut short, so its length says little
		err = fmt.Errorf("over %d bytes is far too large for a command", link.MaxPayload)
	case err == nil:
		err = c.whyNotObeyed(m)
	}
	if err == nil {
		topic := m.Topic
		command.Origin = "mqtt " + topic
		err = c.robot.Inputs.Put(command, c.sourceOf(m), func(r input.Result) { c.refuse(topic, r.Err) })
	}
	c.refuse(m.Topic, err)
}

// sourceOf says when a message was sent. The order in which the broker delivers
// messages is trusted, so that a script can send a stop and then release it.
func (c *commands) sourceOf(m link.Message) input.Source {
	left := c.robot.Now() - time.Since(m.Left)
	return input.Source{Route: "mqtt", Sent: left, Arrived: left, Relayed: true}
}

// noteInterruption runs on the loop's goroutine. After a freeze or a stop of the
// robot's own, commands are refused until the link has been probed again.
func (c *commands) noteInterruption() {
	if at := c.robot.Inputs.Interrupted(); at != c.interrupted {
		c.interrupted = at
		c.probeDue.Store(true)
		c.wake()
	}
}

// whyNotObeyed says why a valid command, other than a halt, must not be obeyed.
func (c *commands) whyNotObeyed(m link.Message) error {
	switch {
	case m.Retained:
		return errRetained
	case m.Late:
		return errHeldUp
	case m.Overtaken:
		return errOvertaken
	}
	return c.presence.checkName()
}

// refuse queues an explanation, if there is an error. It never blocks.
func (c *commands) refuse(topic string, err error) {
	if err == nil {
		return
	}
	if c.allowed.Allow() {
		select {
		case c.refusals <- refusal{Topic: topic[:min(len(topic), 512)], Error: err.Error(), Time: c.robot.Wall().UTC().Format(timeFormat)}:
			c.wake()
			return
		default:
		}
	}
	c.skipped.Add(1)
}

// explain publishes the refusals that are waiting.
func (c *commands) explain(l *link.Link) {
	for range len(c.refusals) {
		r := <-c.refusals
		r.Skipped = c.skipped.Swap(0)
		c.logged.Do(func() { c.robot.Log.Warn("refused an MQTT command", "topic", r.Topic, "error", r.Error) })
		payload, _ := json.Marshal(r) // strings and a number cannot fail
		l.Publish(link.Outgoing{Topic: c.prefix + "errors", Payload: payload})
	}
}
