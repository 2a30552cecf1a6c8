package robot

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/safety"
)

// maxStopLines is how many lines may wait for the log before the oldest give way.
const maxStopLines = 256

// stopLog logs every stop and every loss of auto, however brief, off the tick.
type stopLog struct {
	log      *slog.Logger
	clock    clock.Clock
	lines    *drivers.Mailbox[stopLine]
	wake     clock.Signal
	quitting atomic.Bool

	// These belong to the loop's goroutine.
	last     safety.Status
	wasReady bool // every robot starts stopped, which is no cause for a warning
}

type stopLine struct {
	level           slog.Level
	message, reason string
}

func newStopLog(r *Robot) *stopLog {
	return &stopLog{log: r.log, clock: r.clock, lines: drivers.NewMailbox[stopLine](maxStopLines), wake: r.clock.NewSignal()}
}

func (l *stopLog) start() {
	l.clock.Go(func() {
		for !l.quitting.Load() {
			l.wake.Wait(time.Hour)
			l.write()
		}
	})
}

// note is given what each tick ended with.
func (l *stopLog) note(status safety.Status, hold safety.Hold) {
	if hold.Active && !status.Stopped { // the guard is not running, so its status is old
		status = safety.Status{Stopped: true, Reason: hold.Reason, AutoOff: hold.Reason}
	}
	if status == l.last {
		return
	}
	switch {
	case status.Stopped && status.Reason != l.last.Reason && (l.wasReady || status.Latched):
		l.add(slog.LevelWarn, "the robot is stopped", status.Reason)
	case status.Stopped && status.Reason != l.last.Reason:
		l.add(slog.LevelInfo, "the robot is not ready", status.Reason)
	case !status.Stopped && l.last.Stopped:
		l.add(slog.LevelInfo, "the robot may move", "")
	}
	switch {
	case status.Auto && !l.last.Auto:
		l.add(slog.LevelInfo, "auto is on", "")
	case !status.Auto && (l.last.Auto || status.AutoOff != l.last.AutoOff && !status.Stopped && !l.last.Stopped):
		l.add(slog.LevelWarn, "auto is off", status.AutoOff)
	}
	l.last, l.wasReady = status, l.wasReady || !status.Stopped
}

func (l *stopLog) add(level slog.Level, message, reason string) {
	l.lines.Put(stopLine{level, message, reason})
	l.wake.Notify()
}

func (l *stopLog) write() {
	for line, ok := l.lines.Take(); ok; line, ok = l.lines.Take() {
		if line.reason == "" {
			l.log.Log(context.Background(), line.level, line.message)
		} else {
			l.log.Log(context.Background(), line.level, line.message, "reason", line.reason)
		}
	}
}

func (l *stopLog) stop() {
	l.quitting.Store(true)
	l.wake.Notify()
	l.write()
}
