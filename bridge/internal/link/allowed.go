package link

import (
	"context"
	"errors"
	"io"
	"slices"
	"syscall"

	"github.com/coder/websocket"
	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"
)

// Allowed is what a link may ask of its broker. The zero value is what every broker gives.
type Allowed struct {
	Retain bool
	QoS    byte // the highest
}

func (a Allowed) limit(m Outgoing) Outgoing {
	m.Retain, m.QoS = m.Retain && a.Retain, min(m.QoS, a.QoS)
	return m
}

// Rebuffed reports whether an error may be a broker's answer to something that it
// forbids. MQTT 3.1.1 has no code for that, so most just close the connection.
func Rebuffed(err error) bool {
	for _, answer := range []error{
		io.EOF, syscall.ECONNRESET, syscall.EPIPE, packets.ErrorRefusedNotAuthorised, packets.ErrorRefusedServerUnavailable,
	} {
		if errors.Is(err, answer) {
			return true
		}
	}
	return websocket.CloseStatus(err) != -1
}

// FindAllowed learns by trial how much of o.Allowed the broker grants, for a will and for a
// harmless message. It is not sure if the broker rebuffs even the plainest, stops answering,
// or does not give the same answer every time.
func FindAllowed(ctx context.Context, o Options, harmless Outgoing) (found Allowed, sure bool) {
	wanted := o.Allowed
	attempt := func(a Allowed) error {
		o.Allowed, harmless.Retain, harmless.QoS = a, a.Retain, a.QoS
		return trial(ctx, o, harmless)
	}
	if attempt(Allowed{}) != nil {
		return found, false
	}
	sure = true
	var refused []Allowed
	grants := func(a Allowed) bool {
		err := attempt(a)
		if err != nil {
			refused, sure = append(refused, a), sure && Rebuffed(err)
		}
		return err == nil
	}
	found = Allowed{Retain: wanted.Retain && grants(Allowed{Retain: true}), QoS: wanted.QoS}
	for sure && found.QoS > 0 && !grants(Allowed{QoS: found.QoS}) {
		found.QoS--
	}
	if !sure || found == wanted {
		return found, sure
	}
	// A rule has no exceptions, while a bad link drops connections whatever they ask for.
	// The runs differ in length, so that one which drops every second or third does not fit.
	for _, run := range []int{1, 2, 3} {
		for _, a := range slices.Repeat(refused, run) {
			if !Rebuffed(attempt(a)) {
				return found, false
			}
		}
		for range run {
			if attempt(found) != nil {
				return found, false
			}
		}
	}
	return found, true
}

// trial connects, sends one message, and sees whether the broker still answers after it.
func trial(ctx context.Context, o Options, m Outgoing) error {
	o.UrgentTopics, o.Receive = nil, func(Message) {} // it subscribes to nothing
	l := &Link{options: o}
	l.ctx, l.fail = context.WithCancelCause(ctx)
	defer l.Abort()
	if err := l.connectMain(); err != nil {
		return err
	}
	for _, step := range []func() mqtt.Token{
		func() mqtt.Token { return l.send(m) },
		func() mqtt.Token { return l.clients[0].Unsubscribe(probeTopic) },
	} {
		if err := l.finish(step); err != nil {
			return err
		}
	}
	l.clients[0].Disconnect(uint(o.Timeout.Milliseconds()))
	return nil
}

// finish does one step of a trial. If that fails, it returns why the connection ended.
func (l *Link) finish(step func() mqtt.Token) error {
	ctx, cancel := context.WithTimeoutCause(l.ctx, l.options.Timeout, errStalled)
	defer cancel()
	done := make(chan struct{})
	go func() { // the client may block if the connection dies just now
		if l.await(step(), l.options.Timeout) == nil {
			close(done)
		}
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
