package wire

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/joint"
)

func newQueue() *Queue { return NewCapture(func() time.Duration { return 1 }, "a").Queue("a") }

func (q *Queue) send(data ...byte) { q.Begin(Write, &Request{Bus: Serial, Sent: data}).End(&Answer{}) }

// collect returns a sink that decodes into a list.
func collect(t *testing.T, into *[]*Entry) Sink {
	return Sink{Write: func(text []byte) {
		e, err := Decode(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		*into = append(*into, e)
	}}
}

func brief(entries []*Entry) string {
	var words []string
	for _, e := range entries {
		words = append(words, fmt.Sprintf("%s%x%s%s", e.Op, []byte(e.Sent), e.State, strings.TrimLeft(fmt.Sprint(e.Count), "0")))
	}
	return strings.Join(words, " ")
}

func TestAFullQueueCountsWhatItLosesAndCostsNoOtherDevice(t *testing.T) {
	capture := NewCapture(func() time.Duration { return 1 }, "busy", "calm")
	busy, calm := capture.Queue("busy"), capture.Queue("calm")
	const calls = 3000
	for range calls {
		busy.send(make([]byte, 1000)...)
	}
	busy.send(1) // this would fit, but would hide where the gap is
	calm.send(2)
	var got, other []*Entry
	lost := busy.Drain(collect(t, &got))
	if gap := got[len(got)-1]; gap.Op != Gap || gap.Count != lost || len(got)-1+int(lost) != calls+1 || len(got[len(got)-2].Sent) != 1000 {
		t.Errorf("%d entries end in %+v, and %d were lost", len(got), gap, lost)
	}
	busy.send(3)
	calm.Drain(collect(t, &other))
	if busy.Drain(collect(t, &other)); brief(other) != "write02 write03" {
		t.Errorf("got %s", brief(other))
	}
	if held := 2 * (cap(busy.waiting.lines) + cap(busy.spare) + busy.history.limit); held > Memory {
		t.Errorf("the queues hold %d bytes", held)
	}
}

func TestACallThatIsTooLargeIsAGap(t *testing.T) {
	q := newQueue()
	q.send(make([]byte, MaxData+1)...)
	var got []*Entry
	if q.Drain(collect(t, &got)); brief(got) != "gap1" {
		t.Errorf("got %s", brief(got))
	}
}

func TestADriverDoesNotWaitForARecorderThatIsStuckInAWrite(t *testing.T) {
	q := newQueue()
	q.send(1)
	q.Drain(Sink{Write: func([]byte) { q.send(2) }}) // with the lock held, this would never return
	var got []*Entry
	if q.Drain(collect(t, &got)); brief(got) != "write02" {
		t.Errorf("got %s", brief(got))
	}
}

func TestACallThatNeverReturnsIsInTheCapture(t *testing.T) {
	q := newQueue()
	q.Begin(Write, &Request{Bus: Serial, Sent: Bytes{9}})
	q.send(1)
	var got []*Entry
	if q.Finish(collect(t, &got)); brief(got) != "write01 write09" || !got[1].Hung || !got[1].IsTrouble() {
		t.Errorf("got %s", brief(got))
	}
}

func TestANewFileRepeatsTheLastConnectionHealthAndCommands(t *testing.T) {
	q := newQueue()
	var got []*Entry
	q.Repeat(1, collect(t, &got).Write)
	for attempt := range byte(2) {
		q.Note(Connect, nil)
		q.send(attempt)
		q.Note(Connected, nil)
		q.send(7)
	}
	q.NoteHealth(device.Health{State: device.OK})
	for _, speed := range []float64{1, 2, 2} {
		q.NoteCommand(1, 0, "still", joint.Command{})
		q.NoteCommand(1, 1, "left", joint.Command{Move: true, Velocity: speed})
	}
	q.Drain(Sink{Write: func([]byte) {}})
	if q.Repeat(1, collect(t, &got).Write); brief(got) != "connect write01 connected healthok command earlier6" || got[4].Command.Velocity != 2 {
		t.Errorf("got %s", brief(got))
	}
}

func TestNoEntryOfSeveralGoroutinesIsLostUncounted(t *testing.T) {
	q, seen := newQueue(), uint64(0)
	count := func(text []byte) {
		if !strings.Contains(string(text), string(Gap)) {
			seen++
		}
	}
	var drivers sync.WaitGroup
	for range 4 {
		drivers.Go(func() {
			for range 2000 {
				q.send(1, 2, 3)
			}
		})
	}
	var lost uint64
	for range 100 {
		lost += q.Drain(Sink{Write: count})
	}
	drivers.Wait()
	if lost += q.Finish(Sink{Write: count}); seen+lost != 8000 {
		t.Errorf("%d were seen and %d lost", seen, lost)
	}
}
