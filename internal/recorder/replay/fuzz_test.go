package replay_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

func messagesOf(t testing.TB, path string) (messages []mcap.Message) {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r := mcap.NewReader(bytes.NewReader(file), int64(len(file)))
	for m, err := r.Next(); err == nil; m, err = r.Next() {
		m.Data = bytes.Clone(m.Data)
		messages = append(messages, m)
	}
	return messages
}

// writeForged writes messages with good checksums, and other data in one of them.
func writeForged(t *testing.T, path string, messages []mcap.Message, at int, data []byte) {
	var file bytes.Buffer
	w := mcap.NewWriter(&file, "")
	for i, m := range messages {
		if i == at {
			m.Data = data
		}
		w.Write(m)
	}
	if w.Close() != nil || os.WriteFile(path, file.Bytes(), 0o600) != nil {
		t.Fatal("cannot write", path)
	}
}

// FuzzForgedMessage replaces one message of a sample and mends the checksums,
// to reach what reads a recording beyond the reader itself.
func FuzzForgedMessage(f *testing.F) {
	samples := [][]mcap.Message{messagesOf(f, "testdata/v1.mcap"), messagesOf(f, "testdata/v2.mcap"), messagesOf(f, filterSample)[:100]}
	systems := [][]engine.System{toy.Systems(), toy.Systems(), estimators(false)}
	for sample, messages := range samples {
		seeded := map[*mcap.Channel]bool{}
		for at, m := range messages {
			implies := m.Sequence == 10 && m.Channel.Topic == "/cognet/tick"
			isNewKind := sample == 0 || m.Channel.Metadata["filter"] != ""
			if implies || isNewKind && !seeded[m.Channel] {
				seeded[m.Channel] = true
				f.Add(uint(sample), at, m.Data)
				f.Add(uint(sample), at, []byte("{}"))
			}
		}
	}
	path := filepath.Join(f.TempDir(), "forged.mcap")
	f.Fuzz(func(t *testing.T, sample uint, at int, data []byte) {
		sample %= uint(len(samples))
		writeForged(t, path, samples[sample], at, data)
		r, err := recording.Open(path)
		if err != nil {
			return
		}
		defer r.Close()
		if report, err := replay.Run(r, replay.Program{Systems: systems[sample]}); err == nil && report.Identical != (report.DifferingTicks == 0) {
			t.Errorf("the report contradicts itself: %+v", report)
		}
		_, _ = inquiry.Log(path, inquiry.Filter{}, inquiry.NewCSV(io.Discard, false).Write)
		if why, err := (inquiry.Scope{}).Why(path, "verdict", "", new(uint64(20))); err == nil {
			_, _ = json.Marshal(why)
		}
	})
}
