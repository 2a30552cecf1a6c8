package protocol

import (
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/clock"
)

// instant answers at once whatever the baud rate, as a USB device does.
type instant struct{ drivers.Port }

func (instant) Write(request []byte) (int, error)  { return len(request), nil }
func (instant) Read(reply []byte) (int, error)     { return copy(reply, "ok"), nil }
func (instant) ResetInputBuffer() error            { return nil }
func (instant) SetReadTimeout(time.Duration) error { return nil }

func TestAReplyShowsThatTheWireIsFree(t *testing.T) {
	c := clock.NewVirtual()
	defer c.Close()
	l := &Link{port: instant{}, clock: c, baud: 9600}
	if err := l.Send(make([]byte, 96)); err != nil || l.idleAt != c.Now()+100*time.Millisecond {
		t.Fatalf("960 bits keep the wire until %v: %v", l.idleAt, err)
	}
	if err := l.Exchange([]byte("?"), 2, func([]byte) bool { return true }); err != nil || l.idleAt > c.Now() {
		t.Fatalf("after the reply, the next command waits until %v: %v", l.idleAt, err)
	}
}
