// Package servo is what Dynamixel and Feetech servos share: the instructions of
// their buses, their control tables and the care that a position joint needs.
package servo

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// The instructions, which both families frame in their own way.
const (
	Ping      = 0x01
	read      = 0x02
	syncRead  = 0x82
	syncWrite = 0x83
)

// Broadcast is the ID that every servo listens to.
const Broadcast = 0xFE

// markerSize is the length of the read that Resync makes. No other read has it.
const markerSize = 3

// Framing is how one family of servos packs instructions and replies.
type Framing struct {
	AppendFrame func(dst []byte, id, instruction byte, params []byte) []byte
	// Next returns the first sound reply and what follows it. It may use scratch for the data.
	Next     func(received, scratch []byte) (reply Reply, rest []byte, ok bool)
	Wide     bool // addresses and lengths take two bytes
	Overhead int  // bytes in a reply besides its data
	// Settle is how long a servo needs to act on a write before it is sent another.
	Settle time.Duration
}

// Reply is one servo's answer.
type Reply struct {
	ID, Status byte
	Data       []byte
}

// Bus reads and writes the registers of the servos on one port.
type Bus struct {
	Framing
	link                   *protocol.Link
	params, frame, scratch []byte
}

// NewBus returns the servos on a link.
func NewBus(link *protocol.Link, f Framing) *Bus {
	return &Bus{Framing: f, link: link, scratch: make([]byte, 0, protocol.MaxReceived)}
}

func (b *Bus) request(id, instruction byte, address, size int, rest []byte) []byte {
	if b.Wide {
		b.params = append(b.params[:0], byte(address), byte(address>>8), byte(size), byte(size>>8))
	} else {
		b.params = append(b.params[:0], byte(address), byte(size))
	}
	b.params = append(b.params, rest...)
	b.frame = b.AppendFrame(b.frame[:0], id, instruction, b.params)
	return b.frame
}

// Collect hands over the replies of the given size from ids, in that order,
// and returns how many there were.
func (b *Bus) Collect(received, ids []byte, size int, each func(i int, r Reply)) (n int) {
	for n < len(ids) {
		reply, rest, ok := b.Next(received, b.scratch)
		if !ok {
			break
		}
		received = rest
		if reply.ID == ids[n] && len(reply.Data) == size {
			each(n, reply)
			n++
		}
	}
	return n
}

func (b *Bus) resync(id byte) error {
	return b.link.Resync(b.request(id, read, 0, markerSize, nil), markerSize+b.Overhead, func(received []byte) bool {
		return b.Collect(received, []byte{id}, markerSize, func(int, Reply) {}) == 1
	})
}

// Ask reads one servo's registers once.
func (b *Bus) Ask(id byte, address, size int) ([]byte, error) {
	return b.exchange(id, b.request(id, read, address, size, nil), size)
}

// Order sends one servo an instruction without parameters, and returns the size bytes of its reply.
func (b *Bus) Order(id, instruction byte, size int) ([]byte, error) {
	b.frame = b.AppendFrame(b.frame[:0], id, instruction, nil)
	return b.exchange(id, b.frame, size)
}

// exchange sends a frame, and returns the size bytes that one servo answers with.
func (b *Bus) exchange(id byte, frame []byte, size int) (data []byte, err error) {
	err = b.link.Exchange(frame, size+b.Overhead, func(received []byte) bool {
		return b.Collect(received, []byte{id}, size, func(_ int, r Reply) { data = slices.Clone(r.Data) }) == 1
	})
	return data, err
}

// ReadOnce is Ask, after making sure that no earlier reply is on its way.
func (b *Bus) ReadOnce(id byte, address, size int) ([]byte, error) {
	if err := b.resync(id); err != nil {
		return nil, err
	}
	return b.Ask(id, address, size)
}

// Read is ReadOnce, tried again if the reply is lost.
func (b *Bus) Read(id byte, address, size int) (data []byte, err error) {
	err = protocol.Retry(func() (err error) {
		data, err = b.ReadOnce(id, address, size)
		return err
	})
	return data, err
}

// SyncRead reads the same registers of every servo, and returns how many
// answered. Drivers use it through a Group.
func (b *Bus) SyncRead(ids []byte, address, size int, each func(i int, r Reply)) (n int, err error) {
	err = b.link.Exchange(b.request(Broadcast, syncRead, address, size, ids), len(ids)*(size+b.Overhead), func(received []byte) bool {
		n = b.Collect(received, ids, size, each)
		return n == len(ids)
	})
	return n, err
}

// SyncWrite sends entries, each an ID and size bytes. No servo answers.
func (b *Bus) SyncWrite(address, size int, entries []byte) error {
	if len(entries) == 0 {
		return nil
	}
	return b.link.Send(b.request(Broadcast, syncWrite, address, size, entries))
}

// Write writes one servo's registers and lets it act on them. It gets no answer.
func (b *Bus) Write(id byte, address int, data ...byte) error {
	err := b.SyncWrite(address, len(data), append([]byte{id}, data...))
	if err == nil && b.Settle > 0 {
		b.link.Sleep(b.Settle)
	}
	return err
}

// Set writes registers and reads them back. An acknowledgement would prove
// less: it can be switched off, and a servo may accept a value and ignore it.
func (b *Bus) Set(id byte, address int, data ...byte) (err error) {
	for range protocol.Attempts {
		if err := b.Write(id, address, data...); err != nil {
			return err
		}
		var kept []byte
		if kept, err = b.Read(id, address, len(data)); err != nil || bytes.Equal(kept, data) {
			return err
		}
		err = fmt.Errorf("register %d stays % x when % x is written: cycle the servo's power", address, kept, data)
	}
	return err
}

// CheckFree fails unless one ID is a servo of the family, and nothing has the other.
func (b *Bus) CheckFree(from, to byte, identify func(id byte) error) error {
	if err := protocol.Retry(func() error { return identify(from) }); protocol.Missed(err) {
		return fmt.Errorf("servo %d: %w at %d baud: connect it alone, with its power on", from, err, b.link.Baud())
	} else if err != nil {
		return fmt.Errorf("servo %d: %w", from, err)
	}
	switch _, err := b.Read(to, 0, 1); {
	case err == nil, errors.Is(err, protocol.ErrBadReply):
		return fmt.Errorf("a servo already has id %d: choose another, or unplug that one", to)
	case !protocol.Missed(err):
		return err
	}
	return nil
}

// LE16 is a number as two bytes, lowest first.
func LE16(v int) []byte { return []byte{byte(v), byte(v >> 8)} }

// LE32 is a number as four bytes, lowest first.
func LE32(v int32) []byte { return []byte{byte(v), byte(v >> 8), byte(v >> 16), byte(v >> 24)} }

// InOrder runs steps until one fails.
func InOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// Setting is Set as a step for InOrder.
func (b *Bus) Setting(id byte, address int, data ...byte) func() error {
	return func() error { return b.Set(id, address, data...) }
}

// RefuseTorque fails if a servo's torque, whose register is at the address, is on.
func RefuseTorque(bus *Bus, id byte, address int) error {
	torque, err := bus.Read(id, address, 1)
	if err == nil && torque[0] != 0 {
		return fmt.Errorf("servo %d has its torque on and may be holding something up: free it with cognet motor release, or cycle its power", id)
	}
	return err
}
