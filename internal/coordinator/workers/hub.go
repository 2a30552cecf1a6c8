package workers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

// DefaultHangLimit leaves time for a model that loads on its first run.
const DefaultHangLimit = 10 * time.Second

// Options adjust a Hub.
type Options struct {
	Log *slog.Logger
	// HangLimit is how long past its timeout a worker may stay silent before it
	// is dropped and, if it was launched here, killed and started again.
	HangLimit time.Duration
}

// Hub knows the remote systems and their workers. It starts nothing by itself,
// and is safe for concurrent use.
type Hub struct {
	options    Options
	startLimit time.Duration // for a launched worker to attach
	closed     context.Context
	close      context.CancelFunc
	serving    sync.WaitGroup
	copying    atomic.Int64

	mu          sync.Mutex
	definitions map[string]Definition
	workers     map[string]*connection
	attached    chan struct{} // closed and replaced when a worker attaches
	connections int
	define      func(context.Context, Definition) error
	hangs       map[string]chan struct{} // of the workers that were launched here
}

// NewHub returns a hub without systems.
func NewHub(options Options) *Hub {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.HangLimit = cmp.Or(options.HangLimit, DefaultHangLimit)
	h := &Hub{
		options: options, startLimit: max(time.Minute, 10*options.HangLimit), definitions: map[string]Definition{}, workers: map[string]*connection{},
		attached: make(chan struct{}), hangs: map[string]chan struct{}{},
	}
	h.closed, h.close = context.WithCancel(context.Background())
	return h
}

// Add lets a worker register under a definition's name. If that replaces a
// definition which touched other components, its worker must attach afresh.
func (h *Hub) Add(d Definition) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if c := h.workers[d.Name]; c != nil && d.mismatch(h.definitions[d.Name]) != nil {
		c.end(errors.New("its system was changed"))
	}
	h.definitions[d.Name] = d.withDefaults()
}

// Remove forgets a definition and drops its worker.
func (h *Hub) Remove(name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.definitions, name)
	if c := h.workers[name]; c != nil {
		c.end(errors.New("its system was removed"))
	}
}

// Definition returns what was added under a full name.
func (h *Hub) Definition(name string) (Definition, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	d, ok := h.definitions[name]
	return d, ok
}

// Connected returns the sorted names of the systems that have a worker.
func (h *Hub) Connected() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return append([]string{}, slices.Sorted(maps.Keys(h.workers))...)
}

// OnUnknown sets what happens when a worker brings the definition of a system
// that the robot lacks. Define either puts it in the world and calls Add, or
// returns why not. Without it such a worker is refused.
func (h *Hub) OnUnknown(define func(context.Context, Definition) error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.define = define
}

// CopyTime is the time spent so far on copying arrays into shared memory.
func (h *Hub) CopyTime() time.Duration { return time.Duration(h.copying.Load()) }

// Close drops every worker, ends those that it launched, and waits for both.
func (h *Hub) Close() {
	h.mu.Lock()
	h.close()
	h.mu.Unlock()
	h.serving.Wait()
}

// acquire waits for a system's worker to be attached and free. It gives up
// halfway through the timeout, since a run that started later would work on old
// values and have little time to do so.
func (h *Hub) acquire(ctx context.Context, d Definition) (*connection, error) {
	giveUp := time.NewTimer(d.timeout() / 2)
	defer giveUp.Stop()
	for {
		h.mu.Lock()
		c, attached := h.workers[d.Name], h.attached
		h.mu.Unlock()
		var free chan struct{}
		problem := errors.New("no worker is attached")
		if c != nil && c.ctx.Err() == nil {
			free, problem = c.free, errors.New("the worker is still busy with an earlier run")
		}
		select {
		case <-free:
			return c, nil
		default: // a free worker comes first, however late this goroutine woke
		}
		select {
		case <-free:
			return c, nil
		case <-attached:
		case <-giveUp.C:
			return nil, problem
		case <-ctx.Done():
			return nil, problem
		}
	}
}

// ServeHTTP serves one worker's WebSocket until either side ends it. The caller
// has checked the token, and that the robot is running.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !h.enter() {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusServiceUnavailable)
		fmt.Fprintf(w, `{"error":{"code":"unavailable","message":"the robot is shutting down, or has its limit of %d workers"}}`, maxConnections)
		return
	}
	defer h.leave()
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	socket.SetReadLimit(-1) // receive has its own
	c := &connection{hub: h, socket: socket, free: make(chan struct{}, 1), outbox: make(chan outgoing, 1), complaints: make(chan outgoing, 4)}
	c.ctx, c.end = context.WithCancelCause(h.closed)
	defer c.end(nil)
	context.AfterFunc(c.ctx, func() { _ = socket.CloseNow() })

	greetingTimer := time.AfterFunc(greetingLimit, func() { c.end(errDisconnected) })
	err = h.greet(c)
	if c.memory != nil {
		defer c.memory.file.Close()
	}
	if why, ok := errors.AsType[*refusal](err); ok {
		h.options.Log.Warn("refused a worker", "system", c.name, "from", r.RemoteAddr, "cause", why.Message)
		_ = c.sendJSON(why) // it is dropped either way
		_ = socket.Close(websocket.StatusPolicyViolation, why.Code)
	}
	greetingTimer.Stop()
	if err != nil || !h.attach(c) {
		return
	}
	h.options.Log.Info("worker attached", "system", c.name, "from", r.RemoteAddr, "shared_memory", c.memory != nil)
	h.serving.Go(c.write)
	c.read()
	h.detach(c)
}

func (h *Hub) enter() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.connections == maxConnections || h.closed.Err() != nil {
		return false
	}
	h.connections++
	h.serving.Add(1)
	return true
}

func (h *Hub) leave() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.connections--
	h.serving.Done()
}

// attach fails if the system went, or found another worker, during the greeting.
func (h *Hub) attach(c *connection) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, known := h.definitions[c.name]; !known || h.workers[c.name] != nil {
		return false
	}
	c.release()
	h.workers[c.name] = c
	close(h.attached)
	h.attached = make(chan struct{})
	return true
}

func (h *Hub) detach(c *connection) {
	h.mu.Lock()
	delete(h.workers, c.name)
	h.mu.Unlock()
	cause := context.Cause(c.ctx)
	if h.closed.Err() == nil {
		h.options.Log.Warn("worker detached", "system", c.name, "cause", cause)
	}
	if errors.Is(cause, errHung) {
		h.reportHang(c.name)
	}
}

// reportHang has a system's worker killed, if it was launched here.
func (h *Hub) reportHang(name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	select {
	case h.hangs[name] <- struct{}{}:
	default:
	}
}

func (c *connection) sendJSON(message any) error {
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return c.send(outgoing{json: text})
}

func (c *connection) receiveGreeting(kind string) (greeting, error) {
	var g greeting
	text, err := c.receive(websocket.MessageText, maxMessage)
	if err != nil {
		return g, err
	}
	err = decodeStrictly(text, &g)
	switch {
	case g.Protocol != 0 && g.Protocol != protocolVersion:
		return g, refused("bad_protocol", false, fmt.Errorf("this robot speaks protocol %d, not %d: run cognet prepare with the robot's version", protocolVersion, g.Protocol))
	case err != nil:
		return g, refused("bad_message", false, fmt.Errorf("malformed %s message: %w", kind, err))
	case g.Type != kind:
		return g, refused("bad_message", false, fmt.Errorf(`expected {"type": %q}, found the type %.40q`, kind, g.Type))
	}
	return g, nil
}

// greet learns which system a worker serves, and whether it shares our memory.
func (h *Hub) greet(c *connection) error {
	hello, err := c.receiveGreeting("register")
	if err != nil {
		return err
	}
	c.name = fmt.Sprintf("%.130s", hello.System)
	reply := registered{Type: "registered", Protocol: protocolVersion}
	if reply.Definition, err = h.admit(c.ctx, c.name, hello.Definition); err != nil {
		return err
	}
	if !hello.SharedMemory {
		return c.sendJSON(reply)
	}
	memory, err := newSharedMemory()
	if err != nil {
		h.options.Log.Warn("no shared memory, so arrays go to workers as binary frames", "cause", err)
		return c.sendJSON(reply)
	}
	defer memory.unlink()
	c.memory, reply.SharedMemory = memory, &memoryOffer{memory.file.Name(), answerSlot}
	if err := c.sendJSON(reply); err != nil {
		return err
	}
	ready, err := c.receiveGreeting("ready")
	if !ready.SharedMemory {
		c.memory = nil
		return cmp.Or(err, memory.file.Close())
	}
	return err
}

// admit returns the definition that a worker may serve, or a *refusal.
func (h *Hub) admit(ctx context.Context, name string, brought json.RawMessage) (Definition, error) {
	h.mu.Lock()
	d, known := h.definitions[name]
	taken, define, names := h.workers[name] != nil, h.define, slices.Sorted(maps.Keys(h.definitions))
	h.mu.Unlock()
	own := d
	if brought != nil {
		own = Definition{}
		if err := own.Update(brought); err != nil {
			return d, refused("bad_message", false, err)
		}
		own.Name = name
	}
	switch {
	case taken:
		return d, refused("already_attached", true, fmt.Errorf("%s already has a worker: stop that one first", name))
	case known:
		if err := d.mismatch(own); err != nil {
			return d, refused("definition_mismatch", false, err)
		}
	case brought == nil || define == nil:
		return d, refused("unknown_system", false, fmt.Errorf("the robot has no remote system %q: list its file under workers in the config, or register it through the API%s", name, suggest.Hint(name, names)))
	default:
		if err := define(ctx, own); err != nil {
			return d, refused("check_failed", false, err)
		}
		d = own
	}
	return d, nil
}
