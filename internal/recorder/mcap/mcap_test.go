package mcap

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/project/alloctest"
)

// sample is a file of three chunks, and its messages as readAll lists them.
func sample(t testing.TB) (file []byte, messages []string) {
	t.Helper()
	var out bytes.Buffer
	w := NewWriter(&out, "test")
	w.Metadata("run", map[string]string{"robot": "rover"})
	channels := []*Channel{
		{Topic: "/a", Schema: &Schema{Name: "A", Data: []byte(`{"type":"object"}`)}, Metadata: map[string]string{"k": "v"}},
		{Topic: "/b", Metadata: map[string]string{}},
	}
	for i := range 9 {
		m := Message{Channel: channels[i%2], Sequence: uint32(i), Time: uint64(100 + i), Data: fmt.Appendf(nil, `{"n":%d}`, i)}
		w.Write(m)
		messages = append(messages, describe(m))
		if i%3 == 2 {
			if err := w.Flush(); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), messages
}

func describe(m Message) string {
	return fmt.Sprintf("%s %v %v %d %d %s", m.Channel.Topic, m.Channel.Schema, m.Channel.Metadata, m.Sequence, m.Time, m.Data)
}

func readAll(file []byte) (messages []string, err error) {
	r := NewReader(bytes.NewReader(file), int64(len(file)))
	for {
		m, err := r.Next()
		if errors.Is(err, io.EOF) {
			return messages, nil
		} else if err != nil {
			return messages, err
		}
		messages = append(messages, describe(m))
	}
}

func TestMessagesComeBackInOrder(t *testing.T) {
	file, want := sample(t)
	if got, err := readAll(file); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestEmptyFileMatchesTheSpecification(t *testing.T) {
	const data = "894d434150300d0a" + "0108000000000000000000000000000000" + "0f040000000000000073c3faeb"
	const footer = "02140000000000000000000000000000000000000000000000b0c9c46f" + "894d434150300d0a"
	var out bytes.Buffer
	if err := NewWriter(&out, "").Close(); err != nil || !strings.HasPrefix(hex.EncodeToString(out.Bytes()), data) {
		t.Errorf("wrote %x, %v; want it to start with %s", out.Bytes(), err, data)
	}
	file, _ := hex.DecodeString(data + footer)
	if got, err := readAll(file); err != nil || len(got) != 0 {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestTimeNeverGoesBackwards(t *testing.T) {
	var out bytes.Buffer
	w, channel := NewWriter(&out, ""), &Channel{Topic: "/a"}
	w.Write(Message{Channel: channel, Time: 50})
	w.Write(Message{Channel: channel, Time: 20})
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if got, _ := readAll(out.Bytes()); len(got) != 2 || got[0] != got[1] {
		t.Errorf("got %q, want two messages at time 50", got)
	}
}

func TestEveryCutKeepsTheWholeChunksBeforeIt(t *testing.T) {
	file, want := sample(t)
	kept := 0
	for size := range len(file) {
		got, err := readAll(file[:size])
		if err == nil || !strings.Contains(err.Error(), "cut short") || len(got) < kept || len(got)%3 != 0 || !slices.Equal(got, want[:len(got)]) {
			t.Fatalf("cut at %d: %q, %v", size, got, err)
		}
		kept = len(got)
	}
	if kept != len(want) {
		t.Errorf("a file without its last byte gave %d of %d messages", kept, len(want))
	}
}

func TestEveryChangedByteIsNoticed(t *testing.T) {
	file, want := sample(t)
	for at := range file {
		changed := slices.Clone(file)
		changed[at] ^= 1 << (at % 8)
		got, err := readAll(changed)
		if _, ok := errors.AsType[*Damage](err); !ok {
			t.Fatalf("byte %d changed: %v", at, err)
		}
		for _, m := range got {
			if !slices.Contains(want, m) {
				t.Fatalf("byte %d changed: read %q, which was never written", at, m)
			}
		}
	}
}

func TestLyingLengthsAllocateNothing(t *testing.T) {
	file, _ := sample(t)
	name := bytes.Index(file, []byte("zstd"))
	for field, at := range map[string]int{"record": name - chunkFront - 8, "uncompressed": name - 16, "name": name - 4, "stored": name + 4} {
		for _, lie := range []uint32{MaxChunk - 1, 1<<32 - 1} {
			changed := slices.Clone(file)
			le.PutUint32(changed[at:], lie)
			var got []string
			var err error
			if allocated := alloctest.Bytes(func() { got, err = readAll(changed) }); err == nil || len(got) > 0 || allocated > 1<<20 {
				t.Errorf("%s length %d: %d messages, %d bytes allocated, %v", field, lie, len(got), allocated, err)
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	file, _ := sample(f)
	f.Add(file)
	// A chunk with no compression and no CRC lets the fuzzer reach the records inside.
	w := NewWriter(io.Discard, "")
	w.Write(Message{Channel: &Channel{Topic: "/a", Schema: &Schema{Name: "A"}, Metadata: map[string]string{"k": "v"}}, Data: []byte("{}")})
	f.Add(record([]byte(magic), opChunk, func(b []byte) []byte {
		size := uint64(len(w.chunk))
		return append(appendNumbers(b, 0, 0, size, 0, size), w.chunk...)
	}))
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := readAll(file); err != nil {
			if damage, ok := errors.AsType[*Damage](err); !ok || damage.Offset > int64(len(file)) {
				t.Errorf("not damage within the file: %v", err)
			}
		}
	})
}
