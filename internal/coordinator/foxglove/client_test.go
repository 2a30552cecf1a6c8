package foxglove

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/vision"
)

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// dial connects a second client, which has a real socket and answers no pings. The server can buffer little for it.
func (r *rig) dial(ctx context.Context) (*websocket.Conn, net.Conn) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { _ = r.server.Serve(w, request) }))
	server.Config.ConnState = func(conn net.Conn, _ http.ConnState) { _ = conn.(*net.TCPConn).SetWriteBuffer(4 << 10) }
	server.Start()
	r.Cleanup(server.Close)

	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	r.must(err)
	r.Cleanup(func() { _ = conn.Close() })
	overConn := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil }}
	//nolint:bodyclose // Dial closes it.
	socket, _, err := websocket.Dial(ctx, server.URL, &websocket.DialOptions{
		Subprotocols: subprotocols, HTTPClient: &http.Client{Transport: overConn},
		OnPingReceived: func(context.Context, []byte) bool { return false },
	})
	r.must(err)
	return socket, conn
}

// readUntil returns all that came, up to the first message that holds a text.
func (r *rig) readUntil(ctx context.Context, socket *websocket.Conn, text string) (all string) {
	r.Helper()
	for !strings.Contains(all, text) {
		_, message, err := socket.Read(ctx)
		r.must(err)
		all += string(message)
	}
	return all
}

func TestAStopIsReadWhileAMessageIsStuckOnItsWayOut(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 25*time.Second)
	defer cancel()
	r := newRig(t, Robot{Full: []string{"vision/frame"}})
	r.set("eye", vision.Frame{Pixels: make([]byte, 2<<20)}, false)
	r.tick(0)
	socket, conn := r.dial(ctx)
	r.readUntil(ctx, socket, "/eye/vision/frame")
	r.must(socket.Write(ctx, websocket.MessageText, []byte(`{"op":"subscribe","subscriptions":[{"id":0,"channelId":1}]}`)))
	_, _, err := socket.Reader(ctx) // the frame has begun, and is never read
	r.must(err)

	emptyPing := []byte{0x89, 0x80, 0, 0, 0, 0}
	_, err = conn.Write(emptyPing)
	r.must(err)
	r.must(socket.Write(ctx, websocket.MessageText, []byte(`{"op":"advertise","channels":[{"id":0,"topic":"/stop","encoding":"json"}]}`)))
	r.must(socket.Write(ctx, websocket.MessageBinary, dataMessage(0, "true")))
	for poll := time.Tick(ms); !r.isStopped(); <-poll {
		r.must(ctx.Err())
		r.server.inputs.Apply(r.world)
	}
}

func TestTopicsThatComeAndGoDoNotQueueOnAStalledLink(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 25*time.Second)
	defer cancel()
	r := newRig(t, Robot{})
	add := func(entity engine.Entity) {
		r.set(entity, drive.Auto{}, false)
		for published := false; !published; { // a tick passes over a mirror that is being viewed
			r.server.Publish(r.world)
			r.mirror.View(func(_ engine.Stamp, tables []engine.Table) {
				published = slices.ContainsFunc(tables, func(t engine.Table) bool { _, found := t.Find(entity); return found })
			})
		}
	}
	add("first")
	socket, _ := r.dial(ctx)
	r.readUntil(ctx, socket, "/first/")
	add("second")
	r.readUntil(ctx, socket, "/second/")

	add("third")
	for _, op := range []string{"ping", "pong"} { // their refusals come in two rounds, so a whole one lies between
		r.must(socket.Write(ctx, websocket.MessageText, []byte(`{"op":"`+op+`"}`)))
		if got := r.readUntil(ctx, socket, op); strings.Contains(got, "/third/") {
			t.Fatalf("sent before the last was known to have arrived: %s", got)
		}
	}
}
