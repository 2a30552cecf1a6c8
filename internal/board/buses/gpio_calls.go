package buses

import (
	"time"
	"unsafe"

	"github.com/warthog618/go-gpiocdev/uapi"
	"golang.org/x/sys/unix"
)

// gpioCalls are the system calls behind GPIO, which a test replaces with a kernel of its own.
type gpioCalls interface {
	chipInfo(fd uintptr) (uapi.ChipInfo, error)
	lineInfo(fd uintptr, offset int) (uapi.LineInfo, error)
	getLines(fd uintptr, r *uapi.LineRequest) error
	getValues(fd uintptr, values *uapi.LineValues) error
	setValues(fd uintptr, values uapi.LineValues) error
	// ioctl is for version 1 of the interface.
	ioctl(fd, request uintptr, argument unsafe.Pointer) error
	clock(id int32) time.Duration
}

// linuxGPIO uses the library's system calls and not its Line, whose reader never reports a chip that is gone.
type linuxGPIO struct{}

func (linuxGPIO) chipInfo(fd uintptr) (uapi.ChipInfo, error) { return uapi.GetChipInfo(fd) }

func (linuxGPIO) lineInfo(fd uintptr, offset int) (uapi.LineInfo, error) {
	return uapi.GetLineInfo(fd, offset)
}

func (linuxGPIO) getLines(fd uintptr, r *uapi.LineRequest) error { return uapi.GetLine(fd, r) }

func (linuxGPIO) getValues(fd uintptr, v *uapi.LineValues) error { return uapi.GetLineValues(fd, v) }

func (linuxGPIO) setValues(fd uintptr, v uapi.LineValues) error { return uapi.SetLineValues(fd, v) }

func (linuxGPIO) ioctl(fd, request uintptr, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, fd, request, uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}

func (linuxGPIO) clock(id int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(id, &now) // it fails only for a clock that does not exist
	return time.Duration(now.Nano())
}
