package coordinator

import (
	"net/http"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/input"
)

// Status is the coordinator as the API reports it.
type Status struct {
	Index            string     `json:"index"` // the robot's name
	Running          bool       `json:"running"`
	Tick             uint64     `json:"tick"`
	TickRateMS       float64    `json:"tick_rate_ms"`
	LastTickAt       *time.Time `json:"last_tick_at"`
	ConnectedSystems []string   `json:"connected_systems"`
	AvgTickTimeMS    float64    `json:"avg_tick_time_ms"`
	MaxTickTimeMS    float64    `json:"max_tick_time_ms"`
	Overruns         uint64     `json:"overruns"`
	Hung             string     `json:"hung,omitempty"`
}

func (s *Server) status() Status {
	loop := s.Loop.Status()
	status := Status{
		Index: s.Robot.Name, Running: loop.Running, Tick: loop.Tick, TickRateMS: milliseconds(loop.Period),
		ConnectedSystems: s.Hub.Connected(), Overruns: loop.Overruns, Hung: loop.Hung,
		AvgTickTimeMS: milliseconds(loop.MeanTime), MaxTickTimeMS: milliseconds(loop.MaxTime),
	}
	if !loop.LastTickAt.IsZero() {
		status.LastTickAt = new(loop.LastTickAt.UTC())
	}
	return status
}

func (s *Server) getStatus(http.ResponseWriter, *http.Request) (any, error) { return s.status(), nil }

func (s *Server) listRobots(http.ResponseWriter, *http.Request) (any, error) {
	return []Status{s.status()}, nil
}

func (s *Server) start(w http.ResponseWriter, r *http.Request) (any, error) {
	var body struct {
		TickRateMS *float64 `json:"tick_rate_ms"`
	}
	if err := readObject(w, r, &body); err != nil {
		return nil, err
	}
	var period time.Duration
	if body.TickRateMS != nil {
		period = time.Duration(max(-1e9, min(*body.TickRateMS, 1e9)) * float64(time.Millisecond))
		if err := s.Loop.CheckPeriod(period); err != nil {
			return nil, badRequest("tick_rate_ms: %v", err)
		}
	}
	// Only the request's arrival must follow the stop, and not its connection, since a start
	// moves nothing by itself.
	if s.sourceOf(r).Arrived < time.Duration(s.stoppedAt.Load()) {
		return nil, refuse(http.StatusConflict, "before_stop", "%v", input.ErrBeforeStop)
	}
	if err := s.Loop.Start(r.Context(), period); err != nil {
		return nil, err
	}
	s.Log.Info("the coordinator was started", "from", r.RemoteAddr)
	return s.status(), nil
}

// stop ignores the request's body, so that a mistake in it cannot keep a robot moving.
func (s *Server) stop(_ http.ResponseWriter, r *http.Request) (any, error) {
	s.stoppedAt.Store(int64(s.Loop.Now()))
	s.Loop.Stop()
	go s.Log.Warn("the coordinator was stopped", "from", r.RemoteAddr) // a stalled log may be what hung the tick
	return s.status(), nil
}

func (s *Server) attachWorker(w http.ResponseWriter, r *http.Request) (any, error) {
	if !s.Loop.Status().Running {
		return nil, refuse(http.StatusBadRequest, "coordinator_stopped", "the coordinator is stopped: start it, then attach")
	}
	if err := checkUpgrade(r); err != nil {
		return nil, err
	}
	s.Hub.ServeHTTP(w, r)
	return nil, nil
}

func checkUpgrade(r *http.Request) error {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		return refuse(http.StatusUpgradeRequired, "upgrade_required", "this route is a WebSocket: connect with a WebSocket client")
	}
	return nil
}
