package broker

import (
	"net"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// batchSize is how much is gathered for one write. A larger payload is not copied.
const batchSize = 16 << 10

// reply sends a packet ahead of the session's queue. A client that reads nothing
// loses its replies but keeps its connection, on which it may yet send a stop.
// It needs the lock.
func (c *client) reply(packet []byte) {
	if len(c.replies) < maxReplies {
		c.replies = append(c.replies, packet...)
		c.writable.Signal()
	}
}

// finish has the writer send what it can and close the connection. It needs the lock.
func (c *client) finish() {
	if !c.finishing {
		c.finishing = true
		_ = c.conn.SetWriteDeadline(time.Now().Add(closeLimit)) // it fails only once closed
		c.writable.Signal()
	}
}

// write is the goroutine that sends to a client.
func (c *client) write() {
	defer c.conn.Close()
	b := c.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	var batch, large []byte
	for {
		batch, large = c.gather(batch[:0])
		if len(batch) == 0 {
			if c.finishing {
				return
			}
			c.writable.Wait()
			continue
		}
		if c.isRobot {
			b.robot.drained.Broadcast()
		}
		parts := net.Buffers{batch}
		if large != nil {
			parts = append(parts, large)
		}
		b.mu.Unlock()
		_, err := parts.WriteTo(c.conn)
		b.mu.Lock()
		if s := c.session; s != nil && s.client == c {
			s.doneWriting()
		}
		if err != nil {
			break
		}
	}
	// The socket stays open for the reader: a client may send a stop and hang up at once.
	for !c.finishing {
		c.writable.Wait()
	}
}

// gather takes what is to be written next: a batch of packets, and perhaps the
// payload of the last one.
func (c *client) gather(batch []byte) (_, large []byte) {
	batch = append(batch, c.replies...)
	c.replies = nil
	s := c.session
	for s != nil && s.client == c && len(batch) < batchSize {
		d, again, ok := s.next()
		switch {
		case !ok:
			return batch, nil
		case d.arrived:
			batch = append(batch, acknowledgement(packets.Pubrel, d.id)...)
		case d.message == nil: // dropped while its client was away
			s.completed(d.id)
		case d.topic == "":
			batch = append(batch, d.payload...)
		case len(d.payload) > batchSize:
			s.addToTotals(d)
			s.writing = d
			return appendPublish(batch, d, again), d.payload
		default:
			batch = append(appendPublish(batch, d, again), d.payload...)
		}
	}
	return batch, nil
}

// next takes the next delivery, beginning with those that an earlier connection
// left unacknowledged.
func (s *session) next() (d delivery, again, ok bool) {
	if s.sent < len(s.inFlight) {
		s.sent++
		return s.inFlight[s.sent-1], true, true
	}
	if len(s.queue) == 0 || s.queue[0].qos > 0 && len(s.inFlight) == maxInFlight {
		return delivery{}, false, false
	}
	d = s.popQueue()
	if d.qos == 0 {
		s.removeFromTotals(d)
		return d, false, true
	}
	for d.id == 0 || s.findInFlight(d.id) >= 0 {
		s.lastID++
		d.id = s.lastID
	}
	s.inFlight = append(s.inFlight, d)
	s.sent++
	return d, false, true
}
