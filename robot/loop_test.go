package robot

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/types/safety"
)

const ms = time.Millisecond

// Delayer notes the time of each tick, and takes as long over it as it is told.
type Delayer struct{ rig *loopRig }

func (Delayer) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s Delayer) Run(t engine.Tick) error {
	s.rig.times, s.rig.elapsed = append(s.rig.times, t.Now()), t.Elapsed()
	if d := s.rig.delay; d > 0 {
		s.rig.delay = 0
		s.rig.clock.Sleep(d)
	}
	return nil
}

// loopRig is a robot without devices on a virtual clock.
type loopRig struct {
	*Robot
	t        *testing.T
	clock    *clock.Virtual
	logged   bytes.Buffer
	times    []time.Duration
	elapsed  time.Duration
	delay    time.Duration
	statuses []safety.Status
}

func startLoop(t *testing.T, stateDir string, simulated bool) *loopRig {
	return startLoopWith(t, "", Options{StateDir: stateDir, Sim: simulated})
}

func startLoopWith(t *testing.T, moreConfig string, options Options, overrides ...string) *loopRig {
	rig := &loopRig{t: t, clock: clock.NewVirtual()}
	options.Clock, options.Log = rig.clock, slog.New(slog.NewTextHandler(&rig.logged, nil))
	options.AfterTick = func(w *engine.World) {
		status, _ := engine.Get[safety.Status](w, engine.Self)
		rig.statuses = append(rig.statuses, status)
	}
	config, err := Parse("r.yaml", []byte("name: r\nrecord: {enabled: false}\n"+moreConfig), Extensions{Systems: []engine.System{Delayer{rig}}}, overrides...)
	if err == nil {
		rig.Robot, err = New(config, options)
	}
	if err == nil {
		err = rig.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = rig.Stop()
		rig.clock.Close()
	})
	rig.clock.Sleep(25 * ms)
	return rig
}

func (r *loopRig) setStop(value string) {
	if err := r.Set(engine.Self, "safety/stop", []byte(value)); err != nil {
		r.t.Fatal(err)
	}
	r.clock.Sleep(30 * ms)
}

func (r *loopRig) between(f func(*engine.World) error) {
	r.t.Helper()
	var inner error
	if err := r.Do(context.Background(), func(w *engine.World) { inner = f(w) }); err != nil || inner != nil {
		r.t.Fatal(err, inner)
	}
}

func (r *loopRig) lastStatus() safety.Status { return r.statuses[len(r.statuses)-1] }

func (r *loopRig) wantStopFor(reason string) {
	r.t.Helper()
	if !slices.ContainsFunc(r.statuses, func(s safety.Status) bool { return s.Stopped && strings.Contains(s.Reason, reason) }) {
		r.t.Errorf("no stop for %q in %+v", reason, r.statuses)
	}
}

func TestAnOverrunIsCountedAndNamedAndNoBurstFollows(t *testing.T) {
	r := startLoop(t, t.TempDir(), false)
	r.delay = 34 * ms
	r.clock.Sleep(50 * ms)
	if want := []time.Duration{10 * ms, 20 * ms, 30 * ms, 70 * ms}; !slices.Equal(r.times, want) || r.elapsed != 40*ms {
		t.Errorf("ticked at %v, the last after %v", r.times, r.elapsed)
	}
	if s := r.Status(); s.Overruns != 1 || s.OverrunBy != "robot/delayer" || s.Skipped != 3 || s.MaxTime != 34*ms {
		t.Errorf("got %+v", s)
	}
	if !strings.Contains(r.logged.String(), "system=robot/delayer") {
		t.Errorf("the log is:\n%s", &r.logged)
	}
}

func TestAHungSystemIsNamedAndWhatCameBeforeIsDiscarded(t *testing.T) {
	r := startLoop(t, t.TempDir(), false)
	r.delay = 3 * time.Second
	r.clock.Sleep(2 * time.Second)
	err := r.Do(context.Background(), func(*engine.World) { t.Error("the world was handed out in mid-tick") })
	if err == nil || r.Status().Hung != "robot/delayer" || !strings.Contains(r.logged.String(), `hung, so the motors are stopped" system=robot/delayer`) {
		t.Errorf("got %v, %+v and the log:\n%s", err, r.Status(), &r.logged)
	}
	r.clock.Sleep(2 * time.Second)
	r.wantStopFor("held up")
}

func TestShutdownDoesNotWaitForAHungSystem(t *testing.T) {
	r := startLoop(t, t.TempDir(), false)
	r.delay = time.Hour
	r.clock.Sleep(10 * ms)
	if err := r.Stop(); err != nil || r.clock.Now() > 2*time.Second {
		t.Errorf("got %v at %v", err, r.clock.Now())
	}
}

func TestEveryBreakInTheSafetyPathIsAStop(t *testing.T) {
	r := startLoop(t, t.TempDir(), false)
	r.between(func(*engine.World) error { return r.loop.setTicking(false, 0) })
	ticks := len(r.times)
	r.clock.Sleep(30 * ms)
	if len(r.times) != ticks || r.Status().Running {
		t.Errorf("it ticked while stopped: %+v", r.Status())
	}
	r.between(func(*engine.World) error { return r.loop.setTicking(true, 5*ms) })
	r.clock.Sleep(30 * ms)
	r.wantStopFor("coordinator was stopped")
	if r.lastStatus().Stopped || r.elapsed != 5*ms {
		t.Errorf("got %+v, ticking every %v", r.lastStatus(), r.elapsed)
	}
	r.between(func(w *engine.World) error { return w.SetPaused("drivers/watch", true) })
	r.clock.Sleep(30 * ms)
	if got := r.lastStatus(); !got.Stopped || got.Reason != "drivers/watch was switched off" {
		t.Errorf("got %+v", got)
	}
}

func TestTheLatchSurvivesARestartApartFromTheSimulators(t *testing.T) {
	dir := t.TempDir()
	latchedAfter := func(simulated bool, stops ...string) bool {
		r := startLoop(t, dir, simulated)
		defer r.Stop() //nolint:errcheck // It has no motors to fail.
		for _, stop := range stops {
			r.setStop(stop)
		}
		return r.lastStatus().Latched
	}
	got := []bool{
		latchedAfter(false), latchedAfter(false, `{"engaged":true}`), latchedAfter(false), latchedAfter(true),
		latchedAfter(false, `{"engaged":false}`), latchedAfter(false),
	}
	if want := []bool{false, true, true, false, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAStopSentWhileTheCoordinatorIsStoppedIsSavedToo(t *testing.T) {
	dir := t.TempDir()
	r := startLoop(t, dir, false)
	r.between(func(*engine.World) error { return r.loop.setTicking(false, 0) })
	r.setStop(`{"engaged":true}`)
	if err := r.Stop(); err != nil || !savedLatch(dir).Latched {
		t.Errorf("it was not saved: %v", err)
	}
}

func TestAStopFileThatIsNotUnderstoodCountsAsLatched(t *testing.T) {
	sample, err := os.ReadFile("../internal/service/latch/testdata/stop-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	for text, reason := range map[string]string{
		string(sample): "the battery is flat", "": "cannot be read", `{"version":1}`: "cannot be read", `{"version":2,"latched":false}`: "cannot be read",
	} {
		for _, file := range []string{sharedLatch, "stop.r.json"} {
			r := startLoop(t, inFolder(t, map[string]string{file: text}), false)
			if got := r.statuses[0]; !got.Latched || !strings.Contains(got.Reason, reason) || !r.lastStatus().Latched {
				t.Errorf("%q in %s: got %+v", text, file, r.statuses)
			}
		}
	}
}

// steppedClock is the machine's, with a time of day that jumps on every reading.
type steppedClock struct {
	*clock.Real
	readings *atomic.Int64
}

func (c steppedClock) Wall() time.Time {
	return time.Unix(1_700_000_000, 0).Add(time.Duration(c.readings.Add(1)%3) * 24 * time.Hour)
}

func TestAStoppedRobotLeavesNoKernelTimerOpen(t *testing.T) {
	timers := func() (n int) {
		files, _ := filepath.Glob("/proc/self/fd/*")
		for _, file := range files {
			if target, _ := os.Readlink(file); strings.Contains(target, "timerfd") {
				n++
			}
		}
		return n
	}
	config, err := Parse("r.yaml", []byte("mqtt: {broker: off}\napi: {listen: off}\nrecord: {enabled: false}"), Extensions{})
	if err != nil {
		t.Fatal(err)
	}
	before := timers()
	for range 5 {
		r, _ := New(config, Options{StateDir: t.TempDir()})
		if err := r.Start(); err != nil {
			t.Fatal(err)
		}
		running := timers()
		if err := r.Stop(); err != nil || running == 0 {
			t.Fatalf("it ran with %d timers, and stopped with %v", running, err)
		}
	}
	if left := timers() - before; left > 1 { // one serves the whole process
		t.Errorf("five robots left %d timers open", left)
	}
}

func TestTheRealLoopServesCallsAndIgnoresTheWallClock(t *testing.T) {
	config, err := Parse("r.yaml", []byte("tick: 1ms\nmqtt: {broker: off}\napi: {listen: off}"), Extensions{})
	if err != nil {
		t.Fatal(err)
	}
	c := steppedClock{clock.NewReal(), new(atomic.Int64)}
	r, _ := New(config, Options{Clock: c, StateDir: t.TempDir()})
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	for now := (engine.Stamp{}); now.Tick < 50; {
		if err := r.Do(t.Context(), func(w *engine.World) { now = w.Now() }); err != nil || now.Time > c.Now() || now.Time < time.Duration(now.Tick)*ms {
			t.Fatalf("tick %d at %v, with the clock at %v: %v", now.Tick, now.Time, c.Now(), err)
		}
	}
	if err := r.Stop(); err != nil {
		t.Fatal(err)
	}
	if err := r.Do(t.Context(), func(*engine.World) { t.Error("a call ran after the shutdown") }); err == nil {
		t.Error("a call after the shutdown gave no error")
	}
}
