package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/codegen"
)

// Replayed is a worker that a replay starts and stops as the recording tells it to.
// It is for one goroutine. Unlike a launched one, it is started again only after a panic.
type Replayed struct {
	// Func takes the place of its system's. It allows a run the hang limit on top of its timeout.
	Func func(engine.Tick, engine.Access) error

	worker   launched
	stop     context.CancelFunc // nil unless it was started
	ended    chan struct{}
	cause    error       // why it ended
	panicked atomic.Bool // it has answered a run for the last time
}

// NotStarted is the error for a worker whose process could not be made, as when there is no Python.
type NotStarted struct{ error }

// Replayed returns the worker of a file whose definition the hub has. It starts nothing.
func (h *Hub) Replayed(l *Launcher, file string) (*Replayed, error) {
	name, err := codegen.SystemName(file)
	if err != nil {
		return nil, err
	}
	d, _ := h.Definition(name)
	d.TimeoutMS = int(min(d.timeout()+h.options.HangLimit, maxTimeout).Milliseconds())
	patient, err := h.System(d)
	r := &Replayed{worker: launched{launcher: l, file: file, name: name, hub: h}}
	r.Func = func(t engine.Tick, a engine.Access) error {
		failure := patient.Func(t, a)
		r.panicked.Store(failure != nil && isRust(file) && strings.HasPrefix(failure.Error(), rustPanic))
		return failure
	}
	return r, err
}

// File is the system's source.
func (r *Replayed) File() string { return r.worker.file }

// Start waits until the worker is attached. If it ends first, the error has its last words.
func (r *Replayed) Start() error {
	w, h := &r.worker, r.worker.hub
	if r.panicked.Swap(false) {
		r.Stop()
	}
	if r.stop != nil {
		return nil
	}
	if w.url == "" {
		var err error
		if w.url, w.token, err = h.serveLoopback(); err != nil {
			return NotStarted{err}
		}
	}
	ctx, stop := context.WithCancel(h.closed)
	cmd, err := w.command(ctx)
	if err != nil {
		stop()
		if errors.Is(err, errDoesNotBuild) {
			return err
		}
		return NotStarted{err}
	}
	output := &lastLines{}
	r.stop, r.ended = stop, make(chan struct{})
	h.serving.Go(func() {
		defer close(r.ended)
		r.cause = runProcess(ctx, cmd, nil, slog.New(output))
	})
	if err := r.awaitAttached(); err != nil {
		r.Stop()
		if _, ran := errors.AsType[*exec.ExitError](r.cause); !ran && r.cause != nil {
			return NotStarted{r.cause}
		}
		return fmt.Errorf("%s %w: %s", w.file, err, cmp.Or(output.String(), "it printed nothing"))
	}
	return nil
}

func (r *Replayed) awaitAttached() error {
	h := r.worker.hub
	limit := time.NewTimer(h.startLimit)
	defer limit.Stop()
	for {
		h.mu.Lock()
		c, attached := h.workers[r.worker.name], h.attached
		h.mu.Unlock()
		if c != nil {
			return nil
		}
		select {
		case <-attached:
		case <-r.ended:
			return errors.New("ended before it attached")
		case <-limit.C:
			return fmt.Errorf("did not attach within %v", h.startLimit)
		}
	}
}

// Stop ends the worker, and waits until the hub has let go of it.
func (r *Replayed) Stop() {
	if r.stop == nil {
		return
	}
	r.stop()
	<-r.ended
	r.stop = nil
	h := r.worker.hub
	h.mu.Lock()
	if c := h.workers[r.worker.name]; c != nil {
		c.end(errDisconnected) // a daemon that it left may hold the socket
	}
	h.mu.Unlock()
	for slices.Contains(h.Connected(), r.worker.name) {
		time.Sleep(time.Millisecond)
	}
}

// lastLines is a log that keeps only the end of what a worker printed.
type lastLines struct {
	slog.Handler // nil: nothing asks for attributes or groups

	mu    sync.Mutex
	lines []string
}

const keptLines = 6

func (*lastLines) Enabled(context.Context, slog.Level) bool { return true }

func (l *lastLines) Handle(_ context.Context, record slog.Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if line := strings.TrimSpace(record.Message); record.NumAttrs() == 0 && line != "" { // our own records have some
		l.lines = append(l.lines[max(len(l.lines)-keptLines+1, 0):], fmt.Sprintf("%.200s", line))
	}
	return nil
}

func (l *lastLines) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.lines, " | ")
}
