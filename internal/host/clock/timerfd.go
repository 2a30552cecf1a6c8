package clock

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// kernelTimer is a timerfd that Go's poller watches. Unlike with a Go timer,
// to set it wakes no thread.
type kernelTimer struct {
	file *os.File
	raw  syscall.RawConn
}

func newKernelTimer() (*kernelTimer, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	t := &kernelTimer{file: os.NewFile(uintptr(fd), "timer")}
	// A file that the poller could not take has no deadlines, and nobody would hear it expire.
	if err = t.file.SetDeadline(time.Time{}); err == nil {
		t.raw, err = t.file.SyscallConn()
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Set implements Alarm.
func (t *kernelTimer) Set(after time.Duration) {
	after = max(after, 1)                // zero would turn it off
	_ = t.raw.Control(func(fd uintptr) { // both fail only once it is closed
		_ = unix.TimerfdSettime(int(fd), 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(after))}, nil)
	})
}

// Wait implements Alarm.
func (t *kernelTimer) Wait() bool {
	var expiries [8]byte
	_, err := t.file.Read(expiries[:])
	return err == nil
}

// onEachExpiry calls f now and at each expiry, until the timer is closed. It saves the two reads that Wait makes.
func (t *kernelTimer) onEachExpiry(f func()) {
	_ = t.raw.Read(func(uintptr) (done bool) {
		f()
		return false
	})
}

// Close implements Alarm.
func (t *kernelTimer) Close() { _ = t.file.Close() }
