package recording

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
)

type Count struct{ N uint64 }

type counter struct{ Count engine.Writes[Count] }

func (counter) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s counter) Run(t engine.Tick) error {
	s.Count.Set(engine.Self, Count{t.Number()})
	return nil
}

// small is a recording of four chunks, one of which holds no tick.
func small(t testing.TB) []byte {
	t.Helper()
	world, err := engine.New(engine.Options{}, counter{})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	var journal engine.Journal
	w := NewWriter(&out, Header{Robot: "toy"}, time.Unix(1e9, 0), 0)
	w.Snapshot(world.Snapshot(), nil)
	world.SwapJournal(&journal)
	for chunk := range 4 {
		if journal.Reset(); chunk == 2 {
			err = world.SetPaused("counter", false)
		} else {
			world.Step(time.Duration(chunk))
		}
		if w.Journal(&journal, func() bool { return false }); err != nil || w.Flush() != nil {
			t.Fatal(err, w.Flush())
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func events(file []byte) (list []string, err error) {
	r, err := newReader("file", bytes.NewReader(file), int64(len(file)), nil)
	if err != nil {
		return nil, err
	}
	for e := range r.Events() {
		if list = append(list, fmt.Sprint(e.Kind, e.Tick)); e.Kind == Wrote {
			list = append(list, fmt.Sprintf("%s %s %s", e.Row.Entity, e.Row.Component, e.Row.Value))
		}
	}
	return list, r.Damage()
}

func TestAnyCutOrChangedByteYieldsTheGoodPrefixAndAMessage(t *testing.T) {
	file := small(t)
	whole, err := events(file)
	if err != nil || len(whole) != 11 {
		t.Fatalf("the whole file gave %q, %v", whole, err)
	}
	kept := 0
	for at := range file {
		got, err := events(file[:at])
		if err == nil || !strings.Contains(err.Error(), "cut short") || len(got) < kept || !slices.Equal(got, whole[:len(got)]) {
			t.Fatalf("cut at %d: %q, %v", at, got, err)
		}
		kept = len(got)
		flips := []byte{1 << (at % 8)}
		if file[at] == 0x06 { // in a chunk's opcode, these make a record that a reader would skip
			flips = []byte{0x80, 0x01}
		}
		for _, flip := range flips {
			changed := slices.Clone(file)
			changed[at] ^= flip
			if got, err = events(changed); err == nil || len(got) < kept || !slices.Equal(got, whole[:len(got)]) {
				t.Fatalf("byte %d changed by %#x: %q, %v", at, flip, got, err)
			}
		}
	}
}

func TestRepairKeepsTheGoodPartAndReplacesNothing(t *testing.T) {
	dir, file := t.TempDir(), small(t)
	cut, repaired := filepath.Join(dir, "cut.mcap"), filepath.Join(dir, "repaired.mcap")
	file = append(file[:bytes.LastIndex(file, []byte("\x28\xb5\x2f\xfd"))], make([]byte, 4096)...) // zeros from the last chunk on
	if err := os.WriteFile(cut, file, 0o600); err != nil {
		t.Fatal(err)
	}
	result, err := Repair(cut, repaired)
	if err != nil || result.Ticks != 2 || !strings.Contains(result.Damage, "good up to tick 2") {
		t.Fatalf("got %+v, %v", result, err)
	}
	want, _ := events(file)
	copied, _ := os.ReadFile(repaired)
	if got, err := events(copied); err != nil || !slices.Equal(got, want) {
		t.Errorf("the copy holds %q, %v; want %q", got, err, want)
	}
	if _, err := Repair(cut, cut); err == nil || !strings.Contains(err.Error(), "exists already") {
		t.Errorf("repairing onto the original: %v", err)
	}
	if _, err := Repair(dir, repaired+"2"); err == nil || !strings.Contains(err.Error(), "not a file") {
		t.Errorf("repairing a folder: %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("left %v", entries)
	}
}

// forge makes a file with good checksums from lines of "kind JSON".
func forge(lines string) []byte {
	var out bytes.Buffer
	w := mcap.NewWriter(&out, "")
	for line := range strings.Lines(lines) {
		kind, data, _ := strings.Cut(line, " ")
		w.Write(mcap.Message{Channel: &mcap.Channel{Topic: kind, Metadata: map[string]string{"kind": kind}}, Data: []byte(data)})
	}
	if w.Close() != nil {
		return nil
	}
	return out.Bytes()
}

func TestForeignFilesAreNamedForWhatTheyAre(t *testing.T) {
	for want, file := range map[string][]byte{
		"does not start like an MCAP file":  []byte("name: rover\n"),
		"not a recording as cognet wrote":   forge("other {}"),
		"use cognet v9 or later":            forge(`header {"format":3,"version":"v9","config":{}}`),
		"no snapshot comes before it":       forge("header {}\ntick {}"),
		"tick 5 follows tick 0":             forge("header {}\nsnapshot {}\ntick {\"tick\":5}"),
		"its values do not follow it":       forge("header {}\nsnapshot {}\nmutation {\"count\":1000000000}\nrow {}"),
		"a message on failure makes no sen": forge("header {}\nsnapshot {}\nfailure ["),
	} {
		if _, err := events(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(small(f))
	f.Add([]byte("header {}\nsnapshot {}\nmutation {\"count\":1}\nrow {\"entity\":\"\\udcff\"}\ntick {\"tick\":1}\ngap {}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, forge(string(data))} {
			if r, err := newReader("file", bytes.NewReader(file), int64(len(file)), &copier{out: io.Discard}); err == nil {
				for e := range r.Events() {
					if !r.begun && e.Kind != Skipped {
						t.Fatalf("a %s came before any snapshot", e.Kind)
					}
				}
			}
		}
	})
}
