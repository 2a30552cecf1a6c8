package wire

import (
	"bytes"
	"slices"
	"time"
)

// This file is the recorder's side of a queue. One goroutine calls Drain, Finish and Repeat.

// Sink is where the recorder puts entries.
type Sink struct {
	// Write is given an entry's JSON, which lasts until it returns.
	Write func(entry []byte)
	// Full, if set, says that there is no room for now.
	Full func() bool
}

// Drain passes on the waiting entries, and says how many were lost before it
// came. Those that the sink has no room for stay for the next call.
func (q *Queue) Drain(to Sink) (lost uint64) {
	if lost = q.writeTaken(to); len(q.taken.lines) > 0 {
		return lost
	}
	q.take()
	return lost + q.writeTaken(to)
}

// Finish is the last Drain. It adds the calls that have not returned, and leaves
// a gap for all that the sink has no room for.
func (q *Queue) Finish(to Sink) (lost uint64) {
	lost = q.writeOrLoseTaken(to)
	q.take()
	lost += q.writeOrLoseTaken(to)
	q.endHungCalls()
	q.take()
	return lost + q.writeOrLoseTaken(to)
}

// take needs all that was taken before to have been written.
func (q *Queue) take() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.taken, q.waiting = q.waiting, backlog{lines: q.spare[:0]}
	q.spare = q.taken.lines
}

func (b *backlog) first() (tag byte, entry, rest []byte) {
	entry, rest, _ = bytes.Cut(b.lines[1:], []byte{'\n'})
	return b.lines[0], entry, rest
}

func (q *Queue) writeTaken(to Sink) (lost uint64) {
	b := &q.taken
	for len(b.lines) > 0 {
		if to.Full != nil && to.Full() {
			return 0
		}
		tag, entry, rest := b.first()
		b.lines = rest
		q.history.follow(tag, entry)
		to.Write(entry)
	}
	if lost, b.lost = b.lost, 0; lost > 0 {
		gap := countEntry(Gap, b.lostAt, lost)
		q.history.follow(plainTag, gap)
		q.history.all += lost - 1
		to.Write(gap)
	}
	return lost
}

func (q *Queue) writeOrLoseTaken(to Sink) (lost uint64) {
	b := &q.taken
	if lost = q.writeTaken(to); len(b.lines) == 0 {
		return lost
	}
	_, entry, _ := b.first()
	if first, err := Decode(entry); err == nil {
		b.lostAt = first.Time
	}
	for ; len(b.lines) > 0; b.lost++ {
		_, _, b.lines = b.first()
	}
	return q.writeTaken(to)
}

func (q *Queue) endHungCalls() {
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, c := range q.calls {
		if c.busy {
			hung := *c // the call may still return
			hung.text = slices.Clone(c.text)
			hung.end(max(now, c.began), &Answer{Hung: true, Failure: Failure{Error: "the call had not returned when the run ended"}})
		}
	}
}

func countEntry(op Op, at time.Duration, count uint64) []byte {
	return append(appendNumber(appendStart(nil, op, at), `,"count":`, int64(count)), '}')
}
