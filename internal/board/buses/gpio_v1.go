package buses

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
	"periph.io/x/conn/v3/gpio"
)

// gpioV1 is the interface of Linux 4.8 to 5.9, such as a Jetson Nano's 4.9. Package
// unix lacks it, so its five calls are written out here, after linux/gpio.h.
type gpioV1 struct{ calls gpioCalls }

const (
	v1GetLineInfo   = 0xC048B402
	v1GetLineHandle = 0xC16CB403
	v1GetLineEvent  = 0xC030B404
	v1GetValues     = 0xC040B408
	v1SetValues     = 0xC040B409

	v1Used   = 1 << 0 // of a line
	v1Input  = 1 << 0 // of a request
	v1Output = 1 << 1
)

var (
	v1Pulls = map[gpio.Pull]uint32{gpio.PullUp: 1 << 5, gpio.PullDown: 1 << 6, gpio.Float: 1 << 7}
	v1Edges = map[gpio.Edge]uint32{gpio.RisingEdge: 1, gpio.FallingEdge: 2, gpio.BothEdges: 3}

	errNoPulls = fmt.Errorf("Linux before 5.5 cannot set a pin's pull (%w)", errors.ErrUnsupported) //nolint:staticcheck // Linux is a name
)

type v1LineInfo struct {
	offset, flags  uint32
	name, consumer [32]byte
}

type v1HandleRequest struct {
	offsets  [64]uint32
	flags    uint32
	levels   [64]byte
	consumer [32]byte
	lines    uint32
	fd       int32
}

type v1EventRequest struct {
	offset, flags, edges uint32
	consumer             [32]byte
	fd                   int32
}

func (v gpioV1) line(fd uintptr, offset int) (line, error) {
	info := v1LineInfo{offset: uint32(offset)}
	err := v.calls.ioctl(fd, v1GetLineInfo, unsafe.Pointer(&info))
	return line{name: unix.ByteSliceToString(info.name[:]), consumer: unix.ByteSliceToString(info.consumer[:]), used: info.flags&v1Used != 0}, err
}

func (v gpioV1) request(fd uintptr, r lineRequest) (heldLines, error) {
	held := &v1Lines{calls: v.calls}
	for _, offset := range r.offsets {
		d, err := v.requestOne(fd, r, offset)
		if errors.Is(err, unix.EINVAL) && r.pull != gpio.PullNoChange {
			err = errNoPulls
		}
		if err != nil {
			return nil, errors.Join(err, held.Close())
		}
		held.descriptors = append(held.descriptors, d)
	}
	if r.edge != gpio.NoEdge {
		held.v1EdgeQueue = watchV1Edges(v.calls, held.descriptors, r.edge == gpio.BothEdges)
	}
	return held, nil
}

func (v gpioV1) requestOne(fd uintptr, r lineRequest, offset uint32) (descriptor, error) {
	flags := v1Input | v1Pulls[r.pull]
	if r.output {
		flags = v1Output
	}
	var consumer [32]byte
	copy(consumer[:], ourLabel())
	if r.edge != gpio.NoEdge {
		request := v1EventRequest{offset: offset, flags: flags, edges: v1Edges[r.edge], consumer: consumer}
		if err := v.calls.ioctl(fd, v1GetLineEvent, unsafe.Pointer(&request)); err != nil {
			return descriptor{}, err
		}
		return newDescriptor(int(request.fd), r.name)
	}
	request := v1HandleRequest{offsets: [64]uint32{offset}, flags: flags, levels: [64]byte{level(r.high)}, consumer: consumer, lines: 1}
	if err := v.calls.ioctl(fd, v1GetLineHandle, unsafe.Pointer(&request)); err != nil {
		return descriptor{}, err
	}
	return newDescriptor(int(request.fd), r.name)
}

// v1Lines have a descriptor each.
type v1Lines struct {
	calls        gpioCalls
	descriptors  []descriptor
	*v1EdgeQueue // nil unless edges were asked for
}

func (l *v1Lines) Set(high bool) error {
	levels := [64]byte{level(high)}
	return l.descriptors[0].use(func(fd uintptr) error { return l.calls.ioctl(fd, v1SetValues, unsafe.Pointer(&levels)) })
}

func (l *v1Lines) High(pin int) (bool, error) {
	if err := checkIndex(pin, len(l.descriptors)); err != nil {
		return false, err
	}
	var levels [64]byte
	err := l.descriptors[pin].use(func(fd uintptr) error { return l.calls.ioctl(fd, v1GetValues, unsafe.Pointer(&levels)) })
	return err == nil && levels[0] == 1, err
}

func (l *v1Lines) Close() (err error) {
	for _, d := range l.descriptors {
		err = errors.Join(err, d.Close())
	}
	return err
}
