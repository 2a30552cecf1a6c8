package record

import (
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

type block struct{ Bytes [60_000]byte }

type blocks struct{ Out engine.Writes[block] }

func (blocks) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s blocks) Run(engine.Tick) error {
	s.Out.Set(engine.Self, block{})
	return nil
}

func TestAnEmptyBatchKeepsLittleMemoryAndThatIsCounted(t *testing.T) {
	for ticks, keeps := range map[int]bool{10: true, 150: false} {
		world, err := engine.New(engine.Options{}, blocks{})
		if err != nil {
			t.Fatal(err)
		}
		r, b := &handoff{free: make(chan *batch, 1)}, &batch{}
		world.SwapJournal(&b.journal)
		for range ticks {
			world.Step(0)
		}
		r.waitingBytes.Store(b.size())
		if r.giveBack(b); (b.size() > 0) != keeps || r.waitingBytes.Load() != b.size() {
			t.Errorf("after %d ticks it keeps %d bytes, and %d are counted", ticks, b.size(), r.waitingBytes.Load())
		}
	}
}

func TestACapturesQueuesCountAsWaitingMemory(t *testing.T) {
	world, err := engine.New(engine.Options{}, blocks{})
	if err != nil {
		t.Fatal(err)
	}
	virtual, config := clock.NewVirtual(), Config{}
	defer virtual.Close()
	config.SetDefaults()
	config.Dir = t.TempDir()
	r, err := Start(world, config, Options{Clock: virtual, Capture: wire.NewCapture(virtual.Now, "bus")})
	if err != nil || r.waitingBytes.Load() < wire.Memory {
		t.Errorf("they are not counted, or %v", err)
	}
}

type picture struct{ Pixels []byte }

func TestASnapshotCountsUpToItsShare(t *testing.T) {
	for pixels, want := range map[int]int64{5 << 20: 5, maxWaitingBytes: maxSnapshotShare >> 20} {
		world, err := engine.New(engine.Options{
			Components: []engine.Component{engine.ComponentOf(picture{})}, Outside: map[string][]string{engine.Input: {"picture"}},
		})
		if err == nil {
			err = world.Set(engine.Self, picture{make([]byte, pixels)})
		}
		if err != nil {
			t.Fatal(err)
		}
		r, b := &Recorder{world: world, handoff: &handoff{}}, &batch{}
		r.snapshot.Store(snapshotWanted)
		if r.open(b, 0); b.size()>>20 != want {
			t.Errorf("with %d pixels it counts for %d bytes, want %d MiB", pixels, b.size(), want)
		}
	}
}
