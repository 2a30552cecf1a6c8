package buses

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"sync/atomic"
	"syscall"
	"time"

	"go.bug.st/serial"
	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
)

// writeLimit is how long a port may refuse bytes before it counts as failed.
const writeLimit = 250 * time.Millisecond

// port is the library's port with a second descriptor of our own. That one
// holds a lock which, unlike TIOCEXCL, binds root too, and it takes the writes,
// because the library's can block for ever.
type port struct {
	serial.Port
	fd     int
	closed atomic.Bool
}

// Serial opens a port for this process alone. No child process inherits it.
func (b *board) Serial(path string, baud int) (drivers.Port, error) {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, b.explain(path, err)
	}
	// The lock comes before the library, which would change the baud rate under the port's holder.
	if err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err == nil {
		_, err = unix.IoctlGetTermios(fd, unix.TCGETS)
	}
	if err != nil {
		release(fd)
		return nil, b.explain(path, err)
	}
	opened, err := openUninherited(path, baud)
	if err != nil {
		release(fd)
		if e, ok := errors.AsType[*serial.PortError](err); ok && (e.Code() == serial.InvalidSpeed || e.Code() == serial.InvalidSerialPort) {
			return nil, fmt.Errorf("%s cannot be set to %d baud (%w): use another rate or another adapter: %w", path, baud, err, errors.ErrUnsupported)
		}
		return nil, b.explain(path, err)
	}
	return &port{Port: opened, fd: fd}, nil
}

// release unlocks first, because a child between fork and exec shares the lock.
func release(fd int) {
	_ = unix.Flock(fd, unix.LOCK_UN)
	_ = unix.Close(fd)
}

// openUninherited marks the library's descriptors close-on-exec, with forks
// held off until it has. The library does not do so, and does not export them.
func openUninherited(path string, baud int) (serial.Port, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	opened, err := serial.Open(path, &serial.Mode{BaudRate: baud})
	if err != nil {
		return nil, err
	}
	fields := reflect.ValueOf(opened).Elem()
	handle, wakeUp := fields.FieldByName("handle"), fields.FieldByName("closeSignal")
	if !handle.CanInt() || wakeUp.Kind() != reflect.Pointer {
		return nil, errors.Join(errors.New("this version of go.bug.st/serial hides its descriptor: build with v1.8"), opened.Close())
	}
	for _, fd := range []reflect.Value{handle, wakeUp.Elem().FieldByName("rd"), wakeUp.Elem().FieldByName("wr")} {
		if fd.CanInt() {
			syscall.CloseOnExec(int(fd.Int()))
		}
	}
	return opened, nil
}

func (p *port) Write(data []byte) (written int, err error) {
	for deadline := time.Now().Add(writeLimit); written < len(data); {
		if p.closed.Load() {
			return written, os.ErrClosed
		}
		n, err := unix.Write(p.fd, data[written:])
		if written += max(n, 0); err == nil {
			continue
		}
		if !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR) {
			return written, err
		}
		left := time.Until(deadline)
		if left <= 0 {
			// What is queued is stale by now, and would hold up Close.
			_ = p.ResetOutputBuffer()
			return written, fmt.Errorf("it accepts no more bytes: %w", os.ErrDeadlineExceeded)
		}
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(p.fd), Events: unix.POLLOUT}}, int(left.Milliseconds())+1)
	}
	return written, nil
}

func (p *port) Close() error {
	if p.closed.Swap(true) {
		return nil
	}
	defer release(p.fd)
	return p.Port.Close()
}
