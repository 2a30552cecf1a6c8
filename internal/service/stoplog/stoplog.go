// Package stoplog logs every stop and every loss of auto, however brief, without
// making the tick wait for the log.
package stoplog

import (
	"context"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/safety"
)

// maxLines is how many lines may wait for the log before the oldest are dropped.
const maxLines = 256

// Log turns changes of the safety status into lines, which a task of its own writes.
type Log struct {
	log      *slog.Logger
	clock    clock.Clock
	lines    *drivers.Mailbox[entry]
	wake     clock.Signal
	quitting atomic.Bool

	// These belong to the caller of Note.
	last     safety.Status
	wasReady bool // every robot starts stopped, which is no cause for a warning
}

type entry struct {
	level           slog.Level
	message, reason string
}

// New returns a Log that writes nothing before Start.
func New(c clock.Clock, log *slog.Logger) *Log {
	return &Log{log: log, clock: c, lines: drivers.NewMailbox[entry](maxLines), wake: c.NewSignal()}
}

// Start starts the task that writes.
func (l *Log) Start() {
	l.clock.Go(func() {
		for !l.quitting.Load() {
			l.wake.Wait(time.Hour)
			l.write()
		}
	})
}

// Note is given what each tick ended with. It never blocks.
func (l *Log) Note(status safety.Status, hold safety.Hold) {
	if hold.Active && !status.Stopped { // the guard is not running, so its status is old
		status = safety.Status{Stopped: true, Reason: hold.Reason, AutoOff: hold.Reason}
	}
	if status == l.last {
		return
	}
	newCause := status.Stopped && cause(status.Reason) != cause(l.last.Reason)
	switch {
	case newCause && (l.wasReady || status.Latched):
		l.add(slog.LevelWarn, "the robot is stopped", status.Reason)
	case newCause:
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

// cause leaves out a request's own words, which may hold a figure that changes on every tick.
func cause(reason string) string {
	before, _, _ := strings.Cut(reason, ": ")
	return before
}

func (l *Log) add(level slog.Level, message, reason string) {
	l.lines.Put(entry{level, message, reason})
	l.wake.Notify()
}

func (l *Log) write() {
	for line, ok := l.lines.Take(); ok; line, ok = l.lines.Take() {
		if line.reason == "" {
			l.log.Log(context.Background(), line.level, line.message)
		} else {
			l.log.Log(context.Background(), line.level, line.message, "reason", line.reason)
		}
	}
}

// Close writes the lines that are waiting, and ends the task.
func (l *Log) Close() {
	l.quitting.Store(true)
	l.wake.Notify()
	l.write()
}
