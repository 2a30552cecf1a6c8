package admission

import (
	"net"
	"slices"
	"testing"
	"time"
)

// rig is a listener for four connections, two of which may be protected.
type rig struct {
	*Listener
	t     *testing.T
	conns []*Conn
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	l, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	l.limit = 4
	return &rig{Listener: l, t: t}
}

// arrive accepts a connection from each of some loopback addresses, 127.0.0.n.
func (r *rig) arrive(machines ...byte) {
	for _, n := range machines {
		dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, n)}}
		client, err := dialer.Dial("tcp", r.Addr().String())
		if err != nil {
			r.t.Fatal(err)
		}
		conn, err := r.Accept()
		if err != nil {
			r.t.Fatal(err)
		}
		r.t.Cleanup(func() { _, _ = client.Close(), conn.Close() })
		r.conns = append(r.conns, conn.(*Conn))
	}
}

func (r *rig) expectOpen(want ...int) {
	r.t.Helper()
	var open []int
	for i, c := range r.conns {
		if c.SetDeadline(time.Time{}) == nil {
			open = append(open, i)
		}
	}
	if !slices.Equal(open, want) {
		r.t.Fatalf("%v are open, want %v", open, want)
	}
}

func TestTheOldestMakesRoomButOnlyAfterItsGrace(t *testing.T) {
	r := newRig(t)
	began := time.Now()
	r.arrive(1, 1, 1, 1, 1)
	r.expectOpen(1, 2, 3, 4)
	if took := time.Since(began); took < grace {
		t.Errorf("it was closed after %v", took)
	}
	_ = r.conns[3].Close()
	r.arrive(1)
	r.expectOpen(1, 2, 4, 5)
}

func TestACrowdDisplacesOnlyItsOwn(t *testing.T) {
	r := newRig(t)
	r.arrive(2, 1, 1, 1, 1, 1)
	r.expectOpen(0, 3, 4, 5)
}

func TestProtectedConnectionsAreSafeButLeaveRoom(t *testing.T) {
	r := newRig(t)
	r.arrive(1, 1, 1, 1)
	for _, c := range r.conns {
		c.ProtectIfRoom()
	}
	r.arrive(1, 1)
	r.expectOpen(0, 1, 4, 5)
}

func TestTheLongestUnusedLosesItsProtection(t *testing.T) {
	r := newRig(t)
	r.arrive(1, 1, 1, 1)
	r.conns[0].Exempt()
	for _, i := range []int{0, 1, 2, 1, 3} {
		r.conns[i].Protect()
	}
	r.arrive(1, 1)
	r.expectOpen(0, 1, 3, 4, 5)
}
