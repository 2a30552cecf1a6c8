package buses

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/warthog618/go-gpiocdev/uapi"
	"periph.io/x/conn/v3/gpio"

	"github.com/cognet-robot/cognet/drivers"
)

// Output implements drivers.OutputOpener. The kernel sets the level and the
// direction together, so the pin never shows the wrong level.
func (b *board) Output(pin string, high bool) (drivers.Output, error) {
	config := uapi.LineConfig{Flags: uapi.LineFlagOutput}
	config.AddAttribute(uapi.LineConfigAttribute{Attr: uapi.OutputValues(level(high)).Encode(), Mask: 1})
	taken, _, err := b.request([]string{pin}, uapi.LineRequest{Config: config})
	if err != nil {
		return nil, err
	}
	return output{taken}, nil
}

func level(high bool) uapi.LineBitmap {
	if high {
		return 1
	}
	return 0
}

type output struct{ descriptor }

func (o output) Set(high bool) error {
	return o.use(func(fd uintptr) error { return uapi.SetLineValues(fd, uapi.LineValues{Bits: level(high), Mask: 1}) })
}

var biases = map[gpio.Pull]uapi.LineFlag{
	gpio.Float: uapi.LineFlagBiasDisabled, gpio.PullDown: uapi.LineFlagBiasPullDown, gpio.PullUp: uapi.LineFlagBiasPullUp,
}

// Edges implements drivers.EdgeOpener. The queue is the kernel's own.
func (b *board) Edges(pull gpio.Pull, pins ...string) (drivers.Edges, error) {
	config := uapi.LineConfig{Flags: uapi.LineFlagInput | uapi.LineFlagEdgeRising | uapi.LineFlagEdgeFalling | biases[pull]}
	taken, offsets, err := b.request(pins, uapi.LineRequest{Config: config, EventBufferSize: drivers.EdgeQueue})
	if err != nil {
		return nil, err
	}
	return newEdges(taken, offsets), nil
}

var eventSize = binary.Size(uapi.LineEvent{})

type edges struct {
	descriptor
	offsets []uint32
	buffer  []byte
	last    uint32 // the kernel numbers the edges from 1, including those that it drops
}

func newEdges(d descriptor, offsets []uint32) *edges {
	return &edges{descriptor: d, offsets: offsets, buffer: make([]byte, drivers.EdgeQueue*eventSize)}
}

func (e *edges) Read(into []drivers.Edge, timeout time.Duration) (int, error) {
	if len(into) == 0 {
		return 0, nil
	}
	size, err := e.read(e.buffer[:min(len(into), drivers.EdgeQueue)*eventSize], timeout)
	n := size / eventSize
	for i := range n {
		var event uapi.LineEvent
		if _, err := binary.Decode(e.buffer[i*eventSize:], binary.NativeEndian, &event); err != nil {
			return i, err
		}
		into[i] = drivers.Edge{
			Pin: slices.Index(e.offsets, event.Offset), Rising: event.ID == uapi.LineEventRisingEdge,
			At: time.Duration(event.Timestamp), Lost: event.Seqno != e.last+1,
		}
		e.last = event.Seqno
	}
	return n, err
}

func (e *edges) High(pin int) (bool, error) {
	if pin < 0 || pin >= len(e.offsets) {
		return false, fmt.Errorf("there is no pin at index %d: %d were opened", pin, len(e.offsets))
	}
	values := uapi.LineValues{Mask: 1 << pin}
	err := e.use(func(fd uintptr) error { return uapi.GetLineValues(fd, &values) })
	return err == nil && values.Get(pin) == 1, err
}
