package coordinator

import (
	"net"
	"net/http"

	"github.com/cognet-robot/cognet/internal/network/admission"
)

// slots bounds how many of something there are at once, without waiting.
type slots chan struct{}

func (s slots) take() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) free() { <-s }

// anonymousBuffer is the size of the kernel's send buffer for a client that has shown no
// token, and may never read its replies.
const anonymousBuffer = 64 << 10

func connectionOf(r *http.Request) *admission.Conn { return timesOf(r).conn }

// exemptWebSockets keeps open dashboards, workers and Foxglove clients from being closed
// to make room. They have limits of their own.
func exemptWebSockets(conn net.Conn, state http.ConnState) {
	if state == http.StateHijacked {
		conn.(*admission.Conn).Exempt()
	}
}
