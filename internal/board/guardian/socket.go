package guardian

import (
	"errors"
	"io"
	"time"

	"golang.org/x/sys/unix"
)

// maxMessage bounds the orders, which are the first message and the only long one.
const maxMessage = 128 << 10

// socket is one end of a pair that keeps messages whole. The kernel closes
// cognet's end however it dies, which the guardian sees at once.
type socket struct {
	fd     int
	buffer []byte
}

func newSocket(fd int) *socket { return &socket{fd: fd, buffer: make([]byte, maxMessage)} }

func (s *socket) write(message []byte) error {
	return unix.Send(s.fd, message, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL)
}

func (s *socket) send(message []byte) {
	_ = s.write(message) // the other end notices the silence, and receive notices its death
}

func (s *socket) receive(wait time.Duration) ([]byte, error) {
	if wait > 0 {
		timeout := unix.NsecToTimespec(int64(wait))
		_, _ = unix.Ppoll([]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLIN}}, &timeout, nil) // the read tells what happened
	}
	n, _, err := unix.Recvfrom(s.fd, s.buffer, unix.MSG_DONTWAIT)
	switch {
	case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EINTR):
		return nil, nil
	case err != nil:
		return nil, err
	case n == 0:
		return nil, io.EOF
	}
	return s.buffer[:n], nil
}
