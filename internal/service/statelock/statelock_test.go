package statelock

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator"
)

var (
	silent = slog.New(slog.DiscardHandler)
	rover  = coordinator.Running{Name: "rover"}
)

func take(t *testing.T, dir string, robot coordinator.Running, log *slog.Logger) *Lock {
	t.Helper()
	l, err := Take(dir, robot, log)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestANameIsRefusedUntilItIsReleased(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := take(t, dir, rover, silent)
	take(t, dir, coordinator.Running{Name: "rover", Simulated: true}, silent).Release()
	if _, err := Take(dir, rover, silent); !strings.Contains(fmt.Sprint(err), "rover is already running") {
		t.Errorf("got %v", err)
	}
	first.Release()
	take(t, dir, rover, silent).Release()
}

func TestALockComesBackWithItsAddressInAFolderThatWasLost(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "state")
	l := take(t, dir, rover, silent)
	defer l.Release()
	want := []coordinator.Running{{Name: "rover", URL: "http://127.0.0.1:1"}}
	if err := l.Announce(want[0].URL, ""); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(dir, dir+".old"); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(20 * time.Second); !slices.Equal(coordinator.ListRunning(dir), want); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the folder shows %+v", coordinator.ListRunning(dir))
		}
	}
}

func TestAFolderThatCannotBeMadeIsOnlyAWarning(t *testing.T) {
	var text strings.Builder
	take(t, filepath.Join(os.DevNull, "state"), rover, slog.New(slog.NewTextHandler(&text, nil))).Release()
	if strings.Count(text.String(), "give its clients --url") != 1 {
		t.Errorf("the log is:\n%s", &text)
	}
}
