package link

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
	"sync/atomic"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// maxPacket leaves room for the longest topic beside a payload just over the limit.
const maxPacket = MaxPayload + 1<<17

// truncator shortens incoming packets to a limit and discards the rest. Otherwise the MQTT
// client would allocate up to 256 MB for one packet, or drop the connection. A retained
// message would then do the same at every reconnection.
type truncator struct {
	net.Conn
	in       *bufio.Reader
	limit    int
	messages atomic.Int64 // how many PUBLISH packets have been begun
	space    [5]byte
	header   []byte // still to be handed on, of the current packet
	body     int    // likewise
	excess   int    // to be discarded after them
}

func newTruncator(conn net.Conn) *truncator {
	return &truncator{Conn: conn, in: bufio.NewReader(conn), limit: maxPacket}
}

func (c *truncator) Read(p []byte) (int, error) {
	if len(c.header) == 0 && c.body == 0 {
		if err := c.nextPacket(); err != nil {
			return 0, err
		}
	}
	if len(c.header) > 0 {
		n := copy(p, c.header)
		c.header = c.header[n:]
		return n, nil
	}
	n, err := c.in.Read(p[:min(len(p), c.body)])
	c.body -= n
	return n, err
}

func (c *truncator) nextPacket() error {
	if _, err := c.in.Discard(c.excess); err != nil {
		return err
	}
	kind, err := c.in.ReadByte()
	if err != nil {
		return err
	}
	length, err := binary.ReadUvarint(c.in) // MQTT's remaining length has this encoding
	if err != nil {
		return err
	}
	if length >= 1<<28 {
		return errors.New("what the broker sent is not MQTT")
	}
	if kind>>4 == packets.Publish {
		c.messages.Add(1)
	}
	c.body = min(int(length), c.limit)
	c.excess = int(length) - c.body
	c.header = binary.AppendUvarint(append(c.space[:0], kind), uint64(c.body))
	return nil
}
