package coordinator_test

import (
	"compress/zlib"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

// pacedFeed is the WebSocket as the page uses it.
type pacedFeed struct {
	feed
	count int
}

type pacedMessage struct {
	Graph, Stats json.RawMessage
	Frame        struct {
		Changes struct {
			Removed [][2]string
			Written []struct {
				Component string
				Value     json.RawMessage
			}
		}
	}
}

func (r *rig) openPacedFeed() *pacedFeed {
	options := &websocket.DialOptions{Subprotocols: []string{"cognet.dashboard.2"}}
	socket, _, err := websocket.Dial(r.Context(), r.url+roverPath+"dashboard/ws?token="+r.token, options) //nolint:bodyclose // Dial closes it.
	r.must(err)
	r.Cleanup(func() { _ = socket.CloseNow() })
	return &pacedFeed{feed: feed{rig: r, socket: socket}}
}

// next returns the next message that is no probe.
func (f *pacedFeed) next() (m pacedMessage) {
	f.Helper()
	_, packed, err := f.socket.Reader(f.Context())
	f.must(err)
	f.count++
	f.must(f.socket.Write(f.Context(), websocket.MessageText, fmt.Appendf(nil, `{"ack":%d,"page_ms":0}`, f.count)))
	text, err := zlib.NewReader(packed)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return f.next()
	}
	f.must(err)
	f.must(json.NewDecoder(text).Decode(&m))
	_, err = io.Copy(io.Discard, packed)
	f.must(err)
	return m
}

// sent returns what a message has of a component: nothing, "written" without a value, or the value.
func (m pacedMessage) sent(component string) string {
	for _, c := range m.Frame.Changes.Written {
		if c.Component == component && c.Value == nil {
			return "written"
		} else if c.Component == component {
			return string(c.Value)
		}
	}
	return ""
}

func TestAPageIsSentOnlyWhatHasChanged(t *testing.T) {
	f := newRover(t, "inputs=[drive/route, note]").openPacedFeed()
	f.socket.SetReadLimit(-1)
	if m := f.next(); m.Graph == nil || m.Stats == nil {
		t.Fatal("the first message has no graph")
	}
	route := `"drive/route": {"points": [` + strings.Repeat(`{"x": -1.2345678901234567, "y": -1.2345678901234567},`, 999) + `{"x": 7, "y": 7}]}`
	f.until("the route is taken", func() bool { return f.set("self", route).Success })
	f.until("it comes in full", func() bool { return strings.Count(f.next().sent("drive/route"), `"x"`) == 1000 })
	f.until("the statistics come again", func() bool {
		m := f.next()
		if m.sent("drive/route") != "" || m.Graph != nil {
			t.Fatal("the route or the graph came again")
		}
		return m.Stats != nil
	})
	f.until("a value that stays the same comes without it", func() bool { return f.next().sent("safety/status") == "written" })

	f.set("box", `"note": {"count": 1}`)
	f.until("a new entity comes", func() bool { return strings.Contains(f.next().sent("coordinator/note"), `"count":1`) })
	f.expect("POST coordinator/mutations", `{"mutations": [{"entity_id": "box", "remove_components": ["note"]}]}`, 200)
	f.until("it goes", func() bool { return fmt.Sprint(f.next().Frame.Changes.Removed) == "[[box coordinator/note]]" })
}

func TestAPageThatDoesNotAcknowledgeFindsNoBacklog(t *testing.T) {
	f := newRover(t).openPacedFeed()
	f.waitTicks(100) // ten frames' time
	f.set("box", `"note": {"count": 1}`)
	f.next()
	if f.next().sent("coordinator/note") == "" {
		t.Error("the second frame is old")
	}
}

func inWorld[T any](r *rig) (value T) {
	r.until("the tick answers", func() bool {
		return r.robot.Do(r.Context(), func(w *engine.World) { value, _ = engine.Get[T](w, engine.Self) }) == nil
	})
	return value
}

func (r *rig) turnAutoOn() {
	r.Helper()
	r.until("auto is on", func() bool {
		r.set("self", `"safety/auto": {"enabled": true}`)
		return inWorld[safety.Status](r).Auto
	})
}

func TestWhatEndsAMotionIsObeyedOnAnOldView(t *testing.T) {
	f := newRover(t, "inputs=[drive/route]").openFeed()
	f.readUntil("the robot has run for a second", func() bool { return f.last.Frame.NowMS > 1000 })
	f.turnAutoOn()
	f.command("safety/auto", `{"enabled": false}`, 0)
	f.until("auto is off", func() bool { return !inWorld[safety.Auto](f.rig).Enabled })
	f.command("safety/auto", `{"enabled": true}`, 0)
	f.readUntil("auto on is refused", func() bool { return strings.Contains(f.last.Refused, "too slow") })

	f.until("a route is taken", func() bool { return f.set("self", `"drive/route": {"points": [{"x": 9}]}`).Success })
	f.command("drive/route", `{"points": []}`, 0)
	f.until("it is cancelled", func() bool { return len(inWorld[drive.Route](f.rig).Points) == 0 })
}
