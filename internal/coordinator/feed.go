package coordinator

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	frameInterval    = 100 * time.Millisecond
	frameEntities    = 200
	viewerWriteLimit = 5 * time.Second // for one message to leave
)

// viewer is one open dashboard.
type viewer struct {
	server   *Server
	socket   *websocket.Conn
	origin   string // of its commands
	refusals chan refusal
	pace     pace
}

func (s *Server) serveViewer(w http.ResponseWriter, r *http.Request) (any, error) {
	if err := checkUpgrade(r); err != nil {
		return nil, err
	}
	if !s.viewers.take() {
		return nil, refuse(http.StatusTooManyRequests, "too_many_requests", "%d dashboards are open, which is the limit: close one", maxViewers)
	}
	defer s.viewers.free()
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{pacedProtocol}})
	if err != nil {
		return nil, nil //nolint:nilerr // Accept has answered.
	}
	v := &viewer{server: s, socket: socket, origin: "dashboard " + r.RemoteAddr, refusals: make(chan refusal, maxRefusals)}
	ctx, cancel := context.WithCancel(r.Context())
	obeyed := make(chan struct{})
	go func() {
		defer close(obeyed)
		defer cancel()
		v.obey(ctx)
	}()
	if socket.Subprotocol() == pacedProtocol {
		feed(ctx, newPacedFeed(v).send)
	} else {
		feed(ctx, newPlainFeed(v).send)
	}
	cancel()
	_ = socket.CloseNow() // it may have closed itself
	<-obeyed
	return nil, nil
}

// feed calls send once for each frame, until it fails or the page has gone.
func feed(ctx context.Context, send func(context.Context) error) {
	ticker := time.NewTicker(frameInterval)
	defer ticker.Stop()
	for send(ctx) == nil {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

func (v *viewer) write(ctx context.Context, kind websocket.MessageType, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, viewerWriteLimit)
	defer cancel()
	return v.socket.Write(ctx, kind, data)
}

// frameHead is in every frame of either feed.
type frameHead struct {
	NowMS   int64  `json:"now_ms"` // for commands to quote
	Status  Status `json:"status"`
	Partial bool   `json:"partial"` // the world has more entities
}

// view is the robot at one moment, from which a frame is made.
type view struct {
	head     frameHead
	world    *snapshot // nil while the tick is hung
	pictures []preview // taken out of the snapshot's values
	drivers  []string  // the origins of people's recent commands
}

func (v *viewer) look(ctx context.Context) (seen view) {
	snap, err := v.server.snapshot(ctx, func(w *engine.World) ([]engine.Entity, error) {
		seen.drivers = v.server.Inputs.Drivers()
		ids, err := page(w, nil, "", frameEntities+1)
		seen.head.Partial = len(ids) > frameEntities
		if seen.head.Partial {
			ids = v.withOwnEntities(w, ids)
		}
		return ids, err
	})
	seen.head.NowMS, seen.head.Status = v.server.Loop.Now().Milliseconds(), v.server.status()
	if err != nil {
		return seen
	}
	seen.world = &snap
	for _, s := range snap.samples {
		if value, ok := s.value.Addr().Interface().(*vision.Preview); ok {
			seen.pictures = append(seen.pictures, preview{s.entity, s.stamp.Time, value.JPEG})
			value.JPEG = nil // in our own copy
		}
	}
	return seen
}

// withOwnEntities adds the robot's own entities to a list that was cut short, so that they
// are always shown.
func (v *viewer) withOwnEntities(w *engine.World, ids []engine.Entity) []engine.Entity {
	for _, component := range []string{"safety/status", "device/health", "joint/state"} {
		own, _ := page(w, []string{component}, "", frameEntities) // a robot may lack the component
		ids = append(ids, own...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
