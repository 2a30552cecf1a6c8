package robot

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator"
)

// apiLoop is the clock loop as the API sees it.
type apiLoop struct {
	robot *Robot
	// stops counts requests, and taken those that the loop has acted on. They do
	// not wait in line with calls, which a hung tick or a flood could refuse.
	stops, taken atomic.Uint64
}

func (l *apiLoop) Do(ctx context.Context, f func(*engine.World)) error { return l.robot.Do(ctx, f) }

func (l *apiLoop) Now() time.Duration { return l.robot.clock.Now() }

func (l *apiLoop) Status() coordinator.LoopStatus {
	stopping := l.stops.Load() != l.taken.Load()
	s := l.robot.Status()
	return coordinator.LoopStatus{
		Running: s.Running && !stopping, Tick: s.Tick, Period: s.Period, LastTickAt: s.LastTickAt,
		MeanTime: s.MeanTime, MaxTime: s.MaxTime, MeanLateness: s.MeanLateness, MaxLateness: s.MaxLateness,
		Overruns: s.Overruns, Skipped: s.Skipped, Hung: s.Hung,
	}
}

func (l *apiLoop) CheckPeriod(period time.Duration) error {
	if problem := l.robot.config.tickProblem(period); problem != "" {
		return errors.New(problem)
	}
	return nil
}

// Start does nothing if a stop was asked for while it waited for the loop.
func (l *apiLoop) Start(ctx context.Context, period time.Duration) (refused error) {
	stops := l.stops.Load()
	err := l.robot.Do(ctx, func(*engine.World) {
		l.takeStop()
		if l.stops.Load() != stops {
			return
		}
		if refused = l.robot.loop.setTicking(true, period); refused == nil {
			l.robot.fitInputsTo(l.robot.loop.period)
		}
	})
	return errors.Join(err, refused)
}

// Stop waits until the loop has stopped, so that the status afterwards is final.
// If a tick holds that up, the motors stop by themselves meanwhile.
func (l *apiLoop) Stop() {
	stop := l.stops.Add(1)
	period := l.robot.Status().Period
	for deadline := l.Now() + period + longestGap(period); l.taken.Load() < stop && l.Now() < deadline; {
		l.robot.clock.Sleep(time.Millisecond)
	}
}

// takeStop runs on the loop's goroutine.
func (l *apiLoop) takeStop() {
	if stops := l.stops.Load(); stops != l.taken.Load() {
		_ = l.robot.loop.setTicking(false, 0) // only a new period can be refused
		l.robot.inputs.NoteStop()
		l.taken.Store(stops)
	}
}
