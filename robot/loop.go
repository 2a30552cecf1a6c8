package robot

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/host/realtime"
	"github.com/cognet-robot/cognet/internal/service/watchdog"
)

const (
	minTick      = 100 * time.Microsecond
	maxTick      = time.Second
	maxMotorTick = 100 * time.Millisecond

	maxCalls        = 256 // waiting for their turn between ticks
	maxCallsPerTick = 16

	coordinatorStopped = "the coordinator was stopped"
)

// loop ticks the world on absolute deadlines. Its fields are for its own
// goroutine, and for calls that it makes, unless they are atomic or locked.
type loop struct {
	clock    clock.Clock
	lockstep bool // the clock is virtual
	log      *slog.Logger
	robot    *Robot

	period   time.Duration
	ticking  bool // false while the coordinator is stopped
	calls    chan *call
	callsRun uint64 // only a call can change the systems
	exited   clock.Signal
	watch    *watchdog.Watchdog

	alive atomic.Bool
	quit  atomic.Bool

	mu     sync.Mutex // the loop uses only TryLock
	shared Status
	status Status
}

// Status is how the clock loop is doing.
type Status struct {
	Running    bool          `json:"running"` // false while the coordinator is stopped
	Tick       uint64        `json:"tick"`
	Period     time.Duration `json:"period"`
	LastTickAt time.Time     `json:"last_tick_at"`

	MeanTime     time.Duration `json:"mean_time"` // of a tick, over about the last 128
	MaxTime      time.Duration `json:"max_time"`
	MeanLateness time.Duration `json:"mean_lateness"` // of a wake-up, likewise
	MaxLateness  time.Duration `json:"max_lateness"`

	Overruns  uint64 `json:"overruns"`   // ticks that took longer than the period
	OverrunBy string `json:"overrun_by"` // the system that took the last one's time, if it was seen
	Skipped   uint64 `json:"skipped"`    // deadlines passed over after an overrun or a late wake-up
	Hung      string `json:"hung"`       // the system that the tick is stuck in
}

// Status may be called from any goroutine, and answers even while a tick hangs.
func (r *Robot) Status() Status {
	l := r.loop
	l.mu.Lock()
	status := l.shared
	l.mu.Unlock()
	status.Hung = l.watch.Hung()
	return status
}

func newLoop(r *Robot) *loop {
	l := &loop{clock: r.clock, lockstep: r.lockstep, log: r.log, robot: r, ticking: true, calls: make(chan *call, maxCalls), exited: r.clock.NewSignal()}
	l.watch = watchdog.New(r.clock, r.log, func() string { return r.world.Running() })
	l.setPeriod(r.config.Tick)
	l.shared = Status{Running: true, Period: l.period}
	return l
}

func (l *loop) setPeriod(period time.Duration) {
	l.period = period
	l.watch.SetPeriod(period)
}

// setTicking starts or stops the coordinator, from inside a call. While it is
// stopped no command is written, so the motors stop. A period of zero leaves the period as it is.
func (l *loop) setTicking(ticking bool, period time.Duration) error {
	if period != 0 {
		if problem := l.robot.config.tickProblem(period); problem != "" {
			return errors.New(problem)
		}
		l.setPeriod(period)
	}
	if !ticking {
		partOf[*holdPart](l.robot).interrupt(coordinatorStopped)
	}
	l.ticking = ticking
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shared.Running, l.shared.Period = l.ticking, l.period
	return nil
}

func (l *loop) start() {
	l.alive.Store(true)
	l.watch.Start()
	l.clock.Go(l.run)
}

// stop tells the loop to end, and does not wait.
func (l *loop) stop() {
	l.quit.Store(true)
	l.watch.Close()
}

// wait reports whether the loop has ended, after stop.
func (l *loop) wait(timeout time.Duration) bool {
	return !l.alive.Load() || l.exited.Wait(timeout+l.watch.Period())
}

func (l *loop) run() {
	defer l.exited.Notify()
	defer l.alive.Store(false)
	sleepUntil := func(deadline time.Duration) { l.clock.Sleep(deadline - l.clock.Now()) }
	if machine, ok := l.clock.(clock.Machine); ok {
		sleepUntil = machine.NewSleeper().Until
		// The loop and each device block, and so does a simulated port's other end.
		realtime.AddProcessors(1 + len(l.robot.config.devices) + len(l.robot.config.Motors))
		realtime.Settings(l.robot.config.Realtime).Apply(l.log)
	}
	for deadline := l.after(l.clock.Now()); ; {
		sleepUntil(deadline)
		if l.quit.Load() {
			return
		}
		began := l.clock.Now()
		l.round(began)
		ended := l.clock.Now()
		// A deadline that has passed is dropped, so ticks never come in a burst.
		next := l.after(max(ended, began+l.period/2))
		l.updateStatus(began-deadline, ended-began, uint64(max((next-deadline)/l.period-1, 0)))
		deadline = next
	}
}

// after returns the first deadline later than t. Deadlines are multiples of the
// period, so beats fall on the same ticks however late each wake-up is.
func (l *loop) after(t time.Duration) time.Duration { return (t/l.period + 1) * l.period }

// round is one tick, with the work of the parts before and after it, and then the waiting calls.
func (l *loop) round(now time.Duration) {
	l.watch.Begin(now)
	defer l.watch.End()
	for _, p := range l.robot.parts {
		p.beforeTick()
	}
	now = l.clock.Now() // so that no input is younger than the tick
	stepped := l.ticking || l.robot.world.Busy()
	if l.ticking {
		l.robot.world.Step(now)
		l.status.LastTickAt = l.clock.Wall()
	} else if stepped {
		l.robot.world.Idle(now)
	}
	if l.quit.Load() && l.clock.Now()-now > tickTimeout {
		return // the shutdown may have gone on without this tick
	}
	for _, p := range l.robot.parts {
		p.afterTick()
	}
	if stepped && l.robot.options.AfterTick != nil {
		l.robot.options.AfterTick(l.robot.world)
	}
	for i := 0; i < maxCallsPerTick && len(l.calls) > 0; i++ {
		(<-l.calls).run(l.robot.world)
		l.callsRun++
	}
}

// updateStatus counts a round that woke late and took so long.
func (l *loop) updateStatus(late, took time.Duration, skipped uint64) {
	s := &l.status
	s.Running, s.Period, s.Tick = l.ticking, l.period, l.robot.world.Now().Tick
	weight := time.Duration(min(max(s.Tick, 1), 128))
	s.MeanTime += (took - s.MeanTime) / weight
	s.MeanLateness += (late - s.MeanLateness) / weight
	s.MaxTime, s.MaxLateness = max(s.MaxTime, took), max(s.MaxLateness, late)
	s.Skipped += skipped
	if took > l.period {
		s.Overruns++
		s.OverrunBy = l.watch.Overran(took)
	}
	if l.mu.TryLock() {
		l.shared = *s
		l.mu.Unlock()
	}
}

// call is a function that waits to be run between two ticks.
type call struct {
	f     func(*engine.World)
	taken atomic.Bool // by the loop to run it, or by its caller to withdraw it
	done  chan any    // what f panicked with
}

func (c *call) run(w *engine.World) {
	if c.taken.CompareAndSwap(false, true) {
		defer func() { c.done <- recover() }()
		c.f(w)
	}
}

func (l *loop) do(ctx context.Context, f func(*engine.World)) error {
	if system := l.watch.Busy(); l.lockstep && system != "" {
		return fmt.Errorf("the tick is hung in %s", system)
	}
	if l.lockstep || !l.alive.Load() && !l.quit.Load() {
		f(l.robot.world) // nothing else is running
		l.callsRun++
		return nil
	}
	c := &call{f: f, done: make(chan any, 1)}
	select {
	case l.calls <- c:
	default:
		return fmt.Errorf("%d requests are already waiting for the tick: try again shortly", maxCalls)
	}
	poll := time.NewTicker(100 * time.Millisecond)
	defer poll.Stop()
	for expired := ctx.Done(); ; {
		select {
		case panicked := <-c.done:
			if panicked != nil {
				panic(panicked)
			}
			return nil
		case <-expired:
			expired = nil
		case <-poll.C:
		}
		err := ctx.Err()
		if l.quit.Load() {
			err = errors.New("the robot has shut down")
		} else if system := l.watch.Hung(); system != "" {
			err = fmt.Errorf("the tick is hung in %s", system)
		}
		if err != nil && c.taken.CompareAndSwap(false, true) {
			return err
		}
	}
}
