package broker

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// violation is something that a client sent against the protocol or a limit.
type violation struct{ error }

func violationf(format string, args ...any) error { return violation{fmt.Errorf(format, args...)} }

// readHeader reads what comes before a packet's body, so that its size can be
// judged before any memory is given to it.
func readHeader(in *bufio.Reader) (packets.FixedHeader, error) {
	first, err := in.ReadByte()
	if err != nil {
		return packets.FixedHeader{}, err
	}
	h := packets.FixedHeader{MessageType: first >> 4, Dup: first&8 != 0, Qos: first >> 1 & 3, Retain: first&1 != 0}
	length, err := binary.ReadUvarint(in) // MQTT's remaining length has this encoding
	limit := uint64(maxSmallPacket)
	if h.MessageType == packets.Publish {
		limit += maxPayload
	}
	if err == nil && length > limit {
		err = tooLarge(length)
	}
	h.RemainingLength = int(min(length, limit))
	return h, err
}

func tooLarge(size uint64) error {
	return violationf("%d bytes is too large: a message may hold %d MiB, and any other packet %d KiB", size, maxPayload>>20, maxSmallPacket>>10)
}

// readBody decodes a packet. With an error it also returns as much of it as was understood.
func readBody(in io.Reader, h packets.FixedHeader) (packets.ControlPacket, error) {
	packet, err := packets.NewControlPacketWithHeader(h)
	if err != nil {
		return nil, violation{err}
	}
	body := &io.LimitedReader{R: in, N: int64(h.RemainingLength)}
	seen := &lastRead{Reader: body}
	err = packet.Unpack(seen)
	_, lost := errors.AsType[net.Error](err)
	switch {
	case lost:
		return packet, err
	case err != nil && strings.Contains(err.Error(), " string (length "): // the codec's words for a bad name
		return packet, badName(h.MessageType, seen.last)
	case err != nil:
		return packet, violationf("a malformed %s packet: %w", packets.PacketNames[h.MessageType], err)
	case body.N > 0:
		return packet, violationf("a %s packet is not as long as it claims", packets.PacketNames[h.MessageType])
	}
	return packet, nil
}

// appendPublish writes all of a PUBLISH but its payload. The codec would copy
// the payload for each subscriber.
func appendPublish(out []byte, d delivery, duplicate bool) []byte {
	first := packets.Publish<<4 | d.qos<<1
	if duplicate {
		first |= 8
	}
	if d.retained {
		first |= 1
	}
	length := 2 + len(d.topic) + len(d.payload)
	if d.qos > 0 {
		length += 2
	}
	out = binary.AppendUvarint(append(out, first), uint64(length))
	out = append(binary.BigEndian.AppendUint16(out, uint16(len(d.topic))), d.topic...)
	if d.qos > 0 {
		out = binary.BigEndian.AppendUint16(out, d.id)
	}
	return out
}

// acknowledgement is a packet that holds a packet id, and in a SUBACK some codes.
func acknowledgement(kind byte, id uint16, codes ...byte) []byte {
	first := kind << 4
	if kind == packets.Pubrel {
		first |= 2
	}
	out := binary.AppendUvarint([]byte{first}, uint64(2+len(codes)))
	return append(binary.BigEndian.AppendUint16(out, id), codes...)
}

func connack(code byte, sessionPresent bool) []byte {
	out := []byte{packets.Connack << 4, 2, 0, code}
	if sessionPresent {
		out[2] = 1
	}
	return out
}

// timedReader reads a connection that may be silent only so long.
type timedReader struct {
	conn    net.Conn
	silence time.Duration // zero for no limit
	until   time.Time     // if set, it counts instead of silence
}

func (r *timedReader) Read(p []byte) (int, error) {
	deadline := r.until
	if deadline.IsZero() && r.silence > 0 {
		deadline = time.Now().Add(r.silence)
	}
	overdue := !deadline.IsZero() && time.Since(deadline) > 0
	_ = r.conn.SetReadDeadline(deadline) // if it fails, so does the read
	n, err := r.conn.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) && !overdue {
		// It may be this process that was frozen, with a stop waiting in the socket.
		_ = r.conn.SetReadDeadline(time.Now().Add(lastReadLimit))
		return r.conn.Read(p)
	}
	return n, err
}
