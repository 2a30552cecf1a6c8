package replay

import (
	"iter"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// A batch ends once it has this many events or bytes of values.
const (
	batchEvents = 512
	batchBytes  = 64 << 10
)

// eventBatch is a run of events, and the memory that their rows' values are in.
type eventBatch struct {
	events []recording.Event
	values []byte
}

// add reports whether there is room for more. An event of any kind but the two
// commonest may be large, and so ends the batch.
func (b *eventBatch) add(e *recording.Event) (room bool) {
	kept := *e
	kept.Row.Value = nil
	if e.Kind == recording.Wrote {
		from := len(b.values)
		b.values = append(b.values, e.Row.Value...)
		kept.Row.Value = b.values[from:]
	}
	b.events = append(b.events, kept)
	return (e.Kind == recording.Wrote || e.Kind == recording.Ticked) && len(b.events) < batchEvents && len(b.values) < batchBytes
}

// readAhead visits the same events, but has them unpacked on another core. That
// has ended by the time the loop does, however it is left.
func readAhead(events iter.Seq[*recording.Event]) iter.Seq[*recording.Event] {
	const batches = 4
	return func(yield func(*recording.Event) bool) {
		empty, full := make(chan *eventBatch, batches), make(chan *eventBatch, batches)
		for range batches {
			empty <- new(eventBatch)
		}
		go fillBatches(events, empty, full)
		defer func() {
			close(empty)
			for range full { //nolint:revive // it waits for the reader to finish
			}
		}()
		for b := range full {
			for i := range b.events {
				if !yield(&b.events[i]) {
					return
				}
			}
			b.events, b.values = b.events[:0], b.values[:0]
			empty <- b
		}
	}
}

// fillBatches goes on until the events or the empty batches run out.
func fillBatches(events iter.Seq[*recording.Event], empty <-chan *eventBatch, full chan<- *eventBatch) {
	defer close(full)
	b := <-empty
	for e := range events {
		if b.add(e) {
			continue
		}
		full <- b
		b = <-empty
		if b == nil {
			return
		}
	}
	full <- b
}
