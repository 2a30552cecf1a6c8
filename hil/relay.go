package hil

import (
	"context"
	"fmt"
	"io"
	"net"
	"sync"

	"github.com/cognet-robot/cognet/internal/host/dial"
)

// relay forwards a loopback port to a broker, until it is cut.
type relay struct {
	listener net.Listener
	target   string
	tasks    sync.WaitGroup

	mu     sync.Mutex
	up     context.Context // ends at a cut, and takes the connections with it
	cutOff context.CancelFunc
}

func newRelay(target string) (*relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listening for the robot's MQTT connection: %w", err)
	}
	r := &relay{listener: listener, target: target}
	r.up, r.cutOff = context.WithCancel(context.Background())
	r.tasks.Go(func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			r.tasks.Go(func() { r.forward(near) })
		}
	})
	return r, nil
}

func (r *relay) address() string { return r.listener.Addr().String() }

func (r *relay) forward(near net.Conn) {
	defer near.Close()
	r.mu.Lock()
	ctx, hangUp := context.WithCancel(r.up)
	r.mu.Unlock()
	defer hangUp()
	far, err := dial.Context(ctx, "tcp", r.target)
	if err != nil {
		return
	}
	defer far.Close()
	for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
		r.tasks.Go(func() {
			defer hangUp()
			_, _ = io.Copy(ends[0], ends[1]) // however it ends, the connection is over
		})
	}
	<-ctx.Done()
}

func (r *relay) cut(on bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if on {
		r.cutOff()
	} else if r.up.Err() != nil {
		r.up, r.cutOff = context.WithCancel(context.Background())
	}
}

func (r *relay) isCut() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.up.Err() != nil
}

func (r *relay) close() {
	_ = r.listener.Close() // it is open
	r.cut(true)
	r.tasks.Wait()
}
