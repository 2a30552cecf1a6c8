package vectors

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// Servos makes the exchanges that both families of servos have.
type Servos struct{ servo.Framing }

// Plain sends an instruction to servo 1, and gives the reply's status and data.
func (s Servos) Plain(instruction byte, size int, params []byte, want string) Play {
	return Play{Do: func(l *protocol.Link) any {
		bus, got := servo.NewBus(l, s.Framing), "nothing"
		_ = l.Exchange(s.AppendFrame(nil, 1, instruction, params), size, func(received []byte) bool {
			return bus.Collect(received, []byte{1}, size, func(_ int, r servo.Reply) { got = fmt.Sprintf("%d %x", r.Status, r.Data) }) == 1
		})
		return got
	}, Want: want}
}

// Write writes to servo 1, and expects a status.
func (s Servos) Write(status byte, params ...[]byte) Play {
	return s.Plain(0x03, 0, slices.Concat(params...), fmt.Sprint(status, " "))
}

// Read reads registers of servo 1.
func (s Servos) Read(address, size int, want any, decode func(servo.Registers) any) Play {
	return Play{Do: func(l *protocol.Link) any {
		data, err := servo.NewBus(l, s.Framing).Ask(1, address, size)
		if err != nil {
			return err
		}
		return decode(servo.Registers{First: address, Data: data})
	}, Want: fmt.Sprint(want)}
}

// SyncRead reads registers of servos 1 and 2.
func (s Servos) SyncRead(address, size int, want string, decode func(servo.Registers) any) Play {
	return Play{Do: func(l *protocol.Link) any {
		got := make([]any, 2)
		_, _ = servo.NewBus(l, s.Framing).SyncRead([]byte{1, 2}, address, size, func(i int, r servo.Reply) { got[i] = decode(servo.Registers{First: address, Data: r.Data}) })
		return got
	}, Want: want}
}

// SyncWrite writes to several servos.
func (s Servos) SyncWrite(address, size int, entries ...[]byte) Play {
	return Play{Do: func(l *protocol.Link) any {
		return servo.NewBus(l, s.Framing).SyncWrite(address, size, slices.Concat(entries...))
	}, Want: "<nil>"}
}

// FuzzServoReplies feeds any bytes to a reader, then checks that any data survives framing behind noise.
func FuzzServoReplies(f *testing.F, framing servo.Framing, frame func(data []byte) []byte) {
	f.Fuzz(func(t *testing.T, received []byte) {
		for rest := received; ; {
			_, after, ok := framing.Next(rest, nil)
			if !ok {
				break
			}
			if len(after) > len(rest)-framing.Overhead {
				t.Fatalf("a reply was made of %d bytes", len(rest)-len(after))
			}
			rest = after
		}
		data := received[:min(len(received), 200)]
		reply, rest, ok := framing.Next(append([]byte{0xFF, 0, 0xFF}, frame(data)...), nil)
		if !ok || reply.ID != 1 || len(rest) > 0 || !bytes.Equal(reply.Data, data) {
			t.Fatalf("%x came back as %+v", data, reply)
		}
	})
}
