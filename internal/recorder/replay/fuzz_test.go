package replay_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/cognet-robot/cognet/internal/recorder/inquiry"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/replay"
	"github.com/cognet-robot/cognet/internal/recorder/toy"
)

// FuzzForgedMessage replaces one message of the sample and mends the checksums,
// to reach what reads a recording beyond the reader itself.
func FuzzForgedMessage(f *testing.F) {
	sample, err := os.ReadFile("testdata/v1.mcap")
	if err != nil {
		f.Fatal(err)
	}
	var messages []mcap.Message
	seeded := map[*mcap.Channel]bool{}
	for r := mcap.NewReader(bytes.NewReader(sample), int64(len(sample))); ; {
		m, err := r.Next()
		if err != nil {
			break
		}
		if m.Data = bytes.Clone(m.Data); !seeded[m.Channel] {
			seeded[m.Channel] = true
			f.Add(uint(len(messages)), m.Data)
			f.Add(uint(len(messages)), []byte("{}"))
		}
		messages = append(messages, m)
	}
	path := filepath.Join(f.TempDir(), "forged.mcap")
	f.Fuzz(func(t *testing.T, at uint, data []byte) {
		var file bytes.Buffer
		w := mcap.NewWriter(&file, "")
		for i, m := range messages {
			if uint(i) == at {
				m.Data = data
			}
			w.Write(m)
		}
		if w.Close() != nil || os.WriteFile(path, file.Bytes(), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
		r, err := recording.Open(path)
		if err != nil {
			return
		}
		defer r.Close()
		if report, err := replay.Run(r, replay.Program{Systems: toy.Systems()}); err == nil && report.Identical != (report.DifferingTicks == 0) {
			t.Errorf("the report contradicts itself: %+v", report)
		}
		_, _ = inquiry.Log(path, inquiry.Filter{}, inquiry.NewCSV(io.Discard, false).Write)
		if why, err := inquiry.Why(path, "verdict", "", new(uint64(20))); err == nil {
			_, _ = json.Marshal(why)
		}
	})
}
