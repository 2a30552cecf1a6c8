package buses

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/warthog618/go-gpiocdev/uapi"
	"golang.org/x/sys/unix"
)

const (
	linux4 = "Linux 4.9" // version 1 only, with no pulls, and with the date on its edges
	linux5 = "Linux 5.8" // version 1 only
	linux6 = "Linux 6"
)

// fakeKernel plays Linux's GPIO character devices. A chip's node is a plain
// file, and a request's descriptor is one end of a socket pair.
type fakeKernel struct {
	t       *testing.T
	root    string
	version string

	mu        sync.Mutex
	chips     map[string]*fakeChip // by the path of the node
	requests  []*fakeRequest
	now, date time.Duration // the date is now plus date
}

type fakeChip struct {
	name, label string
	base        int // -1 if sysfs does not number it
	names       []string

	gone, noInterrupts bool
	levels             map[int]bool
	pulls              map[int]string
}

type fakeRequest struct {
	chip            *fakeChip
	offsets         []int
	consumer        string
	rising, falling bool
	v1              bool
	inode           uint64 // of the driver's end
	ours            int
	sequence        uint32
}

func newKernel(t *testing.T, version string, chips ...*fakeChip) *fakeKernel {
	root, err := filepath.EvalSymlinks(t.TempDir())
	succeed(t, err)
	k := &fakeKernel{t: t, root: root, version: version, chips: map[string]*fakeChip{}, now: time.Hour, date: 500_000 * time.Hour}
	for _, c := range chips {
		c.levels, c.pulls = map[int]bool{}, map[int]string{}
		k.chips[k.write("dev/"+c.name, "")] = c
		if c.base >= 0 {
			folder := fmt.Sprint("gpio/gpiochip", c.base)
			k.write(folder+"/base", fmt.Sprintln(c.base))
			k.write(folder+"/ngpio", fmt.Sprintln(len(c.names)))
			k.write(folder+"/label", c.label+"\n")
			k.write(folder+"/device/"+c.name+"/dev", "")
		}
	}
	t.Cleanup(func() {
		for _, r := range k.requests {
			unix.Close(r.ours)
		}
	})
	return k
}

func (k *fakeKernel) write(name, text string) string {
	path := filepath.Join(k.root, name)
	succeed(k.t, os.MkdirAll(filepath.Dir(path), 0o700))
	succeed(k.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// board is the buses of a new process.
func (k *fakeKernel) board() *board { return &board{dev: k.root + "/dev", class: k.root, gpio: k} }

// do changes or reads the kernel's state between two of its calls.
func (k *fakeKernel) do(f func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	f()
}

// drive sets a line's level a microsecond later than the last. It needs the lock.
func (k *fakeKernel) drive(c *fakeChip, offset int, high bool) {
	c.levels[offset] = high
	k.now += time.Microsecond
	r := k.holder(c, offset)
	if r == nil || high && !r.rising || !high && !r.falling {
		return
	}
	stamp, direction := k.now, map[bool]uint32{true: 1, false: 2}[high]
	if k.version == linux4 {
		stamp += k.date
	}
	r.sequence++
	event := make([]byte, 48)
	binary.NativeEndian.PutUint64(event, uint64(stamp))
	binary.NativeEndian.PutUint32(event[8:], direction)
	binary.NativeEndian.PutUint32(event[12:], uint32(offset))
	binary.NativeEndian.PutUint32(event[16:], r.sequence)
	if r.v1 {
		event = event[:16]
	}
	_, err := unix.Write(r.ours, event)
	succeed(k.t, err)
}

// holder is the request for a line whose descriptor is still open. It needs the lock.
func (k *fakeKernel) holder(c *fakeChip, offset int) *fakeRequest {
	for _, r := range k.requests {
		if r.chip == c && slices.Contains(r.offsets, offset) {
			state := []unix.PollFd{{Fd: int32(r.ours)}}
			if _, _ = unix.Poll(state, 0); state[0].Revents&unix.POLLHUP == 0 {
				return r
			}
		}
	}
	return nil
}

func (k *fakeKernel) chipOf(fd uintptr) *fakeChip {
	path, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", fd))
	return k.chips[path]
}

func inodeOf(fd int) uint64 {
	var stat unix.Stat_t
	_ = unix.Fstat(fd, &stat)
	return stat.Ino
}

func (k *fakeKernel) requestOf(fd uintptr) (*fakeRequest, error) {
	r := k.requests[slices.IndexFunc(k.requests, func(r *fakeRequest) bool { return r.inode == inodeOf(int(fd)) })]
	if r.chip.gone {
		return nil, unix.ENODEV
	}
	return r, nil
}

func (k *fakeKernel) grant(r *fakeRequest, pull string) (fd int32, err error) {
	if (r.rising || r.falling) && r.chip.noInterrupts {
		return 0, unix.ENXIO
	}
	for _, offset := range r.offsets {
		if k.holder(r.chip, offset) != nil {
			return 0, unix.EBUSY
		}
		if pull != "" && !strings.HasPrefix(r.chip.label, "tegra") { // a driver without pulls ignores them
			r.chip.pulls[offset] = pull
		}
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	r.ours, r.inode = ends[1], inodeOf(ends[0])
	k.requests = append(k.requests, r)
	return int32(ends[0]), err
}

func (k *fakeKernel) clock(id int32) time.Duration {
	k.mu.Lock()
	defer k.mu.Unlock()
	if id == unix.CLOCK_REALTIME {
		return k.now + k.date
	}
	return k.now
}

func (k *fakeKernel) chipInfo(fd uintptr) (info uapi.ChipInfo, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	c := k.chipOf(fd)
	if c.gone {
		return info, unix.ENODEV
	}
	copy(info.Name[:], c.name)
	copy(info.Label[:31], c.label)
	info.Lines = uint32(len(c.names))
	return info, nil
}

func (k *fakeKernel) lineInfo(fd uintptr, offset int) (info uapi.LineInfo, err error) {
	if k.version != linux6 {
		return info, unix.EINVAL
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	c := k.chipOf(fd)
	copy(info.Name[:], c.names[offset])
	if r := k.holder(c, offset); r != nil {
		info.Flags = uapi.LineFlagUsed
		copy(info.Consumer[:], r.consumer)
	}
	return info, nil
}

func (k *fakeKernel) getLines(fd uintptr, asked *uapi.LineRequest) (err error) {
	if k.version != linux6 {
		return unix.EINVAL
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	flags := asked.Config.Flags
	r := &fakeRequest{chip: k.chipOf(fd), consumer: unix.ByteSliceToString(asked.Consumer[:]), rising: flags.IsRisingEdge(), falling: flags.IsFallingEdge()}
	for _, offset := range asked.Offsets[:asked.Lines] {
		r.offsets = append(r.offsets, int(offset))
	}
	pull := map[uapi.LineFlag]string{uapi.LineFlagBiasPullUp: "up", uapi.LineFlagBiasPullDown: "down"}[flags&uapi.LineFlagBiasMask]
	if asked.Fd, err = k.grant(r, pull); err == nil && flags.IsOutput() {
		r.chip.levels[r.offsets[0]] = asked.Config.NumAttrs == 1 && asked.Config.Attrs[0].Attr.Value64() == 1
	}
	return err
}

func (k *fakeKernel) getValues(fd uintptr, values *uapi.LineValues) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	r, err := k.requestOf(fd)
	if err != nil {
		return err
	}
	for i, offset := range r.offsets {
		if r.chip.levels[offset] {
			values.Bits |= 1 << i & values.Mask
		}
	}
	return nil
}

func (k *fakeKernel) setValues(fd uintptr, values uapi.LineValues) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	r, err := k.requestOf(fd)
	if err == nil {
		r.chip.levels[r.offsets[0]] = values.Bits&values.Mask == 1
	}
	return err
}

// ioctl reads version 2's arguments through go-gpiocdev's types, which the driver does not use.
func (k *fakeKernel) ioctl(fd, request uintptr, argument unsafe.Pointer) (err error) {
	switch request {
	case unix.GPIO_GET_CHIPINFO_IOCTL:
		*(*uapi.ChipInfo)(argument), err = k.chipInfo(fd)
	case unix.GPIO_V2_GET_LINEINFO_IOCTL:
		info := (*uapi.LineInfo)(argument)
		*info, err = k.lineInfo(fd, int(info.Offset))
	case unix.GPIO_V2_GET_LINE_IOCTL:
		err = k.getLines(fd, (*uapi.LineRequest)(argument))
	case unix.GPIO_V2_LINE_GET_VALUES_IOCTL:
		err = k.getValues(fd, (*uapi.LineValues)(argument))
	case unix.GPIO_V2_LINE_SET_VALUES_IOCTL:
		err = k.setValues(fd, *(*uapi.LineValues)(argument))
	default:
		err = k.ioctlV1(fd, request, argument)
	}
	return err
}

// ioctlV1 reads its argument as bytes, at the offsets that linux/gpio.h gives the fields.
func (k *fakeKernel) ioctlV1(fd, request uintptr, argument unsafe.Pointer) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	number, size := request&0xFFFF, request>>16&0x3FFF
	if request>>30 != 3 || size != map[uintptr]uintptr{0xB402: 72, 0xB403: 364, 0xB404: 48, 0xB408: 64, 0xB409: 64}[number] {
		return unix.EINVAL
	}
	data := unsafe.Slice((*byte)(argument), size)
	word := func(at int) int { return int(binary.NativeEndian.Uint32(data[at:])) }
	if number >= 0xB408 {
		r, err := k.requestOf(fd)
		if err == nil && number == 0xB409 {
			r.chip.levels[r.offsets[0]] = data[0] != 0
		} else if err == nil && r.chip.levels[r.offsets[0]] {
			data[0] = 1
		}
		return err
	}
	r := &fakeRequest{chip: k.chipOf(fd), offsets: []int{word(0)}, v1: true}
	var flags int
	switch number {
	case 0xB402:
		copy(data[8:], r.chip.names[word(0)])
		if holder := k.holder(r.chip, word(0)); holder != nil {
			binary.NativeEndian.PutUint32(data[4:], 1)
			copy(data[40:], holder.consumer)
		}
		return nil
	case 0xB403:
		flags, r.consumer = word(256), unix.ByteSliceToString(data[324:356])
	case 0xB404:
		flags, r.consumer, r.rising, r.falling = word(4), unix.ByteSliceToString(data[12:44]), word(8)&1 != 0, word(8)&2 != 0
	}
	if k.version == linux4 && flags > 31 {
		return unix.EINVAL
	}
	granted, err := k.grant(r, map[int]string{32: "up", 64: "down"}[flags&^31])
	binary.NativeEndian.PutUint32(data[size-4:], uint32(granted))
	if err == nil && flags&2 != 0 {
		r.chip.levels[word(0)] = data[260] != 0
	}
	return err
}
