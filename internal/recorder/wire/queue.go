package wire

import (
	"bytes"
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
			waiting: make([]byte, 0, size), spare: make([]byte, 0, size), history: history{limit: min(size, maxConnection)},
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

	// The recorder holds the lock only to swap two slices, and nobody holds it during a call on a bus.
	mu       sync.Mutex
	waiting  []byte // lines, each a tag and an entry
	lost     uint64
	lostAt   time.Duration
	poll     time.Duration // when a Poll began that has made no call yet
	calls    []*Call       // those in progress, and spare ones
	commands []notedCommand
	note     []byte

	// These are the recorder's.
	spare   []byte
	history history
}

const noPoll time.Duration = -1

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
	i := slices.IndexFunc(q.calls, func(c *Call) bool { return !c.busy })
	if i < 0 { // there is one for each of the driver's goroutines
		i, q.calls = len(q.calls), append(q.calls, &Call{queue: q})
	}
	c := q.calls[i]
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
		c.queue.lose(c.began)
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
	if q.lost > 0 || len(text) >= maxEntry || len(q.waiting)+len(text)+len("t}\n") > cap(q.waiting) {
		q.lose(at)
		return false
	}
	q.waiting = append(append(append(q.waiting, tag), text...), "}\n"...)
	return true
}

func (q *Queue) lose(at time.Duration) {
	if q.lost == 0 {
		q.lostAt = at
	}
	q.lost++
}

// Sink is where the recorder puts entries.
type Sink struct {
	// Write is given an entry's JSON, which lasts until it returns.
	Write func(entry []byte)
	// Full, if set, says that only a Gap still fits.
	Full func() bool
}

// Drain passes on the waiting entries, and says how many were lost. One
// goroutine calls it, Finish and Repeat.
func (q *Queue) Drain(to Sink) (lost uint64) {
	q.mu.Lock()
	lines, lost, lostAt := q.waiting, q.lost, q.lostAt
	q.waiting, q.lost = q.spare[:0], 0
	q.mu.Unlock()
	q.spare = lines
	for full := false; len(lines) > 0; {
		tag := lines[0]
		var entry []byte
		entry, lines, _ = bytes.Cut(lines[1:], []byte{'\n'})
		q.history.follow(tag, entry)
		if !full && to.Full != nil && to.Full() {
			full = true
			if first, err := Decode(entry); err == nil {
				lostAt = first.Time
			}
		}
		if full {
			lost++
		} else {
			to.Write(entry)
		}
	}
	if lost > 0 {
		gap := countEntry(Gap, lostAt, lost)
		q.history.follow(plainTag, gap)
		to.Write(gap)
	}
	return lost
}

// Finish is the last Drain. It adds the calls that have not returned.
func (q *Queue) Finish(to Sink) (lost uint64) {
	lost = q.Drain(to)
	now := q.now()
	q.mu.Lock()
	for _, c := range q.calls {
		if c.busy {
			hung := *c // the call may still return
			hung.text = slices.Clone(c.text)
			hung.end(max(now, c.began), &Answer{Hung: true, Failure: Failure{Error: "the call had not returned when the run ended"}})
		}
	}
	q.mu.Unlock()
	return lost + q.Drain(to)
}

func countEntry(op Op, at time.Duration, count uint64) []byte {
	return append(appendNumber(appendStart(nil, op, at), `,"count":`, int64(count)), '}')
}
