package record_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

func TestAFileThatIsStillBeingWrittenIsNotCalledCutShort(t *testing.T) {
	run := toy.New(t).Start(toy.Systems()...).Step(100)
	run.Must(run.Recorder.Flush(time.Minute))
	ending := func(path string) string {
		r, err := recording.Open(path)
		run.Must(err)
		defer r.Close()
		for range r.Events() { //nolint:revive // only the end matters
		}
		return fmt.Sprint(r.Damage())
	}
	live := run.Recorder.Files()[0]
	if got := ending(live); !strings.HasSuffix(got, "is still being written, and so far ends with tick 100") {
		t.Errorf("the open file: %s", got)
	}

	data, err := os.ReadFile(live)
	run.Must(err)
	crashed := filepath.Join(t.TempDir(), "crashed.mcap")
	run.Must(os.WriteFile(crashed, data, 0o600))
	if got := ending(crashed); !strings.Contains(got, "cut short") {
		t.Errorf("the same bytes with no recorder: %s", got)
	}
	if got := ending(run.File()); got != "<nil>" {
		t.Errorf("the finished file: %s", got)
	}
}
