package broker

import (
	"math/big"
	"slices"
)

// sessionKey keeps the robot's client ids apart, so that nobody can take them.
type sessionKey struct {
	id      string
	isRobot bool
}

// session is what the broker keeps for a client id. A lasting one outlives its
// connection. All its methods need the broker's lock.
type session struct {
	sessionKey
	broker  *Broker
	lasting bool
	client  *client // nil while it is away

	filters     map[string]struct{}
	filterBytes int
	unreleased  big.Int // a bit for the id of each QoS 2 message from it that awaits a PUBREL

	backlog
}

// attach gives a client its session, and reports whether that was there before.
func (b *Broker) attach(c *client, key sessionKey, lasting bool) (resumed bool) {
	if s := b.sessions[key]; s != nil && s.client != nil {
		s.client.leave()
	}
	s := b.sessions[key]
	if s != nil && !lasting {
		s.forget()
		s = nil
	}
	resumed = s != nil
	if resumed {
		b.removeDeparted(s)
	} else {
		s = &session{sessionKey: key, broker: b, lasting: lasting, filters: map[string]struct{}{}}
		b.sessions[key] = s
	}
	if key.isRobot {
		b.robot.sessions = append(b.robot.sessions, s)
	}
	s.client, s.sent, c.session = c, 0, s
	return resumed
}

// detach ends a session's connection, and the session too unless it is lasting.
func (s *session) detach() {
	b := s.broker
	s.client = nil
	s.doneWriting()
	if !s.lasting {
		s.forget()
		return
	}
	s.queue = slices.DeleteFunc(s.queue, func(d delivery) bool {
		if d.qos == 0 {
			s.removeFromTotals(d)
		}
		return d.qos == 0
	})
	b.departed = append(b.departed, s)
	if len(b.departed) > maxDeparted {
		b.forgetOldestDeparted()
	}
}

func (b *Broker) forgetOldestDeparted() {
	b.warnings.add("forgot the oldest session of a departed client, to make room: use clean sessions, or another broker", "client", b.departed[0].id)
	b.departed[0].forget()
}

// forget frees all that a session without a connection holds.
func (s *session) forget() {
	b := s.broker
	for filter := range s.filters {
		s.removeFilter(filter)
	}
	s.dropOldest(0)
	delete(b.sessions, s.sessionKey)
	b.removeDeparted(s)
	if s.isRobot {
		b.robot.remove(s)
	}
}

func (b *Broker) removeDeparted(s *session) {
	b.departed = slices.DeleteFunc(b.departed, func(other *session) bool { return other == s })
}
