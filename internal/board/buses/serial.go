package buses

import (
	"errors"
	"fmt"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
)

const (
	// writeLimit is how long a port may refuse bytes before it counts as failed.
	writeLimit = 250 * time.Millisecond
	// noTimeout is the read timeout of a port that waits for ever, as a new one does.
	noTimeout time.Duration = -1
)

var errHungUp = errors.New("the port has hung up")

// port is a serial port. It uses no serial library, since those keep their descriptor
// to themselves, and we must lock it, keep it from child processes and bound its writes.
// It waits in the kernel and not in Go's poller, whose timeouts are a millisecond coarse,
// as long as a servo's whole reply, and which a busy goroutine can leave unattended for ten.
type port struct {
	fd      int
	closing int // an eventfd, by which Close ends the waits

	timeout atomic.Int64
	closed  atomic.Bool
	inUse   sync.RWMutex // Close waits for it, so that no call meets a reused descriptor
}

// Serial opens a port for this process alone. No child process inherits it.
func (b *board) Serial(path string, baud int) (drivers.Port, error) {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, b.explain(path, err)
	}
	// The lock binds root, as TIOCEXCL does not. It comes first, or the baud rate would change under the port's holder.
	var settings *unix.Termios
	if err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err == nil {
		settings, err = unix.IoctlGetTermios(fd, unix.TCGETS2)
	}
	if err != nil {
		_ = release(fd)
		return nil, b.explain(path, err)
	}
	if err := setRaw(fd, settings, baud); err != nil {
		_ = release(fd)
		return nil, fmt.Errorf("%s cannot be set to %d baud (%w): use another rate or another adapter: %w", path, baud, err, errors.ErrUnsupported)
	}
	p := &port{fd: fd}
	if p.closing, err = unix.Eventfd(0, unix.EFD_CLOEXEC); err != nil {
		_ = release(fd)
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	p.timeout.Store(int64(noTimeout))
	_ = unix.IoctlSetInt(fd, unix.TIOCEXCL, 0) // for programs that take no lock; every terminal has it
	return p, nil
}

// release unlocks first, because a child between fork and exec shares the lock.
func release(fd int) error {
	_ = unix.Flock(fd, unix.LOCK_UN)
	return unix.Close(fd)
}

// baudCodes are the usual rates. Some drivers, and stty, know a rate only by its code.
var baudCodes = map[int]uint32{
	300: unix.B300, 600: unix.B600, 1200: unix.B1200, 2400: unix.B2400, 4800: unix.B4800, 9600: unix.B9600,
	19200: unix.B19200, 38400: unix.B38400, 57600: unix.B57600, 115200: unix.B115200, 230400: unix.B230400,
	460800: unix.B460800, 500000: unix.B500000, 576000: unix.B576000, 921600: unix.B921600,
	1000000: unix.B1000000, 1152000: unix.B1152000, 1500000: unix.B1500000, 2000000: unix.B2000000,
	2500000: unix.B2500000, 3000000: unix.B3000000, 3500000: unix.B3500000, 4000000: unix.B4000000,
}

// setRaw makes a port 8N1, with no flow control and no byte changed. A baud rate of zero is 9600.
func setRaw(fd int, settings *unix.Termios, baud int) error {
	if baud < 0 || baud > math.MaxInt32 {
		return unix.EINVAL
	} else if baud == 0 {
		baud = 9600
	}
	code, usual := baudCodes[baud]
	if !usual {
		code = unix.BOTHER
	}
	settings.Iflag, settings.Oflag, settings.Lflag = 0, 0, 0
	// HUPCL stays as it was: it decides whether an Arduino resets at the next opening.
	settings.Cflag = settings.Cflag&unix.HUPCL | unix.CS8 | unix.CREAD | unix.CLOCAL | code
	settings.Ispeed, settings.Ospeed = uint32(baud), uint32(baud)
	settings.Cc[unix.VMIN], settings.Cc[unix.VTIME] = 1, 0
	return unix.IoctlSetTermios(fd, unix.TCSETS2, settings)
}

func (p *port) SetReadTimeout(timeout time.Duration) error {
	if timeout < noTimeout {
		return fmt.Errorf("a read timeout cannot be %v", timeout)
	}
	p.timeout.Store(int64(timeout))
	return nil
}

func (p *port) Read(into []byte) (int, error) {
	p.inUse.RLock()
	defer p.inUse.RUnlock()
	timeout := time.Duration(p.timeout.Load())
	// It waits before it reads, since a reply is seldom there already.
	for began, left := time.Now(), timeout; !p.closed.Load(); {
		if left != 0 && len(into) > 0 {
			if err := p.wait(unix.POLLIN, left); err != nil {
				return 0, err
			}
		}
		n, err := unix.Read(p.fd, into)
		switch {
		case err == nil && n == 0 && len(into) > 0:
			return 0, errHungUp
		case !mustWait(err):
			return max(n, 0), err
		}
		if timeout != noTimeout {
			if left = timeout - time.Since(began); left <= 0 && !p.closed.Load() {
				return 0, nil
			}
		}
	}
	return 0, os.ErrClosed
}

func (p *port) Write(data []byte) (written int, err error) {
	p.inUse.RLock()
	defer p.inUse.RUnlock()
	for deadline := time.Now().Add(writeLimit); written < len(data); {
		if p.closed.Load() {
			return written, os.ErrClosed
		}
		n, err := unix.Write(p.fd, data[written:])
		if written += max(n, 0); err == nil {
			continue
		}
		if !mustWait(err) {
			return written, err
		}
		left := time.Until(deadline)
		if left <= 0 {
			// What is queued is stale by now, and would hold up Close.
			_ = unix.IoctlSetInt(p.fd, unix.TCFLSH, unix.TCOFLUSH)
			return written, fmt.Errorf("it accepts no more bytes: %w", os.ErrDeadlineExceeded)
		}
		if err := p.wait(unix.POLLOUT, left); err != nil {
			return written, err
		}
	}
	return written, nil
}

func mustWait(err error) bool { return errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) }

// wait returns when the port may be ready, is being closed, or the timeout has passed.
func (p *port) wait(event int16, timeout time.Duration) error {
	var limit *unix.Timespec
	if timeout != noTimeout {
		limit = new(unix.NsecToTimespec(int64(timeout)))
	}
	watched := [...]unix.PollFd{{Fd: int32(p.fd), Events: event}, {Fd: int32(p.closing), Events: unix.POLLIN}}
	if _, err := unix.Ppoll(watched[:], limit, nil); !errors.Is(err, unix.EINTR) {
		return err
	}
	return nil
}

func (p *port) ResetInputBuffer() error {
	p.inUse.RLock()
	defer p.inUse.RUnlock()
	if p.closed.Load() {
		return os.ErrClosed
	}
	return unix.IoctlSetInt(p.fd, unix.TCFLSH, unix.TCIFLUSH)
}

// SetDTR implements drivers.DTRSetter.
func (p *port) SetDTR(asserted bool) error {
	p.inUse.RLock()
	defer p.inUse.RUnlock()
	if p.closed.Load() {
		return os.ErrClosed
	}
	request := uint(unix.TIOCMBIC)
	if asserted {
		request = unix.TIOCMBIS
	}
	err := unix.IoctlSetPointerInt(p.fd, request, unix.TIOCM_DTR)
	if errors.Is(err, unix.ENOTTY) || errors.Is(err, unix.EINVAL) {
		return fmt.Errorf("this port has no DTR line: %w", errors.ErrUnsupported)
	}
	return err
}

// Close may be called twice, and ends a Read or a Write that is waiting.
func (p *port) Close() error {
	if p.closed.Swap(true) {
		return nil
	}
	_, _ = unix.Write(p.closing, []byte{1, 0, 0, 0, 0, 0, 0, 0}) // an eventfd takes any count but the largest
	p.inUse.Lock()
	defer p.inUse.Unlock()
	_ = unix.IoctlSetInt(p.fd, unix.TIOCNXCL, 0) // it fails on a port that is unplugged
	return errors.Join(release(p.fd), unix.Close(p.closing))
}
