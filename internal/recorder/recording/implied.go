package recording

import (
	"bytes"
	"reflect"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

// A message costs some 20 bytes beside its value, most of them in an index that cannot be
// compressed. So since format 2 three kinds of write have none: the tick's message implies them.
//
//   - A repeat of the last value on its topic.
//   - A step of the attitude filter, which is in filter.go.
//   - The odometer's working state, whose JSON is carried in the tick's message.
//
// A Reader puts them all back in their places, so its callers cannot tell.

const (
	// messagePeriod is how often such a write has a message all the same, for other tools.
	messagePeriod = time.Second
	// A plot joins a topic's messages with lines, and would show a step as a slope. So where
	// repeats have left more than longestSlope before a change, the old value is echoed first.
	longestSlope = 100 * time.Millisecond
	// maxRepeated is the longest JSON that a reader keeps for each topic.
	maxRepeated = 4 << 10

	// A tick's messages are held back until its own can be written. Past either
	// of these limits they are let go, and the rest of that tick implies nothing.
	maxHeldBytes = 64 << 10
	maxOrder     = 4096
	// maxTickMessage is more than the longest order takes, with its filters and values.
	maxTickMessage = 1 << 20

	// carried names the component whose values the tick's message carries. Only its writer needs it.
	carried = "estimate/odometer"

	// numberKey is the key, in a channel's metadata, of the number that an order calls it by.
	numberKey = "number"
)

// The entries of an order that name no topic.
const (
	nextMessage = 0
	nextIsEcho  = maxTopics + 1 // the next message is not a write, though it is on a write's topic
)

// storedTick is the message on /cognet/tick.
type storedTick struct {
	Tick
	// Order gives the tick's contents, up to the last entry that is not nextMessage. A topic's
	// number repeats its last value. The negative of that writes the next of Filters to it,
	// if it is a filter's, and else the next of Values.
	Order   []int        `json:"order"`
	Filters []filterStep `json:"filters"`
	Values  []string     `json:"values"`
}

// heldTick is the tick that a Writer is in the middle of.
type heldTick struct {
	open     bool
	stored   storedTick
	implied  int // the length of the order up to its last entry that is not nextMessage
	messages []mcap.Message
	data     []byte // of those messages
	size     int    // of that data and the values
}

func (h *heldTick) begin(tick Tick) {
	h.stored = storedTick{tick, h.stored.Order[:0], h.stored.Filters[:0], h.stored.Values[:0]}
	h.open, h.implied, h.size = true, 0, 0
	h.messages, h.data = h.messages[:0], h.data[:0]
}

// hasRoom reports whether the tick can take one more entry, and so many bytes.
func (h *heldTick) hasRoom(size int) bool {
	return h.open && len(h.stored.Order) < maxOrder && h.size+size <= maxHeldBytes
}

// hold keeps a message for later, and reports whether it could.
func (h *heldTick) hold(channel *mcap.Channel, data []byte) bool {
	if !h.hasRoom(len(data)) {
		return false
	}
	from := len(h.data)
	h.data, h.size = append(h.data, data...), h.size+len(data)
	h.messages = append(h.messages, mcap.Message{Channel: channel, Data: h.data[from:]})
	h.stored.Order = append(h.stored.Order, nextMessage)
	return true
}

func (h *heldTick) imply(entry int) {
	h.stored.Order = append(h.stored.Order, entry)
	h.implied = len(h.stored.Order)
}

func (h *heldTick) carry(topic int, value []byte) {
	h.imply(-topic)
	h.stored.Values, h.size = append(h.stored.Values, string(value)), h.size+len(value)
}

// echo holds a message that a reader is to pass over, if there is room.
func (h *heldTick) echo(channel *mcap.Channel, data []byte) {
	if h.hold(channel, data) {
		h.implied = len(h.stored.Order)
		h.stored.Order[h.implied-1] = nextIsEcho
	}
}

// release writes the held tick, if there is one: its own message, and then the others.
func (w *Writer) release() {
	h := &w.held
	if !h.open {
		return
	}
	h.open, h.stored.Order = false, h.stored.Order[:h.implied]
	w.tickData = plainTypes[Ticked].Append(w.tickData[:0], reflect.ValueOf(&h.stored).Elem(), schema.Exact|schema.Full)
	w.message(w.channel(Ticked), w.tickData)
	for _, m := range h.messages {
		w.message(m.Channel, m.Data)
	}
}

// lastWrite is what a Writer remembers of a topic.
type lastWrite struct {
	bits, text []byte        // of its value; no text means that it cannot be repeated
	sent       time.Duration // when the topic last had a message
	due        time.Duration // from when a write has one, even if it could be implied
	repeated   bool          // since that message
}

// put writes a value to a topic, by a message or without one.
func (w *Writer) put(t *topic, value reflect.Value) {
	last := &t.last
	thinned := !w.header.EveryWrite && t.mode&schema.Full == 0
	mayImply := thinned && w.held.hasRoom(0) && w.now.Time < last.due
	if t.filter != nil && w.implyFilter(t, value, mayImply) {
		return
	}
	repeatable := thinned && t.filter == nil && !t.typ.Large(value)
	if repeatable {
		w.bits = t.typ.AppendBits(w.bits[:0], value)
	}
	same := repeatable && len(last.text) > 0 && bytes.Equal(w.bits, last.bits)
	if same && mayImply {
		w.held.imply(t.number)
		last.repeated = true
		return
	}
	w.data = t.typ.Append(w.data[:0], value, t.mode)
	if t.carried && mayImply && w.held.hasRoom(len(w.data)) {
		w.held.carry(t.number, w.data)
	} else {
		if !same && last.repeated && w.now.Time-last.sent > longestSlope {
			w.held.echo(t.channel, last.text)
		}
		w.message(t.channel, w.data)
		last.sent, last.due = w.now.Time, nextMultiple(w.now.Time, t.period)
	}
	last.text, last.repeated = last.text[:0], false
	if repeatable && len(w.data) <= maxRepeated {
		last.bits, last.text = append(last.bits[:0], w.bits...), append(last.text, w.data...)
	}
}

func nextMultiple(now, period time.Duration) time.Duration { return now.Truncate(period) + period }
