package record_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/project/alloctest"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

type Frame struct {
	Format string
	Pixels []byte
}

// camera writes each of its frames in turn, one in every few ticks.
type camera struct {
	Out    engine.Writes[Frame]
	every  uint64
	frames [][]byte
}

func newCamera(frameSize int, every uint64) camera {
	return camera{every: every, frames: [][]byte{make([]byte, frameSize), make([]byte, frameSize)}}
}

func (camera) Schedule() engine.Schedule {
	return engine.Schedule{On: []string{engine.Clock}, Edge: engine.Sensor}
}

func (c camera) Run(t engine.Tick) error {
	if t.Number()%c.every == 0 {
		c.Out.Set("front", Frame{"rgb", c.frames[int(t.Number()/c.every)%len(c.frames)]})
	}
	return nil
}

// stallingClock keeps the encoder busy, since only that asks for the time of day.
type stallingClock struct {
	clock.Clock
	stall time.Duration // the next time that it asks
}

func (c *stallingClock) Wall() time.Time {
	stall := c.stall
	if c.stall = 0; stall > 0 {
		c.Sleep(stall)
	}
	return c.Clock.Wall()
}

func stalling(t *testing.T) (*toy.Run, *stallingClock) {
	run := toy.New(t)
	c := &stallingClock{Clock: run.Clock}
	run.Clock = c
	return run, c
}

func lastHealth(run *toy.Run) string { return run.Health[len(run.Health)-1] }

func TestLargeValuesStartAGapThatShowsWhileTheEncoderIsBusy(t *testing.T) {
	run, encoder := stalling(t)
	run.Start(append(toy.Systems(), newCamera(4<<20, 1))...).Step(50)
	encoder.stall = time.Second
	if run.Step(10); lastHealth(run) != "" {
		t.Errorf("health is %q with 40 MiB waiting", lastHealth(run))
	}
	if run.Step(5); !strings.Contains(lastHealth(run), "nothing is recorded after tick 6") {
		t.Errorf("health is %q after 60 MiB were written", lastHealth(run))
	}
	if run.Step(500); lastHealth(run) != "" {
		t.Errorf("health did not recover: %q", run.Health)
	}
	wantOneGap(t, run, "too little CPU", 0)
}

func TestWhatFitsIsRecordedWithoutAGap(t *testing.T) {
	for name, c := range map[string]struct {
		camera camera
		stall  time.Duration
	}{
		"the stock camera, with a stall":     {newCamera(640*480*3, 3), 1400 * time.Millisecond},
		"one large value, again and again":   {camera{every: 1, frames: [][]byte{make([]byte, 10<<20)}}, time.Second},
		"values and snapshots over the size": {newCamera(50<<20, 20), 0},
	} {
		t.Run(name, func(t *testing.T) {
			run, encoder := stalling(t)
			run.Config.FileAge = 2 * time.Second
			run.Start(append(toy.Systems(), c.camera)...).Step(20)
			encoder.stall = c.stall
			files, lost := run.Step(280).Finish()
			if ticks, gaps := replayAll(t, files...); ticks != 300 || len(files) != 2 || gaps != nil || lost != nil {
				t.Errorf("%d ticks in %d files, with gaps %v and loss %v", ticks, len(files), gaps, lost)
			}
		})
	}
}

func TestAShutdownMarksWhatItHasNoTimeToEncode(t *testing.T) {
	for name, systems := range map[string][]engine.System{
		"while ticks wait":        toy.Systems(),
		"while ticks are dropped": append(toy.Systems(), newCamera(4<<20, 1)),
	} {
		t.Run(name, func(t *testing.T) {
			run, encoder := stalling(t)
			run.Start(systems...).Step(50)
			encoder.stall = 1900 * time.Millisecond
			if err := run.Step(100).Recorder.Flush(100 * time.Millisecond); err == nil {
				t.Error("Flush reported success while the encoder was busy")
			}
			lost := run.Recorder.Close(time.Second)
			ticks, gaps := replayAll(t, run.Recorder.Files()...)
			if lost == nil || ticks > 55 || len(gaps) != 1 || gaps[0].First != ticks+1 || gaps[0].Last != 150 {
				t.Errorf("%d ticks, with gaps %v and loss %v", ticks, gaps, lost)
			}
		})
	}
}

func TestTheTickAllocatesNothing(t *testing.T) {
	run := toy.New(t).Start(toy.Sense{}, toy.Integrate{}, newCamera(640*480*3, 3)).Step(300)
	for range 3 { // a hand-over of each batch; between them the encoder has its turn
		now := run.Clock.Now()
		if n := alloctest.Count(9, func() {
			now += toy.Period
			run.World.Step(now)
			run.Recorder.Collect(now)
		}); n != 0 {
			t.Errorf("%d allocations", n)
		}
		run.Clock.Sleep(10 * toy.Period)
	}
}
