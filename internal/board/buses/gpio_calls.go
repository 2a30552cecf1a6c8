package buses

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// gpioCalls are the system calls behind GPIO, which a test replaces with a kernel of its own.
type gpioCalls interface {
	ioctl(fd, request uintptr, argument unsafe.Pointer) error
	clock(id int32) time.Duration
}

type linuxGPIO struct{}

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
