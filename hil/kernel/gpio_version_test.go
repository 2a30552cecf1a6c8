//go:build guest

package kernel

import (
	"errors"
	"runtime"
	"testing"
	"unsafe"

	"github.com/warthog618/go-gpiocdev/uapi"
	"golang.org/x/sys/unix"
)

// onBothVersions runs a test on each version of the kernel's GPIO interface.
func onBothVersions(t *testing.T, test func(*testing.T)) {
	t.Run("v2", test)
	t.Run("v1", func(t *testing.T) {
		hideVersion2(t)
		test(t)
	})
}

// hideVersion2 makes the kernel answer this goroutine, and the programs that it
// starts, as Linux 4.9 would: it knows no call of version 2.
func hideVersion2(t *testing.T) {
	runtime.LockOSThread() // the thread has the filter, and ends with the goroutine
	const (
		load, mask   = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_ALU | unix.BPF_AND | unix.BPF_K
		equal, leave = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K

		callNumber, secondArgument = 0, 24
	)
	filter := []unix.SockFilter{
		{Code: load, K: callNumber},
		{Code: equal, K: unix.SYS_IOCTL, Jf: 5},
		{Code: load, K: secondArgument},
		{Code: mask, K: 0xFFFF},
		{Code: equal, K: unix.GPIO_V2_GET_LINEINFO_IOCTL & 0xFFFF, Jt: 1},
		{Code: equal, K: unix.GPIO_V2_GET_LINE_IOCTL & 0xFFFF, Jf: 1},
		{Code: leave, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EINVAL)},
		{Code: leave, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		t.Fatal(errno)
	}
	if _, err := uapi.GetLineInfo(^uintptr(0), 0); !errors.Is(err, unix.EINVAL) { // the kernel itself would say EBADF
		t.Fatalf("version 2 is not hidden: %v", err)
	}
}

func onAnotherThread(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	<-done
}
