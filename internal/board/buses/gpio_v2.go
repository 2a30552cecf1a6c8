package buses

import (
	"encoding/binary"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
)

// gpioV2 is the interface of Linux 5.10 and later.
type gpioV2 struct{ calls gpioCalls }

func (v gpioV2) line(fd uintptr, offset int) (line, error) {
	info := unix.GPIOV2LineInfo{Offset: uint32(offset)}
	err := v.calls.ioctl(fd, unix.GPIO_V2_GET_LINEINFO_IOCTL, unsafe.Pointer(&info))
	return line{name: unix.ByteSliceToString(info.Name[:]), consumer: unix.ByteSliceToString(info.Consumer[:]), used: info.Flags&v2Used != 0}, err
}

// A line's flags, after linux/gpio.h. Package unix has all the rest of the interface.
const (
	v2Used     = 1 << 0
	v2Input    = 1 << 2
	v2Output   = 1 << 3
	v2Rising   = 1 << 4
	v2Falling  = 1 << 5
	v2PullUp   = 1 << 8
	v2PullDown = 1 << 9
	v2NoPull   = 1 << 10
)

var (
	v2Pulls     = map[gpio.Pull]uint64{gpio.Float: v2NoPull, gpio.PullDown: v2PullDown, gpio.PullUp: v2PullUp}
	v2Edges     = map[gpio.Edge]uint64{gpio.RisingEdge: v2Rising, gpio.FallingEdge: v2Falling, gpio.BothEdges: v2Rising | v2Falling}
	v2EventSize = binary.Size(unix.GPIOV2LineEvent{})
)

func (v gpioV2) request(fd uintptr, r lineRequest) (heldLines, error) {
	request := unix.GPIOV2LineRequest{Event_buffer_size: drivers.EdgeQueue}
	request.Num_lines = uint32(copy(request.Offsets[:], r.offsets))
	copy(request.Consumer[:], ourLabel())
	request.Config.Flags = v2Input | v2Pulls[r.pull] | v2Edges[r.edge]
	if r.output {
		request.Config.Flags = v2Output
		// Flags is a union in the kernel, and here holds the level to start at.
		start := unix.GPIOV2LineAttribute{Id: unix.GPIO_V2_LINE_ATTR_ID_OUTPUT_VALUES, Flags: uint64(level(r.high))}
		request.Config.Attrs[0] = unix.GPIOV2LineConfigAttribute{Attr: start, Mask: 1}
		request.Config.Num_attrs = 1
	}
	if err := v.calls.ioctl(fd, unix.GPIO_V2_GET_LINE_IOCTL, unsafe.Pointer(&request)); err != nil {
		return nil, err
	}
	d, err := newDescriptor(int(request.Fd), r.name)
	if err != nil {
		return nil, err
	}
	return &v2Lines{descriptor: d, calls: v.calls, offsets: r.offsets}, nil
}

func level(high bool) byte {
	if high {
		return 1
	}
	return 0
}

// v2Lines share one descriptor, and the kernel queues their edges.
type v2Lines struct {
	descriptor
	calls   gpioCalls
	offsets []uint32
	buffer  []byte
	last    uint32 // the kernel numbers the edges from 1, including those that it drops
}

func (l *v2Lines) Set(high bool) error {
	values := unix.GPIOV2LineValues{Bits: uint64(level(high)), Mask: 1}
	return l.use(func(fd uintptr) error {
		return l.calls.ioctl(fd, unix.GPIO_V2_LINE_SET_VALUES_IOCTL, unsafe.Pointer(&values))
	})
}

func (l *v2Lines) High(pin int) (bool, error) {
	if err := checkIndex(pin, len(l.offsets)); err != nil {
		return false, err
	}
	values := unix.GPIOV2LineValues{Mask: 1 << pin}
	err := l.use(func(fd uintptr) error {
		return l.calls.ioctl(fd, unix.GPIO_V2_LINE_GET_VALUES_IOCTL, unsafe.Pointer(&values))
	})
	return err == nil && values.Bits&(1<<pin) != 0, err
}

func (l *v2Lines) Read(into []drivers.Edge, timeout time.Duration) (int, error) {
	if len(into) == 0 {
		return 0, nil
	}
	room := min(len(into), drivers.EdgeQueue) * v2EventSize
	l.buffer = slices.Grow(l.buffer[:0], room)[:room]
	size, err := l.read(l.buffer, timeout)
	n := size / v2EventSize
	for i := range n {
		var event unix.GPIOV2LineEvent
		if _, err := binary.Decode(l.buffer[i*v2EventSize:], binary.NativeEndian, &event); err != nil {
			return i, err
		}
		into[i] = drivers.Edge{
			Pin: slices.Index(l.offsets, event.Offset), Rising: event.Id == unix.GPIO_V2_LINE_EVENT_RISING_EDGE,
			At: time.Duration(event.Timestamp_ns), Lost: event.Seqno != l.last+1,
		}
		l.last = event.Seqno
	}
	return n, err
}
