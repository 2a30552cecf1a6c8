package drivers

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers/internal/boardimu"
	"github.com/cognet-robot/cognet/drivers/internal/pace"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/device"
)

// Supervisor runs devices, each on its own goroutine, and knows their health.
type Supervisor struct {
	clock    clock.Clock
	log      *slog.Logger
	stopping atomic.Bool
	ticks    pace.Ticks
	exited   clock.Signal
	taps     map[string]Tap // by key; set before any device is made

	boardIMUs boardimu.Feeds

	mu    sync.Mutex
	units []*Unit
}

// NewSupervisor returns a supervisor with no devices. It is for cognet's own use.
func NewSupervisor(c clock.Clock, log *slog.Logger) *Supervisor {
	return &Supervisor{clock: c, log: log, ticks: pace.Ticks{Clock: c}, exited: c.NewSignal(), boardIMUs: boardimu.Feeds{}}
}

// SetTick says that ticks come at the multiples of a period, so that polls can
// be timed by them. Any goroutine may call it. It is for cognet's own use.
func (s *Supervisor) SetTick(period time.Duration) { s.ticks.SetPeriod(period) }

// BoardIMUs is where the drivers of IMUs and of motor boards meet. It is for cognet's own use.
func (s *Supervisor) BoardIMUs() boardimu.Feeds { return s.boardIMUs }

// Add puts a device under supervision; nothing is opened before Start. With a
// nil device the unit only shows what is given to its Report.
func (s *Supervisor) Add(key string, d Device) *Unit {
	u := &Unit{key: key, supervisor: s, device: d, wake: s.clock.NewSignal(), health: device.Health{State: device.Starting}}
	s.ticks.Pace(d)
	if u.tap = s.taps[key]; u.tap != nil && d != nil {
		u.device = u.tap.Device(d)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.units = append(s.units, u)
	return u
}

// Start opens every device, in the background.
func (s *Supervisor) Start() {
	for _, u := range s.all() {
		if u.device != nil {
			u.running.Store(true)
			s.clock.Go(u.supervise)
		}
	}
}

// Stop tells all devices at once to close, so that one that is stuck keeps no
// motor running. It returns the keys of those that may not be safe: they did not
// close within the timeout, or were working and failed to.
func (s *Supervisor) Stop(timeout time.Duration) (unsafe []string) {
	s.stopping.Store(true)
	units := s.all()
	for _, u := range units {
		u.Wake()
	}
	deadline := s.clock.Now() + timeout
	for _, u := range units {
		for u.running.Load() && s.clock.Now() < deadline {
			s.exited.Wait(deadline - s.clock.Now())
		}
		if u.running.Load() || u.unclean.Load() {
			unsafe = append(unsafe, u.key)
		}
	}
	return unsafe
}

func (s *Supervisor) all() []*Unit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.units
}
