package coordinator

import (
	"context"
	"net"
	"net/http"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/network/admission"
)

const (
	// kernelTick is the coarsest step in which Linux counts a connection's times.
	kernelTick = 10 * time.Millisecond
	// slowestRequest is how long a request with a command may take to come in whole.
	slowestRequest = time.Second
)

// connectionTimes tells how old the request in progress on a connection can be,
// with no clock but ours. A client sends a request only after it has connected,
// or has had the answer to its last one.
type connectionTimes struct {
	conn  *admission.Conn
	free  time.Duration // when it was accepted, or its last request was answered
	began time.Duration // when the head of this request had been read
}

type connectionKey struct{}

func timesOf(r *http.Request) *connectionTimes {
	return r.Context().Value(connectionKey{}).(*connectionTimes)
}

func (s *Server) timeConnection(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, &connectionTimes{conn: conn.(*admission.Conn), free: s.Loop.Now()})
}

func (s *Server) timeRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		times := timesOf(r)
		times.began = s.Loop.Now()
		next.ServeHTTP(w, r)
		times.free = s.Loop.Now()
	})
}

// sourceOf returns what is known of when a request was sent. Call it once the body has been read.
func (s *Server) sourceOf(r *http.Request) input.Source {
	times := timesOf(r)
	arrived := min(times.began, s.Loop.Now()-sinceLastByte(times.conn)+kernelTick)
	return input.Source{Route: "http " + r.RemoteAddr, Sent: min(times.free, arrived), Arrived: arrived, Late: s.Loop.Now()-arrived > slowestRequest}
}

// sinceLastByte returns how long ago data last arrived. It asks the kernel, which goes on
// receiving while this process is frozen.
func sinceLastByte(conn *admission.Conn) (age time.Duration) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0
	}
	_ = raw.Control(func(fd uintptr) { // it fails only once the connection is closed
		if info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO); err == nil {
			age = time.Duration(info.Last_data_recv) * time.Millisecond
		}
	})
	return age
}
