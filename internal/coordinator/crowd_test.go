package coordinator_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	maxConnections = 512
	crowdSize      = 600
)

// crowd opens connections that each say something and then wait, and returns a
// count of those that were closed. If asked to, they come back at once.
func (r *rig) crowd(says string, comeBack bool) *atomic.Int32 {
	var dropped atomic.Int32
	var members, connected sync.WaitGroup
	var dialer net.Dialer
	ctx := r.Context()
	r.Cleanup(members.Wait)
	for range crowdSize {
		connected.Add(1)
		arrived := sync.OnceFunc(connected.Done)
		members.Go(func() {
			defer arrived()
			for again := true; again && ctx.Err() == nil; again = comeBack {
				conn, err := dialer.DialContext(ctx, "tcp", strings.TrimPrefix(r.url, "http://"))
				if err != nil {
					continue
				}
				forget := context.AfterFunc(ctx, func() { _ = conn.Close() })
				_, _ = io.WriteString(conn, says)
				arrived()
				_, _ = io.Copy(io.Discard, conn)
				dropped.Add(1)
				forget()
				_ = conn.Close()
			}
		})
	}
	connected.Wait()
	return &dropped
}

// caller is one connection, which is never made again.
type caller struct {
	*rig
	conn net.Conn
	in   *bufio.Reader
}

func (r *rig) call() *caller {
	conn, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	r.must(err)
	r.Cleanup(func() { _ = conn.Close() })
	return &caller{r, conn, bufio.NewReader(conn)}
}

func (c *caller) sendStop() {
	c.Helper()
	const body = `{"mutations": [{"entity_id": "self", "set_components": {"safety/stop": {"engaged": true}}}]}`
	c.must(c.conn.SetDeadline(time.Now().Add(patience)))
	_, err := fmt.Fprintf(c.conn, "POST %scoordinator/mutations?token=%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", roverPath, c.token, len(body), body)
	c.must(err)
	response, err := http.ReadResponse(c.in, nil)
	c.must(err)
	defer response.Body.Close()
	if reply, _ := io.ReadAll(response.Body); !strings.Contains(string(reply), `"succeeded":1`) {
		c.Fatalf("%s: %s", response.Status, reply)
	}
}

// The cases take turns, since each has over a thousand descriptors open.
func TestNoCrowdKeepsAStopOutOrCutsADashboard(t *testing.T) {
	const (
		end       = " HTTP/1.1\r\nHost: localhost\r\n\r\n"
		unendedAt = " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{"
	)
	for name, c := range map[string]struct {
		says     string
		comeBack bool
	}{
		"silent":                 {},
		"refused and idle":       {says: "GET /" + end},
		"idle after an asset":    {says: "GET /assets/main.js" + end},
		"slow bodies":            {says: "POST /" + unendedAt},
		"slow headers, for ever": {says: "GET / HT", comeBack: true},
		"idle with the token":    {says: "GET /api/v1/ecs?token=TOKEN" + end},
		"slow with the token":    {says: "POST " + roverPath + "coordinator/mutations?token=TOKEN" + unendedAt},
	} {
		t.Run(name, func(t *testing.T) {
			r := startRover(t, t.TempDir())
			dashboard, earlier := r.openFeed(), r.call()
			var frames atomic.Int32
			go func() { // a dashboard that does not read is dropped for that
				for _, _, err := dashboard.socket.Read(t.Context()); err == nil; _, _, err = dashboard.socket.Read(t.Context()) {
					frames.Add(1)
				}
			}()
			earlier.sendStop()
			dropped := r.crowd(strings.ReplaceAll(c.says, "TOKEN", r.token), c.comeBack)
			r.until("the connections are within their limit", func() bool { return dropped.Load() >= crowdSize-maxConnections })
			r.call().sendStop()
			if !strings.Contains(c.says, "TOKEN") {
				earlier.sendStop()
			}
			seen := frames.Load()
			r.until("the dashboard gets more", func() bool { return frames.Load() > seen+1 })
		})
	}
}
