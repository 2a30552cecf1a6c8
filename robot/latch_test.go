package robot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/service/latch"
)

const sharedLatch = "stop.json" // the first release's file

func savedLatch(dir string) latch.State { return latch.Saved(dir, "r") }

func awaitLatchIn(t *testing.T, dir string) {
	t.Helper()
	poll := time.NewTicker(ms)
	defer poll.Stop()
	for deadline := time.Now().Add(20 * time.Second); !savedLatch(dir).Latched; <-poll.C {
		if time.Now().After(deadline) {
			t.Fatal("the stop was not saved")
		}
	}
}

func TestAStopThatNoTickAppliesIsSavedToo(t *testing.T) {
	for name, run := range map[string]func(r *loopRig, stop func()){
		"sent while the tick hangs":    func(r *loopRig, stop func()) { r.delay = time.Hour; r.clock.Sleep(10 * ms); stop() },
		"taken in by a tick that hung": func(r *loopRig, stop func()) { stop(); r.delay = time.Hour; r.clock.Sleep(10 * ms) },
		"sent just before a shutdown":  func(r *loopRig, stop func()) { stop(); _ = r.Stop() },
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			r := startLoop(t, dir, false)
			run(r, func() {
				if err := r.Set(engine.Self, "safety/stop", []byte(`{"engaged":true}`)); err != nil {
					t.Fatal(err)
				}
			})
			awaitLatchIn(t, dir) // without waiting for a shutdown: systemd kills a robot that hangs
		})
	}
}

func TestALatchWhoseFileIsLostIsWrittenAgain(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "state")
	startLoop(t, dir, false).setStop(`{"engaged":true}`)
	for _, lose := range []func() error{
		func() error { return os.Rename(dir, dir+".old") },
		func() error {
			return os.WriteFile(filepath.Join(dir, "stop.r.json"), []byte(`{"version":1,"latched":false}`), 0o600)
		}, // as by an old backup
	} {
		awaitLatchIn(t, dir)
		if err := lose(); err != nil {
			t.Fatal(err)
		}
	}
	awaitLatchIn(t, dir)
}

// latchedAfter runs a robot, sends it values of safety/stop, and shuts it down.
func latchedAfter(t *testing.T, dir, name string, stops ...string) bool {
	r := startLoopWith(t, "", Options{StateDir: dir}, "name="+name)
	defer r.Stop() //nolint:errcheck // It has no motors to fail.
	for _, stop := range stops {
		r.setStop(stop)
	}
	return r.lastStatus().Latched
}

func TestRobotsInOneFolderHaveLatchesOfTheirOwn(t *testing.T) {
	dir := t.TempDir()
	got := []bool{latchedAfter(t, dir, "rover", "true"), latchedAfter(t, dir, "arm", `{"engaged":false}`), latchedAfter(t, dir, "arm"), latchedAfter(t, dir, "rover")}
	if want := []bool{true, false, false, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheSharedLatchStopsEachRobotUntilThatOneIsReleased(t *testing.T) {
	dir := inFolder(t, map[string]string{sharedLatch: `{"version":1,"latched":true}`})
	got := []bool{latchedAfter(t, dir, "rover"), latchedAfter(t, dir, "rover", `{"engaged":false}`), latchedAfter(t, dir, "rover"), latchedAfter(t, dir, "arm")}
	// The first release was run once more, and stopped again.
	if err := os.Chtimes(filepath.Join(dir, sharedLatch), time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	got = append(got, latchedAfter(t, dir, "rover"))
	if want := []bool{true, false, false, true, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOneNameRunsOnceInAFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := startLoop(t, dir, false)
	startLoop(t, dir, true)
	second, err := New(first.config, Options{StateDir: dir})
	if err == nil {
		err = second.Start()
	}
	if err == nil || !strings.Contains(err.Error(), "r is already running") {
		t.Errorf("got %v", err)
	}
}

func TestASavedReleaseOfTheSharedLatchStillHolds(t *testing.T) {
	sample, err := os.ReadFile("../internal/service/latch/testdata/stop-v1-inherited.json")
	if err != nil {
		t.Fatal(err)
	}
	dir := inFolder(t, map[string]string{sharedLatch: `{"version":1,"latched":true}`, "stop.r.json": string(sample)})
	if err := os.Chtimes(filepath.Join(dir, sharedLatch), time.Time{}, time.Unix(1798229790, 0)); err != nil || latchedAfter(t, dir, "r") {
		t.Errorf("it is latched again: %v", err)
	}
}
