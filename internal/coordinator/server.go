// Package coordinator is a robot's HTTP API: the clock loop's switch, systems
// at run time, entities and mutations, metrics, and the feeds of the dashboard, Foxglove
// and ROS 2. It holds no robot logic, and touches the world only between ticks.
// openapi.yaml describes the routes.
package coordinator

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/foxglove"
	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/coordinator/tuning"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/network/admission"
)

// Limits on what clients may ask for.
const (
	maxHeader     = 16 << 10
	maxBody       = 1 << 20
	maxExecutions = 32 // waiting for their results
	maxViewers    = 16 // open dashboards

	readLimit  = 10 * time.Second
	writeLimit = 30 * time.Second
	idleLimit  = time.Minute
)

// Loop is what the API needs of the clock loop. Any goroutine may call it.
type Loop interface {
	// Do calls f between two ticks. After an error f is never called.
	Do(ctx context.Context, f func(*engine.World)) error
	// Status answers even while a tick hangs.
	Status() LoopStatus
	// Start resumes ticking. A period of zero keeps the present one.
	Start(ctx context.Context, period time.Duration) error
	// CheckPeriod says why the robot cannot tick at a period.
	CheckPeriod(period time.Duration) error
	// Stop ends ticking. It answers even while a tick hangs, and no tick begins
	// after it has.
	Stop()
	// Now is the tick's clock.
	Now() time.Duration
}

// LoopStatus is how the clock loop is doing.
type LoopStatus struct {
	Running                   bool
	Tick                      uint64
	Period                    time.Duration
	LastTickAt                time.Time
	MeanTime, MaxTime         time.Duration
	MeanLateness, MaxLateness time.Duration
	Overruns, Skipped         uint64
	Hung                      string // the system that the tick is stuck in
}

// Options describes the robot that a Server serves.
type Options struct {
	Robot   Robot
	Loop    Loop
	Inputs  *input.Queue
	Hub     *workers.Hub
	Systems *Registry
	Tuner   *tuning.Tuner
	Log     *slog.Logger

	Recordings Recordings
	Telemetry  telemetry.Robot
	Foxglove   foxglove.Robot

	Listen  string
	Token   string
	Hosts   []string // further names by which it may be reached
	Full    []string // components whose large arrays are given whole
	Metrics []string // components whose fields are metrics
}

// Server serves one robot.
type Server struct {
	Options
	listener   net.Listener
	http       *http.Server
	gate       gate
	foxglove   *foxglove.Server
	telemetry  *telemetry.Server
	executions slots
	viewers    slots
	downloads  slots
	stoppedAt  atomic.Int64 // when the coordinator was last told to stop

	savingTuning sync.Mutex

	closed  context.Context
	close   context.CancelFunc
	serving sync.WaitGroup
}

// Listen takes the address. Requests wait until ready is closed.
func Listen(o Options, ready <-chan struct{}) (*Server, error) {
	listener, err := admission.Listen(o.Listen)
	if err != nil {
		return nil, err
	}
	s := &Server{Options: o, listener: listener, executions: make(slots, maxExecutions), viewers: make(slots, maxViewers)}
	s.downloads = make(slots, maxDownloads)
	s.foxglove = foxglove.New(o.Foxglove, o.Inputs, o.Loop.Now)
	s.telemetry = telemetry.NewServer(o.Telemetry, o.Inputs, o.Loop.Now)
	s.gate = newGate(o, listener.Addr().(*net.TCPAddr).IP.IsLoopback())
	s.closed, s.close = context.WithCancel(context.Background())
	s.http = &http.Server{
		Handler: s.timeRequests(s.handler()), ConnContext: s.timeConnection, MaxHeaderBytes: maxHeader,
		ReadTimeout: readLimit, WriteTimeout: writeLimit, IdleTimeout: idleLimit,
		ErrorLog:    slog.NewLogLogger(o.Log.Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return s.closed },
		ConnState:   exemptWebSockets,
	}
	s.serving.Go(func() {
		select {
		case <-ready:
			if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				o.Log.Error("the API has ended", "error", err)
			}
		case <-s.closed.Done():
			_ = listener.Close() // nothing was accepted from it
		}
	})
	return s, nil
}

// URL is where this machine reaches the server.
func (s *Server) URL() string {
	address := *s.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

// AfterTick is for the loop's goroutine. It never waits, and does nothing unless Foxglove or a ROS 2 bridge is connected.
func (s *Server) AfterTick(w *engine.World) {
	s.foxglove.Publish(w)
	s.telemetry.AfterTick(w)
}

// Close ends every request and frees the address.
func (s *Server) Close() {
	s.close()
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // it only reports the listener's second closing
	}
	s.serving.Wait()
}
