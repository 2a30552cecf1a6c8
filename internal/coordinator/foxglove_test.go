package coordinator_test

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

const (
	foxgloveProtocol = "foxglove.sdk.v1"
	foreignOrigin    = "https://elsewhere.example"
	twistAhead       = `{"linear":{"x":0.3,"y":0,"z":0},"angular":{"x":0,"y":0,"z":0}}`

	teleopChannel, stopChannel = 1, 2
)

// foxgloveApp is a client of the Foxglove route. It answers pings only while it reads, so
// not to read is to stall its link.
type foxgloveApp struct {
	*rig
	socket   *websocket.Conn
	channels map[string]uint32
	status   string // the latest
	values   int
	value    string // the latest
}

func (r *rig) dialFoxglove(path string, options websocket.DialOptions) (*websocket.Conn, int) {
	r.Helper()
	socket, response, err := websocket.Dial(r.Context(), r.url+path, &options) //nolint:bodyclose // Dial closes it.
	if response == nil {
		r.Fatal(err)
	}
	if socket != nil {
		socket.SetReadLimit(-1)
		r.Cleanup(func() { _ = socket.CloseNow() })
	}
	return socket, response.StatusCode
}

// openFoxglove returns an app that has advertised both its channels, and has subscribed to some topics and the IMU.
func (r *rig) openFoxglove(topics ...string) *foxgloveApp {
	app := &foxgloveApp{rig: r, channels: map[string]uint32{}}
	app.socket, _ = r.dialFoxglove(roverPath+"foxglove?token="+r.token, websocket.DialOptions{
		Subprotocols: []string{foxgloveProtocol},
	})
	app.say(`{"op":"advertise","channels":[{"id":1,"topic":"/self/drive/teleop","encoding":"json"},{"id":2,"topic":"/self/safety/stop","encoding":"json"}]}`)
	for id, topic := range append(topics, "/imu/body/imu") { // whose noise keeps messages coming
		app.readUntil(topic+" is advertised", func() bool { return app.channels[topic] != 0 })
		app.say(fmt.Sprintf(`{"op":"subscribe","subscriptions":[{"id":%d,"channelId":%d}]}`, id, app.channels[topic]))
	}
	return app
}

func (a *foxgloveApp) say(text string) {
	a.must(a.socket.Write(a.Context(), websocket.MessageText, []byte(text)))
}

func (a *foxgloveApp) publish(channel uint32, payload string) {
	message := append(binary.LittleEndian.AppendUint32([]byte{1}, channel), payload...)
	a.must(a.socket.Write(a.Context(), websocket.MessageBinary, message))
}

func (a *foxgloveApp) readUntil(what string, holds func() bool) {
	a.Helper()
	ctx, cancel := context.WithTimeout(a.Context(), patience)
	defer cancel()
	for !holds() {
		kind, data, err := a.socket.Read(ctx)
		if err != nil {
			a.Fatalf("waited in vain until %s: %v; the last status was %q", what, err, a.status)
		}
		if kind == websocket.MessageBinary {
			a.values, a.value = a.values+1, string(data[13:])
			continue
		}
		var m struct {
			Op, Message string
			Channels    []struct {
				ID    uint32
				Topic string
			}
		}
		a.must(json.Unmarshal(data, &m))
		if m.Op == "status" {
			a.status = m.Message
		}
		for _, c := range m.Channels {
			a.channels[c.Topic] = c.ID
		}
	}
}

func (a *foxgloveApp) driveOff() {
	a.Helper()
	a.readUntil("the wheels turn", func() bool {
		a.publish(teleopChannel, twistAhead)
		return a.wheelSpeed() > 3
	})
}

func TestOnlyFoxglovesRouteTakesAForeignPageAndOnlyWithTheTokenInItsAddress(t *testing.T) {
	r := newRover(t)
	route, token := roverPath+"foxglove", "?token="+r.token
	both := []string{"foxglove.websocket.v1", foxgloveProtocol}
	for name, c := range map[string]struct {
		path, host string
		header     http.Header
		protocols  []string
		status     int
	}{
		"the new protocol":      {route + token, "", http.Header{}, both[1:], 101},
		"the old protocol":      {route + token, "", http.Header{}, both[:1], 101},
		"another protocol":      {route + token, "", http.Header{}, []string{"mqtt"}, 400},
		"no token":              {route, "", http.Header{}, both, 401},
		"an empty token":        {route + "?token=", "", http.Header{}, both, 401},
		"a wrong token":         {route + token + "x", "", http.Header{}, both, 401},
		"a cookie":              {route, "", http.Header{"Cookie": {"token=" + r.token}}, both, 401},
		"a proxy's header":      {route, "", http.Header{"Authorization": {"Bearer " + r.token}}, both, 403},
		"another host":          {route + token, "elsewhere.example", http.Header{}, both, 403},
		"another robot":         {"/api/v1/ecs/arm/foxglove" + token, "", http.Header{}, both, 404},
		"the dashboard's route": {roverPath + "dashboard/ws" + token, "", http.Header{}, both, 403},
		"an entity of its name": {roverPath + "entities/foxglove" + token, "", http.Header{}, both, 403},
	} {
		c.header.Set("Origin", foreignOrigin)
		socket, status := r.dialFoxglove(c.path, websocket.DialOptions{Host: c.host, HTTPHeader: c.header, Subprotocols: c.protocols})
		if status != c.status || socket != nil && socket.Subprotocol() != c.protocols[0] {
			t.Errorf("%s: %d, want %d", name, status, c.status)
		}
	}
	r.expect("GET foxglove", "", 426, "upgrade_required")
}

func TestFoxgloveClientsAreLimitedAndAPlaceComesFree(t *testing.T) {
	r := newRover(t)
	dial := func() (*websocket.Conn, int) {
		return r.dialFoxglove(roverPath+"foxglove?token="+r.token, websocket.DialOptions{Subprotocols: []string{foxgloveProtocol}})
	}
	var last *websocket.Conn
	for range 8 {
		last, _ = dial()
	}
	if _, status := dial(); last == nil || status != http.StatusTooManyRequests {
		t.Fatalf("the ninth got %d", status)
	}
	r.must(last.CloseNow())
	r.until("there is room", func() bool { socket, _ := dial(); return socket != nil })
}

func TestTheRoverHaltsWhenFoxgloveDisconnects(t *testing.T) {
	app := newRover(t).openFoxglove()
	app.driveOff()
	app.must(app.socket.CloseNow())
	app.awaitHalt()
	app.expectNoCommand()
}

func TestOnAStalledFoxgloveLinkNothingMovesButAStopStops(t *testing.T) {
	app := newRover(t).openFoxglove()
	app.driveOff()
	app.awaitHalt()
	app.waitTicks(100) // a second without an answer
	before := app.commands.Load()
	app.publish(teleopChannel, twistAhead)
	app.waitTicks(40)
	if app.commands.Load() != before {
		t.Fatal("the base was told to move")
	}
	app.readUntil("it is told why", func() bool { return strings.Contains(app.status, "too slow") })
	app.driveOff()
	app.awaitHalt()

	app.drive()
	app.waitTicks(100)
	app.publish(stopChannel, `{"engaged":true}`+strings.Repeat(" ", 200<<10))
	app.until("the stop latches", func() bool {
		_, self := app.send("GET entities/self", "")
		return strings.Contains(self, `"latched":true`)
	})
	app.awaitHalt()
}

func TestAStopCountsThoughFoxgloveLeavesAtOnce(t *testing.T) {
	app := newRover(t).openFoxglove()
	app.drive()
	app.publish(stopChannel, `{"engaged":true}`)
	app.must(app.socket.CloseNow())
	app.awaitHalt()
}

func TestFoxgloveDrivesOnlyIfTeleopIsAnInput(t *testing.T) {
	app := newRover(t, "inputs=[]").openFoxglove()
	app.readUntil("it is told why", func() bool {
		app.publish(teleopChannel, twistAhead)
		return strings.Contains(app.status, "list drive/teleop under inputs")
	})
	app.expect("GET entities/self", "", 200, `"version":0`)
}

func TestAStalledFoxgloveClientHoldsNobodyUpAndThenGetsTheNewest(t *testing.T) {
	r := newRover(t)
	note := func(n int) string { return fmt.Sprintf(`"text":"%d"`, n) }
	r.set("board", `"note": {}`)
	stalled, quick := r.openFoxglove("/board/coordinator/note"), r.openFoxglove("/board/coordinator/note")
	const notes = 60
	for n := range notes + 1 {
		r.set("board", `"note": {`+note(n)+`}`)
		quick.readUntil("the note arrives", func() bool { return strings.Contains(quick.value, note(n)) })
	}
	stalled.readUntil("the last note arrives", func() bool { return strings.Contains(stalled.value, note(notes)) })
	if stalled.values > quick.values/2 {
		t.Errorf("the stalled client had %d messages waiting, and the other got %d", stalled.values, quick.values)
	}
}
