package buses

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/warthog618/go-gpiocdev/uapi"
	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
)

// gpioV2 is the interface of Linux 5.10 and later.
type gpioV2 struct{ calls gpioCalls }

func (v gpioV2) line(fd uintptr, offset int) (line, error) {
	info, err := v.calls.lineInfo(fd, offset)
	return line{name: uapi.BytesToString(info.Name[:]), consumer: uapi.BytesToString(info.Consumer[:]), used: info.Flags.IsUsed()}, err
}

var (
	v2Pulls = map[gpio.Pull]uapi.LineFlag{
		gpio.Float: uapi.LineFlagBiasDisabled, gpio.PullDown: uapi.LineFlagBiasPullDown, gpio.PullUp: uapi.LineFlagBiasPullUp,
	}
	v2Edges = map[gpio.Edge]uapi.LineFlag{
		gpio.RisingEdge: uapi.LineFlagEdgeRising, gpio.FallingEdge: uapi.LineFlagEdgeFalling, gpio.BothEdges: uapi.LineFlagEdgeBoth,
	}
	v2EventSize = binary.Size(uapi.LineEvent{})
)

func (v gpioV2) request(fd uintptr, r lineRequest) (heldLines, error) {
	request := uapi.LineRequest{EventBufferSize: drivers.EdgeQueue}
	request.Lines = uint32(copy(request.Offsets[:], r.offsets))
	copy(request.Consumer[:], ourLabel())
	request.Config.Flags = uapi.LineFlagInput | v2Pulls[r.pull] | v2Edges[r.edge]
	if r.output {
		request.Config.Flags = uapi.LineFlagOutput
		request.Config.AddAttribute(uapi.LineConfigAttribute{Attr: uapi.OutputValues(level(r.high)).Encode(), Mask: 1})
	}
	if err := v.calls.getLines(fd, &request); err != nil {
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
	values := uapi.LineValues{Bits: uapi.LineBitmap(level(high)), Mask: 1}
	return l.use(func(fd uintptr) error { return l.calls.setValues(fd, values) })
}

func (l *v2Lines) High(pin int) (bool, error) {
	if err := checkIndex(pin, len(l.offsets)); err != nil {
		return false, err
	}
	values := uapi.LineValues{Mask: 1 << pin}
	err := l.use(func(fd uintptr) error { return l.calls.getValues(fd, &values) })
	return err == nil && values.Get(pin) == 1, err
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
		var event uapi.LineEvent
		if _, err := binary.Decode(l.buffer[i*v2EventSize:], binary.NativeEndian, &event); err != nil {
			return i, err
		}
		into[i] = drivers.Edge{
			Pin: slices.Index(l.offsets, event.Offset), Rising: event.ID == uapi.LineEventRisingEdge,
			At: time.Duration(event.Timestamp), Lost: event.Seqno != l.last+1,
		}
		l.last = event.Seqno
	}
	return n, err
}
