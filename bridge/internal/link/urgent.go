package link

import "time"

// deduplicator lets each urgent message in once, though it arrives on both of the link's
// connections. It pairs the two copies by counting them.
type deduplicator struct {
	lead int       // urgent messages seen on the second connection, less those on the main one
	last time.Time // when either connection last had one
}

// admit reports whether a message is to be received, and whether a later urgent one has
// overtaken it. The main connection has delivered all that was sent before proven.
func (e *deduplicator) admit(onSecond, urgent bool, now, proven time.Time) (admitted, overtaken bool) {
	if proven.After(e.last) {
		e.lead = 0 // a copy that has not come by now was dropped by the broker
	}
	if urgent {
		e.last = now
	}
	switch {
	case onSecond && urgent:
		e.lead++
		return e.lead > 0, false
	case onSecond:
		return false, false
	case urgent:
		e.lead--
		return e.lead < 0, false
	}
	return true, e.lead > 0
}

func (l *Link) receive(m Message, onSecond bool) {
	urgent := len(l.options.UrgentTopics) > 0 && !m.Retained && l.options.Urgent(m)
	l.receiving.Lock()
	defer l.receiving.Unlock()
	admitted, overtaken := l.deduplicator.admit(onSecond, urgent, time.Now(), l.Proven())
	if admitted {
		m.Overtaken, m.Late = overtaken, l.Late() || l.Err() != nil
		m.Left = l.opened.Add(time.Duration(l.earliestLeft))
		if m.Late {
			m.Age = l.silence()
		}
		l.options.Receive(m)
	}
	if !onSecond {
		l.received++
		l.applyAnswer()
	}
}
