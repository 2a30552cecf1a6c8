package bridge

import (
	"cmp"
	"time"

	"github.com/cognet-robot/cognet/bridge/internal/link"
)

const maxBacklogBytes = 8 << 20

// backlog keeps messages until the broker is known to have them, so that those written
// into a link that had already died are sent again. When it is full, the oldest are
// dropped.
type backlog struct {
	limit    int // messages; zero means maxBacklog
	messages []kept
	sent     int // how many of them the current link has had
	bytes    int
}

type kept struct {
	link.Outgoing
	sent time.Time
}

func (b *backlog) add(m link.Outgoing) {
	b.messages = append(b.messages, kept{Outgoing: m})
	b.bytes += len(m.Payload)
}

// trim enforces the limits.
func (b *backlog) trim() {
	for len(b.messages) > cmp.Or(b.limit, maxBacklog) || b.bytes > maxBacklogBytes {
		b.drop()
	}
}

func (b *backlog) drop() {
	b.bytes -= len(b.messages[0].Payload)
	b.messages[0] = kept{}
	b.messages, b.sent = b.messages[1:], max(b.sent-1, 0)
}

func (b *backlog) rewind() { b.sent = 0 }

// flush sends the messages that this link has not been sent. With pauseIfCongested, it
// stops while the link is congested.
func (b *backlog) flush(l *link.Link, pauseIfCongested bool) {
	for b.sent > 0 && b.messages[0].sent.Before(l.Proven()) {
		b.drop()
	}
	for ; b.sent < len(b.messages) && (!pauseIfCongested || !l.Congested()); b.sent++ {
		l.Publish(b.messages[b.sent].Outgoing)
		b.messages[b.sent].sent = time.Now()
	}
}
