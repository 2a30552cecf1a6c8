package foxglove

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
)

const (
	maxSubscriptions = 512
	// repeatInterval is how often a value that stands still is sent again, so that its plot goes on.
	repeatInterval = time.Second
)

// subscription remembers what was last sent on a channel. It holds no queue: each
// round sends the newest value, so a slow client only skips some.
type subscription struct {
	channel  *channel
	begun    bool
	revision uint64
	sentAt   time.Duration
}

// news is what a client lacks of one tick.
type news struct {
	gone    []uint32
	added   []*channel
	leftOut error
	samples []sample
}

// sample is a copy of a value, which can be encoded while the mirror moves on.
type sample struct {
	subscription uint32
	channel      *channel
	value        reflect.Value
	time         time.Duration
}

// subscribe takes what it can of a list, and returns the first refusal.
func (c *channels) subscribe(wanted []subscribing) (first error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, w := range wanted {
		first = cmp.Or(first, c.subscribeOne(w))
	}
	return first
}

func (c *channels) subscribeOne(w subscribing) error {
	ch := c.byID[w.Channel]
	switch {
	case w.Channel == 0 || w.Channel > c.lastID:
		return fmt.Errorf("there is no channel %d: subscribe to one that was advertised", w.Channel)
	case ch == nil: // it went while the request was on its way
		return nil
	case c.subscriptions[w.ID] != nil:
		return fmt.Errorf("the subscription id %d is in use: choose another, or unsubscribe first", w.ID)
	case ch.subscribed:
		return fmt.Errorf("%.200q has a subscription already: unsubscribe first", ch.topic)
	case len(c.subscriptions) == maxSubscriptions:
		return fmt.Errorf("a client may subscribe to %d topics: close some panels", maxSubscriptions)
	}
	ch.subscribed, c.subscriptions[w.ID] = true, &subscription{channel: ch}
	return nil
}

// unsubscribe passes over unknown ids, since apps unsubscribe from channels that have gone.
func (c *channels) unsubscribe(ids []uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		if s := c.subscriptions[id]; s != nil {
			s.channel.subscribed = false
			delete(c.subscriptions, id)
		}
	}
}

// look returns the news of a tick, and takes them as sent.
func (c *channels) look(now time.Duration, tables []engine.Table) (n news) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.follow(tables, &n)
	for id, s := range c.subscriptions {
		ch := s.channel
		table := tables[ch.table]
		row, found := table.Find(ch.entity)
		if !found || !s.isDue(table.Revision(row), now) {
			continue
		}
		s.begun, s.revision, s.sentAt = true, table.Revision(row), now
		taken := sample{id, ch, reflect.New(ch.component.Type).Elem(), now}
		taken.value.Set(table.Value(row))
		if ch.isReading() {
			taken.time = table.Stamp(row).Time
		}
		n.samples = append(n.samples, taken)
	}
	slices.SortFunc(n.samples, func(a, b sample) int { return cmp.Compare(a.subscription, b.subscription) })
	return n
}

func (s *subscription) isDue(revision uint64, now time.Duration) bool {
	switch topic := s.channel.panel; {
	case !s.begun:
		return true
	case revision == s.revision:
		return !s.channel.isReading() && now-s.sentAt >= repeatInterval
	case topic != nil && topic.Period > 0:
		return now/topic.Period != s.sentAt/topic.Period
	}
	return true
}

func (ch *channel) isReading() bool { return ch.panel != nil && ch.panel.Reading }
