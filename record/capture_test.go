package record_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// capturedRun is a toy world beside a device that sends noise, which does not compress.
type capturedRun struct {
	*toy.Run
	noise *rand.ChaCha8
	sent  uint64
}

func newCapturedRun(t *testing.T) *capturedRun {
	run := &capturedRun{Run: toy.New(t), noise: rand.NewChaCha8([32]byte{})}
	run.Capture = wire.NewCapture(run.Clock.Now, "bus")
	return run
}

func (r *capturedRun) send(size int) {
	data := make([]byte, size)
	_, _ = r.noise.Read(data)
	r.Capture.Queue("bus").Begin(wire.Write, &wire.Request{Bus: wire.Serial, Sent: data}).End(&wire.Answer{})
	r.sent++
}

func (r *capturedRun) step(ticks, size int) {
	for range ticks {
		r.send(size)
		r.Step(1)
	}
}

// counts returns a file's calls, the entries in its gaps, and those that it says came before it.
func counts(t *testing.T, file string) (calls, missing, earlier uint64) {
	t.Helper()
	notes, err := inquiry.Entries(t.Context(), file, "bus", func(e *wire.Entry) error {
		switch e.Op {
		case wire.Gap:
			missing += e.Count
		case wire.Earlier:
			earlier = e.Count
		default:
			calls++
		}
		return nil
	})
	if err != nil {
		t.Fatal(err, notes)
	}
	return calls, missing, earlier
}

func TestEveryCallIsInExactlyOneFileEvenAfterTheLastTick(t *testing.T) {
	run := newCapturedRun(t)
	run.Config.FileAge = time.Second
	run.send(1) // before the recorder
	run.Start(toy.Systems()...)
	run.step(350, 10)
	run.Must(run.Recorder.Flush(time.Minute))
	run.send(1) // as a motor's last stop is
	files, lost := run.Finish()
	var total uint64
	for _, file := range files {
		calls, missing, earlier := counts(t, file)
		if missing != 0 || earlier != total {
			t.Errorf("%s misses %d, and follows %d where there were %d", file, missing, earlier, total)
		}
		total += calls
	}
	if ticks, gaps := replayAll(t, files...); len(files) < 3 || total != run.sent || ticks != 350 || gaps != nil || lost != nil {
		t.Errorf("%d files hold %d of %d calls and %d ticks, with gaps %v and loss %v", len(files), total, run.sent, ticks, gaps, lost)
	}
}

func TestABusyBusLosesNothingWhileTheTickHangs(t *testing.T) {
	run := newCapturedRun(t)
	run.Start(toy.Systems()...)
	run.Step(1)
	for range 300 { // more in a second than its queue holds
		run.send(32_000)
		run.Clock.Sleep(5 * time.Millisecond)
	}
	files, lost := run.Finish()
	if calls, missing, _ := counts(t, files[0]); calls != run.sent || missing != 0 || lost != nil {
		t.Errorf("it holds %d of %d calls, misses %d, and reports %v", calls, run.sent, missing, lost)
	}
}

func TestACaptureKeepsToTheBudgetEvenWhileTheTickHangs(t *testing.T) {
	run := newCapturedRun(t)
	run.Config.FileSize, run.Config.Budget = 400_000, 800_000
	run.Start(toy.Systems()...)
	for i := range 1000 {
		if run.send(3000); i < 500 {
			run.Step(1)
		} else {
			run.Clock.Sleep(toy.Period)
		}
		var total int64
		for _, file := range run.Recorder.Files() {
			info, err := os.Stat(file)
			run.Must(err)
			total += info.Size()
		}
		if total > 800_000 {
			t.Fatalf("after %d calls the recordings take %d bytes", i, total)
		}
	}
	if lost := run.Recorder.Close(time.Minute); lost == nil {
		t.Error("no loss was reported")
	}
	files := run.Recorder.Files()
	info, err := os.Stat(files[len(files)-1])
	if run.Must(err); info.Size() > 800_000 || strings.Contains(files[0], "_000001_") {
		t.Errorf("kept %v, the last of %d bytes", files, info.Size())
	}
	if calls, missing, earlier := counts(t, files[len(files)-1]); earlier+calls+missing != run.sent {
		t.Errorf("of %d calls, %d are earlier, %d here and %d missing", run.sent, earlier, calls, missing)
	}
}

func TestSmallFilesCostACaptureNothing(t *testing.T) {
	run := newCapturedRun(t)
	run.Config.FileSize = 64_000
	run.Start(toy.Systems()...)
	run.step(300, 1000)
	files, lost := run.Finish()
	if calls, missing, earlier := counts(t, files[len(files)-1]); lost != nil || missing != 0 || earlier+calls != run.sent {
		t.Errorf("of %d calls, %d are earlier, %d here and %d missing: %v", run.sent, earlier, calls, missing, lost)
	}
}

func TestACaptureIsWrittenThoughTheFirstTickNeverEnds(t *testing.T) {
	run := newCapturedRun(t)
	run.Start(toy.Systems()...)
	run.send(1)
	run.Clock.Sleep(time.Second)
	if calls, _, _ := counts(t, run.Recorder.Files()[0]); calls != 1 {
		t.Errorf("the file holds %d calls", calls)
	}
}

func TestAStalledDiskLeavesACountedGapInTheCapture(t *testing.T) {
	run, writes := newCapturedRun(t), 0
	run.Disk = before(func() error {
		if writes++; writes == 3 {
			run.Clock.Sleep(15 * time.Second)
		}
		return nil
	})
	run.Start(toy.Systems()...)
	run.step(1800, 4000)
	files, _ := run.Finish()
	if calls, missing, _ := counts(t, files[0]); missing == 0 || calls+missing != run.sent {
		t.Errorf("of %d calls, %d are in the file and %d marked missing", run.sent, calls, missing)
	}
	replayAll(t, files...)
}

func TestABusThatIsTooBusyShowsInTheRecordersHealth(t *testing.T) {
	run := newCapturedRun(t)
	run.Start(toy.Systems()...).Step(20)
	for range 100 {
		run.send(wire.MaxData)
	}
	_, lost := run.Step(20).Finish()
	if lost == nil || !strings.Contains(lost.Error(), "the capture of bus has a gap") || !slices.Contains(run.Health, lost.Error()) {
		t.Errorf("the loss is %v, and health was %q", lost, run.Health)
	}
}

func TestTheFileAfterAFullDiskSaysHowMuchCameBeforeIt(t *testing.T) {
	run, full := newCapturedRun(t), false
	run.Disk = before(func() error {
		if full {
			return syscall.ENOSPC
		}
		return nil
	})
	run.Start(toy.Systems()...)
	for _, full = range []bool{false, true, false} {
		run.step(200, 10)
	}
	files, _ := run.Finish()
	if calls, missing, earlier := counts(t, files[1]); earlier == 0 || earlier+calls+missing != run.sent {
		t.Errorf("of %d calls, %d are earlier, %d here and %d missing", run.sent, earlier, calls, missing)
	}
}
