package link

import "time"

// express pairs the two copies of each urgent message by counting them.
type express struct {
	lead int       // urgent messages seen on the express lane, less those on the main one
	last time.Time // when either last had one
}

// admit reports whether a message is to be received, and whether it has been
// overtaken. The main lane has delivered all that was sent before proven.
func (e *express) admit(onExpress, urgent bool, now, proven time.Time) (admitted, overtaken bool) {
	if proven.After(e.last) {
		e.lead = 0 // a copy that has not come by now was dropped by the broker
	}
	if urgent {
		e.last = now
	}
	switch {
	case onExpress && urgent:
		e.lead++
		return e.lead > 0, false
	case onExpress:
		return false, false
	case urgent:
		e.lead--
		return e.lead < 0, false
	}
	return true, e.lead > 0
}

func (l *Link) receive(m Message, onExpress bool) {
	urgent := len(l.options.ExpressTopics) > 0 && !m.Retained && l.options.Urgent(m)
	l.receiving.Lock()
	defer l.receiving.Unlock()
	admitted, overtaken := l.express.admit(onExpress, urgent, time.Now(), l.Proven())
	if admitted {
		m.Overtaken, m.Late = overtaken, l.Late() || l.Err() != nil
		m.Left = l.born.Add(time.Duration(l.floor))
		if m.Late {
			m.Age = l.silence()
		}
		l.options.Receive(m)
	}
	if !onExpress {
		l.received++
		l.prove()
	}
}
