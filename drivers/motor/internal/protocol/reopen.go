package protocol

import "time"

// closedFor lets the capacitor between a board's DTR and reset lines charge again.
const closedFor = 50 * time.Millisecond

// CanReopen reports whether Reopen may be called: once for each Dial, and only if nothing has answered.
func CanReopen(l *Link) bool { return l.redial != nil }

// Reopen closes a link's port and opens it again, which resets some boards. After
// an error, every use of the link fails.
func Reopen(l *Link) error {
	redial := l.redial
	l.redial = nil
	_ = l.port.Close() // a port that has failed shows it when it is opened
	l.Sleep(closedFor)
	port, err := redial()
	if err != nil {
		l.port = closedPort{err}
		return err
	}
	l.port, l.opened, l.strays = port, l.clock.Now(), 0
	MarkOutOfStep(l)
	return nil
}

// closedPort stands in for a port whose descriptor may by now belong to another file.
type closedPort struct{ err error }

func (p closedPort) Read([]byte) (int, error)           { return 0, p.err }
func (p closedPort) Write([]byte) (int, error)          { return 0, p.err }
func (p closedPort) SetReadTimeout(time.Duration) error { return p.err }
func (p closedPort) ResetInputBuffer() error            { return p.err }
func (closedPort) Close() error                         { return nil }
