package protocol

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

// MaxReceived is the most bytes that one exchange takes in.
const MaxReceived = 4096

// Attempts is how often a request whose reply is lost is made, where it matters.
const Attempts = 3

const (
	// tail is how long to wait for more after enough bytes for a reply have
	// come without making one. It outlasts an FTDI adapter's 16 ms latency and
	// the 10 ms in which a RoboClaw forgets a broken packet.
	tail      = 20 * time.Millisecond
	maxStrays = 8 // no reply is later than this many timeouts
)

// The errors of an exchange that cost one sample and leave the port usable.
var (
	ErrNoReply  = errors.New("no reply")
	ErrBadReply = errors.New("a corrupt or incomplete reply")
)

// Missed reports whether an error is only a lost reply.
func Missed(err error) bool { return errors.Is(err, ErrNoReply) || errors.Is(err, ErrBadReply) }

// Link is a serial port on which the host asks and devices answer.
type Link struct {
	port    drivers.Port
	clock   drivers.Clock
	baud    int
	timeout time.Duration
	opened  time.Duration
	idleAt  time.Duration // when what was written will have left the wire
	strays  int           // Resync requests whose replies may still come
	owed    int           // Resync replies to be had before any other is believed
	watcher Watcher       // the clock, if it is one
	buffer  [MaxReceived]byte

	redial func() (drivers.Port, error) // nil once a device has answered, or the port has been reopened
}

// Watcher is a clock that also knows of the robot that a driver serves.
type Watcher interface {
	// Announce says that the driver is alive, and is about to wait for up to this long.
	Announce(wait time.Duration)
	// Stopping reports whether the robot is shutting down.
	Stopping() bool
}

// NewLink returns a link on a port that has no earlier reply on its way.
func NewLink(port drivers.Port, clock drivers.Clock, baud int, timeout time.Duration) *Link {
	watcher, _ := clock.(Watcher)
	return &Link{port: port, clock: clock, watcher: watcher, baud: baud, timeout: timeout, opened: clock.Now()}
}

// Dial opens a port.
func Dial(env drivers.Env, path string, baud int, timeout time.Duration) (*Link, error) {
	port, err := env.Buses.Serial(path, baud)
	if err != nil {
		return nil, err
	}
	l := NewLink(port, env.Clock, baud, timeout)
	l.redial = func() (drivers.Port, error) { return env.Buses.Serial(path, baud) }
	MarkOutOfStep(l) // the port's last user may have left a reply on its way
	return l, nil
}

// Hangup closes a link's port. It is no method, because a protocol only borrows its link.
func Hangup(l *Link) error { return l.port.Close() }

// Baud is the port's baud rate.
func (l *Link) Baud() int { return l.baud }

// SetTimeout sets how long a reply may take beyond its time on the wire. It is
// for a Probe, whose requests are not all worth the same wait.
func (l *Link) SetTimeout(d time.Duration) { l.timeout = d }

// Stopping reports whether the robot is shutting down. An Open that waits
// seconds for a board to boot should then give up.
func (l *Link) Stopping() bool { return l.watcher != nil && l.watcher.Stopping() }

// Age is the time since the port was opened, which resets some boards.
func (l *Link) Age() time.Duration { return l.clock.Now() - l.opened }

// Sleep waits on the driver's clock.
func (l *Link) Sleep(d time.Duration) { l.clock.Sleep(d) }

func (l *Link) announce(wait time.Duration) {
	if l.watcher != nil {
		l.watcher.Announce(wait)
	}
}

// Send writes a request that has no reply.
func (l *Link) Send(request []byte) error {
	l.announce(0)
	if _, err := l.port.Write(request); err != nil {
		return portFailed(err)
	}
	l.idleAt = max(l.idleAt, l.clock.Now()) + wireTime(len(request), l.baud)
	return nil
}

// Exchange writes a request and waits for its reply, of about size bytes.
// Whenever more has arrived it calls parse with all of it, less an adapter's
// echo of a request of four bytes or more; parse looks past any noise and
// reports whether it found the reply.
func (l *Link) Exchange(request []byte, size int, parse func(received []byte) bool) error {
	err := l.exchange(request, size, parse)
	if err != nil || OutOfStep(l) {
		MarkOutOfStep(l)
	} else {
		l.strays = 0
	}
	return err
}

// OutOfStep reports whether a reply to an earlier request may be on its way.
func OutOfStep(l *Link) bool { return l.owed > 0 }

// MarkOutOfStep makes the next Resync do its exchange, as a failed one does.
func MarkOutOfStep(l *Link) { l.owed = l.strays + 1 }

func (l *Link) exchange(request []byte, size int, parse func(received []byte) bool) error {
	if err := l.port.ResetInputBuffer(); err != nil {
		return portFailed(err)
	}
	if err := l.Send(request); err != nil {
		return err
	}
	limit := l.idleAt + wireTime(size, l.baud) + l.timeout
	deadline, filled, echoed := limit, 0, len(request) < 4
	for late := false; !late && filled < len(l.buffer); {
		// The last read does not wait: if this process was held up, the reply is there by now.
		wait := max(deadline-l.clock.Now(), 0)
		late = wait == 0
		n, err := l.read(l.buffer[filled:], wait)
		if err != nil {
			return portFailed(err)
		}
		if n == 0 {
			break
		}
		filled += n
		if !echoed {
			if at := bytes.Index(l.buffer[:filled], request); at >= 0 {
				filled, echoed = copy(l.buffer[:], l.buffer[at+len(request):filled]), true
			} else if bytes.HasPrefix(request, l.buffer[:filled]) {
				continue
			}
		}
		if parse(l.buffer[:filled]) {
			l.redial = nil
			l.idleAt = min(l.idleAt, l.clock.Now()) // a USB device answers faster than its baud rate says
			return nil
		}
		if filled >= size && !OutOfStep(l) {
			deadline = min(limit, l.clock.Now()+tail)
		}
	}
	if filled == 0 {
		return ErrNoReply
	}
	return ErrBadReply
}

func (l *Link) read(into []byte, wait time.Duration) (int, error) {
	l.announce(wait)
	if err := l.port.SetReadTimeout(wait); err != nil {
		return 0, err
	}
	return l.port.Read(into)
}

// Resync keeps a late reply from being credited to a later request. It does
// nothing unless the port is new or an exchange has failed; then it makes this
// exchange, whose reply must look like no other. A line keeps its order, so
// once that reply is in, no older one can follow. It is repeated for each
// earlier one that went unanswered, whose reply this might have been.
func (l *Link) Resync(request []byte, size int, parse func(received []byte) bool) error {
	for ; OutOfStep(l); l.owed-- {
		if err := l.exchange(request, size, parse); err != nil {
			l.strays = min(l.strays+1, maxStrays)
			return err
		}
	}
	return nil
}

// Retry calls try up to three times, for as long as it loses a reply. It is
// for Open and Stop: in Read and Write, the next cycle is the retry.
func Retry(try func() error) (err error) {
	for range Attempts {
		if err = try(); !Missed(err) {
			break
		}
	}
	return err
}

func portFailed(err error) error {
	return fmt.Errorf("the port failed (%w): check the cable and the controller's power", err)
}
