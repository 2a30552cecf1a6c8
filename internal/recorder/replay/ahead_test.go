package replay

import (
	"bytes"
	"iter"
	"math"
	"testing"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

func valueNumber(n int) []byte { return bytes.Repeat([]byte{byte(n)}, n%700) }

// numbered reuses its event and its value, as a reader does.
func numbered(count int, ended *bool) iter.Seq[*recording.Event] {
	return func(yield func(*recording.Event) bool) {
		defer func() { *ended = true }()
		e := recording.Event{Kind: recording.Wrote}
		for n := range count {
			e.Tick.Number, e.Row.Value = uint64(n), append(e.Row.Value[:0], valueNumber(n)...)
			if !yield(&e) {
				return
			}
		}
	}
}

func TestReadingAheadKeepsEveryEventAndValue(t *testing.T) {
	for _, count := range []int{0, 1, batchEvents, 20 * batchEvents} {
		n := 0
		for e := range readAhead(numbered(count, new(bool))) {
			if e.Tick.Number != uint64(n) || !bytes.Equal(e.Row.Value, valueNumber(n)) {
				t.Fatalf("event %d came as number %d, with %v", n, e.Tick.Number, e.Row.Value)
			}
			n++
		}
		if n != count {
			t.Errorf("%d of %d events came", n, count)
		}
	}
}

func TestReadingAheadHasEndedWhenTheLoopIsLeft(t *testing.T) {
	ended := false
	for range readAhead(numbered(math.MaxInt, &ended)) {
		break
	}
	if !ended {
		t.Error("the file is still being read, and its owner is about to close it")
	}
}
