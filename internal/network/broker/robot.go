package broker

import (
	"slices"
	"sync"
)

// RobotLogin is the user and password by which the broker knows the robot's own
// connections. They count towards no limit, no other client can end them, and
// no message for them is dropped. The password is new with each broker.
func (b *Broker) RobotLogin() (username, password string) { return "robot", b.robotPassword }

// robotState is what the broker keeps for the robot. It needs the broker's lock.
type robotState struct {
	sessions  []*session
	drained   sync.Cond // the robot has taken messages, or has gone
	listening bool      // the stop client has subscribed
	keptStops []*message
}

func (s *session) readsStops() bool { return s.isRobot && s.id == s.broker.options.StopClient }

func (r *robotState) remove(s *session) {
	r.sessions = slices.DeleteFunc(r.sessions, func(other *session) bool { return other == s })
	if s.readsStops() {
		r.listening = false
	}
	r.drained.Broadcast()
}

// isFloodedBy reports whether a queue is full, and a client has more than its share waiting.
func (r *robotState) isFloodedBy(c *client) bool {
	return slices.ContainsFunc(r.sessions, func(s *session) bool {
		if s.readsStops() {
			return s.bytes > maxStopQueue && c.forRobot > stopShare
		}
		return s.bytes > maxRobotQueue && c.forRobot > robotShare
	})
}

// waitForRobot holds back a client that sends more than the robot can take, which
// bounds the robot's queues. A client that sends little never waits.
func (c *client) waitForRobot() {
	b := c.broker
	for b.robot.isFloodedBy(c) && !b.closed {
		b.robot.drained.Wait()
	}
}

// keepIfStop keeps each topic's newest stop while the robot is connecting.
func (b *Broker) keepIfStop(m *message) {
	r, isStop := &b.robot, b.options.IsStop
	if r.listening || isStop == nil || len(m.payload) > maxSmallPacket || !isStop(m.topic, m.payload) {
		return
	}
	r.keptStops = slices.DeleteFunc(r.keptStops, func(kept *message) bool { return kept.topic == m.topic })
	if len(r.keptStops) == maxKeptStops {
		r.keptStops = slices.Delete(r.keptStops, 0, 1)
	}
	r.keptStops = append(r.keptStops, m)
}

// deliverKeptStops is called when the stop client has subscribed.
func (r *robotState) deliverKeptStops(s *session) {
	for _, m := range r.keptStops {
		s.enqueue(delivery{message: m}, nil)
	}
	r.listening, r.keptStops = true, nil
}
