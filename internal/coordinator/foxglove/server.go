// Package foxglove serves Foxglove's WebSocket protocol: every component of a robot to
// look at, and teleop and stops to send. Whoever calls Serve has checked the token.
package foxglove

import (
	"context"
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

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/recorder/panel"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/types/vision"
)

const maxClients = 8

// subprotocols are the protocol's new name and its old one. The messages are the same.
var subprotocols = []string{"foxglove.sdk.v1", "foxglove.websocket.v1"}

// Why Serve does not take a client.
var (
	ErrFull        = fmt.Errorf("%d Foxglove clients are connected, which is the limit: close one", maxClients)
	ErrSubprotocol = errors.New("this route speaks Foxglove's protocol: ask for the subprotocol " + strings.Join(subprotocols, " or "))
)

// Robot is what a Server needs to know of the config.
type Robot struct {
	Name    string
	Run     string             // differs after each restart
	Full    []string           // the components that the config wants in full
	Sensors []recording.Sensor // for their mounts
	Cameras map[string]camera.Config
	Video   []string // the cameras whose every frame is offered
}

// panelTopics lists the topics under Foxglove's schemas of an entity's component.
func (r *Robot) panelTopics(entity string, t reflect.Type) []panel.Topic {
	header := recording.Header{Sensors: r.Sensors}
	topics := panel.Topics(entity, t, header.Sensor(entity).Mount)
	if c, isCamera := r.Cameras[entity]; isCamera && t == reflect.TypeFor[vision.Preview]() {
		topics = append(topics, panel.Optics(entity, c.Mount, c.Lens)...)
	}
	if t == reflect.TypeFor[vision.Frame]() && slices.Contains(r.Video, entity) {
		topics = append(topics, panel.Video(entity))
	}
	return topics
}

// Server serves one robot. It has no goroutine of its own.
type Server struct {
	robot  Robot
	inputs *input.Queue
	now    func() time.Duration

	mirror  atomic.Pointer[engine.Mirror] // nil while there is no client
	mu      sync.Mutex
	clients int
}

// New returns a server. Now is the tick's clock.
func New(robot Robot, inputs *input.Queue, now func() time.Duration) *Server {
	return &Server{robot: robot, inputs: inputs, now: now}
}

// Publish is for the loop, after each tick. It never waits for a client, and without one it does nothing.
func (s *Server) Publish(w *engine.World) {
	if mirror := s.mirror.Load(); mirror != nil {
		w.Publish(mirror)
	}
}

// Serve upgrades a request from a page of any origin, and serves it until it ends.
// After an error, the request has not been answered.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request) error {
	if !offersSubprotocol(r) {
		return ErrSubprotocol
	}
	mirror, ok := s.join()
	if !ok {
		return ErrFull
	}
	defer s.leave()
	c := s.newClient(mirror, "foxglove "+r.RemoteAddr)
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{
		Subprotocols: subprotocols, InsecureSkipVerify: true,
		// This runs on the reader's goroutine, so an answer counts for exactly the commands that follow it.
		OnPongReceived: func(_ context.Context, payload []byte) { c.link.answer(payload, s.now()) },
		OnPingReceived: func(context.Context, []byte) bool { return c.mayAnswerPing() },
	})
	if err == nil { // or else Accept has answered
		c.run(r.Context(), socket)
	}
	return nil
}

func offersSubprotocol(r *http.Request) bool {
	offered := strings.Split(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",")
	return slices.ContainsFunc(offered, func(name string) bool { return slices.Contains(subprotocols, strings.TrimSpace(name)) })
}

// join returns the mirror that all clients share, so that the tick's work does not grow with their number.
func (s *Server) join() (mirror *engine.Mirror, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clients == maxClients {
		return nil, false
	}
	if s.clients++; s.clients == 1 {
		s.mirror.Store(engine.NewMirror(func(engine.Component) bool { return true }))
	}
	return s.mirror.Load(), true
}

func (s *Server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clients--; s.clients == 0 {
		s.mirror.Store(nil)
	}
}
