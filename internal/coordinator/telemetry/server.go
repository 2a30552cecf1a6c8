package telemetry

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/text/jsonfield"
	"github.com/cognet-robot/cognet/types/drive"
)

// ErrFull is why a client beyond the limit is turned away.
var ErrFull = fmt.Errorf("%d ROS 2 bridges are attached, which is the limit: end one", maxClients)

var errStale = errors.New("the link to the robot held a command up for too long")

// Server is the robot's end.
type Server struct {
	robot  Robot
	inputs *input.Queue
	now    func() time.Duration

	clients atomic.Int32
	looks   chan func(*engine.World) // of the clients that wait for a frame
}

// NewServer takes the tick's clock, which any goroutine may call.
func NewServer(robot Robot, inputs *input.Queue, now func() time.Duration) *Server {
	return &Server{robot: robot, inputs: inputs, now: now, looks: make(chan func(*engine.World), maxClients)}
}

// AfterTick is for the loop's goroutine. It never waits, and does nothing unless a client has asked for a frame.
func (s *Server) AfterTick(w *engine.World) {
	for range len(s.looks) {
		(<-s.looks)(w)
	}
}

// Serve serves a client that has shown the token, until it leaves. It has answered the
// request, unless it returns ErrFull.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request) error {
	defer s.clients.Add(-1)
	if s.clients.Add(1) > maxClients {
		return ErrFull
	}
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{protocol}})
	if err != nil {
		return nil //nolint:nilerr // Accept has answered.
	}
	socket.SetReadLimit(maxRequest)
	c := &connection{Server: s, socket: socket, origin: "ros2 " + r.RemoteAddr, asked: make(chan struct{}, framesAhead)}
	c.encoder = gob.NewEncoder(&c.encoded)

	ctx, cancel := context.WithCancel(r.Context())
	var reading sync.WaitGroup
	reading.Go(func() {
		defer cancel()
		c.readRequests(ctx)
	})
	c.sendFrames(ctx)
	cancel()
	_ = socket.CloseNow() // it may have closed itself
	reading.Wait()
	return nil
}

// connection is one client, as the robot sees it.
type connection struct {
	*Server
	socket  *websocket.Conn
	origin  string
	asked   chan struct{}
	refusal atomic.Pointer[error] // the latest, until a frame takes it

	encoder *gob.Encoder
	encoded bytes.Buffer
}

func (c *connection) sendFrames(ctx context.Context) {
	pace := time.NewTicker(frameInterval)
	defer pace.Stop()
	var changes watch
	for err := c.send(ctx, hello{c.now(), c.robot}); err == nil; {
		select {
		case <-c.asked:
		case <-ctx.Done():
			return
		}
		<-pace.C
		frame, ok := c.nextFrame(ctx, &changes)
		if !ok {
			return
		}
		if refusal := c.refusal.Swap(nil); refusal != nil {
			frame.Refusal = (*refusal).Error()
		}
		frame.Now = c.now()
		err = c.send(ctx, frame)
	}
}

// nextFrame waits for the end of a tick, unless the context ends first.
func (c *connection) nextFrame(ctx context.Context, changes *watch) (frame Frame, ok bool) {
	made := make(chan Frame, 1)
	select {
	case c.looks <- func(w *engine.World) { made <- changes.look(w) }:
	case <-ctx.Done():
	}
	select {
	case frame = <-made:
		return frame, true
	case <-ctx.Done():
		return frame, false
	}
}

func (c *connection) send(ctx context.Context, message any) error {
	c.encoded.Reset()
	if err := c.encoder.Encode(message); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	return c.socket.Write(ctx, websocket.MessageBinary, c.encoded.Bytes())
}

// readRequests ends when the client does, falls silent or sends nonsense.
func (c *connection) readRequests(ctx context.Context) {
	for {
		text, err := readWithin(ctx, c.socket)
		var r request
		if err != nil || json.Unmarshal(text, &r) != nil {
			return
		}
		if r.Command != nil {
			c.refuse(c.obey(*r.Command))
			continue
		}
		select {
		case c.asked <- struct{}{}:
		default:
		}
	}
}

func readWithin(ctx context.Context, socket *websocket.Conn) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	_, message, err := socket.Read(ctx)
	return message, err
}

// obey queues a command with the time at which it was made. The drive's timeout counts
// from then, and a stop since then discards it.
func (c *connection) obey(asked command) error {
	inputs := c.inputs.Inputs()
	at := slices.IndexFunc(inputs, func(in input.Input) bool { return in.Name == asked.Source })
	if at < 0 || !slices.Contains(c.robot.Sources, asked.Source) {
		return fmt.Errorf("%.80q is not both an input and one of the drive's sources", asked.Source)
	}
	now := c.now()
	if asked.Made <= 0 || asked.Made < now-Freshness || asked.Made > now+Freshness {
		return errStale
	}
	motion, err := json.Marshal(fieldsFor(inputs[at].Type, asked.Motion))
	if err != nil {
		return err
	}
	m, err := c.inputs.Parse(engine.Self, asked.Source, "", motion)
	if err != nil {
		return err
	}
	m.Origin, m.Time = c.origin, min(asked.Made, now)
	return c.inputs.Put(m, input.Source{Route: c.origin, Sent: m.Time, Arrived: m.Time}, func(r input.Result) { c.refuse(r.Err) })
}

// fieldsFor spells a motion as a source's type does, which may be a user's own. That may
// lack lateral, and then refuses only a motion to the side.
func fieldsFor(source reflect.Type, motion drive.Auto) map[string]float64 {
	fields, has := map[string]float64{}, jsonfield.Visible(source)
	for name, speed := range map[string]float64{"linear": motion.Linear, "angular": motion.Angular, "lateral": motion.Lateral} {
		if at := slices.IndexFunc(has, func(f jsonfield.Field) bool { return strings.EqualFold(f.Name, name) }); at >= 0 {
			fields[has[at].Name] = speed
		} else if speed != 0 {
			fields[name] = speed
		}
	}
	return fields
}

func (c *connection) refuse(err error) {
	if err != nil {
		c.refusal.Store(&err)
	}
}
