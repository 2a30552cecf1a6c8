package recording

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
)

// restorer gives a Reader the implied writes, and remembers what they follow from.
type restorer struct {
	madeBy   string // the recording build's version
	computed bool   // as in WithComputed

	tick    storedTick
	order   []int        // what is left of the tick's
	steps   []filterStep // likewise
	values  []string     // likewise
	topics  map[int]*topicMemory
	filters map[Entity]*filterHistory
}

// WithComputed has the writes that the Reader works out itself come as Go values, in
// Row.Computed. That saves making JSON of what is only to be compared.
func (r *Reader) WithComputed() { r.implied.computed = true }

// topicMemory is a numbered topic.
type topicMemory struct {
	row    Row // with the last value, or none if that was too long
	role   filterRole
	filter *filterHistory // nil without a role
}

// declare returns nil for a channel that no order can name.
func (r *restorer) declare(about map[string]string, row Row) *topicMemory {
	number, err := strconv.Atoi(about[numberKey])
	if err != nil || number < 1 || number > maxTopics || r.topics[number] != nil {
		return nil
	}
	t := &topicMemory{row: row, role: filterRole(about[roleKey])}
	t.filter = historyFor(r.filters, row.Entity, t.role)
	r.topics[number] = t
	return t
}

func (t *topicMemory) remember(value []byte) {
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
	r.order, r.steps, r.values = r.tick.Order, r.tick.Filters, r.tick.Values
	return r.tick.Tick, nil
}

// next takes the order's next entry. Once there are none, all is in messages.
func (r *restorer) next() int {
	if len(r.order) == 0 {
		return nextMessage
	}
	entry := r.order[0]
	r.order = r.order[1:]
	return entry
}

// restore returns the write that an entry implies.
func (r *restorer) restore(entry int) (Row, error) {
	switch t := r.topics[max(entry, -entry)]; {
	case t == nil:
	case entry > 0 && len(t.row.Value) > 0:
		return t.row, nil
	case entry < 0 && t.role == stateRole && len(r.steps) > 0:
		step := r.steps[0]
		r.steps = r.steps[1:]
		return r.restoreFilter(t, step), nil
	case entry < 0 && t.filter == nil && len(r.values) > 0:
		row := t.row
		row.Value, r.values = []byte(r.values[0]), r.values[1:]
		t.remember(row.Value)
		return row, nil
	}
	return Row{}, fmt.Errorf("it implies a write (%d) that follows from nothing in the file", entry)
}
