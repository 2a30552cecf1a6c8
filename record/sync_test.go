package record_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
	"github.com/cognet-robot/cognet/record"
)

// card counts what a power cut would keep.
type card struct {
	io.Writer
	run           *toy.Run
	written, safe time.Duration // when the last write was, and the last before a sync
	failNext      bool
	size          int
	sizes         []int // at each sync
}

func (c *card) Write(b []byte) (int, error) {
	c.written, c.size = c.run.Clock.Now(), c.size+len(b)
	return c.Writer.Write(b)
}

func (c *card) Sync() error {
	if c.failNext {
		c.failNext = false
		return syscall.EIO
	}
	c.safe, c.sizes = c.written, append(c.sizes, c.size)
	return nil
}

// onCard starts a run. A sync of zero leaves the default.
func onCard(t *testing.T, sync time.Duration) (*toy.Run, *card) {
	run := toy.New(t)
	c := &card{run: run}
	run.Disk = func(file io.Writer) io.Writer {
		c.Writer = file
		return c
	}
	if sync != 0 {
		run.Config.Sync = sync
	}
	return run.Start(toy.Systems()...), c
}

func TestAPowerCutLosesOneSyncAtMost(t *testing.T) {
	for set, want := range map[time.Duration]time.Duration{0: 500 * time.Millisecond, 1200 * time.Millisecond: 1200 * time.Millisecond, 3 * time.Second: 3 * time.Second} {
		run, c := onCard(t, set)
		for range 1200 {
			if lost := run.Step(1).Clock.Now() - c.safe; lost > want+toy.Period {
				t.Fatalf("with a sync of %v, a power cut at %v would lose %v", want, run.Clock.Now(), lost)
			}
		}
		if most := int(12*time.Second/want.Truncate(500*time.Millisecond)) + 1; len(c.sizes) > most {
			t.Errorf("with a sync of %v there were %d, want %d at most", want, len(c.sizes), most)
		}
		if run.Step(30).File(); c.safe != c.written {
			t.Errorf("with a sync of %v, the end of the file was not synced", want)
		}
	}
}

func TestASyncEndsWithABlockAndHoldsEveryTick(t *testing.T) {
	run, c := onCard(t, 0)
	for tick := range 500 { // values that change have messages, and so indexes
		run.Set(toy.Goal{Speed: float64(tick)}).Step(1)
	}
	sizes := c.sizes
	whole, err := os.ReadFile(run.File())
	run.Must(err)
	cut, aligned := filepath.Join(t.TempDir(), "cut.mcap"), 0
	var before uint64
	for i, size := range sizes {
		if size%4096 == 0 {
			aligned++
		}
		run.Must(os.WriteFile(cut, whole[:size], 0o600))
		r, err := recording.Open(cut)
		run.Must(err)
		var last uint64
		for e := range r.Events() {
			last = e.Tick.Number
		}
		run.Must(r.Close())
		if i > 0 && last-before != 50 {
			t.Errorf("sync %d keeps the ticks up to %d, and the one before up to %d", i, last, before)
		}
		before = last
	}
	if len(sizes) < 10 || aligned < len(sizes)-1 {
		t.Errorf("the file was synced at %v bytes, want whole blocks after its start", sizes)
	}
}

func TestTheSyncComesThoughTheTickHangs(t *testing.T) {
	run, c := onCard(t, 5*time.Second)
	run.Step(200).Clock.Sleep(5 * time.Second)
	if c.safe != c.written || c.safe < 2*time.Second {
		t.Errorf("written at %v, but safe up to %v", c.written, c.safe)
	}
}

func TestAFailedSyncIsAGap(t *testing.T) {
	run, c := onCard(t, 2*time.Second)
	c.failNext = true
	_, lost := run.Step(600).Finish()
	if lost == nil || !strings.Contains(lost.Error(), "ticks 1 to") || !strings.Contains(lost.Error(), "input/output error") {
		t.Errorf("the loss is %v, want all that the sync was for", lost)
	}
}

func TestAClosedFileKeepsNoSpareBlocks(t *testing.T) {
	run, _ := onCard(t, 0)
	var stat syscall.Stat_t
	run.Must(syscall.Stat(run.Step(100).File(), &stat))
	if spare := stat.Blocks*512 - stat.Size; spare > 64<<10 {
		t.Errorf("a file of %d bytes takes %d more", stat.Size, spare)
	}
}

func TestASyncOutOfRangeIsRefused(t *testing.T) {
	for _, sync := range []time.Duration{-time.Second, 100 * time.Millisecond, time.Hour} {
		var config record.Config
		config.SetDefaults()
		config.Sync = sync
		var got string
		config.Check(func(key, problem string) { got += key + ": " + problem })
		if !strings.HasPrefix(got, "sync: ") || !strings.HasSuffix(got, "use 500ms to 1m0s") {
			t.Errorf("%v: got %q", sync, got)
		}
	}
}
