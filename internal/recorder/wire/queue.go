package wire

import (
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

// Memory is what the queues of one run hold at most, all together.
const Memory = 8 << 20

// Capture is a queue for each device. Each has an equal share of the memory, so
// that a busy device costs no other its entries.
type Capture struct{ Queues []*Queue }

// NewCapture makes the queues of the devices with these keys.
func NewCapture(now func() time.Duration, devices ...string) *Capture {
	c := &Capture{}
	for _, key := range devices {
		size := Memory / len(devices) / 3 // for the entries that wait, those being written, and the history
		c.Queues = append(c.Queues, &Queue{
			Device: key, now: now, poll: noPoll,
			waiting: backlog{lines: make([]byte, 0, size)}, spare: make([]byte, 0, size), history: history{limit: min(size, maxConnection)},
		})
	}
	return c
}

// Queue returns a device's queue, or nil.
func (c *Capture) Queue(device string) *Queue {
	if i := slices.IndexFunc(c.Queues, func(q *Queue) bool { return q.Device == device }); i >= 0 {
		return c.Queues[i]
	}
	return nil
}

// Queue holds one device's entries until the recorder takes them. Adding one
// never waits for room: what does not fit is counted, and becomes a Gap.
type Queue struct {
	Device string
	now    func() time.Duration

	// The recorder holds the lock only to swap two backlogs, and nobody holds it during a call on a bus.
	mu       sync.Mutex
	waiting  backlog
	poll     time.Duration // when a Poll began that has made no call yet
	calls    []*Call       // those in progress, and spare ones
	commands []notedCommand
	note     []byte

	// These are the recorder's.
	taken   backlog // what is left to write
	spare   []byte  // the memory that taken is in
	history history
}

// backlog is entries, and then perhaps a gap.
type backlog struct {
	lines  []byte // each is a tag and an entry
	lost   uint64
	lostAt time.Duration
}

const (
	noPoll time.Duration = -1
	// maxCalls bounds the calls in progress that a queue keeps track of. One that panics never ends.
	maxCalls = 16
)

// A tag tells the history what an entry is, without decoding it.
const (
	plainTag byte = iota
	connectTag
	connectedTag
	healthTag
	commandTag // plus the joint's index
)

type notedCommand struct {
	command joint.Command
	noted   bool
}

// Call is a call on a bus that has begun.
type Call struct {
	queue    *Queue
	began    time.Duration
	text     []byte
	busy     bool
	tooLarge bool
}

// Begin is called just before a call on a bus. It is done with the request when it returns.
func (q *Queue) Begin(op Op, r *Request) *Call {
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	c := q.spareCall()
	c.began, c.busy, c.tooLarge = now, true, max(len(r.Sent), r.Size) > MaxData
	c.text = appendStart(c.text[:0], op, now)
	if q.poll != noPoll {
		c.text = strconv.AppendInt(append(c.text, `,"poll_ns":`...), int64(min(q.poll, now)), 10)
		q.poll = noPoll
	}
	if !c.tooLarge {
		c.text = appendRequest(c.text, r)
	}
	return c
}

// spareCall makes a Call only when more are in progress than ever before.
func (q *Queue) spareCall() *Call {
	if i := slices.IndexFunc(q.calls, func(c *Call) bool { return !c.busy }); i >= 0 {
		return q.calls[i]
	}
	c := &Call{queue: q}
	if len(q.calls) < maxCalls {
		q.calls = append(q.calls, c)
	}
	return c
}

// End queues the call with its answer. The Call is not to be used again.
func (c *Call) End(a *Answer) {
	now := c.queue.now()
	c.queue.mu.Lock()
	defer c.queue.mu.Unlock()
	c.end(now, a)
}

// Return is End for a call that gives only an error, which may be nil. It returns that error.
func (c *Call) Return(err error) error {
	c.End(&Answer{Failure: FailureOf(err)})
	return err
}

func (c *Call) end(now time.Duration, a *Answer) {
	c.busy = false
	if c.tooLarge || len(a.Got) > MaxData {
		c.queue.waiting.lose(c.began)
		return
	}
	c.text = appendAnswer(appendNumber(c.text, `,"took_ns":`, int64(now-c.began)), a)
	c.queue.add(plainTag, c.began, c.text)
}

// Polling is called as the driver's Poll begins.
func (q *Queue) Polling() {
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.poll = now
}

// Note queues a Connect, Connected, Disconnect or Unclean. The error may be nil.
func (q *Queue) Note(op Op, err error) {
	now, failure, tag := q.now(), FailureOf(err), plainTag
	switch op {
	case Connect:
		tag = connectTag
	case Connected:
		tag = connectedTag
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.poll = noPoll
	q.note = appendFailure(appendStart(q.note[:0], op, now), failure)
	q.add(tag, now, q.note)
}

// NoteHealth queues the device's health.
func (q *Queue) NoteHealth(h device.Health) {
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.note = appendText(appendStart(q.note[:0], Health, now), `,"state":`, string(h.State))
	q.note = appendFailure(q.note, Failure{Error: h.Error})
	q.add(healthTag, now, q.note)
}

// NoteCommand queues a joint's command, unless it is the same as the last. The
// index is the joint's place among those of the device.
func (q *Queue) NoteCommand(now time.Duration, index int, name string, c joint.Command) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.commands) <= index {
		q.commands = append(q.commands, notedCommand{noted: true}) // a joint starts stopped
	}
	if last := &q.commands[index]; !last.noted || last.command != c {
		q.note = appendCommand(appendText(appendStart(q.note[:0], Command, now), `,"name":`, name), c)
		*last = notedCommand{c, q.add(commandTag+byte(index), now, q.note)}
	}
}

// add closes an entry's object and queues it. After a loss nothing fits until
// the next Drain, so that there is one gap, and it is in its place.
func (q *Queue) add(tag byte, at time.Duration, text []byte) (fitted bool) {
	w := &q.waiting
	if w.lost > 0 || len(text) >= maxEntry || len(w.lines)+len(text)+len("t}\n") > cap(w.lines) {
		w.lose(at)
		return false
	}
	w.lines = append(append(append(w.lines, tag), text...), "}\n"...)
	return true
}

func (b *backlog) lose(at time.Duration) {
	if b.lost == 0 {
		b.lostAt = at
	}
	b.lost++
}
