package recording

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/text/schema"
)

// Since format 2, a write that follows from what is in the file already has no message of
// its own: the tick's message implies it. That is a write of the same value as the last on
// its topic, or a step of the attitude filter (see filter.go). A Reader puts them all back
// in their places, so its callers cannot tell.

const (
	// repeatPeriod is how often a value that stands still has a message all the same, for plots.
	repeatPeriod = 100 * time.Millisecond
	// maxRepeated is the longest JSON that a reader keeps for each topic.
	maxRepeated = 4 << 10

	// A tick's messages are held back until its own can be written. Past either
	// of these limits they are let go, and the rest of that tick implies nothing.
	maxHeldBytes = 64 << 10
	maxOrder     = 4096
	// maxTickMessage is more than the longest order and its filters take.
	maxTickMessage = 512 << 10

	// numberKey is the key, in a channel's metadata, of the number that an order calls it by.
	numberKey = "number"
)

// storedTick is the message on /cognet/tick.
type storedTick struct {
	Tick
	// Order gives the tick's contents, up to the last implied write. 0 is the next message in
	// the file, n a repeat of the last value of topic n, and -n the next of Filters, on topic n.
	Order   []int        `json:"order"`
	Filters []filterStep `json:"filters"`
}

// heldTick is the tick that a Writer is in the middle of.
type heldTick struct {
	open     bool
	stored   storedTick
	implied  int // the length of the order up to its last implied write
	messages []mcap.Message
	data     []byte // of those messages
}

func (h *heldTick) begin(tick Tick) {
	h.stored = storedTick{tick, h.stored.Order[:0], h.stored.Filters[:0]}
	h.open, h.implied, h.messages, h.data = true, 0, h.messages[:0], h.data[:0]
}

// hasRoom reports whether the order can take one more entry.
func (h *heldTick) hasRoom() bool { return h.open && len(h.stored.Order) < maxOrder }

// hold keeps a message for later, and reports whether it could.
func (h *heldTick) hold(channel *mcap.Channel, data []byte) bool {
	if !h.hasRoom() || len(h.data)+len(data) > maxHeldBytes {
		return false
	}
	from := len(h.data)
	h.data = append(h.data, data...)
	h.messages = append(h.messages, mcap.Message{Channel: channel, Data: h.data[from:]})
	h.stored.Order = append(h.stored.Order, 0)
	return true
}

func (h *heldTick) imply(entry int) {
	h.stored.Order = append(h.stored.Order, entry)
	h.implied = len(h.stored.Order)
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

// imply is told of every write on a topic, and reports whether it needs no message.
func (w *Writer) imply(t *topic, value reflect.Value) bool {
	if t.channel == nil || w.header.EveryWrite {
		return false
	}
	allowed := w.held.hasRoom() && t.mode&schema.Full == 0 && w.now.Time < t.due
	if t.filter != nil {
		return w.implyFilter(t, value, allowed)
	}
	if t.typ.Large(value) {
		t.repeatable = false
		return false
	}
	w.bits = t.typ.AppendBits(w.bits[:0], value)
	if allowed && t.repeatable && string(w.bits) == string(t.bits) {
		w.held.imply(t.number)
		return true
	}
	t.due = nextMultiple(w.now.Time, repeatPeriod)
	t.repeatable = len(w.bits) <= maxRepeated
	if t.repeatable {
		t.bits = append(t.bits[:0], w.bits...)
	}
	return false
}

func nextMultiple(now, period time.Duration) time.Duration { return now.Truncate(period) + period }

// restorer is a Reader's side of this: it remembers what implied writes follow from.
type restorer struct {
	tick    storedTick
	order   []int        // what is left of the tick's
	steps   []filterStep // likewise
	topics  map[int]*remembered
	filters map[Entity]*filterHistory
}

// remembered is a numbered topic.
type remembered struct {
	row    Row // with the last value, or none if that was too long
	role   filterRole
	filter *filterHistory // nil without a role
}

// declare returns nil for a channel that no order can name.
func (r *restorer) declare(about map[string]string, row Row) *remembered {
	number, err := strconv.Atoi(about[numberKey])
	if err != nil || number < 1 || number > maxTopics || r.topics[number] != nil {
		return nil
	}
	t := &remembered{row: row, role: filterRole(about[roleKey])}
	t.filter = historyFor(r.filters, row.Entity, t.role)
	r.topics[number] = t
	return t
}

func (t *remembered) remember(value []byte) {
	switch {
	case t.filter != nil:
		t.filter.read(t.role, value)
	case len(value) <= maxRepeated:
		t.row.Value = append(t.row.Value[:0], value...)
	default:
		t.row.Value = nil
	}
}

// begin reads a tick's message.
func (r *restorer) begin(data []byte) (Tick, error) {
	if len(r.order) > 0 {
		return Tick{}, errors.New("the tick before it lacks some of its messages")
	}
	if len(data) > maxTickMessage {
		return Tick{}, fmt.Errorf("it is longer than %d bytes", maxTickMessage)
	}
	r.tick = storedTick{}
	if _, err := plainTypes[Ticked].DecodeExact(data, reflect.ValueOf(&r.tick).Elem()); err != nil {
		return Tick{}, err
	}
	if len(r.tick.Order) > maxOrder {
		return Tick{}, fmt.Errorf("its order has more than %d entries", maxOrder)
	}
	r.order, r.steps = r.tick.Order, r.tick.Filters
	return r.tick.Tick, nil
}

// next returns the implied write that comes next. It is false if a message of the file does.
func (r *restorer) next(madeBy string) (row Row, implied bool, err error) {
	if len(r.order) == 0 {
		return Row{}, false, nil
	}
	entry := r.order[0]
	r.order = r.order[1:]
	switch t := r.topics[max(entry, -entry)]; {
	case entry == 0:
		return Row{}, false, nil
	case entry > 0 && t != nil && len(t.row.Value) > 0:
		return t.row, true, nil
	case entry < 0 && t != nil && t.role == stateRole && len(r.steps) > 0:
		row = t.row
		row.Value, r.steps = t.filter.restore(r.steps[0], madeBy), r.steps[1:]
		return row, true, nil
	}
	return Row{}, false, fmt.Errorf("it implies a write (%d) that follows from nothing in the file", entry)
}
