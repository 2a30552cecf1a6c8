package record_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
	"github.com/cognet-robot/cognet/record"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(b []byte) (int, error) { return f(b) }

// before calls a function ahead of each write to the disk, which may refuse it.
func before(call func() error) func(io.Writer) io.Writer {
	return func(file io.Writer) io.Writer {
		return writerFunc(func(b []byte) (int, error) {
			if err := call(); err != nil {
				return 0, err
			}
			return file.Write(b)
		})
	}
}

// replayAll checks that each file replays alone, and adds up their ticks and gaps.
func replayAll(t *testing.T, files ...string) (ticks uint64, gaps []recording.Gap) {
	t.Helper()
	for _, file := range files {
		r, err := recording.Open(file)
		if err != nil {
			t.Fatal(err)
		}
		report, err := replay.Run(r, replay.Program{Systems: toy.Systems()})
		if r.Close(); err != nil || !report.Identical {
			t.Fatalf("%s: %+v, %v", file, report, err)
		}
		ticks, gaps = ticks+report.Ticks, append(gaps, report.Gaps...)
	}
	return ticks, gaps
}

// wantOneGap checks that every tick is either recorded or marked as missing.
func wantOneGap(t *testing.T, run *toy.Run, cause string, deleted uint64) {
	t.Helper()
	files, lost := run.Finish()
	ticks, gaps := replayAll(t, files...)
	if len(gaps) != 1 || !strings.Contains(gaps[0].Cause, cause) || lost == nil {
		t.Fatalf("gaps %v and loss %v, want one for %q", gaps, lost, cause)
	}
	if missing := gaps[0].Last - gaps[0].First + 1; deleted+ticks+missing != run.World.Now().Tick {
		t.Errorf("%d ticks recorded and %d marked missing, of %d", ticks, missing, run.World.Now().Tick)
	}
	if !slices.ContainsFunc(run.Health, func(h string) bool { return strings.Contains(h, cause) }) {
		t.Errorf("health was %q, want %q", run.Health, cause)
	}
}

func TestFilesRotateAndEachReplaysAlone(t *testing.T) {
	for name, limit := range map[string]func(*record.Config){
		"by age":  func(c *record.Config) { c.FileAge = 3 * time.Second },
		"by size": func(c *record.Config) { c.FileSize = 64_000 },
	} {
		t.Run(name, func(t *testing.T) {
			run := toy.New(t)
			limit(&run.Config)
			files, lost := run.Start(toy.Systems()...).Set(toy.Goal{Speed: 1}).Step(1000).Finish()
			if ticks, gaps := replayAll(t, files...); len(files) < 3 || ticks != 1000 || gaps != nil || lost != nil {
				t.Errorf("%d files hold %d ticks, with gaps %v and loss %v", len(files), ticks, gaps, lost)
			}
			if !slices.Equal(run.Health, []string{""}) {
				t.Errorf("health was %q", run.Health)
			}
		})
	}
}

func TestTheBudgetHoldsAtEveryWrite(t *testing.T) {
	run := toy.New(t)
	run.Config.FileSize, run.Config.Budget = 64_000, 200_000
	run.Start(toy.Systems()...).Set(toy.Goal{Speed: 1})
	for range 60 {
		var total int64
		for _, file := range run.Step(40).Recorder.Files() {
			info, err := os.Stat(file)
			run.Must(err)
			total += info.Size()
		}
		if total > 200_000 {
			t.Fatalf("the recordings take %d bytes", total)
		}
	}
	if files, _ := run.Finish(); len(files) < 2 || strings.Contains(files[0], "_000001_") {
		t.Errorf("kept %v", files)
	}
}

func TestAPowerCutCostsLessThanASecond(t *testing.T) {
	run := toy.New(t).Start(toy.Systems()...).Step(100)
	for range 12 {
		ticks, _ := replayAll(t, run.Step(7).Recorder.Files()...)
		if behind := time.Duration(run.World.Now().Tick-ticks) * toy.Period; behind > 600*time.Millisecond {
			t.Fatalf("the file is %v behind", behind)
		}
	}
}

func TestAFullDiskLeavesAMarkedGap(t *testing.T) {
	run, full := toy.New(t), false
	run.Disk = before(func() error {
		if full {
			return syscall.ENOSPC
		}
		return nil
	})
	run.Start(toy.Systems()...).Set(toy.Goal{Speed: 1}).Step(200)
	full = true
	run.Step(500).Set(toy.Goal{Speed: 2})
	if last := run.Health[len(run.Health)-1]; !strings.Contains(last, "no space left") {
		t.Errorf("health is %q while the disk is full", last)
	}
	full = false
	if run.Step(1300); run.Health[len(run.Health)-1] != "" {
		t.Errorf("health did not recover: %q", run.Health)
	}
	if entries, _ := os.ReadDir(run.Config.Dir); len(entries) != 2 {
		t.Errorf("the folder holds %v, want a file from before and one from after", entries)
	}
	wantOneGap(t, run, "no space left", 0)
}

func TestAVanishedFolderIsNoticed(t *testing.T) {
	run := toy.New(t).Start(toy.Systems()...).Step(200)
	deleted, _ := replayAll(t, run.Recorder.Files()...)
	run.Must(os.RemoveAll(run.Config.Dir))
	wantOneGap(t, run.Step(400), "vanished", deleted)
}

func TestTheFloorPausesRecording(t *testing.T) {
	run := toy.New(t)
	run.Config.MinFree = 1 << 61
	files, lost := run.Start(toy.Systems()...).Step(300).Finish()
	if len(files) != 0 || lost == nil || !strings.Contains(run.Health[0], "lower record.min_free") {
		t.Errorf("recorded %v, with loss %v and health %q", files, lost, run.Health)
	}
}

func TestASlowDisk(t *testing.T) {
	stalled := func(t *testing.T, stall time.Duration) *toy.Run {
		run, writes := toy.New(t), 0
		run.Disk = before(func() error {
			if writes++; writes == 3 {
				run.Clock.Sleep(stall)
			}
			return nil
		})
		return run.Start(toy.Systems()...).Set(toy.Goal{Speed: 1})
	}
	t.Run("loses nothing for a few seconds", func(t *testing.T) {
		run := stalled(t, 5*time.Second).Step(800)
		if ticks, _ := replayAll(t, run.File()); ticks != 800 || len(run.Health) != 3 || !strings.Contains(run.Health[1], "behind") {
			t.Errorf("%d ticks, and health %q", ticks, run.Health)
		}
	})
	t.Run("leaves a gap after that", func(t *testing.T) { wantOneGap(t, stalled(t, 15*time.Second).Step(1800), "too slow", 0) })
	t.Run("leaves a gap at the end of a run", func(t *testing.T) { wantOneGap(t, stalled(t, 15*time.Second).Step(1400), "too slow", 0) })
}

func TestAStarvedEncoderLeavesAMarkedGap(t *testing.T) {
	run := toy.New(t).Start(toy.Systems()...).Set(toy.Goal{Speed: 1}).Step(50)
	// The virtual clock runs no other task until this one sleeps.
	now := run.Clock.Now()
	for range 400 {
		now += toy.Period
		run.World.Step(now)
		run.Recorder.Collect(now)
	}
	run.Clock.Sleep(400 * toy.Period)
	wantOneGap(t, run.Step(100), "too little CPU", 0)
}

func TestAHungDiskDelaysNoTick(t *testing.T) {
	run, release := toy.New(t), make(chan struct{})
	hung := make(chan struct{})
	run.Clock = clock.NewReal()
	run.Disk = before(sync.OnceValue(func() error {
		close(hung)
		<-release
		return nil
	}))
	run.Start(toy.Systems()...)
	for tick := range time.Duration(3000) {
		if tick == 100 {
			<-hung
		}
		run.World.Step(tick * toy.Period)
		run.Recorder.Collect(tick * toy.Period)
	}
	if err := run.Recorder.Flush(time.Millisecond); err == nil {
		t.Error("Flush reported success while the disk hung")
	}
	close(release)
	files, _ := run.Finish()
	ticks, gaps := replayAll(t, files...)
	for _, gap := range gaps {
		ticks += gap.Last - gap.First + 1
	}
	if ticks != 3000 {
		t.Errorf("%d ticks are recorded or marked missing", ticks)
	}
}

// steppedClock is a virtual clock whose time of day can be set.
type steppedClock struct {
	clock.Clock
	step time.Duration
}

func (c *steppedClock) Wall() time.Time { return c.Clock.Wall().Add(c.step) }

func TestAStepOfTheWallClockStartsANewFile(t *testing.T) {
	run := toy.New(t)
	stepped := &steppedClock{Clock: run.Clock}
	run.Clock = stepped
	run.Start(toy.Systems()...).Step(50)
	stepped.step = -365 * 24 * time.Hour
	files, _ := run.Step(50).Finish()
	if ticks, _ := replayAll(t, files...); ticks != 100 || len(files) != 2 || !strings.HasPrefix(filepath.Base(files[1]), "toy_000002_2025") {
		t.Errorf("%d ticks in %v", ticks, files)
	}
}

func TestStartRefusesWhatCannotWork(t *testing.T) {
	world, err := engine.New(engine.Options{}, toy.Sense{})
	var config record.Config
	config.SetDefaults()
	config.Full = []string{"sampel"}
	_, refusal := record.Start(world, config, record.Options{})
	if text := errors.Join(err, refusal).Error(); !strings.Contains(text, "record.dir") || !strings.Contains(text, `did you mean "toy/sample"`) {
		t.Errorf("got %s", text)
	}
}
