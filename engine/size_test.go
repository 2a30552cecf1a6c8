package engine_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"unsafe"
	"weak"

	"github.com/cognet-robot/cognet/engine"
)

type Load struct {
	Text  string
	Bytes []byte
	Parts []struct{ Names [2]string }
}

type Block struct{ Bytes [60_000]byte }

type loader struct {
	Load  engine.Writes[Load]
	Block engine.Writes[Block]
	Last  engine.Recalls[Load]
	work  func(*loader) error
}

func (*loader) Schedule() engine.Schedule { return everyTick }
func (s *loader) Run(engine.Tick) error   { return s.work(s) }

const megabyte = 1_000_000

func largeText() string { return strings.Repeat("x", megabyte) }

func journalledWorld(t *testing.T, work func(*loader) error) (*engine.World, *engine.Journal) {
	w, j := worldOf(t, engine.Options{}, &loader{work: work}, Odometer{}), &engine.Journal{}
	w.SwapJournal(j)
	return w, j
}

func setting(value func() Load) func(*loader) error {
	return func(s *loader) error {
		s.Load.Set(engine.Self, value())
		return nil
	}
}

func wantMegabytes(t *testing.T, name string, got, want int) {
	t.Helper()
	if got < want*megabyte || got > want*megabyte+megabyte/2 {
		t.Errorf("%s: %d bytes, want %d MB", name, got, want)
	}
}

func TestAJournalsSizeCountsWhatItsWritesKeepAlive(t *testing.T) {
	same := make([]byte, megabyte)
	for name, c := range map[string]struct {
		work func(*loader) error
		want int
	}{
		"a string":         {setting(func() Load { return Load{Text: largeText()} }), 3},
		"a slice":          {setting(func() Load { return Load{Bytes: make([]byte, megabyte)} }), 3},
		"a slice's room":   {setting(func() Load { return Load{Bytes: make([]byte, 1, megabyte)} }), 3},
		"nested strings":   {setting(func() Load { return Load{Parts: []struct{ Names [2]string }{{}, {[2]string{1: largeText()}}}} }), 3},
		"one slice, again": {setting(func() Load { return Load{Bytes: same} }), 1},
		"errors":           {func(*loader) error { return errors.New(largeText()) }, 3},
	} {
		w, j := journalledWorld(t, c.work)
		step(w, 3)
		wantMegabytes(t, name, j.Size(), c.want)
		j.Reset()
		wantMegabytes(t, name+", after a reset", j.Size(), 0)
	}
}

func TestSizesCountFailuresMutationsChangesAndSnapshots(t *testing.T) {
	w, j := journalledWorld(t, func(s *loader) error {
		if s.Load.Set(engine.Self, Load{Text: largeText()}); s.Last.Len() > 0 {
			return errors.New("it recalled a value")
		}
		return nil
	})
	step(w, 1)
	wantMegabytes(t, "a snapshot", w.Snapshot().Size(), 1)
	wantMegabytes(t, "a snapshot's map", (&engine.Snapshot{Past: map[string][]engine.Row{"a": {{Value: Load{Text: largeText()}}}}}).Size(), 1)

	j.Reset()
	step(w, 1)
	wantMegabytes(t, "what a failed run read", j.Size(), 1)

	j.Reset()
	_, err := w.Mutate(engine.Mutation{Writer: engine.Input, Entity: "left", Rows: []engine.Row{{Component: "speed", Value: Speed{}}}, Origin: largeText()})
	must(t, err)
	wantMegabytes(t, "a mutation", j.Size(), 1)

	j.Reset()
	added := engine.Definition{Name: "added", Schedule: everyTick, Source: largeText()}
	must(t, w.Apply(engine.Change{Add: []engine.System{engine.Dynamic{Definition: added, Func: func(engine.Tick, engine.Access) error { return nil }}}}))
	wantMegabytes(t, "a change", j.Size(), 1)
}

func TestAResetJournalStillCountsItsOwnMemory(t *testing.T) {
	for name, write := range map[string]func(*loader){
		"plain values": func(s *loader) { s.Block.Set(engine.Self, Block{}) },
		"values with strings": func(s *loader) {
			for range 1000 {
				s.Load.Set(engine.Self, Load{})
			}
		},
	} {
		w, j := journalledWorld(t, func(s *loader) error { write(s); return nil })
		step(w, 40)
		if j.Reset(); j.Size() < 3*megabyte/2 {
			t.Errorf("%s: %d bytes", name, j.Size())
		}
	}
}

func TestAResetJournalLetsGoOfStrings(t *testing.T) {
	var first weak.Pointer[byte]
	w, j := journalledWorld(t, setting(func() Load {
		text := largeText()
		if first == (weak.Pointer[byte]{}) {
			first = weak.Make(unsafe.StringData(text))
		}
		return Load{Text: text}
	}))
	step(w, 2)
	if runtime.GC(); first.Value() == nil {
		t.Fatal("the journal lost a value before it was reset")
	}
	j.Reset()
	if runtime.GC(); first.Value() != nil {
		t.Error("a string outlived the reset")
	}
	runtime.KeepAlive(w)
}
