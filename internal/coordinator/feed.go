package coordinator

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/vision"
)

const (
	frameInterval    = 100 * time.Millisecond
	framesPerGraph   = 10
	frameEntities    = 200
	viewerWriteLimit = 5 * time.Second // for one message to leave
)

// Robot is what the dashboard needs to know of the config.
type Robot struct {
	Name      string  `json:"name"`
	Version   string  `json:"version"`
	Simulated bool    `json:"simulated"`
	Drive     *Drive  `json:"drive"`  // nil without wheels
	Joints    []Joint `json:"joints"` // those that take goals

	AllJoints []ListedJoint `json:"all_joints"` // in the config's order

	Surroundings *Surroundings `json:"surroundings"` // nil if the robot has no lidar and avoids nothing
}

// Surroundings says how to draw the robot and what it sees, in metres in the body's frame.
type Surroundings struct {
	Component string      `json:"component"` // of the scans
	Lidars    []Lidar     `json:"lidars"`
	Avoids    bool        `json:"avoids"`
	Radius    float64     `json:"radius"` // of the outline, unless that is a polygon
	Polygon   [][]float64 `json:"polygon"`
}

// Lidar is a sensor's key and its mount.
type Lidar struct {
	Name string  `json:"name"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Yaw  float64 `json:"yaw"`
}

// Drive is the range of the joystick.
type Drive struct {
	MaxSpeed  float64 `json:"max_speed"`
	MaxTurn   float64 `json:"max_turn"`
	TimeoutMS int64   `json:"timeout_ms"`

	Sideways      bool    `json:"sideways"`
	TurningRadius float64 `json:"turning_radius"` // m; zero for a base that turns on the spot
}

// Joint is the range of a slider. A limit is nil where the config gives none.
type Joint struct {
	Name string   `json:"name"`
	Min  *float64 `json:"min"`
	Max  *float64 `json:"max"`
}

// message is what a dashboard is sent. Each has some of the fields.
type message struct {
	Robot   *Robot `json:"robot,omitempty"`
	Graph   *graph `json:"graph,omitempty"`
	Frame   *frame `json:"frame,omitempty"`
	Refused string `json:"refused,omitempty"`
}

type frame struct {
	NowMS    int64             `json:"now_ms"` // for commands to quote
	Status   Status            `json:"status"`
	Entities []Entity          `json:"entities"` // null while the tick is hung
	Partial  bool              `json:"partial"`  // the world has more entities
	Previews map[string][]byte `json:"previews"` // the JPEGs that this viewer has not had
}

type graph struct {
	Systems    []System         `json:"systems"`
	Components []graphComponent `json:"components"`
}

type graphComponent struct {
	Name      string            `json:"name"`
	WrittenBy string            `json:"written_by"`
	ReadBy    []string          `json:"read_by"`
	Units     map[string]string `json:"units"` // by the field's path
}

// viewer is one open dashboard.
type viewer struct {
	server   *Server
	socket   *websocket.Conn
	refusals chan string
	shown    map[engine.Entity]time.Duration // when each camera's last preview was taken
}

func (s *Server) serveViewer(w http.ResponseWriter, r *http.Request) (any, error) {
	if err := checkUpgrade(r); err != nil {
		return nil, err
	}
	if !s.viewers.take() {
		return nil, refuse(http.StatusTooManyRequests, "too_many_requests", "%d dashboards are open, which is the limit: close one", maxViewers)
	}
	defer s.viewers.free()
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil, nil //nolint:nilerr // Accept has answered.
	}
	v := &viewer{s, socket, make(chan string, 1), map[engine.Entity]time.Duration{}}
	ctx, cancel := context.WithCancel(r.Context())
	obeyed := make(chan struct{})
	go func() {
		defer close(obeyed)
		defer cancel()
		v.obey(ctx, "dashboard "+r.RemoteAddr)
	}()
	v.feed(ctx)
	cancel()
	_ = socket.CloseNow() // it may have closed itself
	<-obeyed
	return nil, nil
}

// feed sends the newest state until the page has gone. A slow page is sent fewer frames.
func (v *viewer) feed(ctx context.Context) {
	ticker := time.NewTicker(frameInterval)
	defer ticker.Stop()
	for n, m := 0, (message{Robot: &v.server.Robot}); ; n, m = n+1, (message{}) {
		if n%framesPerGraph == 0 {
			m.Graph = v.graph(ctx)
		}
		m.Frame = v.frame(ctx)
		if len(v.refusals) > 0 {
			m.Refused = <-v.refusals
		}
		sending, cancel := context.WithTimeout(ctx, viewerWriteLimit)
		err := wsjson.Write(sending, v.socket, m)
		cancel()
		if err != nil {
			return
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

func (v *viewer) frame(ctx context.Context) *frame {
	f := &frame{Previews: map[string][]byte{}}
	snap, err := v.server.snapshot(ctx, func(w *engine.World) ([]engine.Entity, error) {
		ids, err := page(w, nil, "", frameEntities+1)
		f.Partial = len(ids) > frameEntities
		if f.Partial {
			ids = v.withOwnEntities(w, ids)
		}
		return ids, err
	})
	f.NowMS, f.Status = v.server.Loop.Now().Milliseconds(), v.server.status()
	if err != nil {
		return f
	}
	for _, s := range snap.samples {
		if preview, ok := s.value.Addr().Interface().(*vision.Preview); ok {
			if v.shown[s.entity] != s.stamp.Time {
				f.Previews[string(s.entity)], v.shown[s.entity] = preview.JPEG, s.stamp.Time
			}
			preview.JPEG = nil // in our own copy, so that it is sent only once
		}
	}
	f.Entities = v.server.encode(snap, drawnInFull(snap))
	return f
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

// graph is nil while the tick is hung.
func (v *viewer) graph(ctx context.Context) *graph {
	systems, err := v.server.systems(ctx)
	var components []engine.ComponentInfo
	if err != nil || v.server.Loop.Do(ctx, func(w *engine.World) { components = w.Components() }) != nil {
		return nil
	}
	g := &graph{Systems: systems}
	for _, c := range components {
		units := map[string]string{}
		for _, field := range schema.Of(c.Type).Fields() {
			if field.Unit != "" {
				units[field.Path] = field.Unit
			}
		}
		g.Components = append(g.Components, graphComponent{c.Name, c.WrittenBy, append([]string{}, c.ReadBy...), units})
	}
	return g
}
