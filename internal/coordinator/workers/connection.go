package workers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// connection is one attached worker. It is sent no run until it has answered
// the one before, even late, since it may still be reading shared memory.
type connection struct {
	hub    *Hub
	name   string
	socket *websocket.Conn
	memory *sharedMemory // nil if it is on another machine

	ctx                context.Context // ends with the connection, and says why
	end                context.CancelCauseFunc
	free               chan struct{} // holds a token while no run is out
	outbox, complaints chan outgoing

	mu      sync.Mutex
	runs    uint64
	pending *pending
	held    []int64
}

type outgoing struct {
	json   []byte
	pieces []piece // for a binary message to follow
}

// pending is the run that a worker owes an answer to.
type pending struct {
	run      uint64
	done     chan struct{}
	answer   *result
	err      error
	watchdog *time.Timer
}

func (c *connection) release() { c.free <- struct{}{} }

// exchange sends a run and waits for its answer. The caller has the token.
func (c *connection) exchange(ctx context.Context, r *request, timeout time.Duration) (*result, error) {
	c.mu.Lock()
	c.runs++
	p, held := &pending{run: c.runs, done: make(chan struct{})}, c.held
	c.mu.Unlock()

	message := outgoing{json: fmt.Appendf(r.json, `,"run":%d`, p.run), pieces: r.arrays.pieces}
	if r.arrays.size > 0 {
		message.json = fmt.Appendf(message.json, `,"arrays":{"bytes":%d`, r.arrays.size)
		if at := c.share(r.arrays.pieces, held); at != nil {
			message.json, message.pieces = fmt.Appendf(message.json, `,"shared_at":%d`, *at), nil
		}
		message.json = append(message.json, '}')
	}
	message.json = append(message.json, '}')

	limit := timeout + c.hub.options.HangLimit
	c.mu.Lock()
	p.watchdog = time.AfterFunc(limit, func() { c.end(fmt.Errorf("%w: it did not answer for %v", errHung, limit)) })
	c.pending = p
	c.mu.Unlock()
	select {
	case c.outbox <- message:
	default:
		c.end(errors.New("the worker does not read what it is sent"))
	}
	select {
	case <-p.done:
		return p.answer, cmp.Or(context.Cause(ctx), p.err)
	case <-c.ctx.Done():
		return nil, context.Cause(c.ctx)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

var errHung = errors.New("the worker hung")

func (c *connection) share(pieces []piece, held []int64) *int64 {
	if c.memory == nil {
		return nil
	}
	start := time.Now()
	defer func() { c.hub.copying.Add(int64(time.Since(start))) }()
	return c.memory.put(pieces, held)
}

// sendRefusal tells the worker what was wrong with its answer, if it is listening.
func (c *connection) sendRefusal(r *refusal) {
	text, _ := json.Marshal(r) // strings and a boolean
	select {
	case c.complaints <- outgoing{json: text}:
	default:
	}
}

// write sends what is queued. It has its own goroutine, so that a slow link
// holds up no run beyond its timeout.
func (c *connection) write() {
	idle := time.NewTicker(idleInterval)
	defer idle.Stop()
	for {
		message := outgoing{json: []byte(`{"type":"idle"}`)}
		select {
		case <-c.ctx.Done():
			return
		case message = <-c.outbox:
			idle.Reset(idleInterval)
		case message = <-c.complaints:
		case <-idle.C:
		}
		if err := c.send(message); err != nil {
			c.end(errDisconnected)
			return
		}
	}
}

var errDisconnected = errors.New("the worker disconnected")

// send needs no context, since the socket is closed when the connection ends.
func (c *connection) send(message outgoing) error {
	if err := c.socket.Write(context.Background(), websocket.MessageText, message.json); err != nil || message.pieces == nil {
		return err
	}
	w, err := c.socket.Writer(context.Background(), websocket.MessageBinary)
	if err != nil {
		return err
	}
	written := 0
	for _, p := range message.pieces {
		if _, err := w.Write(make([]byte, p.offset-written)); err != nil {
			return err
		}
		if _, err := w.Write(p.data); err != nil {
			return err
		}
		written = p.offset + len(p.data)
	}
	return w.Close()
}

// receive reads one message. If that is of the wrong type or too long, the
// error is a *refusal, and the next message can still be read.
func (c *connection) receive(wanted websocket.MessageType, limit int) ([]byte, error) {
	kind, r, err := c.socket.Reader(context.Background())
	if err != nil {
		return nil, errDisconnected
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err == nil && len(data) > limit {
		_, err = io.Copy(io.Discard, r)
	}
	switch {
	case err != nil:
		return nil, errDisconnected
	case kind != wanted && wanted == websocket.MessageText:
		return nil, refused("bad_message", false, errors.New("expected JSON in a text message, found a binary one"))
	case kind != wanted:
		return nil, refused("bad_message", false, errors.New("expected a binary message with its arrays, found a text one"))
	case len(data) > limit:
		return nil, refused("too_large", false, fmt.Errorf("the message is over its limit of %d bytes", limit))
	}
	return data, nil
}

// read hands each answer to its run, until the connection ends.
func (c *connection) read() {
	for {
		answer, err := c.receiveResult()
		if errors.Is(err, errDisconnected) {
			c.end(err)
			return
		}
		if err != nil {
			err = fmt.Errorf("malformed answer: %w", err)
			c.sendRefusal(refused("bad_result", true, err))
		}
		c.mu.Lock()
		p := c.pending
		// Whatever cannot be read at all is taken to answer the run that is out.
		owed := p != nil && (answer.Run == p.run || err != nil && answer.Run == 0)
		if owed {
			c.pending = nil
			if err == nil {
				c.held = answer.Held
			}
		}
		c.mu.Unlock()
		if owed {
			p.watchdog.Stop()
			p.answer, p.err = answer, err
			c.release()
			close(p.done)
		} else if err == nil {
			c.sendRefusal(refused("bad_result", true, fmt.Errorf("run %d is not waiting for an answer", answer.Run)))
		}
	}
}

// receiveResult returns as much of the answer as it could read, even with an error.
func (c *connection) receiveResult() (*result, error) {
	answer := &result{}
	text, err := c.receive(websocket.MessageText, maxMessage)
	if err == nil {
		err = decodeStrictly(text, answer)
	}
	switch size, at := answer.Arrays.Bytes, answer.Arrays.SharedAt; {
	case err != nil:
	case answer.Type != "result" || answer.Run == 0:
		err = errors.New(`expected {"type": "result"} with the number of its run`)
	case size < 0 || size > maxArrays:
		err = fmt.Errorf("its %d bytes of arrays are over the limit of %d MiB", size, maxArrays>>20)
		if at == nil {
			_, _ = c.receive(websocket.MessageBinary, 0) // or it would be taken for the next answer
		}
	case size == 0:
	case at == nil:
		answer.arrays, err = c.receive(websocket.MessageBinary, size)
	case c.memory == nil || *at != answerSlot:
		err = errors.New("shared_at must be the answer_at of the shared memory that was agreed on")
	default:
		answer.arrays, err = c.memory.take(size)
	}
	return answer, err
}
