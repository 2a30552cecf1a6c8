package autostart

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func holding(t *testing.T, data []byte) File {
	f := In(t.TempDir(), "r")
	if err := os.WriteFile(string(f), data, 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestOnlyAFirstRunOrACleanExitAllowsAStart(t *testing.T) {
	f := In(t.TempDir(), "r")
	if first, second := f.Open(), f.Open(); first != "" || second != unclean {
		t.Errorf("the first run got %q, and the one after its death %q", first, second)
	}
	if err := f.Close(""); err != nil || f.Open() != "" {
		t.Errorf("a clean exit does not allow the next start: %v", err)
	}
}

func TestTheVersion1SampleKeepsItsReasonFromRunToRun(t *testing.T) {
	sample, err := os.ReadFile("testdata/auto-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	f := holding(t, sample)
	for range 2 {
		if got := f.Open(); got != "safety/auto was turned off" {
			t.Errorf("got %q", got)
		}
	}
}

func TestARunThatCannotReplaceTheFileStillForbidsTheNextStart(t *testing.T) {
	f := In(t.TempDir(), strings.Repeat("r", 245)) // which leaves no room for a temporary file's name
	if err := os.WriteFile(string(f), []byte(`{"version":1,"may_start":true}`), 0o600); err != nil {
		t.Skip(err)
	}
	if f.Open() == "" || f.read() == "" {
		t.Error("a start is allowed")
	}
}

func TestAFileInDoubtForbidsAStart(t *testing.T) {
	for _, text := range []string{"", "null", "{}", `{"version":1}`, `{"version":2,"may_start":true}`, `{"version":1,"may_start":"yes"}`} {
		if holding(t, []byte(text)).Open() == "" {
			t.Errorf("%q allows a start", text)
		}
	}
	if got := In(filepath.Join(t.TempDir(), "gone"), "r").Open(); !strings.Contains(got, "make state_dir writable") {
		t.Errorf("where a death could not be noted, got %q", got)
	}
}
