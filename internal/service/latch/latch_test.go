package latch

import (
	"bufio"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var silent = slog.New(slog.DiscardHandler)

func put(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheFileKeepsItsFormat(t *testing.T) {
	for _, name := range []string{"testdata/stop-v1.json", "testdata/stop-v1-inherited.json"} {
		state, inherited := read(name)
		f := &file{path: filepath.Join(t.TempDir(), "stop.r.json"), inherited: inherited}
		if err := f.write(state); err != nil {
			t.Fatal(err)
		}
		want, _ := os.ReadFile(name)
		if got, _ := os.ReadFile(f.path); string(got) != string(want) {
			t.Errorf("%s was written again as %s", want, got)
		}
	}
}

func TestAReleaseIsSavedOnlyOnceEveryQueuedStopWasApplied(t *testing.T) {
	for applied, want := range []bool{true, true, false} {
		dir := t.TempDir()
		k := NewKeeper(dir, "r", silent)
		k.Start()
		k.StopQueued()
		k.StopQueued()
		k.Update(State{}, uint64(applied))
		k.Close()
		if got := Saved(dir, "r"); got.Latched != want {
			t.Errorf("with %d of 2 stops applied, the file has %+v", applied, got)
		}
	}
}

func TestASaveThatFailedIsTriedAgain(t *testing.T) {
	obstacle := filepath.Join(t.TempDir(), "a file")
	put(t, obstacle, nil)
	dir := filepath.Join(obstacle, "state")
	logged, log := io.Pipe()
	defer logged.Close()
	k := NewKeeper(dir, "r", slog.New(slog.NewTextHandler(log, nil)))
	go k.run(update{})
	defer k.Close()
	k.Update(Engaged, 0)
	if line, _ := bufio.NewReader(logged).ReadString('\n'); !strings.Contains(line, "not saved") {
		t.Errorf("the log has %q", line)
	}
	if err := os.Remove(obstacle); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(20 * time.Second); Saved(dir, "r") != Engaged; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the stop was not saved")
		}
	}
}

func TestARobotThatCannotSaveAStopStartsLatched(t *testing.T) {
	k := NewKeeper("/proc", "r", silent) // where not even root makes files
	defer k.Close()
	if got := k.Start(); !got.Latched || !strings.Contains(got.Reason, "make state_dir writable") {
		t.Errorf("got %+v", got)
	}
}

// A name this long leaves no room for that of a temporary file, which then fails as on a full disk.
func TestAStopIsSavedEvenWhereNoNewFileFits(t *testing.T) {
	f := file{path: filepath.Join(t.TempDir(), strings.Repeat("x", 255))}
	if err := f.write(State{}); err == nil || f.isLatched() {
		t.Fatalf("a release gave %v, and latched is %v", err, f.isLatched())
	}
	if err := f.write(Engaged); err == nil || !f.isLatched() {
		t.Errorf("a stop gave %v, and latched is %v", err, f.isLatched())
	}
}

func FuzzOnlyAFileThatSaysFalseIsARelease(f *testing.F) {
	for _, seed := range []string{`{"version":1,"latched":false}`, `{"version":1,"latched":true}`, `{"version":1}`, `{"version":1,"latched":null}`, "null", ""} {
		f.Add([]byte(seed))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		put(t, newFile(dir, "r").path, data)
		if !Saved(dir, "r").Latched && !strings.Contains(string(data), "false") {
			t.Errorf("%q released the stop", data)
		}
	})
}
