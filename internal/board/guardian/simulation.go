package guardian

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/internal/host/clock"
)

// maxQueued bounds the messages that wait at one end of a simulated connection.
const maxQueued = 256

// Simulation runs the guardians of one simulated cognet as tasks on its clock,
// which may be virtual.
type Simulation struct {
	Clock clock.Clock

	killed  atomic.Bool
	current atomic.Pointer[task]
}

// Start starts a guardian.
func (s *Simulation) Start(job Job, log *slog.Logger) (Guardian, error) {
	t := &task{simulation: s, pipe: pipe{in: newQueue(s.Clock), out: newQueue(s.Clock)}}
	s.current.Store(t)
	if s.killed.Load() {
		t.in.close()
		return nil, errors.New("cognet has been killed")
	}
	w := &watcher{Job: job, clock: s.Clock, conn: pipe{in: t.out, out: t.in}, cognet: simulated{s}, say: log.Error}
	s.Clock.Go(func() {
		defer t.in.close()
		if cause, orderly := w.watch(); !t.ended.Load() {
			w.act(cause, orderly)
		}
	})
	return t, nil
}

// Kill is the death of the simulated cognet. Its guardian sees the connection
// break, and nothing that cognet does from now on reaches it.
func (s *Simulation) Kill() {
	s.killed.Store(true)
	if t := s.current.Load(); t != nil {
		t.out.close()
	}
}

// Wait returns when the guardian has finished its job.
func (s *Simulation) Wait() {
	for t := s.current.Load(); t != nil && !t.in.isClosed(); {
		s.Clock.Sleep(beatEvery)
	}
}

// simulated is the simulated cognet's process. It shares the guardian's, so
// there is no telling whether it is idle, and a kill only ends its heartbeat.
type simulated struct{ *Simulation }

func (simulated) busy() bool   { return true }
func (s simulated) kill()      { s.Kill() }
func (s simulated) gone() bool { return s.killed.Load() }

// task is a simulated guardian.
type task struct {
	pipe
	simulation *Simulation
	ended      atomic.Bool
}

// receive fails in a cognet that has been killed, so that it waits for nothing.
func (t *task) receive(wait time.Duration) ([]byte, error) {
	if t.simulation.killed.Load() {
		return nil, io.EOF
	}
	return t.pipe.receive(wait)
}

func (t *task) end() {
	t.ended.Store(!t.simulation.killed.Load())
	t.out.close()
}

// pipe is one end of a connection in memory.
type pipe struct{ in, out *queue }

func (p pipe) send(message []byte) { p.out.put(message) }

func (p pipe) receive(wait time.Duration) ([]byte, error) {
	message, err := p.in.take()
	if message == nil && err == nil && wait > 0 {
		p.in.news.Wait(wait)
		return p.in.take()
	}
	return message, err
}

type queue struct {
	news     clock.Signal
	mu       sync.Mutex
	messages [][]byte
	closed   bool
}

func newQueue(c clock.Clock) *queue { return &queue{news: c.NewSignal()} }

func (q *queue) put(message []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed && len(q.messages) < maxQueued {
		q.messages = append(q.messages, bytes.Clone(message))
		q.news.Notify()
	}
}

func (q *queue) take() (message []byte, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.messages) > 0 {
		message, q.messages = q.messages[0], q.messages[1:]
	} else if q.closed {
		err = io.EOF
	}
	return message, err
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.news.Notify()
}

func (q *queue) isClosed() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.closed
}
