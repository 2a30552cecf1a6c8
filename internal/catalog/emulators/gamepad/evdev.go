package gamepad

import (
	"encoding/binary"
	"io/fs"
	"slices"
	"syscall"
	"time"

	"github.com/cognet-robot/cognet/internal/board/evdev"
)

const (
	typeSync, typeKey, typeAxis, typeMisc = 0x00, 0x01, 0x03, 0x04
	syncReport, syncDropped               = 0, 3
	miscTimestamp                         = 0x05

	// queueSize is how many events the kernel keeps for one reader.
	queueSize = 128
)

type change struct {
	kind, code uint16
	value      int32
}

type stamped struct {
	change
	at time.Duration
}

// node is one input device in the kernel. Its pad's lock guards it, and its readers.
type node struct {
	evdev.Device
	axes    []axis
	values  [0x300]int32 // by code: those of a pad's axes and of its buttons do not overlap
	readers []*reader
	gone    bool
}

// report passes on only what has changed, and nothing at all if nothing has.
func (n *node) report(at time.Duration, changes ...change) {
	passed := false
	for _, c := range changes {
		if c.kind != typeMisc {
			if n.values[c.code] == c.value {
				continue
			}
			n.values[c.code] = c.value
		}
		n.pass(stamped{c, at})
		passed = true
	}
	if passed {
		n.pass(stamped{change{typeSync, syncReport, 0}, at})
	}
}

func (n *node) pass(e stamped) {
	for _, r := range n.readers {
		if len(r.queue) == queueSize-1 {
			r.queue = append(r.queue[:0], stamped{change{typeSync, syncDropped, 0}, e.at})
		}
		r.queue = append(r.queue, e)
	}
}

// InputDevices implements evdev.Opener. It lists the motion node first,
// as happens when the kernel reuses numbers.
func (p *Pad) InputDevices() (devices []evdev.Device, err error) {
	defer p.mu.Unlock()
	p.lock()
	for _, n := range slices.Backward(p.nodes) {
		devices = append(devices, n.Device)
	}
	return devices, nil
}

// InputEvents implements evdev.Opener. A new reader is told nothing of the present state.
func (p *Pad) InputEvents(path string) (evdev.Events, error) {
	defer p.mu.Unlock()
	p.lock()
	for _, n := range p.nodes {
		if n.Path == path {
			r := &reader{pad: p, node: n, queue: make([]stamped, 0, queueSize)}
			n.readers = append(n.readers, r)
			return r, nil
		}
	}
	return nil, &fs.PathError{Op: "open", Path: path, Err: syscall.ENOENT}
}

type reader struct {
	pad   *Pad
	node  *node
	queue []stamped
}

func (r *reader) EventSize() int { return r.pad.eventSize }

// Read fails as soon as the node is gone, whatever is still queued.
func (r *reader) Read(into []byte) (n int, err error) {
	defer r.pad.mu.Unlock()
	r.pad.lock()
	size := r.pad.eventSize
	switch {
	case r.node.gone:
		return 0, syscall.ENODEV
	case len(into) < size:
		return 0, syscall.EINVAL
	}
	count := min(len(r.queue), len(into)/size)
	out := into[:0]
	for _, e := range r.queue[:count] {
		for _, long := range [...]time.Duration{e.at / time.Second, e.at % time.Second / time.Microsecond} {
			if out = binary.LittleEndian.AppendUint32(out, uint32(long)); size == 24 {
				out = append(out, 0, 0, 0, 0)
			}
		}
		out = binary.LittleEndian.AppendUint16(out, e.kind)
		out = binary.LittleEndian.AppendUint16(out, e.code)
		out = binary.LittleEndian.AppendUint32(out, uint32(e.value))
	}
	r.queue = slices.Delete(r.queue, 0, count)
	return len(out), nil
}

// Query answers EVIOCGKEY and EVIOCGABS. As in Linux, the first removes the reader's queued key events.
func (r *reader) Query(request uint32, into []byte) error {
	defer r.pad.mu.Unlock()
	r.pad.lock()
	const reads, family, keyState, firstAxis = 2, 'E', 0x18, 0x40
	number := uint16(request & 0xFF)
	i := slices.IndexFunc(r.node.axes, func(a axis) bool { return firstAxis+a.code == number })
	clear(into)
	switch {
	case r.node.gone:
		return syscall.ENODEV
	case request>>8 != reads<<22|uint32(len(into))<<8|family:
		return syscall.EINVAL
	case number == keyState:
		for _, code := range r.node.Keys {
			if int(code/8) < len(into) {
				into[code/8] |= byte(r.node.values[code]) << (code % 8)
			}
		}
		r.queue = slices.DeleteFunc(r.queue, func(e stamped) bool { return e.kind == typeKey })
	case i >= 0:
		a := r.node.axes[i]
		if _, err := binary.Encode(into, binary.LittleEndian, []int32{r.node.values[a.code], a.min, a.max}); err != nil {
			return syscall.EINVAL
		}
	default:
		return syscall.EINVAL
	}
	return nil
}

func (r *reader) Close() error {
	defer r.pad.mu.Unlock()
	r.pad.lock()
	r.node.readers = slices.DeleteFunc(r.node.readers, func(other *reader) bool { return other == r })
	return nil
}
