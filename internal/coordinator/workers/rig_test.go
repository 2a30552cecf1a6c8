package workers

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/power"
	"github.com/cognet-robot/cognet/types/vision"
)

// patience is far longer than anything here takes, even on a loaded machine.
const patience = time.Minute

// rig is a world with one remote system, and the hub that serves it.
type rig struct {
	*testing.T
	hub   *Hub
	world *engine.World
	name  string
	url   string
	log   mqtttest.Output
	now   time.Duration
}

func newRig(t *testing.T, d Definition, hangLimit time.Duration, inputs ...engine.Component) *rig {
	t.Helper()
	r := &rig{T: t, name: d.Name}
	r.hub = NewHub(Options{Log: slog.New(slog.NewTextHandler(&r.log, nil)), HangLimit: hangLimit})
	server := httptest.NewServer(r.hub)
	r.url = server.URL
	system, err := r.hub.System(d)
	r.must(err)
	inputs = append(inputs, engine.Exported(vision.Frame{}, body.Pose{}, power.Battery{})...)
	options := engine.Options{
		Components: append(engine.Exported(drive.Auto{}, drive.Twist{}, vision.Preview{}), inputs...),
		Outside:    map[string][]string{},
	}
	for _, c := range inputs {
		if !strings.HasSuffix(c.Name, "/out") {
			options.Outside[engine.Input] = append(options.Outside[engine.Input], c.Name)
		}
	}
	r.world, err = engine.New(options, system)
	r.must(err)
	r.must(r.world.SetDisabled(d.Name, true)) // so that it runs only when a test says
	r.hub.Add(d)
	t.Cleanup(func() {
		r.world.Close()
		r.hub.Close()
		server.Close()
		if t.Failed() {
			t.Log(r.log.String())
		}
	})
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) until(what string, done func() bool) {
	r.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > patience {
			r.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (r *rig) untilAttached() {
	r.Helper()
	r.until("a worker is attached", func() bool { return len(r.hub.Connected()) == 1 })
}

func (r *rig) set(component string, e engine.Entity, value any) {
	r.Helper()
	_, err := r.world.Mutate(engine.Mutation{Writer: engine.Input, Entity: e, Rows: []engine.Row{{Component: component, Value: value}}, Time: r.now})
	r.must(err)
}

// step hardly advances the ticks' time, so only the hub's own clock times a run out.
func (r *rig) step() {
	r.now += time.Microsecond
	r.world.Step(r.now)
}

// start begins one run, and returns a function that steps until it has ended
// and gives its error.
func (r *rig) start() func() string {
	var result *engine.Result
	r.must(r.world.Force(r.name, func(got engine.Result) { result = &got }))
	r.step()
	return func() string {
		r.Helper()
		r.until("the run ends", func() bool { r.step(); return result != nil })
		return result.Error
	}
}

func (r *rig) wantError(got, want string) {
	r.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		r.Fatalf("got the error %q, want %q", got, want)
	}
}

// client is a worker played by the test.
type client struct {
	*rig
	ctx    context.Context
	socket *websocket.Conn
}

func (r *rig) dial() *client {
	r.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	socket, _, err := websocket.Dial(ctx, r.url, nil) //nolint:bodyclose // Dial closes it.
	r.must(err)
	socket.SetReadLimit(-1)
	r.Cleanup(func() { cancel(); _ = socket.CloseNow() })
	return &client{r, ctx, socket}
}

func (r *rig) attach() *client {
	r.Helper()
	c := r.dial()
	c.send(`{"type":"register","system":%q}`, r.name)
	c.expect("registered")
	r.untilAttached()
	return c
}

func (c *client) send(format string, args ...any) {
	c.Helper()
	c.must(c.socket.Write(c.ctx, websocket.MessageText, fmt.Appendf(nil, format, args...)))
}

// expect returns the keys of the next message of a type, as JSON.
func (c *client) expect(kind string) map[string]string {
	c.Helper()
	for {
		_, text, err := c.socket.Read(c.ctx)
		c.must(err)
		var raw map[string]json.RawMessage
		c.must(json.Unmarshal(text, &raw))
		message := map[string]string{}
		for key, value := range raw {
			message[key] = string(value)
		}
		if message["type"] == `"`+kind+`"` {
			return message
		}
	}
}
