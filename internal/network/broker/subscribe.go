package broker

import (
	"strings"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// refusedFilter is a SUBACK's code for a subscription that was not made.
const refusedFilter = 0x80

// subscribe needs the lock, and lets go of it between two filters' retained messages.
func (c *client) subscribe(p *packets.SubscribePacket) error {
	b, s := c.broker, c.session
	if len(p.Topics) == 0 {
		return violationf("a SUBSCRIBE packet without a filter")
	}
	codes := make([]byte, len(p.Topics))
	for i, filter := range p.Topics {
		codes[i] = refusedFilter
		switch {
		case !validFilter(filter) || p.Qoss[i] > 2:
			b.warnings.add("refused a subscription: + must be a whole level, # the last, and the QoS 0 to 2", "client", s.id, "filter", filter)
		case !s.addFilter(filter, p.Qoss[i]):
			b.warnings.add("has no room for a subscription: use fewer, with wildcards", "client", s.id, "filter", filter)
		default:
			codes[i] = p.Qoss[i]
			if isSpecial(filter) {
				b.warnings.add("has no $SYS statistics and no shared subscriptions, so this filter is taken literally: use another broker", "client", s.id, "filter", filter)
			}
		}
	}
	c.reply(acknowledgement(packets.Suback, p.MessageID, codes...))
	if s.readsStops() {
		b.robot.deliverKeptStops(s)
	}
	for i, filter := range p.Topics {
		if codes[i] == refusedFilter || c.finishing {
			continue
		}
		for m := range b.retained.matching(filter) {
			s.enqueue(delivery{message: m, qos: min(codes[i], m.qos), retained: true}, nil)
		}
		b.trimBacklogs()
		if !c.isRobot {
			b.yieldLock()
		}
	}
	return nil
}

// yieldLock releases the lock for a moment, so that long work delays no stop.
func (b *Broker) yieldLock() {
	b.mu.Unlock()
	defer b.mu.Lock()
}

// unsubscribe sends its answer after all that is queued for the client. The robot's link
// relies on that to learn how late its messages are.
func (c *client) unsubscribe(p *packets.UnsubscribePacket) {
	for _, filter := range p.Topics {
		c.session.removeFilter(filter)
	}
	c.session.enqueue(delivery{message: &message{payload: acknowledgement(packets.Unsuback, p.MessageID)}}, nil)
	c.broker.trimBacklogs()
}

// filterSize is what a filter counts towards the limits, which the robot's do not.
func (s *session) filterSize(filter string) int {
	if s.isRobot {
		return 0
	}
	return 2*len(filter) + levelOverhead*(1+strings.Count(filter, "/"))
}

func (s *session) addFilter(filter string, qos byte) bool {
	b := s.broker
	if _, has := s.filters[filter]; !has {
		size := s.filterSize(filter)
		if s.filterBytes+size > maxFiltersEach {
			return false
		}
		for b.filterBytes+size > maxFilters {
			if len(b.departed) == 0 {
				return false
			}
			b.forgetOldestDeparted()
		}
		s.filters[filter] = struct{}{}
		s.filterBytes += size
		b.filterBytes += size
	}
	b.subscriptions.add(filter, s, qos)
	return true
}

func (s *session) removeFilter(filter string) {
	if _, has := s.filters[filter]; has {
		delete(s.filters, filter)
		s.filterBytes -= s.filterSize(filter)
		s.broker.filterBytes -= s.filterSize(filter)
		s.broker.subscriptions.remove(strings.Split(filter, "/"), s)
	}
}
