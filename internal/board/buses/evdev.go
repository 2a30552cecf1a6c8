package buses

import (
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/board/evdev"
)

// mostInputCodes is the kernel's KEY_CNT, the longest of its bitmaps.
const mostInputCodes = 768

// InputDevices implements evdev.Opener. It reads sysfs, so that looking
// for one device neither wakes the others nor needs the right to open them.
func (b *board) InputDevices() (devices []evdev.Device, err error) {
	nodes := glob(b.class, "input/event*")
	slices.SortStableFunc(nodes, func(x, y string) int { return len(x) - len(y) }) // event2 before event10
	for _, node := range nodes {
		folder := filepath.Join(node, "device")
		codes := func(name string) []uint16 { return setBits(attribute(folder, name), bits.UintSize) }
		vendor, _ := strconv.ParseUint(attribute(folder, "id/vendor"), 16, 16) // zero is the kernel's own word for none
		devices = append(devices, evdev.Device{
			Path: filepath.Join(b.dev, "input", filepath.Base(node)),
			Name: attribute(folder, "name"), Serial: attribute(folder, "uniq"), Vendor: uint16(vendor),
			Properties: codes("properties"), Keys: codes("capabilities/key"), Axes: codes("capabilities/abs"), Misc: codes("capabilities/msc"),
		})
	}
	return devices, nil
}

// setBits lists the bits of a bitmap in sysfs, or none if it is malformed. The
// kernel prints words of the reading program's size, the highest first.
func setBits(text string, wordSize int) (codes []uint16) {
	words := strings.Fields(text)
	if len(words)*wordSize > mostInputCodes {
		return nil
	}
	slices.Reverse(words)
	for i, digits := range words {
		word, err := strconv.ParseUint(digits, 16, wordSize)
		if err != nil {
			return nil
		}
		for ; word != 0; word &= word - 1 {
			codes = append(codes, uint16(i*wordSize+bits.TrailingZeros64(word)))
		}
	}
	return codes
}

// InputEvents implements evdev.Opener with evdev.
func (b *board) InputEvents(path string) (evdev.Events, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, forbidden(path)
	case err != nil:
		return nil, fmt.Errorf("opening %s: %w: connect the device again; a container must be given /dev/input", path, err)
	}
	return &inputEvents{fd, path}, nil
}

// inputEvents belongs to one goroutine. Its reads never wait, so it needs none of a descriptor's machinery.
type inputEvents struct {
	fd   int // -1 once it is closed
	path string
}

// EventSize counts the two longs of an event's time, and then its type, code and value.
func (*inputEvents) EventSize() int { return 2*unix.SizeofLong + 8 }

func (e *inputEvents) Read(into []byte) (int, error) {
	n, err := unix.Read(e.fd, into)
	if err == nil || errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
		return max(n, 0), nil
	}
	return 0, &fs.PathError{Op: "reading", Path: e.path, Err: err}
}

func (e *inputEvents) Query(request uint32, into []byte) error {
	const onlyReads = 2
	if direction, size := request>>30, int(request>>16&0x3FFF); direction != onlyReads || size != len(into) || size == 0 {
		return fmt.Errorf("%s: the ioctl %#x is not one that reads %d bytes", e.path, request, len(into))
	}
	for {
		switch _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(e.fd), uintptr(request), uintptr(unsafe.Pointer(&into[0]))); errno {
		case 0:
			return nil
		case unix.EINTR:
		default:
			return &fs.PathError{Op: "asking", Path: e.path, Err: errno}
		}
	}
}

func (e *inputEvents) Close() error {
	fd := e.fd
	if e.fd = -1; fd < 0 {
		return nil
	}
	return unix.Close(fd)
}
