package buses

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// descriptor is a non-blocking file descriptor. Waiting on it takes no thread,
// and any goroutine may close it at any time.
type descriptor struct{ file *os.File }

// newDescriptor takes over fd, and closes it if it fails.
func newDescriptor(fd int, name string) (descriptor, error) {
	if err := unix.SetNonblock(fd, true); err != nil {
		return descriptor{}, errors.Join(err, unix.Close(fd))
	}
	return descriptor{os.NewFile(uintptr(fd), name)}, nil
}

// use calls f, which must not block, while the descriptor cannot be closed.
func (d descriptor) use(f func(fd uintptr) error) error {
	raw, err := d.file.SyscallConn()
	if err == nil && raw.Control(func(fd uintptr) { err = f(fd) }) != nil {
		err = os.ErrClosed
	}
	return d.named(err)
}

func (d descriptor) named(err error) error {
	if err == nil {
		return nil
	}
	return &os.PathError{Op: "using", Path: d.file.Name(), Err: err}
}

// read returns 0 and no error when the timeout passes.
func (d descriptor) read(into []byte, timeout time.Duration) (n int, err error) {
	// File.Read would not even look once its deadline has passed.
	err = d.use(func(fd uintptr) (err error) {
		n, err = unix.Read(int(fd), into)
		return err
	})
	if !errors.Is(err, unix.EAGAIN) {
		return max(n, 0), err
	}
	if timeout <= 0 {
		return 0, nil
	}
	if err := d.file.SetReadDeadline(time.Now().Add(timeout)); err != nil {
		return 0, d.named(err)
	}
	if n, err = d.file.Read(into); errors.Is(err, os.ErrDeadlineExceeded) {
		return 0, nil
	}
	return n, err
}

// whenReadable calls f now and whenever more has come to read, until f is done or the descriptor is closed.
func (d descriptor) whenReadable(f func() (done bool)) {
	if raw, err := d.file.SyscallConn(); err == nil {
		_ = raw.Read(func(uintptr) bool { return f() })
	}
}

// Close may be called twice.
func (d descriptor) Close() error {
	if err := d.file.Close(); !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}
