package coordinator_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/safety"
)

func (r *rig) latched() (latched bool) {
	_ = r.robot.Do(r.Context(), func(w *engine.World) { // a tick that is held up is asked again
		status, _ := engine.Get[safety.Status](w, engine.Self)
		latched = status.Latched
	})
	return latched
}

func (r *rig) release() {
	r.until("it is released", func() bool { return r.set("self", `"safety/stop": {"engaged": false}`).Success && !r.latched() })
}

func TestARequestThatIsRefusedStillStops(t *testing.T) {
	r := newRover(t)
	const stop, release = `{"safety/stop": {"engaged": true}}`, `{"safety/stop": {"engaged": false}}`
	entry := func(rest string) string { return `{"entity_id": "self", "set_components": ` + rest + `}` }
	for _, body := range []string{
		`{"mutations": [` + entry(`{"safety/stop": {"engaged": true}, "safety/stop": {"engaged": false}}`) + `]}`,
		`{"mutations": [` + entry(stop+`, "set_components": `+release) + `]}`,
		`{"mutations": [` + entry(stop) + `], "mutations": [` + entry(release) + `]}`,
		`{"mutations": [` + entry(stop+`, "time": 5`) + `]}`,
		`{"mutations": [` + entry(`{"safety/stop": {"header": {"stamp": {"sec": 5}}, "engaged": true}}, "time": 5`) + `]}`,
		`{"mutations": [` + entry(stop) + `,]}`,
		`{"mutations": [` + entry(stop) + strings.Repeat(`,7`, 1000) + `]}`,
		`{"mutations": [{"set_components": {"safety\/stop": "ON"}}]}`,
		`{'mutations': [{'entity_id': 'self', 'set_components': {'stop': {'engaged': True}}}]}`,
		entry(stop),
	} {
		r.release()
		if _, reply := r.send("POST coordinator/mutations", body); !strings.Contains(reply, "all the same") {
			t.Errorf("%.200s: %.300s", body, reply)
		}
		r.until("it latches", r.latched)
	}
}

func TestADashboardsStopNeedsNoFormAndNoRecentView(t *testing.T) {
	r := newRover(t)
	socket, _ := r.dial("dashboard/ws", r.token)
	r.release()
	r.must(socket.Write(t.Context(), websocket.MessageText, []byte(`{"component": "safety/stop", "value": true, "seen_ms": "never", "more": 1}`)))
	r.until("it latches", r.latched)
}

// begin sends all of a request but its last byte. The function that it returns sends that, and gives the reply.
func (r *rig) begin(route, body string) (finish func() string) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	r.must(err)
	r.Cleanup(func() { _ = conn.Close() })
	replies := bufio.NewReader(conn)
	read := func() string {
		reply, err := http.ReadResponse(replies, nil)
		r.must(err)
		defer reply.Body.Close()
		text, _ := io.ReadAll(reply.Body)
		return string(text)
	}
	_, err = fmt.Fprintf(conn, "POST %s?token=%s HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n%s", roverPath+route, r.token, len(body)+1, body)
	r.must(err)
	read() // the robot has begun to read the body
	return func() string {
		_, err := conn.Write([]byte(" "))
		r.must(err)
		return read()
	}
}

func TestARequestThatAStopOvertookDoesNotUndoIt(t *testing.T) {
	r := newRover(t)
	release := r.begin("coordinator/mutations", `{"mutations": [{"entity_id": "self", "set_components": {"stop": {"engaged": false}}}]}`)
	start := r.begin("coordinator/start", `{}`)
	r.set("self", `"safety/stop": {"engaged": true}`)
	r.until("it latches", r.latched)
	r.expect("POST coordinator/stop", "", 200)
	for _, reply := range []string{release(), start()} {
		if !strings.Contains(reply, "before the latest stop") || !r.latched() || r.robot.Status().Running {
			t.Errorf("got %s", reply)
		}
	}
}
