package broker

import "slices"

// message is shared by all its deliveries. One without a topic is an answer
// from the broker, with the whole packet as its payload.
type message struct {
	topic   string
	payload []byte
	qos     byte
	holders int // the deliveries that count towards maxBacklogs
}

func (m *message) size() int { return len(m.topic) + len(m.payload) + messageOverhead }

// delivery is a message on its way to one session.
type delivery struct {
	*message         // nil once only the id is needed
	sender   *client // set only on the way to the robot
	id       uint16
	qos      byte
	retained bool
	arrived  bool // at QoS 2: the client has it, and only the handshake remains
}

// backlog is what a session has yet to receive.
type backlog struct {
	queue    []delivery
	inFlight []delivery // sent at QoS 1 or 2, and not yet acknowledged
	sent     int        // how many of those went over the present connection
	writing  delivery   // a large one that the writer holds
	lastID   uint16
	held     int // deliveries that hold a message
	bytes    int // their size
}

// enqueue adds a delivery. The caller must call trimBacklogs afterwards.
func (s *session) enqueue(d delivery, sender *client) {
	if s.client == nil && d.qos == 0 {
		return
	}
	if s.isRobot {
		d.sender = sender
	}
	s.addToTotals(d)
	s.queue = append(s.queue, d)
	s.wakeWriter()
}

func (s *session) wakeWriter() {
	if s.client != nil {
		s.client.writable.Signal()
	}
}

func (s *session) addToTotals(d delivery) { s.count(d, 1) }

func (s *session) removeFromTotals(d delivery) {
	if d.message != nil {
		s.count(d, -1)
	}
}

// count adds a delivery to the totals, or with a sign of -1 takes it off.
func (s *session) count(d delivery, sign int) {
	size := sign * (d.size() + deliveryOverhead)
	s.held += sign
	s.bytes += size
	if s.isRobot {
		if d.sender != nil {
			d.sender.forRobot += size
		}
		return
	}
	// However many sessions wait for a message, it is in memory once.
	before := d.holders
	d.holders += sign
	if before == 0 || d.holders == 0 {
		s.broker.backlogBytes += sign * d.size()
	}
	s.broker.backlogBytes += sign * deliveryOverhead
}

func (s *session) popQueue() delivery {
	d := s.queue[0]
	s.queue[0] = delivery{}
	s.queue = s.queue[1:]
	if len(s.queue) == 0 {
		s.queue = nil // or the array of a long queue would stay
	}
	return d
}

func (s *session) doneWriting() {
	s.removeFromTotals(s.writing)
	s.writing = delivery{}
}

func (s *session) findInFlight(id uint16) int {
	return slices.IndexFunc(s.inFlight, func(d delivery) bool { return d.id == id })
}

// received handles a PUBREC.
func (s *session) received(id uint16) {
	if i := s.findInFlight(id); i >= 0 {
		s.removeFromTotals(s.inFlight[i])
		s.inFlight[i] = delivery{id: id, arrived: true}
	}
}

// completed handles a PUBACK or a PUBCOMP.
func (s *session) completed(id uint16) {
	i := s.findInFlight(id)
	if i < 0 {
		return
	}
	s.removeFromTotals(s.inFlight[i])
	s.inFlight = slices.Delete(s.inFlight, i, i+1)
	if i < s.sent {
		s.sent--
	}
	s.wakeWriter()
}

// trimBacklogs brings the backlogs within their limit, by dropping from the longest.
func (b *Broker) trimBacklogs() {
	for b.backlogBytes > maxBacklogs {
		var longest *session
		for _, s := range b.sessions {
			if !s.isRobot && (longest == nil || s.isFurtherBehind(longest)) {
				longest = s
			}
		}
		b.warnings.add("dropped the oldest messages for a subscriber that is slow or away: have it subscribe to less", "client", longest.id)
		before := longest.held
		longest.dropOldest(longest.bytes / 2)
		if longest.held == before {
			// Only the half-written message is left, and that ends with its connection.
			_ = longest.client.conn.Close()
			longest.client.leave()
		}
	}
}

// isFurtherBehind compares two sessions' backlogs. One that is busy with a single message,
// however large, counts as less behind.
func (s *session) isFurtherBehind(other *session) bool {
	behind, otherBehind := s.held > 2, other.held > 2 // one being written at QoS 1 is held twice
	if behind != otherBehind {
		return behind
	}
	return s.bytes > other.bytes
}

// dropOldest drops messages until the backlog is down to a size, if it can.
func (s *session) dropOldest(size int) {
	for i := 0; i < len(s.inFlight) && s.bytes > size; i++ {
		s.removeFromTotals(s.inFlight[i])
		s.inFlight[i].message = nil
	}
	for len(s.queue) > 0 && s.bytes > size {
		d := s.popQueue()
		s.removeFromTotals(d)
		if d.topic == "" && s.client != nil {
			s.client.reply(d.payload) // nothing is ahead of it any more
		}
	}
	s.queue = slices.Clone(s.queue) // frees the part of the array that was dropped
	s.wakeWriter()
}
